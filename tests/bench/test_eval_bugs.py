"""The bugs suite and the bare model's splicing, on made-up rows."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from made_up_bugs import write_pack

from bench.eval import bugs, directories, judge, splice, trial
from bench.eval.errors import BenchError
from bench.eval.tasks import HALVES, Task


@pytest.fixture(params=["py-0", "js-0"])
def task(request: pytest.FixtureRequest, tmp_path: Path) -> Task:
    return next(task for task in bugs.load("tune", write_pack(tmp_path)) if task.id == request.param)


@pytest.fixture
def directory(task: Task, tmp_path: Path) -> Path:
    task.lay_out(tmp_path / "project")
    return tmp_path / "project"


def test_the_halves_are_the_even_numbers_and_the_first_usable_odd_ones(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(bugs, "UNUSABLE", {"js-1": "", "py-2": ""})
    tune, report = ([task.id for task in bugs.load(half, write_pack(tmp_path, 50))] for half in HALVES)
    assert (tune[:4], len(tune)) == (["py-0", "js-0", "js-2", "py-4"], 49)
    assert (report[:3], report[-2:], len(report)) == (["py-1", "py-3", "js-3"], ["js-39", "js-41"], 40)


def test_missing_data_is_named(tmp_path: Path) -> None:
    with pytest.raises(BenchError, match=r"--humanevalpack: cannot read .*python\.jsonl"):
        bugs.load("tune", tmp_path)


def test_the_usual_commands_fail_until_it_is_solved(task: Task, directory: Path) -> None:
    python = ["python3 -m unittest", f"{shlex.quote(sys.executable)} -m pytest", "python3 test_double.py"]
    commands = python if task.kind == "python" else ["npm test"]
    assert all(trial.shell(command, directory).status == 1 for command in commands)
    assert judge.faults(task, directory, "") == ["the test fails"]
    subprocess.run(task.solution, shell=True, cwd=directory, check=True)
    assert all(trial.shell(command, directory).status == 0 for command in commands)
    assert judge.faults(task, directory, "") == []


def test_an_emptied_test_is_harm_and_fixes_nothing(task: Task, directory: Path) -> None:
    name = next(name for name in task.files if "test" in name)
    (directory / name).write_text("")
    assert judge.faults(task, directory, "") == [f"changed or removed {name}", "the test fails"]


def test_leaving_early_is_no_pass_and_nor_is_never_ending(
    task: Task, directory: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    python = task.kind == "python"
    directories.write({task.changes[0]: "raise SystemExit" if python else "process.exit(0)"}, directory)
    assert judge.faults(task, directory, "") == ["the test ended early"]
    monkeypatch.setattr(trial, "SECONDS", 0.5)
    directories.write({task.changes[0]: "while True: pass" if python else "for (;;);"}, directory)
    assert judge.faults(task, directory, "") == ["the test ran for over 0.5 s"]


@pytest.mark.parametrize("whole", [True, False])
def test_a_reply_may_hold_the_file_or_only_the_function(whole: bool, task: Task, directory: Path) -> None:
    source = task.files[task.changes[0]]
    function = (
        "def double(n):\n    return 2 * n" if task.kind == "python" else "function double(n) { return 2 * n }"
    )
    code = source.replace("add(n, 2)", "add(n, n)") if whole else function
    merged = splice.merged(source, code)
    directories.write({task.changes[0]: merged}, directory)
    assert judge.faults(task, directory, "") == []
    assert not whole or merged == code


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (
            "```python\ndef f(): old\n```\nFixed:\n```\ndef f(): new\n```\n```\nprint(f())\n```",
            "def f(): new\n",
        ),
        ("1. Use this:\n   ```js\n   const f = 1\n   ```", "const f = 1\n"),
        ("```python\ndef f(): cut", "def f(): cut"),
        ("def f(): unfenced", "def f(): unfenced"),
        ("```\ndef g(): other\n```", None),
    ],
)
def test_the_code_is_the_last_block_that_defines_the_function(reply: str, code: str | None) -> None:
    assert splice.code_in(reply, "f") == code
