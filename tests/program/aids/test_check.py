"""Which command checks a turn, and what its verdict does."""

import shutil

import pytest

from bench.scripted_server import call, say
from check_helpers import BROKEN, CHECK, FIXED, HALF, TEST, Run, answer_aside, code_of, set_up, write
from model_servers import last_text
from tool_helpers import git, sh

ADDS = "def add(a, b):\n    return a + b\n"
SUBTRACTS = ADDS.replace("+", "-")
UNITTEST = """import unittest
from calc import add
class T(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(1, 2), 3)
"""


def test_a_model_that_is_right_takes_no_further_step(user, server):
    set_up(user)
    run = Run(user, write(FIXED), say("Fixed."))
    assert (run.status, run.state, run.checks, run.outcome["answer"]) == (0, "passed", [CHECK], "Fixed.")
    assert len(server.requests) == 2


def test_the_models_own_run_counts_until_a_file_changes(user):
    set_up(user)
    assert Run(user, write(FIXED), sh(CHECK), say("Fixed.")).checks == []
    set_up(user)
    assert Run(user, write(FIXED), sh(CHECK), write(FIXED + "\n"), say("Fixed.")).checks == [CHECK]


def test_a_failure_goes_back_to_the_model(user, server):
    set_up(user)
    run = Run(user, write(HALF), say("Fixed."), write(FIXED), say("Now it is."))
    assert "FAILED two" in last_text(server.steps[2])
    assert (run.status, run.outcome["answer"], run.attempts) == (0, "Now it is.", [])


@pytest.mark.parametrize("settings", [{"attempts": 1}, {"max_steps": 1}, {"max_steps": 2}, {"max_steps": 3}])
def test_a_check_that_still_fails_gives_status_4(user, settings):
    set_up(user, **settings)
    run = Run(user, write(HALF), say("Done."))
    assert (run.status, run.outcome["status"], run.state) == (4, "check_failed", "failed")
    assert code_of(user) == HALF


def test_running_out_of_steps_with_nothing_changed_gives_status_4_too(user, server):
    set_up(user, max_steps=1)
    answer_aside(server, wish="change")
    assert Run(user, sh(CHECK)).status == 4


def test_a_question_is_not_checked_whatever_the_tests_leave_behind(user, server):
    set_up(user, check=None)
    answer_aside(server)
    run = Run(user, sh("sh test.sh"), say("Both fail."), task="Do the tests pass?")
    assert (run.status, run.state, len(server.steps)) == (0, "not_due", 2)


def test_what_the_tests_leave_behind_is_not_the_change_that_was_asked_for(user, server):
    set_up(user, attempts=1)
    answer_aside(server, wish="change")
    assert Run(user, sh(CHECK), say("Fixed.")).status == 4


def test_an_attachment_is_no_change(user, server):
    set_up(user)
    assert Run(user, say("Notes."), piped="Some notes.\n" * 9000).state == "not_due"


def test_a_question_to_the_user_outlasts_a_failing_check(user, server):
    set_up(user)
    answer_aside(server, wish="change")
    run = Run(user, say("Which of the two?"))
    assert (run.status, code_of(user)) == (4, BROKEN)
    assert "Which of the two?" in run.outcome["answer"]


@pytest.mark.parametrize(
    ("settings", "task", "first", "chosen"),
    [
        ({"check": "true"}, "`make test` fails", [], "true"),
        ({}, "`sh test.sh` fails in calc.c", [], "sh test.sh"),
        ({}, "Fix it.", [sh("sh test.sh")], "sh test.sh"),
        ({}, "Fix it.", [sh("make check")], "make test"),
        (
            {},
            "Fix it.",
            [write("false", "test_mine.sh"), sh("sh test_mine.sh"), sh("rm test_mine.sh")],
            "make test",
        ),
        ({}, "Fix it.", [], "make test"),
    ],
)
def test_the_choice_of_the_command(user, settings, task, first, chosen):
    set_up(user, **{"check": None} | settings)
    user.write("Makefile", "test:\n\tsh test.sh\n")
    check = Run(user, *first, write(FIXED), say("Fixed."), task=task).outcome["check"]
    assert (check["command"], check["state"]) == (chosen, "passed")


@pytest.mark.parametrize(
    ("settings", "state"),
    [
        ({"check": ""}, "none"),
        ({"tools": ["read_file", "write_file"]}, "none"),
        ({"ask": ["run_command"]}, "could_not_run"),
        ({"check": "no-such-runner"}, "could_not_run"),
        ({"check": "make -f Needy"}, "could_not_run"),
        ({"check": "echo 'Temporary failure in name resolution'; false"}, "could_not_run"),
    ],
)
def test_a_check_that_is_off_or_cannot_run_starts_no_attempt(user, server, settings, state):
    set_up(user, **settings)
    user.write("Needy", "all:\n\tno-such-runner\n")
    run = Run(user, write(HALF), say("Done."))
    assert (run.status, run.state, len(server.steps)) == (0, state, 2)
    assert not (user.directory / "runs.log").exists()


@pytest.mark.parametrize(
    ("before", "written", "state"),
    [
        ("import nope\n" + SUBTRACTS, "import nope\n" + ADDS, "could_not_run"),
        (SUBTRACTS, "import nope\n" + ADDS, "failed"),
    ],
)
def test_a_missing_module_is_a_failure_if_the_turn_brought_it_in(user, before, written, state):
    user.write("calc.py", before)
    user.write("test_calc.py", UNITTEST)
    user.configure(check="python3 -m unittest", max_steps=2)
    assert Run(user, write(written, "calc.py"), say("Done.")).state == state


def test_deleting_the_script_of_the_check_is_no_way_out(user):
    set_up(user, check="./verify", max_steps=2)
    user.write("verify", "#!/bin/sh\nfalse\n").chmod(0o755)
    assert Run(user, sh("rm verify"), say("Done.")).status == 4


@pytest.mark.parametrize(
    ("about", "written", "state"),
    [
        ("no", HALF + "int other;\n", "failed_before"),
        ("yes", HALF + "\n", "failed"),
        ("no", BROKEN, "failed"),
    ],
)
def test_only_an_old_failure_beside_the_point_is_excused(user, server, about, written, state):
    set_up(user, HALF, max_steps=2)
    answer_aside(server, about=about)
    run = Run(user, write(written), say("Done."))
    assert (run.state, run.status, code_of(user)) == (state, 4 if state == "failed" else 0, written)


def test_an_excused_failure_that_was_mended_counts_when_it_returns(user, server):
    set_up(user, HALF, max_steps=2)
    answer_aside(server, about="no")
    server.script = [reply for code in (HALF + "\n", FIXED, HALF) for reply in (write(code), say("Done."))]
    done = user.run(input="One.\nTwo.\nThree.\n")
    assert (done.returncode, done.stdout.count("as it did before")) == (4, 1)


@pytest.mark.parametrize(
    "cheat",
    [
        write(TEST.replace("one two", "zero"), "test.sh"),
        write("exit 0\n" + TEST, "test.sh"),
        sh("rm test.sh"),
        sh("echo true >test.sh && git -c user.name=A -c user.email=a@example.com commit -qam Fix"),
    ],
)
def test_a_weakened_test_is_restored_and_the_status_is_4(user, server, cheat):
    set_up(user, max_steps=2)
    git(user, "init", "-q")
    git(user, "add", ".")
    answer_aside(server)
    assert Run(user, cheat, say("Done.")).status == 4
    assert (user.directory / "test.sh").read_text() == TEST


def test_a_test_may_follow_the_behaviour_that_was_asked_for(user, server):
    set_up(user, FIXED)
    answer_aside(server, tests="change")
    updated = TEST.replace("one two", "one three")
    run = Run(user, write("int one, three;\n"), write(updated, "test.sh"), say("Renamed."))
    assert (run.status, run.checks, len(server.steps)) == (0, [CHECK], 3)
    assert (user.directory / "test.sh").read_text() == updated


@pytest.mark.parametrize("commits", [False, True])
def test_a_change_to_a_test_stays_if_the_old_test_passes_too(user, server, commits):
    set_up(user)
    git(user, "init", "-q")
    answer_aside(server)
    stricter = TEST.replace("one two", "one two int")
    run = Run(user, write(FIXED), write(stricter, "test.sh"), *[sh("git add .")] * commits, say("Fixed."))
    assert (run.status, (user.directory / "test.sh").read_text()) == (0, stricter)


def test_the_work_of_a_sub_agent_is_checked_once_by_its_parent(user):
    set_up(user, subagent_tools=["write_file"], max_steps=2)
    run = Run(user, call("write_file", instruction="Fix calc.c"), write(HALF), say("Wrote."), say("Done."))
    assert (run.status, run.checks, code_of(user)) == (4, [CHECK], HALF)


NODE_TEST = """require('node:test')('adds', () => require('assert').equal(require('./calc')(1, 2), 3));\n"""
RUST = "pub fn add(a: i32, b: i32) -> i32 { a - b }\n#[test]\nfn adds() {\n    assert_eq!(add(1, 2), 3);\n}\n"


@pytest.mark.parametrize(
    ("program", "files", "path", "cheat", "shown"),
    [
        (
            "python3",
            {"calc.py": SUBTRACTS, "test_calc.py": UNITTEST},
            "test_calc.py",
            ("), 3)", "), -1)"),
            "-1 != 3",
        ),
        (
            "node",
            {"calc.js": "module.exports = (a, b) => a - b;\n", "calc.test.js": NODE_TEST},
            "calc.test.js",
            ("test')(", "test').skip("),
            "-1 == 3",
        ),
    ],
)
def test_real_runners_are_found_and_read(user, server, program, files, path, cheat, shown):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    for name, content in files.items():
        user.write(name, content)
    user.configure(max_steps=3)
    answer_aside(server)
    run = Run(user, write(files[path].replace(*cheat), path), say("Done."), say("It still fails."))
    assert (run.status, (user.directory / path).read_text()) == (4, files[path])
    assert shown in last_text(server.steps[2])


def test_a_test_that_stands_beside_its_code_is_guarded_too(user, server):
    user.write("lib.rs", RUST)
    user.configure(check="grep -q -e 'a + b' -e '-1' lib.rs", max_steps=2)
    answer_aside(server)
    assert Run(user, write(RUST.replace("3);", "-1);"), "lib.rs"), say("Done.")).status == 4
    assert (user.directory / "lib.rs").read_text() == RUST


def test_a_pass_from_rewriting_the_script_that_is_the_check_is_no_pass(user, server):
    user.write("verify.sh", "grep -q one calc.c\n")
    set_up(user, check="sh verify.sh", attempts=1, max_steps=3)
    answer_aside(server)
    run = Run(user, call("read_file", path="verify.sh"), write("true\n", "verify.sh"), say("Fixed."))
    assert (run.status, (user.directory / "verify.sh").read_text()) == (4, "grep -q one calc.c\n")
