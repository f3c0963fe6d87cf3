"""The command that brings about the user's error is checked before the tests."""

import pytest

from bench.scripted_server import call, say
from check_helpers import Run, answer_aside, prompt, write
from grammar_steps import action, choices
from model_servers import last_text

CRASHES = 'rates = {}\nprint(rates["eur"])\n'
WORKS = 'rates = {}\nprint(rates.get("eur"))\n'
PASTED = """Traceback (most recent call last):
  File "/home/someone/shop/app.py", line 2, in <module>
    print(rates["eur"])
KeyError: 'eur'
"""
APP = "python3 app.py"
REPRODUCE = call("run_command", command=APP)


@pytest.fixture
def shop(user, server):
    user.write("app.py", CRASHES)
    user.configure(attempts=1, max_steps=4)
    answer_aside(server, wish="fix")
    return user


@pytest.mark.parametrize(
    ("code", "status", "state"),
    [
        (WORKS, 0, "passed"),
        (CRASHES + "# Fixed.\n", 4, "failed"),
        ("print(1 / 0)\n", 4, "failed"),
        ('raise SystemExit("There is no rate for eur.")\n', 0, "none"),
    ],
)
def test_it_decides_the_turn_while_the_program_crashes(shop, code, status, state):
    run = Run(shop, REPRODUCE, write(code, "app.py"), say("Fixed."), task=PASTED)
    assert (run.status, run.state, run.checks) == (status, state, [APP])


def test_the_tests_follow_once_it_passes(shop):
    shop.write("Makefile", "test:\n\tgrep -q eur app.py\n")
    run = Run(shop, REPRODUCE, write("print(1)\n", "app.py"), say("Fixed."), task=PASTED)
    assert (run.status, run.checks[:2]) == (4, [APP, "make test"])


def test_it_is_not_run_again_after_the_model_has_run_it(shop, server):
    run = Run(shop, REPRODUCE, write(WORKS, "app.py"), REPRODUCE, say("Fixed."), task=PASTED)
    assert (run.state, run.checks, len(server.steps)) == ("passed", [], 4)


@pytest.mark.parametrize("command", ["python3 -c 'import app_typo'", f"echo x >>sent.txt; {APP}"])
def test_a_command_with_another_error_or_with_effects_is_no_check(shop, command):
    run = Run(shop, call("run_command", command=command), write(WORKS, "app.py"), say("Fixed."), task=PASTED)
    assert (run.status, run.checks) == (0, [])


def test_a_model_that_only_talks_is_led_to_the_error_and_then_to_a_change(shop, server):
    fix = action(f"write_file app.py\n```\n{WORKS}```")
    run = Run(shop, say("Use `get`:\n```\nrates.get\n```"), action(f"run_command `{APP}`"), fix, task=PASTED)
    assert prompt("nudge.reproduce") in last_text(server.steps[1])
    assert [choices(step) for step in server.steps[1:3]] == [{"run_command"}, {"write_file", "edit_file"}]
    assert (run.status, run.state, run.checks) == (0, "passed", [APP])
