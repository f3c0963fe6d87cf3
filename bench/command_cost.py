"""Times commands in a git repository, beside another build: python3 -m bench.command_cost --other PROGRAM"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from bench.figures import Figure, RunFailed, built_program, count, parser_for, report
from bench.scripted_server import ScriptedServer, call, say

LATER_STEPS = 20
SETTLING_SECONDS = 2.1  # so that no build has to read a file again for being too young
JOBS = {
    "changes nothing": "echo {n}",
    "edits a file": "echo {n} >>module{n}/file0.py",
    "commits": "echo {n} >>module0/file0.py; git commit -qam Step{n}",
}


def make_repository(top: Path, files: int, is_packed: bool) -> Path:
    project = top / "project"
    for number in range(files):
        file = project / f"module{number % 50}/file{number // 50}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(f"value_{number}_{line} = {number * line}\n" for line in range(200)))
    identity = "git config user.name A; git config user.email a@example.com; git config gc.auto 0"
    script = f"git init -q; {identity}; git add .; git commit -qm First" + (
        "; git gc -q" if is_packed else ""
    )
    subprocess.run(script, shell=True, cwd=project, check=True)
    time.sleep(SETTLING_SECONDS)
    return project


def step_times(program: Path, project: Path, home: Path, command: str) -> list[float]:
    """In ms, from one request to the next."""
    with ScriptedServer() as server:
        steps = [call("run_command", command=command.format(n=n)) for n in range(1 + LATER_STEPS)]
        server.script = [*steps, say("Done.")]
        config = home / "settings.toml"
        config.write_text(f'base_url = "{server.url}"\n')
        done = subprocess.run(
            [program, "--config", config, "-C", project, "-p", "Do it."],
            env={"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    if done.returncode != 0 or server.script or "✗" in done.stderr:
        raise RunFailed(f"The task did not go as scripted:\n{done.stderr[-2000:]}")
    times = [item.arrived for item in server.received if "tools" in item.body]
    return [1000 * (later - earlier) for earlier, later in pairwise(times)]


def figures(programs: list[Path], files: int, runs: int, is_packed: bool) -> list[Figure]:
    times: dict[str, list[list[float]]] = {job: [[], []] for job in ("first", *JOBS)}
    with tempfile.TemporaryDirectory() as top:
        project = make_repository(Path(top), files, is_packed)
        for job, command in JOBS.items():
            for _ in range(runs):
                for at, program in enumerate(programs):
                    first, *later = step_times(program, project, Path(tempfile.mkdtemp(dir=top)), command)
                    times[job][at] += later
                    times["first"][at] += [first] if job == "changes nothing" else []
    found = []
    for job, (ours, others) in times.items():
        name = f"{'Packed' if is_packed else 'Loose'}, {job}"
        found.append(Figure(name, median(ours), "ms"))
        found.append(Figure(f"{name}, over the other's", median(ours) / median(others), "times", 1.2))
    return found


def main() -> int:
    parser = parser_for("command_cost", __doc__)
    parser.add_argument("--other", type=built_program, required=True, help="the build to compare with")
    parser.add_argument("--files", type=count, default=1000)
    parser.add_argument("--runs", type=count, default=5)
    options = parser.parse_args()
    programs = [options.program, options.other]
    return report(
        lambda: [
            figure
            for is_packed in (True, False)
            for figure in figures(programs, options.files, options.runs, is_packed)
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
