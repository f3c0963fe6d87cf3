"""One agent's tasks on a server of its own, into a result directory that can be resumed."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from . import rehearsal, results, server
from .agents import Agent, Player
from .runner import Runner
from .tasks import Task


@dataclass(frozen=True)
class Batch:
    agent: Agent
    server_command: list[str]
    out: Path
    time_limit: float | None  # None leaves each suite's own
    primed: bool = False  # the server reads the agent's prompt before the first task's clock starts
    jobs: int = 1

    def waiting(self, tasks: list[Task]) -> list[Task]:
        """Installs the agent, claims the directory, and returns the tasks that it lacks."""
        with results.held(self.out):
            self._claim()
            done = results.read(self.out)
        return [task for task in tasks if task.key not in done]

    def run(self, tasks: list[Task], scratch: Path, *, rehearsed: bool) -> None:
        """Only in the namespace. A rehearsal may raise DoesNotFit."""
        with results.held(self.out):
            self._claim()  # another run may have claimed it since
            self._serve(tasks, scratch, rehearsed)

    def _claim(self) -> None:
        settings = {"agent": self.agent.prepare(), "server": self.server_command}
        results.claim(self.out, settings | {"time_limit": self.time_limit, "primed": self.primed})

    def _serve(self, tasks: list[Task], scratch: Path, rehearsed: bool) -> None:
        used_home = None
        try:
            with server.serving(self.server_command, self.out / "server.log") as running:
                if rehearsed and isinstance(self.agent, Player):
                    used_home = scratch / "used"
                    request = rehearsal.rehearse(self.agent, running, scratch, used_home)
                    if self.primed:
                        running.complete(request, 1)
                running.tokens_when_idle()
                Runner(self.agent, running, self.out, scratch, self.time_limit, used_home, self.jobs).run(
                    tasks
                )
        finally:
            if used_home:
                shutil.rmtree(used_home, ignore_errors=True)
