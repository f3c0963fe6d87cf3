import json
from urllib.parse import quote

import pytest

from bench.scripted_server import say
from memory_helpers import memory_fixture  # noqa: F401
from web_helpers import Site


@pytest.fixture
def site(memory, user):
    with Site(user) as running:
        yield running


def listed(site, query=""):
    page = site.get(f"/api/memories?{query}")
    return [item["text"] for item in page["memories"]], page["more"]


def test_add_edit_pin_export_and_erase(memory, site):
    added = site.post("/api/memories", text="Code zq7xkv91")
    assert added.items() >= {"kind": "fact", "pinned": False, "source": "person", "speaker": ""}.items()
    path = f"/api/memories/{added['id']}"
    changed = site.call("PATCH", path, {"text": "Code wj3plm55", "pinned": True})
    assert (changed["text"], changed["pinned"]) == ("Code wj3plm55", True)
    download = site.request("GET", "/api/memories/export")
    assert [json.loads(download.content)] == memory.all() == [changed]
    assert "attachment" in download.headers["Content-Disposition"]
    site.call("DELETE", path)
    assert b"7xkv91" not in memory.stored_bytes() and b"3plm55" not in memory.stored_bytes()
    assert site.request("DELETE", path).status == 404


def test_pages_kinds_and_search(memory, site):
    memory.load(
        {"text": "Pinned", "pinned": True},
        "歯医者の予約",
        {"id": "a/b 1", "text": "予約した", "speaker": "Ann"},
        "Last",
    )
    assert listed(site, "limit=2") == (["Pinned", "Last"], True)
    assert listed(site, "limit=2&offset=2") == (["予約した", "歯医者の予約"], False)
    assert listed(site, f"q={quote('予約')}&limit=1") == (["歯医者の予約"], True)
    assert listed(site, f"q={quote('予約')}&offset=1") == (["予約した"], False)
    assert listed(site, "kind=turn") == listed(site, f"q={quote('予約')}&kind=turn") == (["予約した"], False)
    site.call("DELETE", "/api/memories/a%2Fb%201")
    assert listed(site, "kind=turn") == ([], False)


def test_a_wrong_request_changes_nothing(memory, site):
    memory.add("One")
    before = memory.all()
    for method, path, body in [
        ("POST", "", {"text": " "}),
        ("POST", "", {"text": "Two", "pinned": "yes"}),
        ("PATCH", "/1", {}),
        ("PATCH", "/1", {"text": "a" * 3000, "pinned": True}),
        ("GET", "?kind=dream", None),
        ("GET", "?limit=1001", None),
    ]:
        assert site.request(method, f"/api/memories{path}", body).status == 400, (method, path)
    assert memory.all() == before


def test_with_memory_off_the_routes_say_so(user):
    with Site(user) as site:
        answer = site.request("GET", "/api/memories")
    assert answer.status == 409 and "enabled" in answer.json["error"]


def test_a_deleted_conversation_takes_its_turns_and_summaries_along(memory, server, site):
    memory.add("A fact")
    server.script += [say("Noted."), say("The code is zq7xkv91.")]
    conversation = site.chat("Code zq7xkv91")["conversation"]
    memory.run("summarize")
    assert len(memory.texts()) == 4
    site.call("DELETE", f"/api/conversations/{conversation}")
    assert memory.texts() == ["A fact"] and b"7xkv91" not in memory.stored_bytes()
    site.chat("Again")  # its entries get the ids of the deleted ones
    assert memory.texts("turn") == ["Again", "Done."]
