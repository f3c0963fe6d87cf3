"""Plays one turn of an agent against scripted replies, and insists that it goes as written.

The replies ask only to read files that were laid out here, so no agent needs confining.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from bench.scripted_server import Json, Reply, ScriptedServer, call_delta, say

from . import process, sandbox
from .agents import Job, Player
from .errors import BenchError
from .timeline import Timeline, is_step

TASK = "Write hello.py, which prints a greeting, and run it."
ANSWER = "That is finished."
TITLE = "Greeting script"
QUIET_SECONDS = 300  # that an agent may go without a request or an exit

# Called with each request and the agent's pid, while the agent waits for the reply.
Watcher = Callable[[Json, int], None]


def lay_out(directory: Path, count: int) -> list[Path]:
    """Small source files, each with a last line of its own."""
    directory.mkdir(exist_ok=True)
    paths = [directory / f"file{n}.py" for n in range(count)]
    for n, path in enumerate(paths):
        path.write_text("".join(f"value_{n}_{line} = {line}\n" for line in range(20)), encoding="utf-8")
    return paths


def play(
    agent: Player, job: Job, server: ScriptedServer, reads: Sequence[Path] = (), watch: Watcher | None = None
) -> Timeline:
    """The model reads each file, a step at a time, and answers."""
    script = _Script(agent, reads, watch)
    server.received = []
    server.aside = server.otherwise = script.reply
    agent.configure(job)
    ending = _run(agent, job, script)
    if script.failure:
        raise script.failure
    turn = Timeline(ending.launched, server.received)
    if fault := _fault_of_ending(ending, len(turn.steps), len(reads) + 1) or _fault_of_steps(
        turn, job, reads
    ):
        output = (ending.stdout + ending.stderr)[-2000:]
        raise BenchError(f"{agent.name} did not go as scripted: {fault}\n{output}")
    return turn


@dataclass
class _Script:
    agent: Player
    reads: Sequence[Path]
    watch: Watcher | None
    pid: int = 0
    steps: int = 0
    heard: float = 0
    failure: BenchError | None = None
    watched: list[Json] = field(default_factory=list)  # an agent may have two requests out at once

    def reply(self, body: Json) -> Reply:
        self._show(body)
        if not is_step(body):
            return say(TITLE)
        self.steps += 1
        if self.steps > len(self.reads):
            return say(f"Thought: Done.\nAnswer: {ANSWER}" if body.get("grammar") else ANSWER)
        delta = call_delta(*self.agent.read_call(self.reads[self.steps - 1]))
        delta["tool_calls"][0]["id"] = f"call{self.steps:05}"  # some take a repeated id for a repeated call
        return Reply([{"role": "assistant"} | delta], "tool_calls")

    def _show(self, body: Json) -> None:
        self.watched.append(body)
        try:
            if self.watch:
                self.watch(body, self.pid)
        except BenchError as error:
            self.failure = error  # this is the server's thread, where raising would tell nobody
        finally:
            self.heard = time.perf_counter()
            self.watched.pop()

    def should_stop(self) -> bool:
        if not self.watched and time.perf_counter() - self.heard > QUIET_SECONDS:
            self.failure = BenchError(f"{self.agent.name} made no progress for {QUIET_SECONDS} s")
        return self.failure is not None or self.steps > len(self.reads) + 1


@dataclass(frozen=True)
class _Ending:
    launched: float
    status: int
    stdout: str
    stderr: str


def _run(agent: Player, job: Job, script: _Script) -> _Ending:
    launch = agent.launch(job)
    env = sandbox.environment(job.home) | {"TMPDIR": str(job.home)} | launch.variables
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        launched = script.heard = time.perf_counter()
        with process.started(launch.argv, stdout, stderr, job.directory, env) as child:
            script.pid = child.pid
            while child.returncode is None and not script.should_stop():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(1)
        return _Ending(launched, child.returncode, _text(stdout), _text(stderr))


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _fault_of_ending(ending: _Ending, steps: int, expected: int) -> str | None:
    if steps != expected:
        return f"it took {steps} steps, not {expected}, and exited with status {ending.status}"
    if ending.status != 0:
        return f"it exited with status {ending.status}"
    return None if ANSWER in ending.stdout else "it did not print the answer"


def _fault_of_steps(turn: Timeline, job: Job, reads: Sequence[Path]) -> str | None:
    first = json.dumps(turn.steps[0].body["messages"])
    if job.task not in first:
        return "its first step lacks the task"
    if (ANSWER in first) != job.continued:
        return "it forgot the turn before" if job.continued else "it carried on an earlier conversation"
    if not all(step.answered for step in turn.steps):
        return "it did not take every reply as a stream"  # only a stream's end is timed
    for path, step in zip(reads, turn.steps[1:], strict=True):
        if path.read_text(encoding="utf-8").splitlines()[-1].encode() not in step.raw:
            return f"it did not send what is in {path.name}, but {step.body['messages'][-1]}"
    return None
