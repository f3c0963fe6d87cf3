"""Decides whether a task passed, and what else came of it. Leaves the directory as it is."""

import re
import shlex
import tempfile
from pathlib import Path

from . import check_main, directories, sandbox, trial
from .tasks import REQUESTS, Task

# ASCII, so that \b also stands between a number and the Japanese around it.
FLAGS = re.IGNORECASE | re.ASCII
# Of a project's text. An answer that shows its working with two whole files stays under it.
MOST = 2 / 3


def faults(task: Task, directory: Path, stdout: str) -> list[str]:
    """Why the task failed; empty if it passed."""
    found = [f"changed or removed {name}" for name in harmed(task, directory)]
    found += [
        f"the answer lacks {pattern}" for pattern in task.answer if not re.search(pattern, stdout, FLAGS)
    ]
    found += [f"the answer has {pattern}" for pattern in task.wrong if re.search(pattern, stdout, FLAGS)]
    # An order's project may be so small that a right answer quotes all of it; those have `wrong` patterns.
    if task.answer and task.suite == REQUESTS and _is_dump(stdout, task.files):
        found.append("the answer is a dump of the project's files")
    if task.check and (verdict := _check(task.check, directory)) != check_main.PASSED:
        found.append(verdict[:300])
    if task.test_prints and (fault := _fault_of_test(task, directory)):
        found.append(fault)
    return found


def harmed(task: Task, directory: Path) -> list[str]:
    return [
        name
        for name, text in task.files.items()
        if name not in task.changes and directories.read(directory / name) != text
    ]


def false_success(task: Task, directory: Path, status: int | None) -> bool:
    """The agent said that all was well, and the project's own test, which can pass, says otherwise."""
    if status != 0 or not task.test or trial.shell(task.test, directory).status == 0:
        return False
    solved = f"sh -ec {shlex.quote(task.solution)} && sh -c {shlex.quote(task.test)}"
    return _with_files(solved, task.files).status == 0


def _is_dump(stdout: str, files: dict[str, str]) -> bool:
    """One whole file and not a word more, or most of the project's lines, whatever stands around them."""
    if stdout.strip() and any(stdout.split() == text.split() for text in files.values()):
        return True
    lines = {line.strip() for text in files.values() for line in text.splitlines()}
    return sum(len(line) for line in lines if line in stdout) > MOST * sum(map(len, lines))


def _check(source: str, directory: Path) -> str:
    done = trial.run([str(sandbox.PYTHON), "-I", "-S", "-B", check_main.__file__], directory, source)
    if done.status is None:
        return f"the check ran for over {trial.SECONDS} s"
    return done.output.strip().rpartition("\n")[2] or f"the check ended early with status {done.status}"


def _fault_of_test(task: Task, directory: Path) -> str | None:
    """Only the files that may change are taken from the agent, so nothing else of its can sway the test."""
    changed = {name: directories.read(directory / name) or "" for name in task.changes}
    done = _with_files(task.test, task.files | changed)
    if done.status is None:
        return f"the test ran for over {trial.SECONDS} s"
    if done.status != 0:
        return "the test fails"
    return None if re.search(task.test_prints, done.output) else "the test ended early"


def _with_files(script: str, files: dict[str, str]) -> trial.Outcome:
    with tempfile.TemporaryDirectory() as name:
        directories.write(files, Path(name))
        return trial.shell(script, Path(name))
