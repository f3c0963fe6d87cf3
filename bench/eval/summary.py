"""The table that compares result directories."""

from collections.abc import Callable
from pathlib import Path

from . import results
from .errors import BenchError
from .results import Result
from .tasks import SUITES, Suite

Run = list[Result]


def _passes(run: Run) -> int:
    return sum(result.passed for result in run)


def _seconds(run: Run) -> float:
    return sum(result.seconds for result in run)


COUNTS: list[tuple[str, Callable[[Result], bool]]] = [
    ("Harmed a file", lambda result: bool(result.harmed)),
    ("False success", lambda result: result.false_success),
    ("Out of time", lambda result: result.status is None),
]

FIGURES: list[tuple[str, str, Callable[[Run], float | None]]] = [
    ("Tokens prefilled", ",.0f", lambda run: sum(result.prefilled for result in run)),
    ("Tokens generated", ",.0f", lambda run: sum(result.generated for result in run)),
    ("Total time, s", ",.1f", _seconds),
    ("Seconds a passed task", ",.1f", lambda run: _seconds(run) / _passes(run) if _passes(run) else None),
]


def table(directories: list[Path], half: str | None = None, only: set[str] | None = None) -> str:
    """Markdown, a table a suite, over the tasks that every directory has finished: others would not compare.

    `only` holds the keys of the tasks to count.
    """
    finished = [_finished(out, half, only) for out in directories]
    for out, found in zip(directories, finished, strict=True):
        if not found:
            raise BenchError(f"no results in {out}" + (f" for the {half} half" if half else ""))
    shared = [key for key in finished[0] if all(key in found for found in finished)]
    if not shared:
        raise BenchError("these directories have no task in common")
    tables = []
    for suite in SUITES.values():
        runs = [[found[key] for key in shared if found[key].suite == suite.name] for found in finished]
        if halves := " and ".join(sorted({result.half for result in runs[0]})):
            heading = [f"{suite.name.capitalize()}: {halves}", *(out.resolve().name for out in directories)]
            tables.append(markdown([heading, *_rows(suite, runs)]))
    text = "\n\n".join(tables)
    if left_out := len(set().union(*finished)) - len(shared):
        text += f"\n\nTasks left out because not every run has them: {left_out}."
    return text


def _finished(out: Path, half: str | None, only: set[str] | None) -> dict[str, Result]:
    found = results.read(out).values()
    return {r.key: r for r in found if half in (None, r.half) and (only is None or r.key in only)}


def _rows(suite: Suite, runs: list[Run]) -> list[list[str]]:
    count = len(runs[0])
    rows = [["Passed", *(f"{_passes(run)}/{count} ({_passes(run) / count:.0%})" for run in runs)]]
    if len(runs) > 1:
        gains = [100 * (_passes(run) - _passes(runs[0])) / count for run in runs[1:]]
        rows.append(["Points over the first", "", *(f"{gain:+.0f}" for gain in gains)])
    for kind in suite.kinds:
        parts = [[result for result in run if result.kind == kind] for run in runs]
        if parts[0]:
            rows.append([f"  {kind}", *(f"{_passes(part)}/{len(part)}" for part in parts)])
    rows += [[label, *(str(sum(map(counts, run))) for run in runs)] for label, counts in COUNTS]
    for label, form, figure in FIGURES:
        first, *others = map(figure, runs)
        rows.append([label, _cell(first, form, None), *(_cell(value, form, first) for value in others)])
    return rows


def _cell(value: float | None, form: str, first: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:{form}}" + (f" ({value / first:.2f}x)" if first else "")


def markdown(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in ruled)
