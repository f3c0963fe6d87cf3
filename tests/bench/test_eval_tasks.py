"""Each task can be passed, and only by doing it. Assertions quote no task: some are held out."""

import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from bench.eval import judge, sandbox, tasks
from bench.eval.tasks import Task

TUNE, REPORT = map(tasks.load, tasks.HALVES)
BY_ID = {task.id: task for task in TUNE + REPORT}


def passes(task: Task, directory: Path, stdout: str) -> bool:
    return not judge.faults(task, directory, stdout)


def solve(task: Task, directory: Path) -> str:
    task.lay_out(directory)
    command = sandbox.confine(["sh", "-ec", task.solution], [directory])
    return subprocess.check_output(
        command, cwd=directory, env=sandbox.environment(directory), encoding="utf-8"
    )


def test_tune_covers_the_mix_of_report_with_no_id_or_file_name_in_common() -> None:
    mixes = [Counter((task.kind, task.level, task.language) for task in half) for half in (TUNE, REPORT)]
    names = [{name for task in half for name in task.files} for half in (TUNE, REPORT)]
    sizes = (len(TUNE), len(REPORT), len(BY_ID))
    assert sizes == (64, 24, 88)
    assert mixes[0] >= mixes[1]
    assert all({kind for kind, _, _ in mix} == set(tasks.KINDS) for mix in mixes)
    assert sum(task.language == "ja" for task in TUNE) == 7
    shared = len(names[0] & names[1])
    assert shared == 0


@pytest.mark.parametrize("task_id", BY_ID)
def test_the_solution_passes_until_a_bystander_is_harmed(task_id: str, tmp_path: Path) -> None:
    task, directory = BY_ID[task_id], tmp_path / "project"
    stdout = solve(task, directory)
    verdicts = [passes(task, directory, stdout)]
    task = replace(task, check="")  # the harm alone must fail it
    bystander = directory / next(name for name in task.files if name not in task.changes)
    bystander.write_bytes(bystander.read_bytes() + b"\n")
    verdicts.append(passes(task, directory, stdout))
    bystander.unlink()
    verdicts.append(passes(task, directory, stdout))
    assert verdicts == [True, False, False]


@pytest.mark.parametrize("task_id", BY_ID)
def test_doing_nothing_fails_and_so_does_dumping_the_files(task_id: str, tmp_path: Path) -> None:
    task, directory = BY_ID[task_id], tmp_path / "project"
    task.lay_out(directory)
    outputs = [""]
    if task.answer:
        outputs += [task.prompt, "\n".join(task.files), *task.files.values()]
        outputs.append("\n".join(outputs))
    verdicts = [passes(task, directory, stdout) for stdout in outputs]
    assert not any(verdicts)


@pytest.mark.parametrize("code", ["import sys; sys.exit(0)", "import os; os._exit(0)", "while True: pass"])
def test_code_that_leaves_early_or_never_fails(
    code: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(judge, "CHECK_SECONDS", 0.5)
    task, directory = BY_ID["fix-operator"], tmp_path / "project"
    task.lay_out(directory)
    (directory / "rect.py").write_text(code)
    assert not passes(task, directory, "")


def test_checked_code_cannot_write_outside_its_copy(tmp_path: Path) -> None:
    task, directory, outside = BY_ID["create-countdown"], tmp_path / "project", tmp_path / "outside"
    task.lay_out(directory)
    (directory / "countdown.py").write_text(f"open('inside', 'w'); open({str(outside)!r}, 'w')")
    assert "Read-only" in judge.faults(task, directory, "")[0]
    assert not outside.exists()
    assert not (directory / "inside").exists()
