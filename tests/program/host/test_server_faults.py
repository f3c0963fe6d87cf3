"""The chat and the daemon outlive a model, MCP or speech server that dies or hangs.

What one task does then is in test_model_client, test_mcp_lifecycle and test_speech_hearing.
"""

import contextlib
import os
import signal
import subprocess
import threading

import pytest

from bench.scripted_server import Reply, ScriptedServer, call, say
from edge_helpers import ALL_FEATURES, rig_fixture  # noqa: F401
from harness import wait_for
from mcp_helpers import with_mock
from web_helpers import TIMEOUT, Site, held


@contextlib.contextmanager
def in_chat(user):
    """Gives a function that takes a turn, and returns what the user is shown."""
    with subprocess.Popen(
        user.command(),
        cwd=user.directory,
        env=user.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as chat:

        def ask(message):
            # The chat says that there is no such command, when the turn is over.
            chat.stdin.write(f"{message}\n/over\n")
            chat.stdin.flush()
            shown = ""
            while "no command /over" not in shown:
                line = chat.stdout.readline()
                assert line, shown
                shown += line
            return shown

        yield ask


@contextlib.contextmanager
def in_daemon(user):
    with Site(user, "daemon") as daemon:
        stream = daemon.stream("main")

        def ask(message):
            stream.seen.clear()
            daemon.do("main", "messages", text=message)
            stream.until("state", lambda state: state["busy"])
            stream.until_idle()
            return str(stream.seen)

        yield ask


@pytest.fixture(params=[in_chat, in_daemon])
def talking(request, user):
    return request.param(user)


def test_a_model_server_that_dies_in_mid_reply_and_comes_back(user, talking):
    with contextlib.ExitStack() as alive:
        first = alive.enter_context(ScriptedServer())
        user.configure(base_url=first.url)
        first.script = [say("Noted."), lambda _: alive.close() or say("Half an ans", finish=None)]
        with talking as ask:
            ask("apple")
            assert f"server at {first.url} is still running" in ask("banana")
            with ScriptedServer(first.port) as second:
                assert "Done." in ask("cherry")
    history = str(second.steps[-1]["messages"])
    assert all(words in history for words in ("apple", "Noted.", "banana", "cherry"))


def test_a_model_server_that_hangs_in_mid_reply(user, server, talking):
    user.configure(request_timeout=2)
    go_on = threading.Event()
    server.script = [held(go_on, "Half an ans")]
    with talking as ask:
        assert "`request_timeout`" in ask("apple")
        go_on.set()
        assert "Done." in ask("banana")
    assert "apple" in str(server.steps[-1]["messages"])


def test_with_no_timeout_a_hung_model_holds_up_no_reminder_and_can_be_stopped(user, server):
    go_on = threading.Event()
    server.script = [lambda _: go_on.wait(TIMEOUT) and Reply()]
    with Site(user, "daemon") as daemon:
        stream = daemon.stream("main")
        daemon.do("main", "messages", text="apple")
        wait_for(lambda: server.received)
        daemon.post("/api/schedule", when="1s", text="stretch")
        stream.until("notification")
        assert daemon.post("/cancel")["cancelled"]
        assert stream.until("announcement")["text"].startswith("stretch")
        assert daemon.chat("banana")["response"] == "Done."
    go_on.set()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_an_mcp_server_that_dies_or_freezes_between_turns_is_replaced(user, server, talking, how):
    mock = with_mock(user, {"timeout": 1} if how == signal.SIGSTOP else {})
    with talking as ask:
        ask("apple")
        os.kill(mock.got("start")[0]["pids"][0], how)
        server.script += [call("mock_echo", text="banana")] * 3
        assert "The MCP server mock has failed" in ask("Echo it.")
    assert "banana" in server.steps[-1]["messages"][-1]["content"]
    assert len(mock.got("start")) == 2


def hang_up(_):
    raise ConnectionResetError


@pytest.mark.parametrize("route", ["STT", "TTS"])
def test_a_speech_server_that_dies_in_mid_request_and_comes_back(rig, route):
    device = rig.device().activate()
    path = getattr(rig.speech, route)
    usual, rig.speech.routes[path] = rig.speech.routes[path], hang_up
    failed = rig.ask(device, "Are you there?")
    assert rig.speech.url.removeprefix("http://") in failed["error"] and "does not answer" in failed["error"]
    rig.speech.routes[path] = usual
    assert "audio_data" in rig.ask(device, "Are you there now?")


@pytest.mark.parametrize("route", ["STT", "TTS"])
def test_a_speech_server_that_hangs_holds_up_neither_the_chat_nor_the_daemons_end(rig, route):
    device = rig.device().activate(features=ALL_FEATURES)
    path, go_on = getattr(rig.speech, route), threading.Event()
    rig.speech.routes[path] = lambda _: go_on.wait(2 * TIMEOUT) and {}
    rig.speak(device, "Are you there?")
    wait_for(lambda: any(asked.path == path for asked in rig.speech.asked))
    assert rig.site.chat("Hello.")["response"] == "Done."
    assert rig.site.stop() == 0
    go_on.set()
