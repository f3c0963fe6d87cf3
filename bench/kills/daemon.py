"""The daemon, through its HTTP API."""

import contextlib
import http.client
import json
import time
from collections.abc import Iterator

from bench.kills.killer import Killer
from bench.kills.rig import Rig
from bench.kills.stores import require
from bench.kills.turns import Writes, calls_in, compaction_with, landing, plant_files, undo_with
from bench.scripted_server import Json
from web_helpers import Site

TIMEOUT = 60


@contextlib.contextmanager
def until_killed(site: Site, killer: Killer) -> Iterator[None]:
    killer.aim(site.process)
    try:
        yield
    except (OSError, http.client.HTTPException):
        require(killer.has_fired, "the daemon has stopped answering")


@contextlib.contextmanager
def daemon_of(rig: Rig) -> Iterator[Site]:
    with Site(rig.user, "daemon") as site:
        yield site
    site.process.communicate()


def open_events(site: Site) -> Iterator[Json]:
    """Those of the main conversation, from now on."""
    connection = site.connect()
    connection.request("GET", "/api/events?conversation=main&last=1", headers=site.authorised)
    lines = connection.getresponse()
    return (json.loads(line[6:]) for line in lines if line.startswith(b"data: ") and line.endswith(b"\n"))


def chat(rig: Rig, site: Site) -> None:
    request = rig.model.fresh("Request")
    answer = site.chat(request)["response"]
    rig.request, rig.conversation = request, "main"
    rig.promised |= {("prompt", rig.request), ("response", answer), ("outcome", rig.request)}


def turn(rig: Rig, killer: Killer) -> str | None:
    writes = Writes(rig)
    heard: list[Json] = []
    accepted = ""
    with daemon_of(rig) as site:
        events = open_events(site)
        with until_killed(site, killer):
            site.do("main", "messages", text=(request := rig.model.fresh("Request")))
            accepted = request
            for event in events:
                heard.append(event)
                if event["type"] == "turn_finished":
                    break
        was_killed = killer.lower()
    writes.check(calls_in(rig.hear(heard, "main")))
    if accepted and ("prompt", accepted) not in rig.facts():
        with daemon_of(rig) as site:
            refused = site.snapshot()["state"]["refused"]
        require(
            refused and accepted in refused["text"],
            f"accepted, and neither stored nor offered again: {accepted}",
        )
    return landing(heard) if was_killed else None


def killed_action(site: Site, killer: Killer, action: str) -> tuple[bool, bool]:
    is_done = False
    with until_killed(site, killer):
        is_done = bool(site.do("main", action))
    was_killed = killer.lower()
    site.stop()
    return was_killed, is_done


def compaction(rig: Rig, killer: Killer) -> str | None:
    with daemon_of(rig) as site:
        chat(rig, site)
        return compaction_with(rig, lambda: killed_action(site, killer, "compact"))


def undo(rig: Rig, killer: Killer) -> str | None:
    before, change = plant_files(rig)
    rig.model.plan = [change]
    with daemon_of(rig) as site:
        chat(rig, site)
        return undo_with(rig, before, lambda: killed_action(site, killer, "undo"))


def posts(rig: Rig, killer: Killer) -> str | None:
    """Memories, reminders and whole turns, one request after another."""
    doing = ""
    with daemon_of(rig) as site:
        with until_killed(site, killer):
            for _ in range(2):
                doing, text = "adding a memory", rig.model.fresh("Fact")
                site.post("/api/memories", text=text)
                rig.promised.add(("memory fact", text))
                doing, text = "setting a reminder", rig.model.fresh("Reminder")
                site.post("/api/schedule", when="1s", text=text)
                rig.promised.add(("job", text))
                rig.owed.add(text)
            doing = "in /chat"
            chat(rig, site)
        return doing if killer.lower() else None


def undelivered(rig: Rig, site: Site) -> set[str]:
    sent = site.get("/api/notifications?limit=1000")["notifications"]
    return rig.owed - {each["text"].split(" (late")[0] for each in sent if not each["undelivered"]}


def wait_for_delivery(rig: Rig, site: Site) -> None:
    deadline = time.monotonic() + TIMEOUT
    while missing := undelivered(rig, site):
        require(time.monotonic() < deadline, f"never delivered: {sorted(missing)}")
        time.sleep(0.01)


def deliver_what_is_owed(rig: Rig) -> None:
    if not rig.owed:
        return
    with daemon_of(rig) as site:
        wait_for_delivery(rig, site)
    posted = str([post.body for post in rig.webhook.posts])
    missing = [text for text in rig.owed if text not in posted]
    require(not missing, f"never posted to the webhook: {missing}")
    rig.promised |= {("announcement", text) for text in rig.owed}
    rig.owed.clear()


def delivery(rig: Rig, killer: Killer) -> str | None:
    deliver_what_is_owed(rig)
    with daemon_of(rig) as site:
        due = 0
        for kind in ("reminder", "reminder", "reminder", "task"):
            due = max(due, int(time.time() + 1.5))
            text = rig.model.fresh(kind.title())
            site.post(
                "/api/schedule",
                when=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(due)),
                text=text,
                kind=kind,
            )
            rig.promised.add(("job", text))
            rig.owed.add(text)
        time.sleep(max(0, due - time.time()))
        with until_killed(site, killer):
            wait_for_delivery(rig, site)
        was_killed = killer.lower()
    said = sum(("announcement", text) in rig.facts() for text in rig.owed)
    landed = {0: "before any was said", len(rig.owed): "when all were said"}.get(said, "when some were said")
    deliver_what_is_owed(rig)
    return landed if was_killed else None
