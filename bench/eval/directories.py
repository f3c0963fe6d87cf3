"""Reading a directory that an agent has worked in, where anything may have been left."""

import shutil
from pathlib import Path


def holds(path: Path, text: str) -> bool:
    return path.is_file() and not path.is_symlink() and path.read_bytes() == text.encode()


def copy(source: Path, target: Path) -> None:
    """Links stay links. Bytecode is dropped: a stale file could stand in for the source under test."""

    def skipped(directory: str, names: list[str]) -> list[str]:
        paths = [Path(directory, name) for name in names]
        return ["__pycache__", *(p.name for p in paths if not (p.is_symlink() or p.is_file() or p.is_dir()))]

    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True, ignore=skipped)
    else:
        target.mkdir()
