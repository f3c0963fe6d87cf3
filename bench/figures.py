"""What the benchmarks share: a figure with its target, the program to measure, and the report."""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


class RunFailed(Exception):
    """The figures would describe something other than what their labels say."""


@dataclass
class Figure:
    label: str
    value: float
    unit: str
    target: float | None = None
    at_least: bool = field(default=False, kw_only=True)  # the target is a floor

    @property
    def missed(self) -> bool:
        if self.target is None:
            return False
        return self.value < self.target if self.at_least else self.value > self.target

    def __str__(self) -> str:
        digits = 0 if self.unit == "bytes" else 2
        line = f"{self.label:42}{self.value:9.{digits}f} {self.unit:6}"
        if self.target is None:
            return line.rstrip()
        bound = f"at {'least' if self.at_least else 'most'} {self.target:g} {self.unit}"
        return f"{line} {bound:19} {'missed' if self.missed else 'met'}"


def peak_mib(pid: int) -> float:
    """Asked while the process lives: the ru_maxrss of our child would start at Python's own size."""
    if sys.platform == "linux":
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024  # its size now


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def built_program(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no {text}; build it with scripts/build")
    return Path(text).resolve()


def parser_for(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python3 -m bench.{name}", description=description)
    usual = str(Path(__file__).parents[1] / "build/local-automata")
    parser.add_argument("--program", type=built_program, default=usual)
    return parser


def report(measure: Callable[[], list[Figure]]) -> int:
    """Prints the figures. The exit status is 1 if one misses its target, and 2 if they could not be had."""
    try:
        figures = measure()
    except RunFailed as failure:
        print(failure, file=sys.stderr)
        return 2
    print(*figures, sep="\n")
    return int(any(figure.missed for figure in figures))
