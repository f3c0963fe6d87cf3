"""The `memory` and `remind` commands."""

import json
import time

from bench.kills.killer import Killer
from bench.kills.rig import Rig
from bench.kills.stores import Fact, require


def killed_command(rig: Rig, killer: Killer, store: str, *arguments: str) -> tuple[bool, str]:
    """Returns whether it was killed, and what it printed. The launch, most of its life, is spared."""
    with rig.start(*arguments) as process:
        while process.poll() is None and not (rig.data / f"{store}.sqlite-wal").exists():
            time.sleep(0.0002)
        killer.aim(process)
        printed, errors = process.communicate()
        was_killed = killer.lower()
    require(was_killed or process.returncode == 0, f"`{' '.join(arguments)}` failed: {errors}")
    return was_killed, printed


def adding(rig: Rig, killer: Killer, facts: set[Fact], store: str, *arguments: str) -> str | None:
    was_killed, printed = killed_command(rig, killer, store, *arguments)
    if printed:
        rig.promised |= facts
    stored = facts & set(rig.facts())
    require(stored in (facts, set()), f"only a part of `{' '.join(arguments)}` is stored")
    return ("after its commit" if stored else "before its commit") if was_killed else None


def removing(rig: Rig, killer: Killer, fact: Fact, store: str, *arguments: str) -> str | None:
    was_killed, printed = killed_command(rig, killer, store, *arguments)
    if printed:
        rig.withdrawn.add(fact)
    return ("before its commit" if fact in rig.facts() else "after its commit") if was_killed else None


def memory_add(rig: Rig, killer: Killer) -> str | None:
    text = rig.model.fresh("Fact")
    return adding(rig, killer, {("memory fact", text)}, "memory", "memory", "add", text)


def memory_import(rig: Rig, killer: Killer) -> str | None:
    texts = [rig.model.fresh("Imported") for _ in range(30)]
    file = rig.user.home / "import.jsonl"
    file.write_text("".join(json.dumps({"text": text, "kind": "fact"}) + "\n" for text in texts))
    return adding(
        rig, killer, {("memory fact", text) for text in texts}, "memory", "memory", "import", str(file)
    )


def memory_forget(rig: Rig, killer: Killer) -> str | None:
    text = rig.model.fresh("Secret")
    number = rig.run("memory", "add", text).strip()
    return removing(rig, killer, ("memory fact", text), "memory", "memory", "forget", number)


def memory_summaries(rig: Rig, killer: Killer) -> str | None:
    rig.run("memory", "summarize")
    batches = 5
    said = [
        {"text": rig.model.fresh("Said"), "conversation": rig.model.fresh("Talk"), "kind": "turn"}
        for _ in range(batches)
    ]
    rig.run("memory", "import", "-", typed="".join(json.dumps(line) + "\n" for line in said))
    rig.promised |= {("memory turn", line["text"]) for line in said}

    def summaries() -> set[Fact]:
        return {fact for fact in rig.facts() if fact[0] == "memory summary"}

    earlier = summaries()
    was_killed, printed = killed_command(rig, killer, "memory", "memory", "summarize")
    written = summaries() - earlier
    require(not printed or len(written) == batches, "a summary that was reported is lost")
    rig.run("memory", "summarize")
    require(
        len(summaries() - earlier) == batches and written <= summaries(), "a batch has no summary, or two"
    )
    places = {0: "before the first batch", batches: "after the last batch"}
    return places.get(len(written), "among the batches") if was_killed else None


def remind_add(rig: Rig, killer: Killer) -> str | None:
    text = rig.model.fresh("Reminder")
    landed = adding(rig, killer, {("job", text)}, "schedule", "remind", "add", "1s", text)
    if ("job", text) in rig.facts():
        rig.owed.add(text)
    return landed


def remind_cancel(rig: Rig, killer: Killer) -> str | None:
    text = rig.model.fresh("Never")
    number = rig.run("remind", "add", "9h", text).split("#")[1].split()[0]
    return removing(rig, killer, ("job", text), "schedule", "remind", "cancel", number)
