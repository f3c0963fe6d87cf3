"""The cases in which the stores are large."""

import itertools
import json
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from bench.memory_rig import Rig
from bench.memory_speed import Babble
from bench.scale.cost import Cost, Job, User, run, task, web_request
from bench.scripted_server import call, llama_routes, say

TURNS_EACH = 5
IMPORTED_AT_ONCE = 100_000
NEEDLE = "zeppelin"


def steps(user: User, size: int) -> dict[str, Job]:
    """Writes and reads by turns, in files that no parser checks. A full window is summarised."""
    user.configure(max_steps=size + 1)
    text = "".join(f"value_{line} = {line}\n" for line in range(20))

    def turn(window: int) -> Cost:
        user.server.routes = llama_routes(window)
        calls = (
            call("read_file", path=f"{step - 1}.txt")
            if step % 2
            else call("write_file", path=f"{step}.txt", content=text)
            for step in range(size)
        )
        user.server.otherwise = lambda body: (
            say("A summary.") if body.get("tool_choice") == "none" else next(calls, say("Done."))
        )
        cost = task(user, [], expect=f"read_file {size // 2 * 2 - 2}.txt")
        for file in user.directory.iterdir():
            file.unlink()
        return cost

    return {f"a window of {window:,}": Job(partial(turn, window)) for window in (8192, 32768)}


def copy_conversation(store: Path, copies: int) -> None:
    """Each gets its own directory and words. A quarter are in Japanese, and the oldest has the needle."""
    babble = Babble()
    with closing(sqlite3.connect(store)) as database, database:
        workdir, profile, updated = database.execute(
            "SELECT workdir, profile, updated FROM conversations"
        ).fetchone()
        entries = database.execute("SELECT kind, body FROM entries ORDER BY id").fetchall()
        for number in range(1, copies + 1):
            name, time = f"copy{number}", updated - number * 1000
            directory = Path(workdir, f"20260101-{number % 1_000_000:06}_{name}")
            directory.mkdir()
            database.execute(
                "INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?)",
                (name, workdir, profile, babble.text(False, 4), str(directory), time, time),
            )
            for kind, body in entries:
                text = babble.text(number % 4 == 0, 15 if kind == "prompt" else 60)
                said = json.loads(body) | {"text": text + (NEEDLE if number == copies else "")}
                database.execute(
                    "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?)",
                    (name, time, kind, json.dumps(said, ensure_ascii=False)),
                )


def conversations(user: User, size: int) -> dict[str, Job]:
    user.configure(workdir=None)
    for turn in range(TURNS_EACH):
        run(user, "-p", "Hello.", *(["--continue"] if turn else []), expect="Done.")
    copy_conversation(user.home / ".local/share/local-automata/store.sqlite", size - 1)
    return {
        "a new one": Job(lambda: task(user, []), is_launch=True),
        "--continue": Job(lambda: run(user, "--continue", "-p", "Go on.", expect="Done."), is_launch=True),
        "the list of --resume": Job(lambda: run(user, "--resume", expect="copy1", status=2)),
        "the web list": Job(lambda: web_request(user, "/api/conversations", "copy1")),
        "search, to the oldest": Job(lambda: web_request(user, f"/api/conversations?q={NEEDLE}", NEEDLE)),
    }


def fill_memory(user: User, store: Path, size: int) -> None:
    """Turns of made-up text, after a few facts."""
    rig = Rig(Path(user.command()[0]), user.home / "rig", {})
    rig.load({"text": f"The {NEEDLE} is in hangar {number}."} for number in range(5))
    turns = Babble().turns(size)
    while batch := list(itertools.islice(turns, IMPORTED_AT_ONCE)):
        rig.load(batch)
    shutil.move(rig.store, store)


def memories(user: User, size: int, kept_in: Path | None = None) -> dict[str, Job]:
    """They are searched by words alone. A store in `kept_in` is made once, and each run has a copy."""
    store = user.home / "memory.sqlite"
    made = kept_in / f"{size}.sqlite" if kept_in else store
    if not made.exists():
        fill_memory(user, made, size)
    if kept_in:
        shutil.copy(made, store)
    user.configure(**{"memory.enabled": True, "memory.path": str(store)})
    question = Babble().text(False, 8)
    return {
        "a turn that recalls nothing": Job(lambda: run(user, "-p", "Hello.", expect="Done."), is_launch=True),
        "search": Job(lambda: run(user, "memory", "search", question, expect="user: ")),
        "a turn's recall": Job(lambda: run(user, "-p", question, expect="Done.")),
        "the latest facts": Job(lambda: run(user, "memory", "list", "--kind", "fact", expect=NEEDLE)),
        "forget": Job(lambda: run(user, "memory", "forget", "1", expect="Erased 1."), runs=1),
    }
