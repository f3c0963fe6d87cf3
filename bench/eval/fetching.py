"""Filling the cache, which runs that go side by side share. Only before the namespace is entered."""

import fcntl
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import BenchError


@contextmanager
def alone(path: Path) -> Iterator[None]:
    """Waits until no other run is making this path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(path.name + ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(path: Path, make: Callable[[Path], object]) -> Path:
    """Makes it under another name if it is missing, so that it is never found half made."""
    if not path.exists():
        with alone(path):
            if not path.exists():
                partial = path.with_name(path.name + ".partial")
                make(partial)
                partial.rename(path)
    return path


def install(argv: list[str], name: str, variables: dict[str, str]) -> None:
    print(f"Installing {name} in the cache", file=sys.stderr, flush=True)
    try:
        status = subprocess.call(argv, env=os.environ | variables, stdout=sys.stderr)
    except OSError as error:
        raise BenchError(f"installing {name} needs {argv[0]}: {error.strerror}") from error
    if status:
        raise BenchError(f"{argv[0]} could not install {name}: see its message above")
