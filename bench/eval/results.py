"""A result directory: its settings, and one line a finished task."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from .errors import BenchError


@dataclass(frozen=True)
class Result:
    id: str
    half: str
    kind: str
    passed: bool
    faults: list[str]
    seconds: float
    prefilled: int
    generated: int
    status: int | None  # the agent's exit status; None if it was stopped at the time limit


def read(out: Path) -> dict[str, Result]:
    path = out / "results.jsonl"
    # What follows the last newline was cut off by a crash; that task runs again.
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    try:
        return {result.id: result for result in (Result(**json.loads(line)) for line in lines)}
    except (ValueError, TypeError) as error:
        raise BenchError(f"{path} is damaged: {error}") from error


def append(out: Path, result: Result) -> None:
    with (out / "results.jsonl").open("a+b") as file:
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
        file.write(json.dumps(asdict(result), ensure_ascii=False).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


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
