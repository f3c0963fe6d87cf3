"""The wait for the first token of a real server: with nothing in its cache, and on a later turn.

The server reads each request while the agent waits, but the agent then gets a scripted reply. Left alone, a
model would answer each agent differently, and their later turns would not compare.
"""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from bench.eval import server, stage
from bench.eval.agents import Job, Player
from bench.eval.errors import BenchError
from bench.eval.server import Server
from bench.eval.timeline import is_step
from bench.scripted_server import Json, ScriptedServer

from . import rounds
from .comparison import Part, Row, table
from .rounds import Seat

LATER_TASK = "Now add a test for it."
TITLE_TOKENS = 8  # written for a side request, whoever makes it


@dataclass(frozen=True)
class Wait:
    from_launch: float
    from_request: float  # from the first of any kind: near to the wait in a chat that is already open
    tokens_read: float


@dataclass(frozen=True)
class Sample:
    cold: Wait
    later: Wait


def measure(seats: list[Seat], runs: int, command: list[str], log: Path) -> dict[str, list[Sample]]:
    return rounds.take("First token", seats, runs, lambda seat: _sample(seat, command, log))


def _sample(seat: Seat, command: list[str], log: Path) -> Sample:
    # A new server each time: no other way of emptying its caches is as sure.
    with server.serving(command, log) as real, ScriptedServer() as scripted:
        real.describe_in(scripted)
        job = seat.new_job(scripted)
        cold = _wait(seat.agent, job, scripted, real)
        return Sample(cold, _wait(seat.agent, replace(job, task=LATER_TASK, continued=True), scripted, real))


def _wait(agent: Player, job: Job, scripted: ScriptedServer, real: Server) -> Wait:
    read: list[float] = []
    firsts: list[tuple[float, float]] = []

    def pass_on(body: Json, _: int) -> None:
        try:
            read.append(real.complete(body, 1 if is_step(body) else TITLE_TOKENS)["prompt_n"])
        except BenchError as error:
            raise BenchError(f"on a request of {agent.name}, {error}") from error
        if is_step(body):
            firsts.append((time.perf_counter(), sum(read)))

    turn = stage.play(agent, job, scripted, watch=pass_on)
    real.tokens_when_idle()  # a title that was not waited for must not delay the next turn
    moment, tokens = firsts[0]
    return Wait(moment - turn.launched, moment - turn.received[0].arrived, tokens)


def compare(samples: dict[str, list[Sample]]) -> Part:
    cold = _rows("Cold", {name: [each.cold for each in taken] for name, taken in samples.items()})
    later = _rows("Later turn", {name: [each.later for each in taken] for name, taken in samples.items()})
    # A later turn is judged without the launch too, since a chat that stays open pays for none.
    judged = {"Cold": cold[0], "Later turn": later[0], "Later, no launch": later[1]}
    targets = [
        figure
        for label, row in judged.items()
        for figure in row.target(f"{label}, {row.best_peer}'s over ours", row.best_peer, 1)
    ]
    return Part(table("To the first token", cold + later), targets)


def _rows(label: str, waits: dict[str, list[Wait]]) -> list[Row]:
    return [
        Row.of(f"{label}: from launch, s", 2, waits, lambda wait: wait.from_launch),
        Row.of("  from the first request, s", 2, waits, lambda wait: wait.from_request),
        Row.of("  tokens read", 0, waits, lambda wait: wait.tokens_read),
    ]
