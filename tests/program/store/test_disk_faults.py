"""A full or read-only disk is named with its remedy, costs nothing that was stored, and can be fixed."""

import os

import pytest

from assistant_helpers import announced, wait_for_announced
from bench.scripted_server import call, say
from harness import of_type
from small_disk import Disk, disk_at
from store_helpers import STORES, add, adding, data_directory, held
from tool_helpers import sh, snapshot
from web_helpers import Site

FAULTS = {"full": (Disk.fill, "Free some disk space"), "read-only": (Disk.make_read_only, "writable")}
each_fault = pytest.mark.parametrize(("spoil", "remedy"), FAULTS.values(), ids=FAULTS)


@pytest.fixture
def data_disk(user):
    with disk_at(user, data_directory(user)) as disk:
        yield disk


@pytest.fixture
def work_disk(user):
    with disk_at(user, user.directory) as disk:
        yield disk


def undo(user):
    done = user.run("--continue", input="/undo\n")
    return done.returncode, done.stdout + done.stderr


@each_fault
@pytest.mark.parametrize("store", STORES)
@pytest.mark.parametrize("is_new", [False, True])
def test_a_store_that_cannot_be_written(user, data_disk, store, spoil, remedy, is_new):
    if not is_new:
        add(user, store, "apple", is_first=True)
    spoil(data_disk)
    done = user.run(*adding(store, "banana", is_new))
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{store}.sqlite" in done.stderr and remedy in done.stderr
    data_disk.repair()
    add(user, store, "cherry", is_new)
    stored = held(user, store)
    assert ("apple" in stored, "banana" in stored, "cherry" in stored) == (not is_new, False, True)


def test_the_daemon_refuses_what_a_full_disk_cannot_hold_and_goes_on(user, data_disk):
    user.configure(**{"memory.enabled": True})
    long = "banana " * 500
    with Site(user, "daemon") as daemon:
        daemon.chat("apple")
        for path, body in {
            "/api/schedule": {"when": "9h", "text": long},
            "/api/memories": {"text": long},
            "/api/conversations/main/messages": {"text": long},
            "/chat": {"message": long},
        }.items():
            data_disk.fill()
            refused = daemon.request("POST", path, body)
            assert refused.status >= 500 and "Free some disk space" in refused.json["error"], path
        data_disk.repair()
        daemon.chat("cherry")
        turns = of_type(daemon.snapshot()["events"], "turn_started")
        assert [turn["text"] for turn in turns] == ["apple", "cherry"]


def test_reminders_stand_still_while_the_disk_is_full_and_then_go_on(user, data_disk):
    with Site(user, "daemon") as daemon:
        daemon.post("/api/schedule", when="1s", text="stretch", repeat="1s")
        data_disk.fill()
        assert "Free some disk space" in daemon.process.stderr.readline()
        data_disk.repair()
        assert wait_for_announced(daemon, len(announced(daemon)) + 1)


@pytest.mark.parametrize("report", ["reply_finished", "tool_finished"])
def test_what_could_not_be_stored_is_not_reported_as_finished(user, server, data_disk, report):
    filler = data_disk.directory / "filler"
    user.configure(sandbox="off")
    in_reply = report == "reply_finished"
    server.script = [
        lambda _: data_disk.fill() or say("Lost.") if in_reply else sh(f"cat /dev/zero >{filler}")
    ]
    events = user.events()
    assert not of_type(events, report)
    assert events[-1]["status"] == "failed" and "Free some disk space" in events[-1]["reason"]


def test_a_file_is_not_removed_when_there_is_no_room_to_save_it(user, server, data_disk):
    data = user.write("data.bin", os.urandom(6 << 20))
    server.script.append(sh("rm data.bin"))
    with Site(user, "daemon") as daemon:
        daemon.chat("Remove it.")
        (result,) = of_type(daemon.snapshot()["events"], "tool_finished")
        assert not result["ok"] and "free some disk space" in result["result"]
        assert data.exists()
        assert data_disk.free_bytes() > 3 << 20, "the half-made copy is given back"


def test_undo_leaves_and_names_what_it_has_no_room_to_keep(user, data_disk):
    assert user.results(sh("head -c 6000000 /dev/urandom >large; touch small"))[0]["ok"]
    status, shown = undo(user)
    assert status == 0 and "left large" in shown
    assert os.listdir(user.directory) == ["large"]


def test_a_change_that_could_not_be_noted_is_named_by_undo(user, server, data_disk):
    user.configure(sandbox="off")
    user.write("a.txt", "mine")
    # There is room for a result, but not for the notes on so many files.
    fill = f"cat /dev/zero >{data_disk.directory}/filler; truncate -s -99000 {data_disk.directory}/filler"
    server.script.append(sh(f"echo x >a.txt; touch $(seq -f %0200g 1500); {fill}"))
    assert "Free some disk space" in user.events()[-1]["reason"]
    data_disk.repair()
    assert "left a.txt" in undo(user)[1]


@each_fault
def test_a_write_that_fails_leaves_the_file_and_no_litter(user, server, work_disk, spoil, remedy):
    (work_disk.seen / "a.txt").write_text("mine\n")
    spoil(work_disk)
    before = snapshot(work_disk.seen)
    edit = call("edit_file", path="a.txt", old="mine", new="ours")
    for result in user.results(edit, call("write_file", path="new/b.txt", content="b")):
        assert not result["ok"] and remedy in result["summary"]
    assert {name: state for name, state in snapshot(work_disk.seen).items() if name != "new"} == before
    work_disk.repair()
    assert user.results(edit)[0]["ok"]


def test_a_conversation_whose_directory_cannot_be_made_goes_on_later(user, work_disk):
    user.configure(workdir=None)
    work_disk.make_read_only()
    done = user.run("-p", "apple")
    assert done.returncode == 1 and "Read-only" in done.stderr and "`workdir`" in done.stderr
    work_disk.repair()
    assert user.results(call("write_file", path="a.txt", content="a"))[0]["ok"]


@pytest.mark.parametrize(
    ("fault", "command"),
    [
        ("full", "rm -r d"),
        ("read-only", "rm -r d"),
        ("read-only", "touch made"),
        ("read-only", "chmod 700 d"),
        ("read-only", "rm link"),
    ],
)
def test_an_undo_that_the_disk_refuses_can_be_done_later(user, work_disk, fault, command):
    (work_disk.seen / "d").mkdir()
    (work_disk.seen / "d/a.txt").write_text("mine")
    (work_disk.seen / "link").symlink_to("d")
    before = snapshot(work_disk.seen)
    user.results(sh(command))
    spoil, remedy = FAULTS[fault]
    spoil(work_disk)
    status, shown = undo(user)
    assert status == 1 and remedy in shown
    work_disk.repair()
    assert undo(user)[0] == 0
    assert snapshot(work_disk.seen) == before
