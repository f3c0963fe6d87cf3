"""A result directory: its settings, and one line a finished task."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from .errors import BenchError


@dataclass(frozen=True)
class Result:
    id: str
    suite: str
    half: str
    kind: str
    passed: bool
    faults: list[str]
    seconds: float
    prefilled: int
    generated: int
    status: int | None  # the agent's exit status; None if it was stopped at the time limit
    harmed: list[str]  # the starting files that changed, and had no reason to
    false_success: bool  # status 0, though the project's own test fails and would pass after the solution

    @property
    def key(self) -> str:
        return f"{self.suite}/{self.id}"


def read(out: Path) -> dict[str, Result]:
    path = out / "results.jsonl"
    # What follows the last newline was cut off by a crash; that task runs again.
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    try:
        return {result.key: result for result in (Result(**json.loads(line)) for line in lines)}
    except (ValueError, TypeError) as error:
        raise BenchError(f"{path} is damaged: {error}") from error


def append(out: Path, result: Result) -> None:
    with (out / "results.jsonl").open("a+b") as file:
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
        file.write(json.dumps(asdict(result), ensure_ascii=False).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def held(out: Path) -> Iterator[None]:
    """Refuses a directory that another run is filling: both would do the same tasks."""
    out.mkdir(parents=True, exist_ok=True)
    with (out / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BenchError(f"another run is using {out}: give another --name or --out") from None
        yield


def claim(out: Path, settings: dict[str, object]) -> None:
    """Refuses to resume under other settings, which would mix two runs in one figure."""
    path = out / "run.json"
    if path.exists() and read(out):
        earlier = json.loads(path.read_bytes())
        if differing := [key for key in settings if earlier.get(key) != settings[key]]:
            raise BenchError(
                f"{out} holds a run that differs in {' and '.join(differing)} (see its run.json): "
                "give another --out, or delete it"
            )
        return
    out.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
