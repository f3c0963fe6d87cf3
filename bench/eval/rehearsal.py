"""A scripted turn before the tasks, which shows what an agent's prompt takes of the window."""

import shutil
from pathlib import Path

from bench.scripted_server import Json, ScriptedServer

from . import stage
from .agents import Job, Player
from .errors import BenchError
from .server import Server

ROOM_TOKENS = 1024  # for a task's files, calls and answer


class DoesNotFit(BenchError):
    """Says nothing of how well the agent works: it needs a model with a longer window."""


def rehearse(agent: Player, server: Server, scratch: Path, keep_home: Path) -> Json:
    """The first step's request, if it fits. It is made in the directories that the tasks will have."""
    with ScriptedServer() as scripted:
        server.describe_in(scripted)
        job = Job(stage.TASK, scratch / "project", scratch / "home", scripted.url)
        job.directory.mkdir()
        job.home.mkdir()
        request = stage.play(agent, job, scripted).steps[0].body
    shutil.rmtree(job.directory)
    job.home.rename(keep_home)
    tokens, window = server.count(request), server.window()
    if tokens + ROOM_TOKENS > window:
        raise DoesNotFit(
            f"{agent.name} was not run: its prompt of {tokens:,} tokens does not fit the model's window of "
            f"{window:,} with {ROOM_TOKENS:,} left for a task"
        )
    return request
