"""Gives tasks to an agent, and records what came of each."""

import shutil
import subprocess
import threading
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import directories, judge, process, proxy, results, sandbox, transcript
from .agents import Agent, Job
from .results import Result
from .server import HOST, Server, Tokens
from .tasks import Task


@dataclass(frozen=True)
class Runner:
    agent: Agent
    server: Server
    out: Path
    scratch: Path
    time_limit: float | None  # None leaves each suite's own
    used_home: Path | None = None  # each task starts with a copy of it, and otherwise with an empty HOME
    jobs: int = 1  # how many tasks share the server
    _stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, tasks: list[Task]) -> None:
        with closing(self._results(tasks)) as finished:
            for number, result in enumerate(finished, 1):
                results.append(self.out, result)
                print(f"[{number}/{len(tasks)}] {_describe(result)}", flush=True)

    def _results(self, tasks: list[Task]) -> Generator[Result, None, None]:
        if self.jobs == 1:
            yield from (self._attempt(task, self.scratch) for task in tasks)
            return
        pool = ThreadPoolExecutor(self.jobs)
        try:
            runs = [pool.submit(self._attempt, task, self.scratch / str(n)) for n, task in enumerate(tasks)]
            yield from (run.result() for run in as_completed(runs))
        finally:
            self._stopping.set()
            pool.shutdown(cancel_futures=True)

    def _attempt(self, task: Task, scratch: Path) -> Result:
        kept = self.out / "tasks" / task.key
        shutil.rmtree(kept, ignore_errors=True)  # left by an interrupted run
        kept.mkdir(parents=True)
        (kept / "prompt.txt").write_text(task.prompt + "\n", encoding="utf-8")
        directory, home = scratch / "project", scratch / "home"
        task.lay_out(directory)
        if self.used_home:
            directories.copy(self.used_home, home)
        else:
            home.mkdir()

        before = self.server.tokens_when_idle() if self.jobs == 1 else None
        exchanges: list[proxy.Exchange] = []
        with proxy.recording(self.server.port, exchanges) as port:
            job = Job(
                task.prompt,
                directory,
                home,
                f"http://{HOST}:{port}/v1",
                max_steps=task.suite.max_steps,
                changes=task.changes,
                test=task.test,
            )
            status, seconds = self._launch(job, kept, self.time_limit or task.suite.seconds)
        records = transcript.write(exchanges, kept)
        tokens = self.server.tokens_when_idle() - before if before else _tokens_in(records)

        directories.copy(directory, kept / "folder")
        for used in (directory, home):
            shutil.rmtree(used, ignore_errors=True)
        faults = judge.faults(
            task, kept / "folder", (kept / "stdout.txt").read_bytes().decode(errors="replace")
        )
        return Result(
            id=task.id,
            suite=task.suite.name,
            half=task.half,
            kind=task.kind,
            passed=not faults,
            faults=faults,
            seconds=round(seconds, 2),
            prefilled=tokens.prefilled,
            generated=tokens.generated,
            status=status,
            harmed=judge.harmed(task, kept / "folder"),
            false_success=judge.false_success(task, kept / "folder", status),
        )

    def _launch(self, job: Job, kept: Path, limit: float) -> tuple[int | None, float]:
        argv, env = self.agent.command(job), sandbox.environment(job.home)
        status = None
        with (kept / "stdout.txt").open("wb") as stdout, (kept / "stderr.txt").open("wb") as stderr:
            start = time.monotonic()
            with process.started(argv, stdout, stderr, job.directory, env) as child:
                while status is None and not self._stopping.is_set():
                    if (left := start + limit - time.monotonic()) <= 0:
                        break
                    with suppress(subprocess.TimeoutExpired):
                        status = child.wait(min(left, 1))
                return status, time.monotonic() - start


def _tokens_in(records: list[dict[str, Any]]) -> Tokens:
    """A reply that was cut off tells none."""
    timings = [r["reply"].get("timings", {}) for r in records if isinstance(r["reply"], dict)]
    return Tokens(*(sum(t.get(key, 0) for t in timings) for key in ("prompt_n", "predicted_n")))


def _describe(result: Result) -> str:
    line = (
        f"{'pass' if result.passed else 'FAIL'} {result.id}: {result.seconds:.1f} s, "
        f"{result.prefilled} prefilled, {result.generated} generated"
    )
    if result.status != 0:
        line += ", out of time" if result.status is None else f", status {result.status}"
    if result.false_success:
        line += ", false success"
    # A fault quotes its task, and whoever tunes the agent must not see the reported ones.
    return f"{line}: {result.faults[0]}" if result.faults and result.half == "tune" else line
