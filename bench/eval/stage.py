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

from bench.scripted_server import SIDE_REQUEST_TOKENS, Json, Received, Reply, ScriptedServer, call_delta, say

from . import process, sandbox
from .agents import Job, Player
from .errors import BenchError
from .peers import PATIENCE_SECONDS

TASK = "Write hello.py, which prints a greeting, and run it."
ANSWER = "That is finished."
TITLE = "Greeting script"
QUIET_SECONDS = 300  # that an agent may go without a request or an exit

# Called with each request and the agent's pid, while the agent waits for the reply.
Watcher = Callable[[Json, int], None]


def is_step(body: Json) -> bool:
    """Whether a request lets the model act. Any other, such as for a title, is a side request."""
    limit: int = body.get("max_tokens") or body.get("max_completion_tokens") or 10**6
    return bool(body.get("tools") or body.get("grammar")) and limit > SIDE_REQUEST_TOKENS


@dataclass(frozen=True)
class Turn:
    launched: float
    steps: list[Received]
    sides: list[Received]


def lay_out(folder: Path, count: int) -> list[Path]:
    """Small source files, each with a last line of its own."""
    folder.mkdir()
    paths = [folder / f"file{n}.py" for n in range(count)]
    for n, path in enumerate(paths):
        path.write_text("".join(f"value_{n}_{line} = {line}\n" for line in range(20)), encoding="utf-8")
    return paths


def play(
    agent: Player, job: Job, server: ScriptedServer, reads: Sequence[Path] = (), watch: Watcher | None = None
) -> Turn:
    """The model reads each file, a step at a time, and answers. The agent must have been configured."""
    script = _Script(agent, reads, watch)
    server.received = []
    server.aside = server.otherwise = script.reply
    launch = agent.launch(job)
    env = sandbox.environment(job.home) | {"TMPDIR": str(job.home)} | launch.variables
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        launched = script.heard = time.perf_counter()
        with process.started(launch.argv, stdout, stderr, job.folder, env) as child:
            script.pid = child.pid
            while child.returncode is None and not script.should_stop():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(1)
        stdout.seek(0), stderr.seek(0)
        printed, complaints = (file.read().decode(errors="replace") for file in (stdout, stderr))
    if script.failure:
        raise script.failure
    steps = [item for item in server.received if is_step(item.body)]
    turn = Turn(launched, steps, [item for item in server.received if not is_step(item.body)])
    if fault := _fault(turn, job, reads, child.returncode, printed):
        raise BenchError(f"{agent.name} did not go as scripted: {fault}\n{(printed + complaints)[-2000:]}")
    return turn


@dataclass
class _Script:
    agent: Player
    reads: Sequence[Path]
    watch: Watcher | None
    pid: int = 0
    heard: float = 0
    steps: int = 0
    watched: list[Json] = field(default_factory=list)
    failure: BenchError | None = None

    def reply(self, body: Json) -> Reply:
        self.watched.append(body)
        try:
            if self.watch:
                self.watch(body, self.pid)
        except BenchError as error:
            self.failure = error
        finally:
            self.heard = time.perf_counter()
            self.watched.pop()
        if not is_step(body):
            return say(TITLE)
        self.steps += 1
        if self.steps > len(self.reads):
            return say(f"Thought: Done.\nAnswer: {ANSWER}" if body.get("grammar") else ANSWER)
        delta = call_delta(*self.agent.read_call(self.reads[self.steps - 1]))
        delta["tool_calls"][0]["id"] = f"call{self.steps:05}"  # some take a repeated id for a repeated call
        return Reply([{"role": "assistant"} | delta], "tool_calls")

    def should_stop(self) -> bool:
        allowed = PATIENCE_SECONDS if self.watched else QUIET_SECONDS
        if time.perf_counter() - self.heard > allowed:
            self.failure = BenchError(f"{self.agent.name} made no progress for {allowed} s")
        return self.failure is not None or self.steps > len(self.reads) + 1


def _fault(turn: Turn, job: Job, reads: Sequence[Path], status: int, printed: str) -> str | None:
    if len(turn.steps) != len(reads) + 1:
        return f"it took {len(turn.steps)} steps, not {len(reads) + 1}, and exited with status {status}"
    if status != 0:
        return f"it exited with status {status}"
    if ANSWER not in printed:
        return "it did not print the answer"
    first = json.dumps(turn.steps[0].body["messages"])
    if job.task not in first:
        return "its first step lacks the task"
    if (ANSWER in first) != job.continued:
        return "it forgot the turn before" if job.continued else "it carried on an earlier conversation"
    for path, step in zip(reads, turn.steps[1:], strict=True):
        if path.read_text(encoding="utf-8").splitlines()[-1].encode() not in step.raw:
            return f"it did not send what is in {path.name}, but {step.body['messages'][-1]}"
    return None
