"""Runs one task's check, read from stdin, inside the sandbox. Prints the verdict as its last line."""

import os
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

PASSED = "check passed"


def read(name: str) -> str:
    return Path(name).read_text(encoding="utf-8")


def lines(name: str) -> list[str]:
    """The lines that are not blank, stripped."""
    return [line.strip() for line in read(name).splitlines() if line.strip()]


def run(*arguments: str) -> str:
    """What `python3 ARGUMENTS` prints, stripped. It must succeed."""
    return _output([sys.executable, "-B", *arguments], lambda errors: errors[-1])


def node(*arguments: str) -> str:
    """What `node ARGUMENTS` prints, stripped. It must succeed."""
    # Node ends a failure with a stack and its version; the reason is further up.
    return _output(["node", *arguments], lambda errors: next((e for e in errors if "Error" in e), errors[-1]))


def _output(argv: list[str], reason: Callable[[list[str]], str]) -> str:
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    assert done.returncode == 0, reason(done.stderr.strip().split("\n"))
    return done.stdout.strip()


def main() -> None:
    source = sys.stdin.read()
    sys.path.insert(0, os.getcwd())
    names = {"read": read, "lines": lines, "run": run, "node": node, "exists": os.path.lexists}
    verdict = PASSED
    try:
        exec(compile(source, "<check>", "exec"), names)
    except BaseException as error:  # the code under test may call sys.exit(0)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<check>"]
        line = source.splitlines()[(frames[0].lineno or 1) - 1].strip() if frames else "check"
        verdict = f"{line} -> {error!r}"
    print(f"\n{verdict}")


if __name__ == "__main__":
    main()
