"""/redo brings back what /undo or Retry took, the user's own work included."""

import json
import os
import shutil

from bench.scripted_server import call, say
from harness import of_type, wait_for
from store_helpers import data_directory
from tool_helpers import sh, snapshot, typed
from web_helpers import Site


def test_a_turn_comes_back_with_its_messages_and_can_be_undone_again(user, server):
    user.write("a.txt", "mine")
    user.write("gone.txt", "mine")
    before = snapshot(user.directory)
    user.results(sh("echo x | tee a.txt made.txt; rm gone.txt"))
    after = snapshot(user.directory)
    assert "nothing to redo" in typed(user, "/redo")
    typed(user, "/undo")
    shown = typed(user, "/redo")
    assert all(line in shown for line in ("restored a.txt", "restored made.txt", "removed gone.txt"))
    assert snapshot(user.directory) == after
    user.events("--continue", task="Go on.")
    assert "tee a.txt" in str(server.steps[-1])
    typed(user, "/undo", "/undo")
    assert snapshot(user.directory) == before
    assert typed(user, "/redo", "/redo", "/redo").count("Brought back") == 2
    assert snapshot(user.directory) == after


def saving_during_a_command(user, start):
    user.write("mine.py", "old")
    user.server.script += [sh("touch began; until [ -e chapter2.md ]; do sleep 0.02; done"), say("Done.")]
    started = start()
    wait_for((user.directory / "began").exists)
    user.write("mine.py", "saved meanwhile")
    user.write("chapter2.md", "written meanwhile")
    return started


def assert_the_users_work_is_there(user):
    assert (user.directory / "mine.py").read_text() == "saved meanwhile"
    assert (user.directory / "chapter2.md").read_text() == "written meanwhile"


def test_what_the_user_saved_during_a_command_comes_back_after_undo(user):
    saving_during_a_command(user, lambda: user.start("-p", "Wait.")).communicate()
    assert "removed chapter2.md" in typed(user, "/undo")
    typed(user, "/redo")
    assert_the_users_work_is_there(user)


def test_and_after_retry_whose_own_turn_stays(user, server):
    with Site(user, "daemon") as site:
        stream = site.stream("main")
        saving_during_a_command(user, lambda: site.do("main", "messages", text="Wait."))
        stream.until("turn_finished")
        stream.until_idle()
        server.script += [call("write_file", path="second.txt", content="2"), say("Again.")]
        site.do("main", "retry")
        stream.until("turn_finished")
        assert not (user.directory / "chapter2.md").exists()
    assert "but not the messages" in user.run("--resume", "main", input="/redo\n").stdout
    assert_the_users_work_is_there(user)
    assert (user.directory / "second.txt").exists()
    user.events("--resume", "main")
    assert "Again." in str(server.steps[-1]) and "touch began" not in str(server.steps[-1])


def test_a_version_that_cannot_be_put_in_place_is_set_aside(user):
    file = user.write("a.txt", "first")
    user.results(sh("printf second >a.txt"))
    typed(user, "/undo")
    file.write_text("third")
    shown = typed(user, "/redo", "/undo")
    assert file.read_text() == "third" and shown.count("left a.txt") == 2 and "set-aside" in shown
    assert sorted(path.read_text() for path in data_directory(user).glob("set-aside/*/*/a.txt")) == [
        "first",
        "second",
    ]


def test_a_project_that_was_renamed_is_named_and_can_be_undone_once_it_is_back(user):
    file = user.write("a.txt", "mine")
    user.server.script += [sh("echo x >a.txt"), say("Done.")]
    (started,) = of_type(user.events(), "conversation_started")
    project = user.directory
    user.directory = project.rename(project.with_name("renamed"))
    shown = user.run("--resume", started["id"], input="/undo\n").stdout
    assert "left a.txt" in shown and f"{project} is gone" in shown
    user.directory = user.directory.rename(project)
    typed(user, "/redo", "/undo")
    assert file.read_text() == "mine"


def data_size(user):
    return sum(path.stat().st_size for path in data_directory(user).rglob("*") if path.is_file())


def test_copies_stay_within_the_budget_and_go_with_their_conversations(user):
    user.configure(undo_budget_mb=8)
    user.write("out/small", os.urandom(900_000))
    rebuild = sh("head -c 900000 /dev/urandom >out/small; head -c 1500000 /dev/urandom >out/large")
    user.results(rebuild)
    for _ in range(7):
        user.server.script += [rebuild, say("Done.")]
        user.events("--continue")
    assert 4 << 20 < data_size(user) < 10 << 20
    shown = typed(user, *["/undo"] * 8)
    assert "restored out/large" in shown and "too old" in shown

    (listed,) = json.loads(user.run("conversations", "list", "--json").stdout)
    assert (listed["title"], listed["folder"]) == ("Do it.", str(user.directory))
    assert listed["id"] in user.run("conversations", "list").stdout
    mistake = user.run("conversations", "delete", listed["id"], "nothing")
    assert mistake.returncode == 2 and "conversations list" in mistake.stderr
    shutil.rmtree(user.directory / "out")
    assert user.run("conversations", "delete", listed["id"]).returncode == 0
    assert data_size(user) < 500_000
    assert user.run("conversations", "list", "--json").stdout == "[]\n"
