"""What the memory benchmarks share: the program, in a home of its own."""

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from bench.figures import RunFailed
from bench.scripted_server import Json

STOPPED_AT_A_LIMIT = 3


class Rig:
    def __init__(self, program: Path, home: Path, settings: Json) -> None:
        self.program = program.resolve()
        self.home = home
        self.store = home / "memory.sqlite"
        home.mkdir(parents=True)
        self.configure(settings)

    def configure(self, settings: Json) -> None:
        settings = {"tools": [], "memory.enabled": True, "memory.path": str(self.store)} | settings
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in settings.items()]
        (self.home / "settings.toml").write_text("".join(lines))

    def run(
        self, *arguments: str, given: str = "", may_hit_a_limit: bool = False
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [self.program, "--config", self.home / "settings.toml", *arguments],
            cwd=self.home,
            env={"PATH": os.environ["PATH"], "HOME": str(self.home)},
            input=given,
            capture_output=True,
            text=True,
        )
        has_ended = done.returncode == 0 or (may_hit_a_limit and done.returncode == STOPPED_AT_A_LIMIT)
        if not has_ended or "by words alone" in done.stderr:
            raise RunFailed(f"{' '.join(arguments)}: {done.stderr}")
        return done

    def load(self, lines: Iterable[Json]) -> None:
        self.run("memory", "import", "-", given="".join(json.dumps(line) + "\n" for line in lines))

    def search(self, query: str) -> list[str]:
        return [found["id"] for found in json.loads(self.run("memory", "search", query, "--json").stdout)]
