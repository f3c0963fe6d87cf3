"""Work on conversations and files. Each piece returns where the kill landed, if it did."""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator

from bench.kills.killer import Killer
from bench.kills.rig import DRAFT, Rig, Tree, differences, tree_of
from bench.kills.stores import require
from bench.scripted_server import Json

FILES = ["notes.txt", "日記.txt"]


class Writes:
    """Has the model write and append to the user's files, and knows each state that they pass through."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        for name in FILES:
            rig.user.write(name, f"A line of the user's own in {name}.\n" * 8000)
        (rig.user.directory / "new/file.txt").unlink(
            missing_ok=True
        )  # or the model would have to read it first
        self.states = [self.now()]
        rig.model.plan = []
        for name in rig.chance.sample([*FILES, "new/file.txt"], 3):
            line = rig.model.fresh("Line") + "\n"
            old = self.states[-1].get(name, b"")
            append = ("edit_file", {"path": name, "old": "", "new": line})
            write = ("write_file", {"path": name, "content": line * 50})
            rig.model.plan.append(append if name in FILES else write)
            self.states.append(
                self.states[-1] | {name: old + line.encode() if name in FILES else line.encode() * 50}
            )

    def now(self) -> dict[str, bytes]:
        return {
            name: held
            for name, (_, held) in tree_of(self.rig.user.directory).items()
            if held and DRAFT not in name
        }

    def check(self, calls_reported: int) -> None:
        require(
            self.now() in self.states[calls_reported:], "a file is half-written, or a reported write is lost"
        )


def landing(events: list[Json]) -> str:
    kinds = {
        "turn_started",
        "request_started",
        "reply_finished",
        "tool_started",
        "tool_finished",
        "turn_finished",
    }
    last = next((event for event in reversed(events) if event["type"] in kinds), {"type": ""})
    if last["type"] == "request_started":
        return "summarising the history" if last["purpose"] == "summary" else "in a reply"
    places = {
        "": "before the turn began",
        "tool_started": "in a file's write",
        "turn_finished": "after the turn",
    }
    return places.get(last["type"], "between steps")


def calls_in(events: list[Json]) -> int:
    return sum(event["type"] == "tool_finished" for event in events)


def printed_events(process: "subprocess.Popen[str]") -> Iterator[Json]:
    assert process.stdout
    return (json.loads(line) for line in process.stdout.buffer if line.endswith(b"\n"))  # type: ignore[attr-defined]


def aiming_at_turn(events: Iterator[Json], aim: Callable[[], None]) -> Iterator[Json]:
    for event in events:
        if event["type"] == "turn_started":
            aim()
        yield event


def task(rig: Rig, killer: Killer, *, from_launch: bool = False) -> str | None:
    """The launch takes longer than a scripted turn, and would get most of the kills if it were counted in."""
    writes = Writes(rig)
    rig.model.fills_window = rig.chance.random() < 0.5
    with rig.start(
        *(rig.go_on() if rig.chance.random() < 0.8 else []), "--json", "-p", rig.model.fresh("Request")
    ) as process:
        assert process.stdin
        process.stdin.close()
        printed = printed_events(process)
        if from_launch:
            killer.aim(process)
        else:
            printed = aiming_at_turn(printed, lambda: killer.aim(process))
        events = rig.hear(printed, rig.conversation)
        was_killed = killer.lower()
    require(was_killed or process.returncode == 0, f"the task ended with status {process.returncode}")
    rig.model.fills_window = False
    writes.check(calls_in(events))
    return landing(events) if was_killed else None


def chat_command(rig: Rig, killer: Killer, command: str, receipt: str) -> tuple[bool, bool]:
    """Types it into the chat. Returns whether that was killed, and whether it had printed `receipt`."""
    with rig.start(*rig.go_on()) as process:
        assert process.stdin and process.stdout
        any("Resumed" in line for line in process.stdout)
        process.stdin.write(command + "\n")
        process.stdin.flush()
        killer.aim(process)
        is_done = any(receipt in line for line in process.stdout)
        was_killed = killer.lower()
    require(was_killed or is_done, f"{command} failed")
    return was_killed, is_done


def compaction_with(rig: Rig, compact: Callable[[], tuple[bool, bool]]) -> str | None:
    earlier = rig.model.summary
    was_killed, is_done = compact()
    if is_done:
        rig.promised.add(("summary", rig.model.summary))
    if not was_killed:
        return None
    if rig.model.summary == earlier:
        return "before the model was asked"
    return (
        "once the summary was stored"
        if ("summary", rig.model.summary) in rig.facts()
        else "before the summary was stored"
    )


def compaction(rig: Rig, killer: Killer) -> str | None:
    rig.turn()
    return compaction_with(rig, lambda: chat_command(rig, killer, "/compact", "Summarised the history"))


def plant_files(rig: Rig) -> tuple[Tree, tuple[str, Json]]:
    """Returns the directory as it is then, and a call that changes them in every way that undo knows."""
    top = rig.user.directory / "tree"
    shutil.rmtree(top, ignore_errors=True)
    for number in range(8):
        for name in ("kept/edited", "gone/deep/file", "was_file", "was_directory/file"):
            rig.user.write(f"tree/{number}/{name}", rig.model.fresh("Content") * 2000)
        (top / f"{number}/gone").chmod(0o750)
        (top / f"{number}/link").symlink_to("was_file")
    changes = (
        "echo x >>kept/edited; rm -r gone was_* link; "
        "mkdir was_file made; touch was_directory made/x; ln -s kept link"
    )
    return tree_of(rig.user.directory), (
        "run_command",
        {"command": f"for n in tree/*; do (cd $n; {changes}); done"},
    )


def undo_with(rig: Rig, before: Tree, undo: Callable[[], tuple[bool, bool]]) -> str | None:
    after = tree_of(rig.user.directory)
    rig.promised.discard(("memory turn", rig.request))
    was_killed, is_done = undo()
    now = tree_of(rig.user.directory)
    whole = {b"", *(held for tree in (before, after) for _, held in tree.values())}
    torn = [name for name, (_, held) in now.items() if held not in whole and DRAFT not in name]
    require(not torn, f"half-written: {torn}")
    if not is_done and ("undo", rig.request) not in rig.facts():
        rig.run(*rig.go_on(), typed="/undo\n")
    rig.promised.add(("undo", rig.request))
    require(not (left := differences(before, tree_of(rig.user.directory))), f"undo did not bring back {left}")
    if not was_killed:
        return None
    return (
        "before any file" if now == after else "after the last file" if now == before else "among the files"
    )


def undo(rig: Rig, killer: Killer) -> str | None:
    before, change = plant_files(rig)
    rig.turn(change)
    return undo_with(rig, before, lambda: chat_command(rig, killer, "/undo", "Took back"))
