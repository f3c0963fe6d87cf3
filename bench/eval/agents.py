"""How an agent is started: ours, the bare model, or any command. The peers are in peers.py."""

import hashlib
import re
import shlex
import shutil
import tomllib
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple, Protocol, runtime_checkable

from . import sandbox
from .errors import BenchError
from .places import CHECKOUT


@dataclass(frozen=True)
class Job:
    task: str
    directory: Path
    home: Path
    base_url: str
    continued: bool = False  # a later turn of the last conversation in this HOME
    conversation: str = field(default_factory=lambda: str(uuid.uuid4()))  # for an agent that must be told
    max_steps: int | None = None  # for ours; None leaves its default
    # For the bare model alone, which cannot look for them:
    changes: Sequence[str] = ()
    test: str = ""

    def if_continued(self, flag: str) -> list[str]:
        return [flag] if self.continued else []


class Launch(NamedTuple):
    argv: list[str]
    variables: dict[str, str]


class Call(NamedTuple):
    tool: str
    arguments: dict[str, str]


class Agent(Protocol):
    def prepare(self) -> list[str]:
        """Checks or installs the agent, and returns what sets it apart from others. May be called twice."""

    def command(self, job: Job) -> list[str]:
        """Writes its settings under job.home, and returns what to run."""


@runtime_checkable
class Player(Agent, Protocol):
    """An agent that is known well enough to be given a script."""

    name: ClassVar[str]

    def configure(self, job: Job) -> None: ...

    def launch(self, job: Job) -> Launch: ...

    def read_call(self, path: Path) -> Call: ...


@dataclass(frozen=True)
class Ours:
    name: ClassVar[str] = "ours"

    program: Path
    settings: list[str]
    titled: bool = False  # as by default: it asks for a title, and works in a new directory of that name

    def prepare(self) -> list[str]:
        if not self.program.is_file():
            raise BenchError(f"{self.program} is missing: build it, or give --program")
        try:
            tomllib.loads(self._config("", None))
        except tomllib.TOMLDecodeError as error:
            raise BenchError(f"the --set lines do not make a valid agent.toml: {error}") from error
        return ["ours", hashlib.sha256(self.program.read_bytes()).hexdigest()[:12], *self.settings]

    def command(self, job: Job) -> list[str]:
        self.configure(job)
        return self.launch(job).argv  # not confined from outside: its own sandbox is part of what is measured

    def configure(self, job: Job) -> None:
        (job.home / "agent.toml").write_text(self._config(job.base_url, job.max_steps), encoding="utf-8")

    def launch(self, job: Job) -> Launch:
        flags = [*([] if self.titled else ["-C", str(job.directory)]), *job.if_continued("--continue")]
        return Launch(
            [str(self.program), "--config", str(job.home / "agent.toml"), *flags, "-p", job.task], {}
        )

    def read_call(self, path: Path) -> Call:
        return Call("read_file", {"path": path.name})

    def _config(self, base_url: str, max_steps: int | None) -> str:
        chosen = "\n".join(self.settings)
        steps = (
            "" if max_steps is None or "max_steps" in tomllib.loads(chosen) else f"max_steps = {max_steps}\n"
        )
        return f'base_url = "{base_url}"\n{steps}{chosen}\n'


class Bare:
    """Needs no confining: it runs the test in a sandbox, and the model's code not at all."""

    name: ClassVar[str] = "bare"

    def prepare(self) -> list[str]:
        return [self.name]

    def command(self, job: Job) -> list[str]:
        # -P, or a file of the task could stand in for a module.
        python = ["env", f"PYTHONPATH={CHECKOUT}", str(sandbox.PYTHON), "-P", "-m", "bench.eval.bare_main"]
        return [*python, job.base_url, *job.changes, job.test, job.task]


@dataclass(frozen=True)
class Command:
    template: str

    def prepare(self) -> list[str]:
        self._words()
        return ["command", self.template]

    def command(self, job: Job) -> list[str]:
        values = {"task": job.task, "folder": str(job.directory), "base_url": job.base_url}
        # One pass after splitting, so that a task's own quotes and braces stay as they are.
        placeholder = re.compile(r"\{(task|folder|base_url)\}")
        return confined(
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


def confined(command: list[str], job: Job) -> list[str]:
    return sandbox.confine(["env", f"TMPDIR={job.home}", *command], [job.directory, job.home], loopback=True)
