"""`manage_state`, and its items over HTTP."""

import pytest

from assistant_helpers import add
from bench.scripted_server import call
from web_helpers import Site


@pytest.fixture(autouse=True)
def with_lists(user):
    user.configure(tools=["manage_state"])


def state(action, **arguments):
    return call("manage_state", action=action, **arguments)


def test_items_last_and_are_found_by_id_or_words(user):
    user.results(
        state("add", text="Pay the rent"),
        state("add", list="To-Do list", text="牛乳を買う"),
        state("add", list="タスク", text="牛乳を買う"),
        state("add", list="notes", text="Likes tea"),
        state("add", list="notes", text="Wrong"),
    )
    *changes, listed = user.results(
        state("done", text="RENT"),
        state("edit", id="3", text="Likes green tea"),
        state("remove", text="#4"),
        state("list"),
    )
    assert all(change["ok"] for change in changes)
    assert (
        listed["result"] == "notes:\n#3 [ ] Likes green tea\ntasks:\n#2 [ ] 牛乳を買う\n#1 [x] Pay the rent"
    )


def test_a_call_that_could_mean_several_items_changes_none(user):
    *_, unclear, unnamed, guessed = user.results(
        state("add", text="call Mum"),
        state("add", text="call the bank"),
        state("remove", text="call"),
        state("remove"),
        state("list", list="chores"),
    )
    assert not unclear["ok"] and not unnamed["ok"] and "#2 [ ] call the bank" in unclear["result"]
    assert "call Mum" in guessed["result"] and "call the bank" in guessed["result"]


def test_a_list_is_no_way_to_set_a_reminder(user):
    add(user, "1h", "stretch")
    added, listed = user.results(state("add", list="Reminders", text="tea"), state("list", list="reminders"))
    assert not added["ok"] and "remind tool" in added["result"]
    assert "stretch" in listed["result"]


def test_the_items_over_http(user):
    user.results(state("add", text="Pay the rent"))
    with Site(user) as site:
        assert site.request("PATCH", "/api/lists/1", {"text": " ", "done": True}).status == 400
        assert site.get("/api/lists")["items"][0]["done"] is False
        site.call("PATCH", "/api/lists/1", {"text": "家賃", "done": True})
        assert site.get("/api/lists") == {
            "items": [{"id": "1", "list": "tasks", "text": "家賃", "done": True}]
        }
        site.call("DELETE", "/api/lists/1")
        assert site.request("PATCH", "/api/lists/1", {"done": False}).status == 404
        assert site.request("DELETE", "/api/lists/x").status == 404
