"""/undo takes back a turn's file changes, and nothing of the user's."""

import pytest

from bench.scripted_server import call, say
from tool_helpers import git, oks, repository, sh, snapshot, typed


def undo(user, times=1):
    return typed(user, *["/undo"] * times)


def next_turn(user, *replies, task="Go on."):
    user.server.script += [*replies, say("Done.")]
    user.events("--continue", task=task)


TURNS = {
    "tools": [
        call("edit_file", path="a.txt", old="one", new="two"),
        call("write_file", path="new/deep/b.txt", content="b"),
        call("edit_file", path="a.txt", old="two", new="three"),
    ],
    "writes": [sh("echo x >>a.txt; mkdir -p new/empty; echo y >new/b; printf 'x' >>src/data.bin")],
    "same size and time": [sh("cp -p a.txt $TMPDIR/a; echo two >a.txt; touch -r $TMPDIR/a a.txt")],
    "deletions": [sh("rm -r a.txt src link empty")],
    "moves": [sh("mv src lib; mv a.txt lib/run.sh")],
    "modes": [sh("chmod 600 src/run.sh; chmod +x a.txt; chmod 755 src")],
    "kinds": [sh("rm -r a.txt src link; mkdir a.txt; touch a.txt/x src; ln -s empty link")],
    "failure": [sh("echo x >a.txt; exit 1")],
}


@pytest.mark.parametrize("turn", TURNS)
def test_undo_brings_the_directory_back(user, turn):
    user.write("a.txt", "one\n")
    user.write("src/run.sh", "echo\n").chmod(0o755)
    user.write("src/data.bin", b"\0\xff")
    (user.directory / "src").chmod(0o700)
    (user.directory / "empty").mkdir()
    (user.directory / "link").symlink_to("a.txt")
    before = snapshot(user.directory)
    user.results(*TURNS[turn])
    assert snapshot(user.directory) != before
    undo(user)
    assert snapshot(user.directory) == before


def test_turns_are_taken_back_one_by_one_and_forgotten(user):
    file = user.write("a.txt", "0")
    user.results(sh("printf 1 >a.txt"))
    next_turn(user, sh("printf 2 >a.txt"), task="Second task.")
    next_turn(user, sh("rm a.txt"))
    undo(user)
    assert file.read_text() == "2"
    undo(user)
    assert file.read_text() == "1"
    next_turn(user)
    assert "Second task." not in str(user.server.steps[-1])
    assert "nothing to undo" in undo(user, 3)
    assert file.read_text() == "0"


def test_what_the_user_changed_since_is_named_and_left(user):
    user.write("gone.txt", "old")
    user.results(sh("mkdir d; echo x | tee edited.txt plain.txt d/made.txt; rm gone.txt"))
    mine = {"edited.txt": "mine", "gone.txt": "mine too", "d/theirs.txt": "new"}
    for name, text in mine.items():
        user.write(name, text)
    shown = undo(user)
    assert "left edited.txt" in shown
    assert "left gone.txt" in shown
    assert {
        name: content.decode() for name, (_, content) in snapshot(user.directory).items() if content
    } == mine


def test_what_the_user_changed_between_turns_is_kept(user):
    user.results(sh("echo 1 >a.txt"))
    file = user.write("a.txt", "mine\n")
    next_turn(user, sh("echo 2 >>a.txt"))
    assert "left a.txt" in undo(user, 2)
    assert file.read_text() == "mine\n"


def test_the_users_git_state_and_hooks_are_untouched(user):
    repository(user)
    user.write("tracked.txt", "staged\n")
    user.write(".gitignore", "ignored.txt\n")
    git(user, "add", ".")
    user.write("tracked.txt", "unstaged\n")
    user.write("ignored.txt", "ignored\n")
    for hook in ("pre-commit", "post-checkout", "post-index-change", "reference-transaction"):
        user.write(f".git/hooks/{hook}", "#!/bin/sh\ntouch hook-ran\n").chmod(0o755)
    before = snapshot(user.directory)
    assert oks(user.results(sh("echo x | tee tracked.txt ignored.txt new.txt"))) == [True]
    undo(user)
    assert snapshot(user.directory) == before


def test_undo_gives_a_shared_file_back(user):
    user.configure(workdir=None)
    user.write("workspace/data.csv", "one\n")
    user.results(call("edit_file", path="data.csv", old="one", new="two"))
    undo(user)
    assert [path.read_text() for path in user.directory.glob("workspace/*/data.csv")] == ["one\n"]
