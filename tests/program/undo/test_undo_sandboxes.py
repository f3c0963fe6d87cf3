"""What runs unasked can be taken back, under each sandbox, as root and as an ordinary user."""

import os
import shutil
import subprocess

import pytest

from harness import wait_for
from tool_helpers import SANDBOXES, git, oks, repository, sandboxed_user, sh, snapshot, typed
from web_helpers import Site

NOBODY = 65534


def as_ordinary_user(user):
    """Each start of the program gives all files to that user first."""
    top = user.directory.parent
    top.chmod(0o755)
    program = shutil.copy(user.program[0], top)
    become = f"setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups"
    user.program = ["/bin/sh", "-c", f'chown -hR {NOBODY} "{top}"; exec {become} "$@"', "sh", program]
    user.env["PATH"] = "/usr/bin:/bin"
    (user.home / ".gitconfig").write_text("[safe]\ndirectory = *\n")


@pytest.fixture(params=[f"{box} {who}" for box in SANDBOXES for who in ("root", "user")])
def user(request, server):
    sandbox, who = request.param.split()
    if who == "root" and os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    with sandboxed_user(server, sandbox) as boxed:
        boxed.is_root = who == "root"
        if who == "user" and os.geteuid() == 0:
            as_ordinary_user(boxed)
        yield boxed


def state(user):
    asked = [
        "log --all --format=%H%d",
        "status --short --branch --ignored",
        "stash list",
        "fsck --no-dangling",
    ]
    files = {path: value for path, value in snapshot(user.directory).items() if not path.startswith(".git/")}
    return files, [git(user, *question.split()) for question in asked]


def test_a_repository_and_its_large_files_come_back(user):
    repository(user)
    git(user, "branch", "other")
    user.write("tracked.txt", "stashed\n")
    git(user, "stash")
    user.write(".gitignore", "dev.sqlite\n")
    git(user, "add", ".")
    git(user, "commit", "-qm", "Second")
    for name in ("data.csv", "dev.sqlite"):
        os.truncate(user.write(name, name), 20 << 20)
    before = state(user)
    commit = "git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m Third"
    work = (
        f"git reset -q --hard HEAD~1 && git checkout -q other && {commit} && git stash drop && git clean -fdx"
    )
    assert oks(user.results(sh(work))) == [True]
    after = state(user)
    shown = typed(user, "/undo")
    assert "set branch other to" in shown and "restored the stash" in shown and "left" not in shown
    assert state(user) == before
    typed(user, "/redo")
    assert state(user) == after

    user.results(sh("rm -rf .git *"))
    assert "restored the repository .git" in typed(user, "/undo")
    assert state(user) == after


def test_a_directory_that_cannot_be_searched_is_passed_over(user):
    closed = user.write("closed/a.txt", "mine").parent
    closed.chmod(0o644)
    (result,) = user.results(sh("touch made"))
    assert result["ok"] and result["changes"] == [{"path": "made", "kind": "created"}]
    closed.chmod(0o755)


@pytest.mark.parametrize(
    "command", ["rm d/a.txt; chmod 000 d/b.txt d", "echo x >d/a.txt; chmod -R a-w .", "chmod -R 644 d ."]
)
def test_what_a_command_has_closed_is_opened_again(user, command):
    user.write("d/a.txt", "mine")
    user.write("d/b.txt", "mine too")
    before = snapshot(user.directory), user.directory.stat().st_mode
    user.results(sh(command))
    assert "left" not in typed(user, "/undo")
    assert (snapshot(user.directory), user.directory.stat().st_mode) == before


@pytest.fixture
def too_large(user):
    user.configure(undo_budget_mb=2)
    file = user.write("data/big.bin", os.urandom(3 << 20))
    if (
        subprocess.run(["cp", "--reflink=always", file, user.home / "probe"], capture_output=True).returncode
        == 0
    ):
        pytest.skip("this disk has reflinks, so every file has a copy")
    return file


def test_with_nobody_to_ask_a_file_that_cannot_be_covered_is_out_of_reach(user, too_large):
    content = too_large.read_bytes()
    attempts = ["rm -rf data", "echo x >data/big.bin", "rm -f data/big.bin 2>/dev/null", "touch fine"]
    results = user.results(*map(sh, attempts))
    assert too_large.read_bytes() == content
    assert oks(results) == [False, False, False, user.sandbox == "bubblewrap"]
    assert all("data/big.bin" in each["result"] and "undo_exclude" in each["result"] for each in results[:3])

    user.configure(undo_budget_mb=2, undo_exclude=["*.bin"])
    assert oks(user.results(sh("rm data/big.bin"))) == [True]
    assert "left data/big.bin" in typed(user, "/undo")


def test_the_user_is_asked_about_it_once(user, server, too_large):
    server.script += [sh("echo x >>data/big.bin"), sh("rm data/big.bin")]
    with Site(user, "daemon") as site:
        stream = site.stream("main")
        site.do("main", "messages", text="Go.")
        question = wait_for(lambda: site.snapshot()["state"]["question"])
        assert (question["kind"], question["details"]) == ("irreversible", ["data/big.bin"])
        assert too_large.stat().st_size == 3 << 20
        site.do("main", "answer", question=question["id"], yes=True)
        stream.until("turn_finished")
    assert not too_large.exists()
