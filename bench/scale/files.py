"""The cases in which the working directory is large."""

import itertools
import time

from bench.scale.cost import Cost, Job, User, run, task
from bench.scripted_server import call

FILES_A_DIRECTORY = 100
SETTLING_SECONDS = 2.1  # a file that is any younger is read again at each snapshot


def step(user: User, tool: str, expect: str, runs: int = Job.runs, **arguments: str | int) -> Job:
    return Job(lambda: task(user, [call(tool, **arguments)], expect), runs)


def workspace(user: User, size: int) -> dict[str, Job]:
    """Small files, each different. A search finds only the last."""
    for number in range(size):
        directory = number // FILES_A_DIRECTORY
        user.write(
            f"part{directory % 10}/module{directory}/file{number}.py", f"value_{number} = {number}\n" * 20
        )
    user.write("undo.txt", "/undo\n")
    time.sleep(SETTLING_SECONDS)
    drafts = itertools.count()

    def write() -> Cost:
        return task(user, [call("write_file", path=f"new{next(drafts)}.py", content="print(1)\n")])

    def undo() -> Cost:
        task(user, [call("run_command", command="rm -r part0")])
        return run(user, "--continue", given=user.directory / "undo.txt", expect="part0/module0")

    return {
        "the first request": Job(lambda: task(user, []), is_launch=True),
        "list_dir": step(user, "list_dir", "item", path="part0"),
        "glob": step(user, "glob", "1 result", pattern=f"**/file{size - 1}.py"),
        "grep": step(user, "grep", "20 results", pattern=f"value_{size - 1} "),
        "write_file": Job(write),
        "the first run_command": step(user, "run_command", "exit 0", runs=1, command="true"),
        "a later run_command": step(user, "run_command", "exit 0", command="true"),
        "undo of a tenth deleted": Job(undo, runs=1),
    }


def log(user: User, size: int) -> dict[str, Job]:
    """Of `size` bytes, in lines of 100."""
    lines = size // 100
    file = user.directory / "big.log"
    with file.open("w") as output:
        output.writelines(
            f"2026-01-01 12:00:00 INFO request {line} ".ljust(99, "x") + "\n" for line in range(lines)
        )
    time.sleep(SETTLING_SECONDS)

    def pipe() -> Cost:
        cost = run(user, "-p", "What is wrong?", given=file, expect="too long to show")
        (user.directory / "input.txt").unlink()
        return cost

    def attach() -> Cost:
        return run(user, "-p", "/file big.log What is wrong?", expect="too long to show")

    return {
        "the first request": Job(lambda: task(user, []), is_launch=True),
        "read_file, at the start": step(user, "read_file", "lines", path=file.name),
        "read_file, at the end": step(user, "read_file", "10 lines", path=file.name, offset=lines - 9),
        "grep": step(user, "grep", "1 result", pattern=f"request {lines - 1} "),
        "the first snapshot": step(user, "run_command", "exit 0", runs=1, command="true"),
        "a later snapshot": step(user, "run_command", "exit 0", command="true"),
        "a command that prints it": step(user, "run_command", "exit 0", command=f"cat {file.name}"),
        "piped in": Job(pipe),
        "attached": Job(attach),
    }
