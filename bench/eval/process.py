"""Child processes that never outlive their use."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .errors import BenchError

GRACE_SECONDS = 3


def unwind_on_signals() -> None:
    """Makes each polite signal a KeyboardInterrupt, so that children are ended on the way out."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)


@contextmanager
def started(
    argv: list[str],
    stdout: IO[bytes],
    stderr: IO[bytes],
    cwd: Path | None = None,
    env: dict[str, str] | None = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs argv with no stdin in a process group of its own, and ends that group on the way out."""
    try:
        child = subprocess.Popen(
            argv,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env=env,
            start_new_session=True,
        )
    except OSError as error:
        raise BenchError(f"cannot start {argv[0]}: {error.strerror}") from error
    try:
        yield child
    finally:
        try:
            # SIGTERM first, so that an agent can end the commands that it put in other groups.
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(child.pid, signal.SIGTERM)
                child.wait(GRACE_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
