"""The `memory` and `remind` commands."""

import json
import time

from bench.kills.killer import Killer
from bench.kills.stores import Fact, require
from bench.kills.world import World


def killed_command(world: World, killer: Killer, store: str, *arguments: str) -> tuple[bool, str]:
    """Returns whether it was killed, and what it printed. The launch, most of its life, is spared."""
    with world.start(*arguments) as process:
        while process.poll() is None and not (world.data / f"{store}.sqlite-wal").exists():
            time.sleep(0.0002)
        killer.aim(process)
        printed, errors = process.communicate()
        was_killed = killer.lower()
    require(was_killed or process.returncode == 0, f"`{' '.join(arguments)}` failed: {errors}")
    return was_killed, printed


def adding(world: World, killer: Killer, facts: set[Fact], store: str, *arguments: str) -> str | None:
    was_killed, printed = killed_command(world, killer, store, *arguments)
    if printed:
        world.promised |= facts
    stored = facts & set(world.facts())
    require(stored in (facts, set()), f"only a part of `{' '.join(arguments)}` is stored")
    return ("after its commit" if stored else "before its commit") if was_killed else None


def removing(world: World, killer: Killer, fact: Fact, store: str, *arguments: str) -> str | None:
    was_killed, printed = killed_command(world, killer, store, *arguments)
    if printed:
        world.withdrawn.add(fact)
    return ("before its commit" if fact in world.facts() else "after its commit") if was_killed else None


def memory_add(world: World, killer: Killer) -> str | None:
    text = world.model.fresh("Fact")
    return adding(world, killer, {("memory fact", text)}, "memory", "memory", "add", text)


def memory_import(world: World, killer: Killer) -> str | None:
    texts = [world.model.fresh("Imported") for _ in range(30)]
    file = world.user.home / "import.jsonl"
    file.write_text("".join(json.dumps({"text": text, "kind": "fact"}) + "\n" for text in texts))
    return adding(
        world, killer, {("memory fact", text) for text in texts}, "memory", "memory", "import", str(file)
    )


def memory_forget(world: World, killer: Killer) -> str | None:
    text = world.model.fresh("Secret")
    number = world.run("memory", "add", text).strip()
    return removing(world, killer, ("memory fact", text), "memory", "memory", "forget", number)


def memory_summaries(world: World, killer: Killer) -> str | None:
    world.run("memory", "summarize")
    batches = 5
    said = [
        {"text": world.model.fresh("Said"), "conversation": world.model.fresh("Talk"), "kind": "turn"}
        for _ in range(batches)
    ]
    world.run("memory", "import", "-", typed="".join(json.dumps(line) + "\n" for line in said))
    world.promised |= {("memory turn", line["text"]) for line in said}

    def summaries() -> set[Fact]:
        return {fact for fact in world.facts() if fact[0] == "memory summary"}

    earlier = summaries()
    was_killed, printed = killed_command(world, killer, "memory", "memory", "summarize")
    written = summaries() - earlier
    require(not printed or len(written) == batches, "a summary that was reported is lost")
    world.run("memory", "summarize")
    require(
        len(summaries() - earlier) == batches and written <= summaries(), "a batch has no summary, or two"
    )
    places = {0: "before the first batch", batches: "after the last batch"}
    return places.get(len(written), "among the batches") if was_killed else None


def remind_add(world: World, killer: Killer) -> str | None:
    text = world.model.fresh("Reminder")
    landed = adding(world, killer, {("job", text)}, "schedule", "remind", "add", "1s", text)
    if ("job", text) in world.facts():
        world.owed.add(text)
    return landed


def remind_cancel(world: World, killer: Killer) -> str | None:
    text = world.model.fresh("Never")
    number = world.run("remind", "add", "9h", text).split("#")[1].split()[0]
    return removing(world, killer, ("job", text), "schedule", "remind", "cancel", number)
