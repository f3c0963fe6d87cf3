"""Laying out a task's directory, and reading it after an agent, who may have left anything there."""

import os
import shutil
import subprocess
from pathlib import Path

from .errors import BenchError

# None of the user's settings, and the same commit every time, since its id may reach the model.
GIT_VARIABLES = {"GIT_CONFIG_NOSYSTEM": "1"} | {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Dev"), ("EMAIL", "dev@example.com"), ("DATE", "2025-01-01T00:00:00Z"))
}


def to_text(content: bytes) -> str:
    """Loses nothing of a file that is not UTF-8."""
    return content.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def write(files: dict[str, str], directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(to_bytes(text))


def commit(directory: Path) -> None:
    script = "git init -q -b main --template= && git add --force . && git commit -q -m 'Import the source'"
    env = GIT_VARIABLES | {"PATH": os.environ.get("PATH", os.defpath)}
    done = subprocess.run(script, shell=True, cwd=directory, env=env, capture_output=True, check=False)
    if done.returncode:
        raise BenchError(f"git could not make a repository: {done.stderr.decode(errors='replace').strip()}")


def read(path: Path) -> str | None:
    """None for anything but a plain file."""
    return to_text(path.read_bytes()) if path.is_file() and not path.is_symlink() else None


def copy(source: Path, target: Path) -> None:
    """Links stay links. Bytecode is dropped: a stale file could stand in for the source under test."""

    def skipped(directory: str, names: list[str]) -> list[str]:
        paths = [Path(directory, name) for name in names]
        return ["__pycache__", *(p.name for p in paths if not (p.is_symlink() or p.is_file() or p.is_dir()))]

    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True, ignore=skipped)
    else:
        target.mkdir()
