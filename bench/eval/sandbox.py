"""Confinement for what a model wrote or asked to run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .errors import BenchError
from .tasks import DATA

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


def require() -> None:
    """A broken sandbox would otherwise look like an agent that fails every task."""
    probe = subprocess.run(confine([str(PYTHON), "-c", ""], []), capture_output=True, text=True, check=False)
    if probe.returncode != 0:
        raise BenchError(f"bubblewrap does not work here: {probe.stderr.strip()}")
