"""Moves the runner, and so the server and every agent, into a network that has only loopback."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from .errors import BenchError

FLAG = "--in-namespace"
# The same path in every run, because agents put it in their prompts; outside the checkout, because
# they look upwards for AGENTS.md and .git. Each run mounts its own, so runs do not meet there.
SCRATCH = Path("/tmp/local-automata-eval")
SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def enter(module: str, arguments: list[str]) -> NoReturn:
    """Starts this program again, with FLAG. It keeps its pid, so signals still reach it."""
    if shutil.which("unshare") is None:
        raise BenchError("unshare is missing: the benchmark needs Linux and util-linux")
    unshare = ["unshare", "--user", "--map-root-user", "--net", "--mount"]
    sys.stdout.flush()
    os.execvp("unshare", [*unshare, sys.executable, "-m", module, *arguments, FLAG])


def furnish() -> Path:
    """Brings loopback up in the new namespace, and returns an empty directory that goes with it."""
    if Path("/proc/net/route").read_text(encoding="ascii").splitlines()[1:]:
        raise BenchError(f"this network has a way out: leave {FLAG} to the benchmark itself")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    SCRATCH.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=512m", "tmpfs", SCRATCH], check=False).returncode:
        raise BenchError(f"cannot mount {SCRATCH}")
    return SCRATCH
