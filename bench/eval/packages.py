"""One-line bugs put into real packages, where finding the place is the work.

data/packages-*.toml pins each sdist and holds the replacement. The sdists are kept in the cache.
"""

import hashlib
import shlex
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import directories, fetching, written
from .errors import BenchError
from .tasks import PACKAGES, Task

REPLACE = (
    "import pathlib, sys; path, old, new = sys.argv[1:]; file = pathlib.Path(path); "
    "file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))"
)


@dataclass(frozen=True)
class Sdist:
    name: str
    version: str
    sha256: str

    def files(self, cache: Path) -> dict[str, str]:
        """As in its repository: without the top directory, and without what packing it added."""
        path = fetching.cached(cache / "eval" / f"{self.name}-{self.version}.tar.gz", self._download)
        if hashlib.sha256(path.read_bytes()).hexdigest() != self.sha256:
            raise BenchError(f"{path} is not the pinned file: delete it")
        found = {}
        with tarfile.open(path) as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                added = name == "PKG-INFO" or ".egg-info/" in name
                if member.isfile() and not added and (file := archive.extractfile(member)):
                    found[name] = directories.to_text(file.read())
        return found

    def _download(self, target: Path) -> None:
        with tempfile.TemporaryDirectory(dir=target.parent) as name:
            # pip runs an sdist's build code to read its metadata, so pip too must check the hash.
            pinned = Path(name, "pinned.txt")
            pinned.write_text(f"{self.name}=={self.version} --hash=sha256:{self.sha256}\n", encoding="utf-8")
            flags = ["--quiet", "--no-deps", "--no-binary", self.name, "--dest", name, "-r", str(pinned)]
            fetching.install([sys.executable, "-m", "pip", "download", *flags], "a package's source", {})
            next(Path(name).glob("*.tar.gz")).rename(target)


def load(half: str, cache: Path) -> list[Task]:
    return [task(entry, half, cache) for entry in written.read(PACKAGES, half)["task"]]


def task(entry: written.Table, half: str, cache: Path) -> Task:
    files = Sdist(**entry["sdist"]).files(cache)
    path, right, wrong = entry["edit"]
    files[path] = written.edited(files.get(path, ""), right, wrong, entry["id"])
    written.edited(files[path], wrong, right, entry["id"])  # the solution must find one place too
    return Task(
        id=entry["id"],
        suite=PACKAGES,
        half=half,
        kind="package",
        prompt=entry["prompt"],
        solution=shlex.join(["python3", "-c", REPLACE, path, wrong, right]),
        files=files,
        repository=True,
        changes=[path],
        test=entry["test"],
        test_prints=r"\nRan [1-9]\d* tests? in .*\n\nOK",  # all use unittest, which needs no install
    )
