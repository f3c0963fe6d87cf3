"""Gives every agent the same start, and takes them in turn."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bench.eval import stage
from bench.eval.agents import Job, Player
from bench.scripted_server import ScriptedServer

Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Seat:
    """An agent, with a HOME that it keeps for the whole run."""

    agent: Player
    top: Path

    def new_job(self, server: ScriptedServer) -> Job:
        """A new conversation, in an empty project."""
        job = Job(stage.TASK, self.top / "project", self.top / "home", server.url)
        shutil.rmtree(job.directory, ignore_errors=True)
        job.directory.mkdir(parents=True)
        job.home.mkdir(exist_ok=True)
        return job


def seat(agents: list[Player], scratch: Path) -> list[Seat]:
    """Each plays a turn unmeasured, since a first start makes stores and caches that later ones find."""
    # Numbered, because agents put the path in their prompts, where a longer name would cost more.
    seats = [Seat(agent, scratch / str(number)) for number, agent in enumerate(agents)]
    for each in seats:
        announce(f"First start: {each.agent.name}")
        with ScriptedServer() as server:
            stage.play(each.agent, each.new_job(server), server)
    return seats


def take(
    label: str, seats: list[Seat], runs: int, measure: Callable[[Seat], Sample]
) -> dict[str, list[Sample]]:
    """A round has each agent once and starts one further on, so that a slow spell falls on all alike."""
    samples: dict[str, list[Sample]] = {each.agent.name: [] for each in seats}
    for run in range(runs):
        first = run % len(seats)
        for each in seats[first:] + seats[:first]:
            announce(f"{label}, round {run + 1} of {runs}: {each.agent.name}")
            samples[each.agent.name].append(measure(each))
    return samples


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
