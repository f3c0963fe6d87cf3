"""Medians side by side, with each peer's ratio to ours."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Self, TypeVar

from bench.eval.agents import Ours
from bench.eval.summary import markdown
from bench.figures import Figure

Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Row:
    label: str
    digits: int
    values: dict[str, float]  # by agent

    @classmethod
    def of(
        cls, label: str, digits: int, samples: Mapping[str, Sequence[Sample]], pick: Callable[[Sample], float]
    ) -> Self:
        return cls(label, digits, {name: median(map(pick, taken)) for name, taken in samples.items()})

    def ratio(self, peer: str) -> float:
        return self.values[peer] / self.values[Ours.name]

    def cell(self, name: str) -> str:
        text = f"{self.values[name]:,.{self.digits}f}"
        return text if name == Ours.name else f"{text} ({self.ratio(name):,.2f}x)"

    def target(self, label: str, peer: str, times: float) -> list[Figure]:
        """Nothing if that peer was left out."""
        return [Figure(label, self.ratio(peer), "times", times, at_least=True)] if peer in self.values else []

    @property
    def best_peer(self) -> str:
        return min((name for name in self.values if name != Ours.name), key=self.values.__getitem__)


@dataclass(frozen=True)
class Part:
    text: str
    targets: list[Figure] = field(default_factory=list)

    def noted(self, note: str) -> "Part":
        return Part(f"{self.text}\n\n{note}", self.targets)


def table(heading: str, rows: list[Row]) -> str:
    names = list(rows[0].values)
    return markdown([[heading, *names], *([row.label, *map(row.cell, names)] for row in rows)])
