"""The memory of a process and of all that it has started."""

import re
from contextlib import suppress
from pathlib import Path

PROC = Path("/proc")


def members(root: int, proc: Path = PROC) -> set[int]:
    """Its descendants, and the orphans that are still in the session that it leads."""
    family = _parents_and_sessions(proc)
    found = {root} | {pid for pid, (_, session) in family.items() if session == root}
    while children := {pid for pid, (parent, _) in family.items() if parent in found} - found:
        found |= children
    return found


def peak_mib(root: int, proc: Path = PROC) -> float:
    """The highest that one of them has been, or what they hold together now, if that is more.

    A sum of resident sizes would count the pages that they share twice, so the sum is of proportional ones.
    """
    directories = [proc / str(pid) for pid in members(root, proc)]
    highest = max(_kib(directory / "status", "VmHWM") for directory in directories)
    return max(highest, sum(_kib(directory / "smaps_rollup", "Pss") for directory in directories)) / 1024


def _parents_and_sessions(proc: Path) -> dict[int, tuple[int, int]]:
    family = {}
    for path in proc.glob("[0-9]*/stat"):
        with suppress(FileNotFoundError, ProcessLookupError):
            _, parent, _, session, *_ = path.read_bytes().rpartition(b")")[2].split()  # a name may hold ")"
            family[int(path.parent.name)] = (int(parent), int(session))
    return family


def _kib(path: Path, key: str) -> int:
    """0 for a process that has just ended."""
    with suppress(FileNotFoundError, ProcessLookupError):
        if match := re.search(rf"^{key}:\s*(\d+)", path.read_text(errors="replace"), re.MULTILINE):
            return int(match[1])
    return 0
