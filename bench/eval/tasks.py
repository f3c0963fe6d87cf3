"""The tasks, read from data/."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from .errors import BenchError

DATA = Path(__file__).resolve().parent / "data"
HALVES = ("tune", "report")
KINDS = ("create", "fix", "rename", "find", "lookup", "data", "steps", "question")


@dataclass(frozen=True)
class Task:
    id: str
    half: str
    kind: str
    level: str  # easy, medium or hard: an estimate, used only to balance the halves
    prompt: str
    solution: str  # a shell script whose output is the answer
    language: str = "en"
    files: dict[str, str] = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)  # the starting files that may change or go
    check: str = ""  # Python, run in a copy of the final directory with the names of check_main.py
    answer: list[str] = field(default_factory=list)  # patterns that stdout must all match
    wrong: list[str] = field(default_factory=list)  # patterns that it must not match

    def lay_out(self, directory: Path) -> None:
        directory.mkdir(parents=True)
        for name, text in self.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(text.encode())


def load(half: str) -> list[Task]:
    with (DATA / f"{half}.toml").open("rb") as file:
        return [Task(half=half, **entry) for entry in tomllib.load(file)["task"]]


def select(half: str, only: list[str]) -> list[Task]:
    tasks = load(half)
    if unknown := sorted(set(only) - {task.id for task in tasks}):
        raise BenchError(f"not in the {half} half: {', '.join(unknown)}")
    return [task for task in tasks if not only or task.id in only]
