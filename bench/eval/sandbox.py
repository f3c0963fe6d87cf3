"""Confinement for what a model wrote or asked to run."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .errors import BenchError
from .tasks import DATA, Task

PYTHON = Path(sys.executable).resolve()


def environment(home: Path) -> dict[str, str]:
    """Nothing of the user's but PATH, so that neither their settings nor their keys reach an agent."""
    return {
        # The real interpreter comes first: a version manager's shim may need the user's HOME.
        "PATH": os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)]),
        "LANG": "C.UTF-8",
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / ".cache"),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_DATA_HOME": str(home / ".local/share"),
    }


def confine(command: list[str], writable: list[Path], *, loopback: bool = False) -> list[str]:
    """The command under bubblewrap. With `loopback` it keeps the runner's network, which has only that."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise BenchError("bwrap is missing: install the bubblewrap package")
    argv = [bwrap, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    argv += ["--share-net"] if loopback else []
    argv += ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    argv += ["--tmpfs", "/run", "--tmpfs", str(DATA)]  # hides the host's sockets, and the solutions
    for path in writable:
        argv += ["--bind", str(path), str(path)]
    return [*argv, "--", *command]


def require(tasks: Sequence[Task] = ()) -> None:
    """A broken sandbox, or no Node for the checks, would look like an agent that fails every task."""
    if error := _error_of([str(PYTHON), "-c", ""]):
        raise BenchError(f"bubblewrap does not work here: {error}")
    scripts = any(name.endswith((".js", ".mjs")) for task in tasks for name in task.changes)
    if scripts and (error := _error_of(["node", "-e", "require('node:test')"])):
        raise BenchError(f"the JavaScript tasks need Node 20 or later on PATH: {error}")


def _error_of(command: list[str]) -> str | None:
    env = environment(Path("/nonexistent"))
    probe = subprocess.run(confine(command, []), env=env, capture_output=True, text=True, check=False)
    return probe.stderr.strip() or f"status {probe.returncode}" if probe.returncode else None
