"""The daemon as a process: one to a data directory, with one lasting conversation."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from assistant_helpers import tool_names, wait_for_announced
from bench.scripted_server import call, say
from harness import of_type, wait_for
from model_servers import mlx_lm
from web_helpers import Site, endless, held


def test_a_second_one_says_where_the_first_is(user):
    with Site(user, "daemon") as daemon:
        second = user.run("daemon", "--no-browser", "--port", "0")
        assert (second.returncode, daemon.url in second.stderr) == (1, True)
        assert daemon.get("/api/info")["main"] == "main"


@pytest.mark.parametrize(("tools", "can_remind"), [(None, True), (["read_file"], False)])
def test_it_can_remind_unless_the_tools_are_named(user, server, tools, can_remind):
    user.configure(tools=tools)
    with Site(user, "daemon") as daemon:
        daemon.chat("Hello.")
    assert ("remind" in tool_names(server.steps[0])) is can_remind


def test_the_token_can_be_kept_out_of_its_log(user):
    with Site(user, "daemon") as daemon:
        assert daemon.printed == daemon.link
    with Site(user, "daemon", "--hide-token") as daemon:
        daemon.chat("Hello.")
    assert daemon.token not in daemon.printed + daemon.output


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_the_main_conversation_goes_on_after_a_restart(user, server, how):
    server.script += [say("Noted."), endless()]
    with Site(user, "daemon") as daemon:
        daemon.chat("First.")
        stream = daemon.stream("main")
        daemon.do("main", "messages", text="Second.")
        stream.until("text")
        assert daemon.stop(how) == (0 if how == signal.SIGTERM else -how)
    with Site(user, "daemon") as daemon:
        assert daemon.chat("Third.")["conversation"] == "main"
        assert [turn["text"] for turn in of_type(daemon.snapshot()["events"], "turn_started")] == [
            "First.",
            "Second.",
            "Third.",
        ]


def test_a_client_hears_how_a_turn_ended_when_the_daemon_stops(user, server):
    server.script.append(endless())
    with Site(user, "daemon") as daemon:
        stream = daemon.stream("main")
        daemon.do("main", "messages", text="Talk.")
        stream.until("text")
    assert stream.until("turn_finished")["status"] == "interrupted"


def test_the_main_conversation_can_be_deleted_and_begun_again(user):
    with Site(user, "daemon") as daemon:
        daemon.chat("First.")
        daemon.call("DELETE", "/api/conversations/main")
        daemon.chat("Second.")
        assert [turn["text"] for turn in of_type(daemon.snapshot()["events"], "turn_started")] == ["Second."]


def test_a_task_gives_way_to_another_process_and_repeats_no_step(user, server):
    server.script += [
        call("run_command", command="echo once >> log.txt"),
        endless(),
        say("For you."),
        say("Task done."),
    ]
    with Site(user, "daemon") as daemon:
        daemon.post("/api/schedule", when="1s", text="Log it.", kind="task")
        wait_for(lambda: len(server.steps) == 2)
        assert user.run("-p", "Me first.").stdout == "For you.\n"
        assert "Task done." in wait_for_announced(daemon)[0]
    assert server.received[1].abandoned and server.steps[3]["messages"] == server.steps[1]["messages"]
    assert (user.directory / "log.txt").read_text() == "once\n"


def test_even_the_shortest_turn_makes_a_task_give_way(user, server):
    server.script.append(endless())
    with Site(user, "daemon") as daemon:
        daemon.post("/api/schedule", when="1s", text="Count.", kind="task")
        wait_for(lambda: server.received)
        daemon.chat("Hello.")
        assert wait_for(lambda: server.received[0].abandoned)


def test_an_mlx_server_gets_one_request_at_a_time(user, server):
    server.routes = mlx_lm()
    go_on = threading.Event()
    server.script.append(held(go_on, "First."))
    with Site(user) as site, ThreadPoolExecutor() as pool:
        first = pool.submit(site.chat, "One.")
        wait_for(lambda: server.received)
        other = site.new_conversation()
        stream = site.stream(other)
        site.do(other, "messages", text="Two.")
        stream.until("request_started")
        go_on.set()
        assert (first.result()["response"], stream.until("turn_finished")["answer"]) == ("First.", "Done.")
    assert server.received[1].arrived > server.received[0].answered
