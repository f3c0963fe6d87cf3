"""What a piece of work costs the program, in CPU time, which other load hardly moves."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.figures import RunFailed, peak_mib
from bench.scripted_server import Json, Reply, ScriptedServer

sys.path.insert(0, str(Path(__file__).parents[2] / "tests/program/support"))
import harness
from harness import User as User
from web_helpers import Site as Site


@dataclass
class Cost:
    cpu_ms: float
    peak_mib: float
    launch_ms: float = 0  # until the first request to the model


@dataclass
class Job:
    measure: Callable[[], Cost]
    runs: int = 5
    is_launch: bool = False  # whether what comes before its first request must not grow


def use_program(program: Path) -> None:
    harness.PROGRAM = program


def cpu_ms_of(pid: int) -> float:
    """Of all its threads, the ended ones too. The number is that of Linux's clock_getcpuclockid()."""
    return time.clock_gettime(~pid << 3 | 2) * 1000


def children_of(pid: int) -> list[int]:
    return [
        int(child)
        for file in Path(f"/proc/{pid}/task").glob("*/children")
        for child in file.read_text().split()
    ]


class MeteredServer(ScriptedServer):
    """Calls `on_request` while the program waits, and keeps no requests."""

    def __init__(self) -> None:
        super().__init__()
        self.on_request: Callable[[], None] = lambda: None

    def reply_to(self, body: Json) -> Reply:
        self.received.clear()
        self.on_request()
        return super().reply_to(body)


def run(user: User, *arguments: str, expect: str, given: Path = Path(os.devnull), status: int = 0) -> Cost:
    """A whole process, with its children. It must print `expect`, and no call may fail."""
    launches: list[float] = []

    def note_launch() -> None:
        launches.append(launches[0] if launches else cpu_ms_of(children_of(process.pid)[0]))

    user.server.on_request = note_launch
    with given.open("rb") as source, tempfile.TemporaryFile() as output:
        # GNU time stands between, since the peak memory of our own child would start at Python's size.
        command = ["time", "--quiet", "--format=\n%M", *user.command(*arguments)]
        process = subprocess.Popen(
            command, cwd=user.directory, env=user.env, stdin=source, stdout=output, stderr=output
        )
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        printed = output.read().decode()
    if process.returncode != status or expect not in printed or "✗" in printed or user.server.script:
        raise RunFailed(f"{' '.join(arguments)} did not go as scripted, to {expect!r}:\n{printed[-2000:]}")
    peak = int(printed.split()[-1]) / 1024
    return Cost((usage.ru_utime + usage.ru_stime) * 1000, peak, launches[0] if launches else 0)


def task(user: User, calls: Sequence[Reply], expect: str = "Done.") -> Cost:
    user.server.script = list(calls)
    return run(user, "-p", "Do it.", expect=expect)


def web_request(user: User, path: str, expect: str) -> Cost:
    """In a server of its own, whose start is not counted."""
    with Site(user) as site:
        pid = site.process.pid
        before = cpu_ms_of(pid)
        if expect.encode() not in site.request("GET", path).content:
            raise RunFailed(f"{path} did not give {expect!r}.")
        return Cost(cpu_ms_of(pid) - before, peak_mib(pid))
