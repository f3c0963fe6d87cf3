"""Runs code that a model may have written: confined, within limits, and in a copy of its directory."""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import directories, sandbox

SECONDS = 20
# --data and not --as: V8 reserves far more address space than it ever writes to.
LIMITS = ["prlimit", f"--data={1 << 30}", f"--fsize={1 << 24}", "--core=0"]


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None if it was stopped at the time limit
    output: str  # stdout and stderr, with paths relative to the directory


def run(command: list[str], directory: Path, stdin: str = "") -> Outcome:
    # Output goes to a file, whose size is limited, because the code under test may print for ever.
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile() as log:
        home = Path(name)
        directories.copy(directory, home / "project")
        try:
            status = subprocess.run(
                sandbox.confine([*LIMITS, *command], [home]),
                input=stdin.encode(),
                stdout=log,
                stderr=subprocess.STDOUT,
                cwd=home / "project",
                env=sandbox.environment(home) | {"TMPDIR": name, "PYTHONDONTWRITEBYTECODE": "1"},
                timeout=SECONDS,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        log.seek(0)
        return Outcome(status, log.read().decode(errors="replace").replace(f"{home}/project/", ""))


def shell(script: str, directory: Path) -> Outcome:
    return run(["sh", "-c", script], directory)
