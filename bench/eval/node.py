"""Node and npm packages, kept in the cache."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import fetching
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

        def make(prefix: Path) -> None:
            prefix.mkdir(exist_ok=True)
            path = os.pathsep.join([str(self.program.parent), os.environ.get("PATH", os.defpath)])
            flags = ["--prefix", str(prefix), "--ignore-scripts", "--no-audit", "--no-fund"]
            fetching.install(["npm", "install", *flags, f"{package}@{version}"], name, {"PATH": path})

        return fetching.cached(self.cache / "peers" / f"{name}-{version}", make) / "node_modules" / package


def find(oldest: tuple[int, ...], cache: Path) -> Node:
    """The system's Node if it is new enough, and otherwise conda-forge's."""
    if (system := shutil.which("node")) and (node := _described(Path(system), cache)).version >= oldest:
        return node
    needed = "Node " + ".".join(map(str, oldest))
    prefix = cache / "peers" / f"node-{CONDA_MAJOR}"
    with fetching.alone(prefix):  # made in place, since conda writes the prefix into its files
        if not (prefix / "bin/node").exists():
            if shutil.which("micromamba") is None:
                raise BenchError(
                    f"{needed} or later is needed: install it, or micromamba, which can fetch it"
                )
            create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
            wanted = ["--override-channels", "-c", "conda-forge", f"nodejs={CONDA_MAJOR}"]
            fetching.install([*create, *wanted], "Node", {})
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
