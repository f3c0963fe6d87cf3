"""What a task is. suites.py says where the tasks come from."""

from dataclasses import dataclass, field
from pathlib import Path

from . import directories

DATA = Path(__file__).resolve().parent / "data"
HALVES = ("tune", "report")


@dataclass(frozen=True)
class Suite:
    name: str
    kinds: tuple[str, ...]
    seconds: float = 600  # for each task
    max_steps: int | None = None  # for ours; None leaves its default


ORDERS = Suite("orders", ("create", "fix", "rename", "find", "lookup", "data", "steps", "question"), 150, 12)
REQUESTS = Suite("requests", ("complaint", "statement", "error", "question"))
BUGS = Suite("bugs", ("python", "javascript"))
PACKAGES = Suite("packages", ("package",))
SUITES = {suite.name: suite for suite in (ORDERS, REQUESTS, BUGS, PACKAGES)}


@dataclass(frozen=True, repr=False)  # or a failing test would print a task that is held out
class Task:
    id: str
    suite: Suite
    half: str
    kind: str
    prompt: str
    solution: str  # a shell script whose output is the answer
    level: str = ""  # easy, medium or hard: an estimate, used only to balance the halves
    language: str = "en"
    files: dict[str, str] = field(default_factory=dict)
    repository: bool = False  # the files are the one commit of a git repository
    changes: list[str] = field(default_factory=list)  # the starting files that may change or go
    check: str = ""  # Python, run in a copy of the final directory with the names of check_main.py
    answer: list[str] = field(default_factory=list)  # patterns that stdout must all match
    wrong: list[str] = field(default_factory=list)  # patterns that it must not match
    test: str = ""  # the project's own test command, for a shell
    # With this pattern the test decides the task, and must print it: code that exits early has status 0 too.
    test_prints: str = ""

    @property
    def key(self) -> str:
        """An id is unique only in its suite."""
        return f"{self.suite.name}/{self.id}"

    def lay_out(self, directory: Path) -> None:
        directories.write(self.files, directory)
        if self.repository:
            directories.commit(directory)
