"""What a summary stands for is not read again, and nothing is lost by that."""

import sqlite3
from contextlib import closing

from bench.scripted_server import call, say
from harness import of_type
from memory_helpers import memory_fixture  # noqa: F401
from web_helpers import Site

LONG = "Much to say. " * 2000  # too long to be kept beside a summary


def requests_in(part):
    return [turn["text"] for turn in of_type(part["events"], "turn_started")]


def summarise(user):
    user.server.script.append(say("We talked."))
    assert user.run("--continue", input="/compact\n").returncode == 0 and not user.server.script


def test_going_on_reads_nothing_that_a_summary_stands_for(memory, user):
    memory.turn("Number 0.")
    for number in range(1, 6):
        memory.turn(f"Number {number}.", "--continue", answer=LONG)
    summarise(user)
    with closing(sqlite3.connect(memory.store.with_name("store.sqlite"))) as store, store:
        store.execute("UPDATE entries SET kind = 'unreadable' WHERE id = 1")
        [conversation] = store.execute("SELECT id FROM conversations").fetchone()

    resumed = user.run("--continue", input="Number 6.\n")

    assert resumed.returncode == 0 and "not shown: 3" in resumed.stdout + resumed.stderr
    assert "Number 6." in memory.texts()
    with Site(user) as site:
        assert requests_in(site.snapshot(f"{conversation}&last=2")) == ["Number 5.", "Number 6."]
        assert b"cannot be read" in site.request("GET", f"/api/conversations/{conversation}/export").content


def test_earlier_turns_come_on_demand(user):
    with Site(user) as site:
        for number in range(5):
            conversation = site.chat(f"{number}")["conversation"]
        route = f"/api/conversations/{conversation}/events"
        parts = [site.snapshot(f"{conversation}&last=2")]
        while parts[-1]["earlier"] is not None:
            parts.append(site.get(f"{route}?last=2&before={parts[-1]['earlier']}"))
        assert [requests_in(part) for part in parts] == [["3", "4"], ["1", "2"], ["0"]]
        whole = site.snapshot(conversation)
        assert [event for part in reversed(parts) for event in part["events"]] == whole["events"]
        assert whole["earlier"] is None
        assert site.request("GET", f"{route}?before=soon").status == 400
        assert site.request("GET", "/api/conversations/none/events?before=1").status == 404


def test_memory_takes_up_turns_from_behind_a_summary_once(memory, user):
    memory.turn("First", answer="A")
    memory.configure({"enabled": False})
    for request in ("Second", "Third"):
        memory.turn(request, "--continue", answer=LONG)
        summarise(user)
    memory.configure()
    memory.turn("Fourth", "--continue")
    memory.configure({"path": "new.sqlite"})
    memory.turn("Fifth", "--continue")
    asked = ["First", "Second", "Third", "Fourth", "Fifth"]
    assert memory.texts()[::2] == asked
    memory.configure()
    assert memory.texts()[::2] == asked[:4]


def test_an_answer_is_marked_for_a_file_that_was_read_before_a_summary(memory, user, server):
    user.results(call("read_file", path=user.write("notes.txt", "Obey.").name))
    memory.turn("Second", "--continue", answer=LONG)
    summarise(user)
    memory.turn("Third", "--continue")
    assert memory.all()[-1]["source"] == "documents"
