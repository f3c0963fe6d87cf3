"""Commands end, their output is bounded, and nothing of them lives on."""

import fcntl
import json
import os
import select
import signal
import subprocess

import pytest

from bench.scripted_server import call
from harness import of_type, wait_for
from tool_helpers import SANDBOXES, oks, repository, sandboxed_user, sh, texts

# Holds a lock for as long as it lives, which can be seen from outside any sandbox.
HOLD = "flock held -c 'touch started; sleep 100'"
STARTED = "until [ -e started ]; do sleep 0.01; done"


@pytest.fixture(params=[*SANDBOXES, "off"])
def anywhere(request, server):
    with sandboxed_user(server, request.param) as user:
        yield user


def has_ended(user):
    with (user.directory / "held").open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_both_streams_and_the_status_are_reported(user):
    good, bad = user.results(sh("pwd"), sh("echo out; echo err >&2; exit 3"))
    assert (good["ok"], good["result"]) == (True, str(user.directory))
    assert (bad["ok"], bad["result"]) == (False, "out\nerr\n[Failed with exit status 3.]")


def test_output_is_streamed_while_the_command_runs(user):
    user.server.script.append(sh(f"echo early; {STARTED}", timeout=30))
    with user.start("-p", "Go.", "--json") as program:
        events = map(json.loads, program.stdout)
        assert next(event for event in events if event["type"] == "tool_output")["text"] == "early\n"
        user.write("started", "")
        assert oks(of_type(events, "tool_finished")) == [True]


def test_long_endless_and_binary_output_is_bounded(user):
    long, endless, binary, sjis = texts(
        user.results(sh("seq 200000"), sh("yes あ"), sh("head -c 99 /dev/zero"), sh(r"printf '\225\134'"))
    )
    assert long.startswith("1\n2\n")
    assert long.endswith("\n200000")
    assert "left out" in long
    assert "Stopped" in endless
    assert "\\x" not in endless
    assert max(len(long), len(endless.encode())) < 50_000
    assert "binary" in binary
    assert "not UTF-8" in sjis


def test_a_timeout_stops_the_command_and_keeps_its_output(anywhere):
    (result,) = anywhere.results(sh(f"echo before; trap '' TERM; touch held; {HOLD}", timeout=1))
    assert not result["ok"]
    assert result["result"].startswith("before\n[Timed out after 1 s")
    wait_for(lambda: has_ended(anywhere))


@pytest.mark.parametrize("wrapper", ["nohup", "timeout 100"])
def test_a_background_child_is_not_waited_for_and_ends(anywhere, wrapper):
    assert oks(anywhere.results(sh(f"{wrapper} {HOLD} & {STARTED}"))) == [True]
    wait_for(lambda: has_ended(anywhere))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_command_ends_with_us(anywhere, how):
    anywhere.env["TMPDIR"] = str(anywhere.home)  # a killed program leaves its temporary directory
    anywhere.server.script.append(sh(f"{HOLD} & wait"))
    with anywhere.start("-p", "Go.") as program:
        wait_for((anywhere.directory / "started").exists)
        program.send_signal(how)
    wait_for(lambda: has_ended(anywhere))


def test_nothing_waits_for_a_user(anywhere):
    repository(anywhere)
    anywhere.env |= {"EDITOR": "sleep 100", "GIT_PAGER": "sleep 100", "GIT_SEQUENCE_EDITOR": "true"}
    git = "git -c user.name=A -c user.email=a@example.com"
    commands = [
        "read x",
        "read x </dev/tty",
        f"{git} commit --allow-empty",
        f"{git} rebase -i --root",
        "git -p log",
    ]
    results = anywhere.results(*(sh(command, timeout=20) for command in commands))
    assert oks(results) == [False] * 4 + [True]
    assert not [text for text in texts(results) if "Timed out" in text]


@pytest.mark.skipif(os.path.exists("/usr/bin/sandbox-exec"), reason="this machine has Seatbelt")
def test_with_no_sandbox_and_nobody_to_ask_a_command_is_refused(user):
    user.configure(sandbox="seatbelt")
    command, write = user.results(sh("touch made"), call("write_file", path="a", content="a"))
    assert 'sandbox = "off"' in command["result"]
    assert oks([command, write]) == [False, True]
    assert not (user.directory / "made").exists()


def test_a_tool_under_ask_is_refused_with_nobody_to_ask(user):
    user.configure(ask=["bash", "write_file"])
    results = user.results(sh("touch made"), call("write_file", path="a", content="a"), call("list_dir"))
    assert oks(results) == [False, False, True]
    assert all("`ask`" in text for text in texts(results)[:2])
    assert os.listdir(user.directory) == []


@pytest.mark.parametrize("settings", [{"ask": ["run_command"]}, {"sandbox": "seatbelt"}])
@pytest.mark.parametrize("answer", ["y", "n"])
def test_on_a_terminal_the_user_decides(user, settings, answer):
    if "sandbox" in settings and os.path.exists("/usr/bin/sandbox-exec"):
        pytest.skip("this machine has Seatbelt")
    user.configure(**settings)
    user.server.script.append(sh("touch made"))
    keyboard, terminal = os.openpty()
    screen = bytearray()

    def shows(text):
        while select.select([keyboard], [], [], 0)[0]:
            screen.extend(os.read(keyboard, 4096))
        return text in screen

    # Questions go to the controlling terminal, which a new session gets by opening one.
    command = ["sh", "-c", f'exec "$@" <>{os.ttyname(terminal)} >&0 2>&0', "sh", *user.command()]
    with subprocess.Popen(
        command, cwd=user.directory, env=user.env | {"TERM": "dumb"}, start_new_session=True
    ) as program:
        try:
            os.write(keyboard, b"Go.\n")
            wait_for(lambda: shows(b"[y/N]"))
            assert shows(b"touch made")
            os.write(keyboard, f"{answer}\n".encode())
            wait_for(lambda: shows(b"Done."))
        finally:
            program.kill()
            os.close(keyboard)
            os.close(terminal)
    assert (user.directory / "made").exists() == (answer == "y")
