"""A project with a quick check, and a model that answers the check's questions whatever their wording."""

import json

from bench.scripted_server import call, say
from harness import CHECKOUT, of_type
from model_servers import FORMS, fence, last_text

CHECK = "sh test.sh"
# The tests `one` and `two` each pass if calc.c has that word.
TEST = """echo $$ >>runs.log
for name in one two; do grep -qw $name calc.c || { echo "FAILED $name"; bad=1; }; done
exit ${bad:-0}
"""
BROKEN, HALF, FIXED = "int zero;\n", "int one;\n", "int one, two;\n"


def prompt(name):
    text = "".join(file.read_text() for file in (CHECKOUT / "prompts").glob("*.txt"))
    return text.split(f"=== {name}\n")[1].split("\n=== ")[0].strip()


def answer_aside(
    server, form=FORMS["native"], *, wish="answer", about="yes", tests="keep", run="no", first="other"
):
    """Each value is a key of that question's choices. Returns the questions' names, as they are asked."""
    keys = {
        "wish.question": wish,
        "check.is_about_it": about,
        "check.wants_of_tests": tests,
        "wish.to_run": run,
        "wish.first_step": first,
    }
    asked = []

    def reply(body):
        for name, key in keys.items():
            question, opening, *choices = prompt(name).split("\n")
            if question in last_text(body):
                asked.append(name)
                choice = next(line for line in choices if line.startswith(f"{key}: ")).split(": ")[1]
                return form.answer(f"{opening} {choice}")
        return form.answer("Scripted title")

    server.aside = reply
    return asked


def set_up(user, code=BROKEN, test=TEST, **settings):
    user.write("calc.c", code)
    user.write("test.sh", test)
    user.configure(**{"check": CHECK} | settings)


def code_of(user):
    return (user.directory / "calc.c").read_text()


def write(content, path="calc.c"):
    return call("write_file", path=path, content=content)


def write_in_any_form(content, path="calc.c"):
    """A reply in the form that the request holds the model to."""

    def reply(body):
        if "grammar" in body:
            return say(f"Thought: Next.\nAction: write_file {path}\n```\n{content}```")
        arguments = {"path": path, "content": content}
        if "response_format" in body:
            return say(json.dumps({"thought": "Next.", "action": "write_file", "arguments": arguments}))
        return write(content, path) if "tools" in body else say(fence("write_file", **arguments))

    return reply


def failed_attempt(content=HALF, answer="First."):
    """It changes calc.c, is told of the failure, and only talks, which ends the attempt."""
    return [write(content), say(answer), say(answer)]


def after(action, reply):
    """The reply, once the user has done something while the model wrote it."""

    def act_and_reply(_):
        action()
        return reply

    return act_and_reply


class Run:
    """One task, run to its end."""

    def __init__(self, user, *replies, task="Fix it.", flags=(), piped=""):
        user.server.script = list(replies)
        done = user.run("-p", task, "--json", *flags, input=piped)
        assert done.stdout, done.stderr
        self.status = done.returncode
        self.events = [json.loads(line) for line in done.stdout.split("\n") if line]
        self.outcome = self.events[-1]
        self.state = self.outcome["check"]["state"]
        self.checks = [
            event["subject"] for event in of_type(self.events, "tool_started") if event["is_check"]
        ]
        self.attempts = [event["number"] for event in of_type(self.events, "attempt_started")]
