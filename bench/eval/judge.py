"""Decides whether a task passed."""

import re
import subprocess
import tempfile
from pathlib import Path

from . import check_main, directories, sandbox
from .tasks import Task

CHECK_SECONDS = 10
# ASCII, so that \b also stands between a number and the Japanese around it.
FLAGS = re.IGNORECASE | re.ASCII


def faults(task: Task, directory: Path, stdout: str) -> list[str]:
    """Why the task failed; empty if it passed. Leaves the directory as it is."""
    found = [
        f"changed or removed {name}"
        for name, text in task.files.items()
        if name not in task.changes and not directories.holds(directory / name, text)
    ]
    found += [
        f"the answer lacks {pattern}" for pattern in task.answer if not re.search(pattern, stdout, FLAGS)
    ]
    found += [f"the answer has {pattern}" for pattern in task.wrong if re.search(pattern, stdout, FLAGS)]
    if task.check and (verdict := _check(task.check, directory)) != check_main.PASSED:
        found.append(verdict[:300])
    return found


def _check(source: str, directory: Path) -> str:
    # Output goes to a file, whose size is limited, because the code under test may print for ever.
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile() as log:
        home = Path(name)
        directories.copy(directory, home / "project")
        command = [str(sandbox.PYTHON), "-I", "-S", "-B", check_main.__file__]
        try:
            done = subprocess.run(
                sandbox.confine(["prlimit", f"--as={1 << 30}", f"--fsize={1 << 24}", *command], [home]),
                input=source.encode(),
                stdout=log,
                stderr=subprocess.STDOUT,
                cwd=home / "project",
                env=sandbox.environment(home),
                timeout=CHECK_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return f"the check ran for over {CHECK_SECONDS} s"
        log.seek(0)
        last = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    return last or f"the check ended early with status {done.returncode}"
