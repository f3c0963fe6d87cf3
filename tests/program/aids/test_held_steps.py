"""What a step's grammar leaves open, by the facts of the turn."""

import pytest

from bench.scripted_server import call, say
from check_helpers import HALF, Run, answer_aside, prompt, set_up, write
from grammar_steps import action, choices, first_step, root_rule
from model_servers import last_text

SHAPES = "def area(a, b):\n    return a + b\n\ndef perimeter(a, b):\n    return 2 * (a + b)\n"


def rule_of(step, tool):
    return root_rule(step).split(f'"Action: " "{tool}"')[1].split('"Action: "')[0]


@pytest.fixture
def constrained(user):
    user.configure(tool_mode="constrained")
    user.write("rect.py", SHAPES)
    user.write("todo.txt", "milk\n")
    return user


def test_a_rewrite_keeps_the_definitions_that_the_request_does_not_name(constrained):
    rule = rule_of(first_step(constrained, "area() in rect.py is wrong"), "write_file")
    assert '"def perimeter"' in rule and "def area" not in rule


def test_a_first_write_may_be_to_a_new_file_but_not_to_one_that_is_out_of_view(constrained):
    rule = rule_of(first_step(constrained, "Write tests for rect.py"), "write_file")
    after_tod = rule.split('"t" (')[-1].split('"d" (')[1]
    assert after_tod.startswith(r'"\n" | [^\n`"\U0000006F] path-rest')  # any letter but the "o"


@pytest.mark.parametrize(
    ("task", "is_held"),
    [
        ("Save a greeting in memo.txt", True),
        ("挨拶をmemo.txtに保存して", True),
        ('Save a greeting in "my memo.txt"', False),
        ("挨拶を第3回memo.txtに保存して", False),
    ],
)
def test_a_first_write_is_to_the_new_file_if_its_name_is_certain(constrained, task, is_held):
    rule = rule_of(first_step(constrained, task), "write_file")
    assert ('"memo.txt\\n"' in rule) == is_held
    assert ("path" in rule) != is_held and "todo.txt" not in rule


def test_a_script_that_was_only_written_is_run_and_its_output_given(user, server):
    user.configure(tool_mode="constrained")
    answer_aside(server, run="yes")
    program = "def hello():\n    print(42)\n"
    done = say("Thought: Done.\nAnswer: Done.")
    run = action("run_command `python3 hi.py`")
    writes = [action(f"write_file hi.py\n```\n{text}```") for text in (program, program + "hello()\n")]
    Run(user, writes[0], done, run, writes[1], run, done, task="Write hi.py and run it")

    must_run, must_mend, may_answer = (server.steps[at] for at in (2, 3, 5))
    assert "answer" not in choices(must_run) | choices(must_mend)
    assert prompt("check.only_defines").format(path="hi.py") in last_text(must_mend)
    assert '"Answer: " "Output: 42"' in root_rule(may_answer)


def test_a_name_that_is_gone_and_still_imported_is_told(user, server):
    user.write("calc.py", "def add(): pass\n")
    user.write("main.py", "from calc import add\n")
    Run(user, call("edit_file", path="calc.py", old="add", new="plus"))
    assert "main.py" in last_text(server.steps[-1])


def test_a_model_that_only_talks_must_then_change_a_file_that_is_no_test(user, server):
    set_up(user, max_steps=2)
    answer_aside(server, wish="fix")
    Run(user, say("The code is right."))
    held = server.steps[1]
    assert not {"answer", "run_command"} & choices(held) and prompt("wish.stands") not in held["grammar"]
    assert "calc.c" in rule_of(held, "write_file") and "test.sh" not in rule_of(held, "write_file")
    assert held["tools"] == server.steps[0]["tools"] and held["tool_choice"] == "none"


@pytest.mark.parametrize("earlier", [[], [write(HALF), say("Half of it.")]])
def test_a_model_that_has_asked_the_user_may_wait_for_them(user, server, earlier):
    set_up(user)
    answer_aside(server, wish="fix")
    run = Run(user, *earlier, say("Which one do you want?"), say(prompt("wish.stands")))
    assert prompt("wish.stands") in root_rule(server.steps[-1])
    assert (run.status, run.attempts, len(server.steps)) == (4, [], len(earlier) + 2)
    assert run.outcome["answer"].startswith("Which one do you want?")
