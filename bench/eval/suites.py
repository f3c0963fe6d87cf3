"""Gathers the tasks of a run from its suites."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from . import bugs, packages, written
from .errors import BenchError
from .tasks import BUGS, PACKAGES, Suite, Task


@dataclass(frozen=True)
class Sources:
    cache: Path
    humanevalpack: Path | None = None

    def load(self, suite: Suite, half: str) -> list[Task]:
        if suite == PACKAGES:
            return packages.load(half, self.cache)
        if suite != BUGS:
            return written.load(suite, half)
        if self.humanevalpack is None:
            raise BenchError("the bugs suite needs --humanevalpack DIR")
        return bugs.load(half, self.humanevalpack)

    def select(self, suites: list[Suite], half: str, only: list[str]) -> list[Task]:
        tasks = [task for suite in suites for task in self.load(suite, half)]
        if unknown := sorted(set(only) - {task.id for task in tasks}):
            names = " or ".join(suite.name for suite in suites)
            raise BenchError(f"not in the {half} half of {names}: {', '.join(unknown)}")
        return [task for task in tasks if not only or task.id in only]


def first_of_each_kind(tasks: list[Task], count: int) -> list[Task]:
    seen: Counter[tuple[Suite, str]] = Counter()
    kept = []
    for task in tasks:
        seen[task.suite, task.kind] += 1
        if seen[task.suite, task.kind] <= count:
            kept.append(task)
    return kept
