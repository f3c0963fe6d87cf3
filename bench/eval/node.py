"""Node and npm packages, kept in the cache."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError

CONDA_MAJOR = 24


@dataclass(frozen=True)
class Node:
    program: Path
    version: tuple[int, ...]
    cache: Path

    def __str__(self) -> str:
        return "Node " + ".".join(map(str, self.version))

    def install(self, name: str, package: str, version: str) -> Path:
        """The package's directory. No install script is run, and an interrupted install leaves nothing."""
        prefix = self.cache / "peers" / f"{name}-{version}"
        if not prefix.exists():
            partial = prefix.with_name(prefix.name + ".partial")
            partial.mkdir(parents=True, exist_ok=True)
            path = os.pathsep.join([str(self.program.parent), os.environ.get("PATH", os.defpath)])
            flags = ["--prefix", str(partial), "--ignore-scripts", "--no-audit", "--no-fund"]
            _fetch(["npm", "install", *flags, f"{package}@{version}"], name, {"PATH": path})
            partial.rename(prefix)
        return prefix / "node_modules" / package


def find(oldest: tuple[int, ...], cache: Path) -> Node:
    """The system's Node if it is new enough, and otherwise conda-forge's."""
    if (system := shutil.which("node")) and (node := _described(Path(system), cache)).version >= oldest:
        return node
    needed = "Node " + ".".join(map(str, oldest))
    prefix = cache / "peers" / f"node-{CONDA_MAJOR}"
    if not (prefix / "bin/node").exists():
        if shutil.which("micromamba") is None:
            raise BenchError(f"{needed} or later is needed: install it, or micromamba, which can fetch it")
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
        _fetch([*create, "--override-channels", "-c", "conda-forge", f"nodejs={CONDA_MAJOR}"], "Node", {})
    if (node := _described(prefix / "bin/node", cache)).version < oldest:
        raise BenchError(f"{needed} or later is needed, and {prefix} has {node}: delete that directory")
    return node


def _described(program: Path, cache: Path) -> Node:
    # The real file: a version manager's shim would be timed with the peer, and may need the user's HOME.
    asked = [str(program), "-p", "process.versions.node + ' ' + process.execPath"]
    done = subprocess.run(asked, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BenchError(f"{program} does not run: {done.stderr.strip()}")
    version, _, real = done.stdout.strip().partition(" ")
    return Node(Path(real), tuple(map(int, version.partition("-")[0].split("."))), cache)


def _fetch(argv: list[str], name: str, variables: dict[str, str]) -> None:
    print(f"Installing {name} in the cache", file=sys.stderr, flush=True)
    try:
        status = subprocess.call(argv, env=os.environ | variables, stdout=sys.stderr)
    except OSError as error:
        raise BenchError(f"installing {name} needs {argv[0]}: {error.strerror}") from error
    if status:
        raise BenchError(f"{argv[0]} could not install {name}: see its message above")
