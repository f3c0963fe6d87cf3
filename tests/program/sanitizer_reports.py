"""Fails a test when the program, built with a sanitizer, has left a report. See cmake/Sanitizers.cmake."""

import pytest

from harness import PROGRAM

REPORTS = PROGRAM.parent / "sanitizer-reports"


def take_reports(folder):
    """Each is taken once, by whichever worker comes first, and stays in the folder as seen-report.PID."""
    reports = []
    for report in sorted(folder.glob("report.*")):
        try:
            reports.append(report.rename(folder / f"seen-{report.name}").read_text(errors="replace"))
        except FileNotFoundError:
            continue
    return reports


@pytest.fixture(autouse=True)
def no_sanitizer_report():
    yield
    if reports := take_reports(REPORTS):
        heading = "A sanitizer has reported. With several workers, it may be about another's test."
        pytest.fail("\n".join([heading, *reports]), pytrace=False)
