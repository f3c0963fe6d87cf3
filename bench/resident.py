"""Measures the web server and the daemon, on Linux: build/venv/bin/python -m bench.resident"""

import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from bench.figures import Figure, RunFailed, count, parser_for, peak_mib, report
from bench.scripted_server import Reply, ScriptedServer, say

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/program/support"))
import harness
from web_helpers import Site

STREAMS = 200
TRIALS = 9
ASSISTANT = {"tools": ["remind", "manage_state"], "memory.enabled": True, "heartbeat.check_in_every": "30m"}


def resident_mib(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def cpu_seconds(pid: int) -> float:
    """Of the threads that live, to the nanosecond; /proc/PID/stat counts only hundredths."""
    return (
        sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    )


def stream_figures(user: harness.User) -> list[Figure]:
    """Each client gets a snapshot of 50 turns, and then a reply of 1,000 pieces."""
    with Site(user) as site:
        user.server.otherwise = lambda _: say("An answer of some length. " * 20)
        for number in range(50):
            conversation = site.chat(f"Question {number}.")["conversation"]
        streams = [site.stream(conversation) for _ in range(STREAMS)]
        user.server.script.append(
            Reply(part for word in range(1000) for part in ({"content": f"word{word} "}, 0.005))
        )
        site.chat("Go on.")
        for stream in streams:
            stream.until("turn_finished")
            if len(harness.of_type(stream.seen, "text")) < 1000:
                raise RunFailed("A client did not get every piece.")
        return [Figure(f"Peak memory, {STREAMS} open event streams", peak_mib(site.process.pid), "MiB", 40)]


def idle_figures(user: harness.User, seconds: int) -> list[Figure]:
    """With memory and check-ins on, a reminder pending and a page open, after 20 turns."""
    user.configure(**ASSISTANT)
    with Site(user, "daemon") as daemon:
        daemon.post("/api/schedule", when="2h", text="Later")
        daemon.stream("main")
        for number in range(20):
            daemon.chat(f"Question {number}.")
        time.sleep(5)
        pid = daemon.process.pid
        before = cpu_seconds(pid)
        time.sleep(seconds)
        return [
            Figure("Idle daemon, memory", resident_mib(pid), "MiB", 25),
            Figure("Idle daemon, share of a core", (cpu_seconds(pid) - before) / seconds * 100, "%", 0.1),
        ]


def give_way_ms(daemon: Site, server: ScriptedServer) -> float:
    """From a message to the moment when the server finds a scheduled task's request abandoned."""
    known = len(server.received)
    server.script.append(
        Reply(part for word in range(30000) for part in ({"content": f"word{word} "}, 0.001))
    )
    daemon.post("/api/schedule", when="1s", text="Count.", kind="task")
    background = harness.wait_for(lambda: server.received[known:])[0]
    time.sleep(0.1)
    sent = time.perf_counter()
    daemon.do("main", "messages", text="Hello.")
    while not background.abandoned:
        time.sleep(0.0005)
    taken = time.perf_counter() - sent
    harness.wait_for(lambda: len(server.received) >= known + 3 and not daemon.get("/api/schedule")["jobs"])
    time.sleep(0.2)
    return taken * 1000


def lateness_ms(user: harness.User, daemon: Site) -> float:
    """Of a reminder that another process adds for the second after next."""
    lobby = daemon.stream()
    due = int(time.time()) + 2
    added = user.run("remind", "add", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(due)), f"Now {due}")
    if added.returncode != 0:
        raise RunFailed(added.stderr)
    lobby.until("notification", lambda event: str(due) in event["text"])
    return (time.time() - due) * 1000


def latency_figures(user: harness.User) -> list[Figure]:
    user.configure(**ASSISTANT)
    with Site(user, "daemon") as daemon:
        gave_way = [give_way_ms(daemon, user.server) for _ in range(TRIALS)]
        late = [lateness_ms(user, daemon) for _ in range(TRIALS)]
    return [
        Figure("Background work gives way, median", median(gave_way), "ms"),
        Figure(f"Background work gives way, worst of {TRIALS}", max(gave_way), "ms", 100),
        Figure(f"A reminder is late, worst of {TRIALS}", max(late), "ms", 1000),
    ]


def measure(program: Path, idle_seconds: int) -> list[Figure]:
    harness.PROGRAM = program
    figures = []
    for part in (stream_figures, lambda user: idle_figures(user, idle_seconds), latency_figures):
        with tempfile.TemporaryDirectory() as top, ScriptedServer() as server:
            figures += part(harness.User(Path(top).resolve(), server))
    return figures


def main() -> int:
    parser = parser_for("resident", __doc__)
    parser.add_argument("--idle", type=count, default=60, help="seconds to watch the idle daemon (60)")
    options = parser.parse_args()
    return report(lambda: measure(options.program, options.idle))


if __name__ == "__main__":
    sys.exit(main())
