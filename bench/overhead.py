"""Measures what the program itself costs, against the scripted server: python3 -m bench.overhead"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from bench.eval.stage import TASK, lay_out
from bench.eval.timeline import Timeline
from bench.figures import Figure, RunFailed, count, parser_for, peak_mib, report
from bench.scripted_server import SIDE_REQUEST_TOKENS, Json, Received, Reply, ScriptedServer, call, say

STEPS = 50
CALLS: dict[str, Callable[[int], Reply]] = {
    "read_file": lambda n: call("read_file", path=f"file{n}.py"),
    "write_file": lambda n: call("write_file", path=f"new{n}.py", content=f"print({n})\n"),
    "run_command": lambda n: call("run_command", command=f"echo {n}"),
}


@dataclass(frozen=True)
class Run(Timeline):
    peak_mib: float

    @cached_property
    def steps(self) -> list[Received]:
        """A step in `prompt` mode has neither tools nor a grammar to be known by."""
        return [item for item in self.received if item.body["max_tokens"] > SIDE_REQUEST_TOKENS]


def run_task(program: Path, home: Path, calls: Sequence[Reply] = (), **settings: object) -> Run:
    """One task in a new project. The store is the one in `home`, if there is one yet."""
    project = Path(tempfile.mkdtemp(dir=home))
    lay_out(project, len(calls))
    peaks: list[float] = []

    def answer(_: Json) -> Reply:
        peaks.append(peak_mib(process.pid))
        return say('{"thought": "", "answer": "Done."}' if settings.get("tool_mode") else "Done.")

    with ScriptedServer() as server, tempfile.TemporaryFile("w+") as output:
        server.script = list(calls)
        server.otherwise = answer
        config = home / "settings.toml"
        settings |= {"base_url": server.url, "max_steps": len(calls) + 5}
        config.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
        launched = time.perf_counter()
        process = subprocess.Popen(
            [program, "--config", config, "-p", TASK],
            cwd=project,
            env={"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        status = process.wait()
        output.seek(0)
        printed = output.read()
    run = Run(launched, server.received, max(peaks, default=0))
    # In another mode only the first request counts, whatever is made of the reply.
    whole = status == 0 and len(run.steps) == len(calls) + 1 and "✗" not in printed
    if not (run.steps if "tool_mode" in settings else whole):
        raise RunFailed(f"The task did not go as scripted (exit status {status}):\n{printed[-2000:]}")
    return run


def request_figures(program: Path, home: Path) -> list[Figure]:
    """The larger of the title's request and the first step."""

    def size(run: Run) -> int:
        return max(len(run.received[0].raw), len(run.steps[0].raw))

    native = run_task(program, home)
    if len(native.steps[0].body["tools"]) != 7:
        raise RunFailed("The first step does not offer seven tools.")
    return [Figure("First request, native", size(native), "bytes", 3400)] + [
        Figure(f"First request, {mode}", size(run_task(program, home, tool_mode=mode)), "bytes")
        for mode in ("prompt", "constrained")
    ]


def launch_figures(program: Path, top: Path, runs: int) -> list[Figure]:
    homes = [Path(tempfile.mkdtemp(dir=top)) for _ in range(runs)]
    return [
        Figure(
            f"Launch to first request, {store} store",
            median(run_task(program, home).launch_ms for home in homes),
            "ms",
            30,
        )
        for store in ("fresh", "existing")
    ]


def step_figures(program: Path, home: Path, runs: int) -> list[Figure]:
    tasks = {
        tool: [run_task(program, home, [make(n) for n in range(STEPS)], workdir=".") for _ in range(runs)]
        for tool, make in CALLS.items()
    }
    figures = [
        Figure(
            f"Own time a step, {STEPS} of {tool}",
            median(run.step_ms for run in done),
            "ms",
            2 if tool == "read_file" else None,
        )
        for tool, done in tasks.items()
    ]
    peak = max(median(run.peak_mib for run in done) for done in tasks.values())
    return [*figures, Figure("Peak memory, in the largest of those", peak, "MiB", 25)]


def measure(program: Path, runs: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        top = Path(name).resolve()
        return (
            request_figures(program, top)
            + launch_figures(program, top, runs)
            + step_figures(program, top, runs)
        )


def main() -> int:
    parser = parser_for("overhead", __doc__)
    parser.add_argument("--runs", type=count, default=9, help="each figure is the median of so many (9)")
    options = parser.parse_args()
    return report(lambda: measure(options.program, options.runs))


if __name__ == "__main__":
    sys.exit(main())
