import re
import signal
import subprocess

import pytest

from bench.scripted_server import Reply, call, refuse, say
from harness import wait_for


def request(server):
    return server.steps[-1]["messages"][-1]["content"]


def test_only_the_answer_goes_to_stdout_and_nothing_is_painted(user, server):
    server.script = [call("write_file", path="a.txt", content="a\n"), say("**Wrote** it.")]
    done = user.run("-p", "Write a.txt")
    assert (done.returncode, done.stdout) == (0, "**Wrote** it.\n")
    assert "write_file a.txt" in done.stderr
    assert "\x1b" not in done.stderr


@pytest.mark.parametrize("task", ["doctor", "- a list", "--help me", "[a, b]", '"quoted"', "日本語\nで"])
def test_a_task_is_taken_as_it_is(user, server, task):
    assert user.run("-p", task).stdout == "Done.\n"
    assert request(server).endswith(task)


def test_piped_input_is_attached(user, server):
    user.run("-p", "Review this", input="\ufeff+ 変更\n")
    assert request(server).rstrip().endswith("Review this\n\n+ 変更")


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"\x89PNG", "UTF-8"), (b"a" * (100 * 2**20 + 1), "100 MiB")],
    ids=["binary", "large"],
)
def test_unusable_input_is_refused(user, server, content, words):
    with user.write("input", content).open() as file:
        process = user.start("-p", "Review this", stdin=file)
    assert words in process.communicate(timeout=20)[1]
    assert process.returncode == 2
    assert not server.received


def test_without_p_each_piped_line_is_a_turn_and_a_failure_counts(user, server):
    server.script = [refuse(400, "No."), say("Second.")]
    done = user.run(input="One\r\n/help\nTwo\nexit\nThree\n")
    assert done.returncode == 1
    assert "Second." in done.stdout
    assert "\x1b" not in done.stdout
    assert len(server.steps) == 2


def test_json_reports_the_turn_in_order(user, server):
    server.script = [call("write_file", path="a.txt", content="a\n"), say("Wrote\nit.")]
    events = [event for event in user.events() if event["type"] != "call_draft"]
    types = [event["type"] for event in events]
    assert types[:4] == ["conversation_started", "turn_started", "request_started", "reply_finished"]
    assert types[4:7] == ["tool_started", "tool_finished", "request_started"]
    assert events[1]["text"] == "Do it."
    assert events[5]["changes"] == [{"path": "a.txt", "kind": "created"}]
    assert "".join(event["text"] for event in events if event["type"] == "text") == "Wrote\nit."
    assert events[-1] == {
        "type": "turn_finished",
        "status": "done",
        "answer": "Wrote\nit.",
        "reason": "",
        "changes": [{"path": "a.txt", "kind": "created"}],
        "failed_command": "",
        "check": {"state": "none", "command": "", "cause": "", "attempts": 1},
    }


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize(("reply", "status"), [(refuse(400, "No."), 1), (call("list_dir"), 3)])
def test_the_status_shows_how_the_task_ended(user, server, flags, reply, status):
    user.configure(max_steps=2)
    server.otherwise = lambda _: reply
    assert user.run("-p", "Hi", *flags).returncode == status


def test_sigint_is_status_130(user, server):
    server.script = [Reply([{"content": "Well"}, 60.0])]
    process = user.start("-p", "Hi")
    wait_for(lambda: server.steps)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=20)
    assert process.returncode == 130


def test_an_answer_that_cannot_be_written_is_a_failure(user):
    with user.config.open() as read_only:
        command = user.command("-p", "Hi")
        done = subprocess.run(command, cwd=user.directory, env=user.env, input=b"", stdout=read_only)
    assert done.returncode == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["--nonsense"],
        ["fix the bug"],
        ["-p"],
        ["-p", ""],
        ["-p", " "],
        ["--json"],
        ["doctor", "-p", "Hi"],
        ["-p", "Hi", "--", "--threads"],
        ["--continue", "--resume"],
        ["-C", "missing", "-p", "Hi"],
    ],
)
def test_bad_usage_is_status_2(user, server, arguments):
    done = user.run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")
    assert not server.received


@pytest.mark.parametrize("command", ["doctor", "server"])
@pytest.mark.parametrize("first", [True, False])
def test_config_and_profile_go_before_or_after_a_command(user, command, first):
    user.config.write_text(user.config.read_text() + "[profiles.known]\n")
    flags = ["--config", user.config, "--profile", "unknown"]
    done = user.run(*([*flags, command] if first else [command, *flags]), config=False)
    assert done.returncode == 2
    assert 'no profile "unknown". There are: known.' in done.stderr


def test_help_and_version_need_no_settings(user):
    user.config.unlink()
    assert re.fullmatch(r"local-automata \d+\.\d+\.\d+\n", user.run("--version").stdout)
    assert "doctor" in user.run("--help").stdout
    assert str(user.config) in user.run("-p", "Hi").stderr
