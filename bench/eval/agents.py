"""How each agent is started."""

import hashlib
import json
import re
import shlex
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from . import sandbox
from .errors import BenchError
from .server import MODEL_NAME

PI_PACKAGE = "@mariozechner/pi-coding-agent"
PI_VERSION = "0.73.1"


@dataclass(frozen=True)
class Job:
    task: str
    folder: Path
    home: Path
    base_url: str


class Agent(Protocol):
    def prepare(self) -> list[str]:
        """Checks or installs the agent, and returns what sets it apart from others. May be called twice."""

    def command(self, job: Job) -> list[str]:
        """Writes its settings under job.home, and returns what to run."""


@dataclass(frozen=True)
class Ours:
    program: Path
    settings: list[str]

    def prepare(self) -> list[str]:
        if not self.program.is_file():
            raise BenchError(f"{self.program} is missing: build it, or give --program")
        try:
            tomllib.loads(self._config(""))
        except tomllib.TOMLDecodeError as error:
            raise BenchError(f"the --set lines do not make a valid agent.toml: {error}") from error
        return ["ours", hashlib.sha256(self.program.read_bytes()).hexdigest()[:12], *self.settings]

    def command(self, job: Job) -> list[str]:
        config = job.home / "agent.toml"
        config.write_text(self._config(job.base_url), encoding="utf-8")
        # Not confined from outside: its own sandbox is part of what is measured.
        return [str(self.program), "--config", str(config), "-C", str(job.folder), "-p", job.task]

    def _config(self, base_url: str) -> str:
        chosen = "\n".join(self.settings)
        steps = "" if "max_steps" in tomllib.loads(chosen) else "max_steps = 12\n"
        return f'base_url = "{base_url}"\n{steps}{chosen}\n'


@dataclass(frozen=True)
class Pi:
    cache: Path

    @property
    def _prefix(self) -> Path:
        return self.cache / "peers" / f"pi-{PI_VERSION}"

    @property
    def _program(self) -> Path:
        return self._prefix / "node_modules/.bin/pi"

    def prepare(self) -> list[str]:
        if not (shutil.which("node") and shutil.which("npm")):
            raise BenchError("pi needs node and npm")
        if not self._program.exists():
            self._prefix.mkdir(parents=True, exist_ok=True)
            npm = [
                "npm",
                "install",
                "--prefix",
                str(self._prefix),
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
            ]
            if subprocess.run([*npm, f"{PI_PACKAGE}@{PI_VERSION}"], cwd=self._prefix, check=False).returncode:
                raise BenchError("npm could not install pi")
        return ["pi", PI_VERSION]

    def command(self, job: Job) -> list[str]:
        # pi keeps 16,384 tokens in reserve, so with the true window it would compact at every step.
        model = {"id": MODEL_NAME, "contextWindow": 32768, "maxTokens": 4096}
        provider = {"baseUrl": job.base_url, "api": "openai-completions", "apiKey": "x", "models": [model]}
        config = job.home / ".pi/agent/models.json"
        config.parent.mkdir(parents=True)
        config.write_text(json.dumps({"providers": {"local": provider}}), encoding="utf-8")
        offline = ["PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1"]
        pi = [str(self._program), "--provider", "local", "--model", MODEL_NAME, "-p", job.task]
        return _confined(["env", *offline, *pi], job)


@dataclass(frozen=True)
class Command:
    template: str

    def prepare(self) -> list[str]:
        self._words()
        return ["command", self.template]

    def command(self, job: Job) -> list[str]:
        values = {"task": job.task, "folder": str(job.folder), "base_url": job.base_url}
        # One pass after splitting, so that a task's own quotes and braces stay as they are.
        placeholder = re.compile(r"\{(task|folder|base_url)\}")
        return _confined(
            [placeholder.sub(lambda match: values[match[1]], word) for word in self._words()], job
        )

    def _words(self) -> list[str]:
        try:
            words = shlex.split(self.template)
        except ValueError as error:
            raise BenchError(f"--command: {error}") from error
        if not words or (program := shutil.which(words[0])) is None:
            raise BenchError(f"--command: no program to run in {self.template!r}")
        return [str(Path(program).absolute()), *words[1:]]


def _confined(command: list[str], job: Job) -> list[str]:
    return sandbox.confine(["env", f"TMPDIR={job.home}", *command], [job.folder, job.home], loopback=True)
