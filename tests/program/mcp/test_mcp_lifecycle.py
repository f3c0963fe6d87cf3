"""How a server's program is started, kept going and stopped."""

import signal

import pytest

from bench.scripted_server import call
from harness import wait_for
from launching import is_alive
from mcp_helpers import (
    StdioMock,
    echoed,
    finished,
    interrupt_at_progress,
    offered,
    play,
    use,
    warnings,
    with_mock,
)


def test_servers_start_side_by_side(user):
    first = StdioMock(user, "first", waits_for=user.home / "second.jsonl")
    second = StdioMock(user, "second", waits_for=first.log)
    use(user, {"a": first.table, "b": second.table})
    assert [echoed(result) for result in user.results(call("a_echo", n=1), call("b_echo", n=2))] == [
        {"n": 1},
        {"n": 2},
    ]


@pytest.mark.parametrize("trait", ["ignores", "dies_of"])
def test_an_old_server_that_cannot_take_the_probe_is_spared_it_from_then_on(user, trait):
    mock = with_mock(user, **{trait: ["server/discover"]})
    for _ in range(2):
        events = play(user, call("mock_echo"))
        assert finished(events)[0]["ok"]
        assert not warnings(events)
    assert len(mock.got("server/discover")) == 1

    with_mock(user, stateless=True)  # It has been upgraded.
    assert user.results(call("mock_echo"))[0]["ok"]


@pytest.mark.parametrize("ignores", [[], ["initialize"]])
def test_a_stateless_server_is_known_even_when_it_starts_slowly(user, ignores):
    mock = StdioMock(user, stateless=True, ignores=ignores)
    slowly = ["-c", 'sleep 1; exec "$@"', "sh", mock.table["command"], *mock.table["args"]]
    use(user, {"mock": {"command": "sh", "args": slowly}})
    assert user.results(call("mock_echo"))[0]["ok"]
    meta = mock.got("tools/call")[0]["params"]["_meta"]
    assert meta["io.modelcontextprotocol/protocolVersion"] == "2026-07-28"


def test_each_server_that_fails_costs_only_its_own_tools_and_says_why(user):
    def shell(script):
        return {"command": "sh", "args": ["-c", script]}

    user.write("plain.txt", "")
    failing = {
        "absent": ({"command": "no-such-program"}, "no program"),
        "joined": ({"command": "npx -y thing"}, "`args`"),
        "plain": ({"command": "project/plain.txt"}, "Permission denied"),
        "homeless": ({"command": "sh", "cwd": "gone"}, "`cwd`"),
        "unset": ({"command": "sh", "env": {"A": "${NOT_SET}"}}, "${NOT_SET}"),
        "crash": (
            shell("seq 100 >&2; printf 'No module \\377' >&2; exit 3"),
            "status 3.\nIts last output:\n  92\n",
        ),
        "mute": (shell("exec >&-; sleep 600"), "closed its output"),
        "flood": (shell("yes"), "no messages"),
        "endless": (shell("head -c 17000000 /dev/zero; sleep 600"), "16 MiB"),
        "mirror": ({"command": "cat"}, "Method not found"),
        "future": (StdioMock(user, "future", version="2999-01-01").table, "2999-01-01"),
    }
    use(user, {name: table for name, (table, _) in failing.items()} | {"good": StdioMock(user).table})
    events = play(user, call("good_echo"))
    assert finished(events)[0]["ok"]
    said = dict(text.split(" ", 1) for text in warnings(events).split("The MCP server ")[1:])
    assert set(said) == set(failing)
    for name, (_, words) in failing.items():
        assert words in said[name]


def test_the_work_goes_on_without_a_server_that_hangs_and_its_tools_join_later(user, server):
    go = user.home / "go"
    late = StdioMock(user, "late", waits_for=go, chatter=1)
    use(user, {"late": late.table | {"timeout": 10}, "good": StdioMock(user).table})

    def release(_):
        go.touch()
        wait_for(lambda: late.got("tools/list"))
        return call("good_echo")

    def once_there(body):
        if "late_echo" in offered(body):
            return call("late_echo")
        server.script.insert(0, once_there)
        return call("good_echo")

    events = play(user, release, once_there)
    assert "late_echo" not in offered(server.steps[0])
    assert (finished(events)[-1]["name"], finished(events)[-1]["ok"]) == ("late_echo", True)
    assert warnings(events).count("late has not started yet") == 1
    assert "chatter" in warnings(events)


def test_rubbish_between_messages_and_a_full_stderr_do_no_harm(user):
    with_mock(user, rubbish='Listening...\n\n{"level": "info"}\n[1, 2]\n{broken\n', chatter=100_000)
    text = "あ" * 100_000  # More than a pipe holds, each way.
    events = play(user, call("mock_echo", text=text))
    assert finished(events)[0]["ok"]
    assert not warnings(events)


def test_a_dead_server_is_started_again_at_its_next_call_but_not_for_ever(user):
    mock = with_mock(user)
    events = play(user, call("mock_die"), call("mock_echo"), *[call("mock_die")] * 3, call("mock_echo"))
    died, back, *_, last = finished(events)
    assert "status 1" in died["result"]
    assert "not known whether" in died["result"]
    assert "Out of ink" in warnings(events)
    assert back["ok"]
    assert "3 times" in last["result"]
    assert len(mock.got("start")) == 4
    assert len(mock.got("tools/call")) == 5  # None was sent twice.


def test_a_frozen_server_is_replaced_after_two_timeouts(user):
    mock = with_mock(user, {"timeout": 2})
    results = user.results(call("mock_freeze"), call("mock_echo"), call("mock_echo"))
    assert [result["ok"] for result in results] == [False, False, True]
    assert not is_alive(mock.got("start")[0]["pids"][0])


@pytest.mark.parametrize("stateless", [False, True])
def test_a_timeout_and_ctrl_c_each_send_the_cancellation(user, stateless):
    mock = with_mock(user, {"timeout": 0.5}, stateless=stateless)
    assert "0.5 s" in user.results(call("mock_hang"))[0]["result"]
    with_mock(user, {"timeout": -1}, stateless=stateless)
    assert interrupt_at_progress(user, call("mock_hang")) == 130
    cancelled = [message["params"]["requestId"] for message in mock.got("notifications/cancelled")]
    assert cancelled == [message["id"] for message in mock.got("tools/call")]
    assert len(cancelled) == 2


def test_ctrl_c_ends_the_wait_for_a_start(user):
    mock = with_mock(user, waits_for=user.home / "never")
    with user.start("-p", "Hi") as process:
        pid = wait_for(lambda: mock.got("start"))[0]["pids"][0]
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    assert not is_alive(pid)


def test_a_server_is_stopped_by_the_end_of_its_input_then_sigterm_then_sigkill(user):
    mock = with_mock(user, stubborn=True)
    play(user)
    assert mock.methods()[-2:] == ["end of input", "SIGTERM"]
    wait_for(lambda: not any(map(is_alive, mock.got("start")[0]["pids"])))


def test_a_server_and_its_children_end_when_we_are_killed(user, server):
    mock = with_mock(user, stubborn=True)
    server.script = [call("mock_hang")]
    with user.start("-p", "Hi") as process:
        wait_for(lambda: mock.got("tools/call"))
        process.kill()
    wait_for(lambda: not any(map(is_alive, mock.got("start")[0]["pids"])))
    assert "SIGTERM" in mock.methods()
