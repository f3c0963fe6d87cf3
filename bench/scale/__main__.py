"""Runs each job at its usual size and at ten times that, on Linux: build/venv/bin/python -m bench.scale"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from bench.figures import Figure, count, parser_for, report
from bench.scale import files, stored
from bench.scale.cost import Cost, Job, MeteredServer, User, use_program

FACTOR = 10
NO_GROWTH = 1.2  # what two launches at one size differ by

FULL_SIZES = {
    "steps": 1000,
    "conversations": 10_000,
    "memories": 1_000_000,
    "files": 100_000,
    "log": 100_000_000,
}

Case = Callable[[User, int], dict[str, Job]]


@dataclass
class Growth(Figure):
    """`value` is the second of `amounts` over the first."""

    amounts: tuple[float, float] = (0, 0)

    def __str__(self) -> str:
        usual, large = self.amounts
        verdict = f"at most {self.target:g}: {'missed' if self.missed else 'met'}"
        return f"{self.label:62}{usual:9.1f} to{large:9.1f} {self.unit:4}{self.value:6.2f} times, {verdict}"


def least(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(min, zip(*map(astuple, costs), strict=True)))


def growth_of(label: str, usual_job: Job, large_job: Job) -> list[Figure]:
    """The sizes take turns, so that a busy spell of the machine meets both."""
    pairs = [(usual_job.measure(), large_job.measure()) for _ in range(usual_job.runs)]
    usual, large = map(least, zip(*pairs, strict=True))
    measures = [
        ("time", usual.cpu_ms, large.cpu_ms, "ms", float(FACTOR)),
        ("memory", usual.peak_mib, large.peak_mib, "MiB", FACTOR),
    ]
    if usual_job.is_launch:
        measures.append(("launch", usual.launch_ms, large.launch_ms, "ms", NO_GROWTH))
    return [
        Growth(f"{label}: {what}", second / first, unit, target, (first, second))
        for what, first, second, unit, target in measures
    ]


def measure(name: str, case: Case, shrink: int) -> list[Figure]:
    size = max(FULL_SIZES[name] // shrink // FACTOR, 2)
    with ExitStack() as stack:

        def new_user() -> User:
            top = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
            return User(top, stack.enter_context(MeteredServer()))

        usual, large = case(new_user(), size), case(new_user(), size * FACTOR)
        return [
            figure
            for job in usual
            for figure in growth_of(f"{name} ({size * FACTOR:,}), {job}", usual[job], large[job])
        ]


def main() -> int:
    parser = parser_for("scale", __doc__)
    parser.add_argument("--only", choices=FULL_SIZES, action="append", help="may be given several times")
    parser.add_argument("--shrink", type=count, default=1, help="divides every size by this")
    parser.add_argument(
        "--keep", type=Path, help="a directory for the memories, which take minutes to import"
    )
    options = parser.parse_args()
    if shutil.which("time") is None:
        parser.error("GNU time is not on PATH; its package is called time")
    use_program(options.program)
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    cases: dict[str, Case] = {
        "steps": stored.steps,
        "conversations": stored.conversations,
        "memories": partial(stored.memories, kept_in=options.keep),
        "files": files.workspace,
        "log": files.log,
    }
    return max(report(partial(measure, name, cases[name], options.shrink)) for name in options.only or cases)


if __name__ == "__main__":
    sys.exit(main())
