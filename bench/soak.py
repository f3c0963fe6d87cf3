"""Takes many turns of the daemon, on Linux, to see what grows: build/venv/bin/python -m bench.soak"""

import base64
import sys
import tempfile
import time
from dataclasses import astuple, dataclass
from pathlib import Path

from bench.figures import Figure, RunFailed, count, parser_for, report
from bench.memory_speed import Babble
from bench.resident import resident_mib
from bench.scale.cost import MeteredServer, Site, User, children_of, cpu_ms_of, run, use_program
from bench.scripted_server import Json, Reply, call, llama_routes, say

SETTINGS = {
    "workdir": None,
    "tools": ["read_file", "write_file", "run_command", "remind"],
    "memory.enabled": True,
}
PAGE = "main&last=40"  # as the browser asks
SAMPLES = 10
ROUND = 100  # turns, after which the work repeats
HEADING = "   turns     MiB threads   files children ms/turn ms/page ms/resume"
ROW = "{:8}{:8.1f}{:8}{:8}{:9}{:8.2f}{:8.2f}{:10.2f}"


@dataclass
class Sample:
    """The times are CPU time; a turn's is that since the last sample, without children."""

    turns: int
    mib: float
    threads: int
    descriptors: int
    children: int
    turn_ms: float
    page_ms: float
    resume_ms: float


class Soak:
    def __init__(self, user: User, daemon: Site) -> None:
        self.user = user
        self.daemon = daemon
        self.pid: int = daemon.process.pid
        self.babble = Babble()
        self.turns = 0
        self.summaries = 0
        self.calls: list[Reply] = []
        user.server.otherwise = self.reply

    def reply(self, body: Json) -> Reply:
        if body.get("tool_choice") == "none":
            self.summaries += 1
        elif self.calls:
            return self.calls.pop()
        return say(self.babble.text(False, 40))

    def turn(self) -> None:
        number = self.turns = self.turns + 1
        if number % 5 == 0:
            self.calls += [
                call("read_file", path="notes.txt"),
                call("write_file", path="notes.txt", content=f"Note {number}\n"),
            ]
        if number % 20 == 1:
            self.calls.append(call("run_command", command=f"echo {number} > count.txt"))
        if number % 50 == 2:
            self.calls.append(call("remember", content=self.babble.text(False, 8)))
        if self.daemon.chat(self.babble.text(number % 4 == 0, 12))["status"] != "done" or self.calls:
            raise RunFailed(f"Turn {number} did not go as scripted.")
        if number % 10 == 0:
            self.daemon.snapshot(PAGE)

    def round(self) -> None:
        """With a page open throughout, a reminder and an undo."""
        page = self.daemon.stream(PAGE)
        self.daemon.post("/api/schedule", when="1s", text=f"Stretch, {self.turns}.")
        for _ in range(ROUND):
            self.turn()
        self.daemon.do("main", "undo")
        page.until("announcement")
        page.close()

    def rest(self) -> None:
        time.sleep(2.5)  # the daemon tidies up once a second

    def sample(self, rounds: int) -> Sample:
        before = cpu_ms_of(self.pid)
        for _ in range(rounds):
            self.round()
        turn_ms = (cpu_ms_of(self.pid) - before) / (rounds * ROUND)
        before = cpu_ms_of(self.pid)
        for _ in range(10):
            self.daemon.snapshot(PAGE)
        page_ms = (cpu_ms_of(self.pid) - before) / 10
        resume_ms = min(run(self.user, "--resume", "main", expect="Resumed").cpu_ms for _ in range(5))
        self.user.server.on_request = lambda: None
        self.rest()
        threads, descriptors = (
            len(list(Path(f"/proc/{self.pid}", part).iterdir())) for part in ("task", "fd")
        )
        children = len(children_of(self.pid))
        return Sample(
            self.turns,
            resident_mib(self.pid),
            threads,
            descriptors,
            children,
            turn_ms,
            page_ms,
            resume_ms,
        )

    def mib_after_large_message(self) -> float:
        data = base64.b64encode(b"A line of a long log.\n" * (12_000_000 // 22)).decode()
        page = self.daemon.stream(PAGE)
        self.daemon.do("main", "messages", text="Look.", attachments=[{"name": "long.log", "data": data}])
        if page.until("turn_finished")["status"] != "done":
            raise RunFailed("The turn with the large message failed.")
        page.close()
        self.rest()
        return resident_mib(self.pid)


def figures_of(first: Sample, last: Sample) -> list[Figure]:
    return [
        Figure("Memory gained", last.mib - first.mib, "MiB", 1),
        Figure("Threads gained", last.threads - first.threads, "", 0),
        Figure("Descriptors gained", last.descriptors - first.descriptors, "", 0),
        Figure("Children gained", last.children - first.children, "", 0),
        Figure("Time a turn, last against first", last.turn_ms / first.turn_ms, "times", 1.2),
        Figure("Time to open the page", last.page_ms / first.page_ms, "times", 1.2),
        Figure("Time to resume in a terminal", last.resume_ms / first.resume_ms, "times", 1.2),
    ]


def measure(turns: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as top, MeteredServer() as server:
        server.routes = llama_routes(8192)
        user = User(Path(top).resolve(), server)
        user.configure(**SETTINGS)
        with Site(user, "daemon") as daemon:
            soak = Soak(user, daemon)
            samples = []
            print(HEADING)
            for _ in range(SAMPLES):
                samples.append(soak.sample(max(turns // SAMPLES // ROUND, 1)))
                print(ROW.format(*astuple(samples[-1])), flush=True)
            if soak.summaries == 0:
                raise RunFailed("The history was never summarised.")
            kept = soak.mib_after_large_message() - samples[-1].mib
    return [
        Figure("Summaries of the history", soak.summaries, ""),
        *figures_of(samples[0], samples[-1]),
        Figure("Memory kept after a message of 16 MB", kept, "MiB", 1),
    ]


def main() -> int:
    parser = parser_for("soak", __doc__)
    parser.add_argument("--turns", type=count, default=10_000, help="in whole thousands (10000)")
    options = parser.parse_args()
    use_program(options.program)
    return report(lambda: measure(options.turns))


if __name__ == "__main__":
    sys.exit(main())
