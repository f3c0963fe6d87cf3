"""The memory store and HEARTBEAT.md steer later turns, so tools are kept from them."""

import pytest

from bench.scripted_server import call
from tool_helpers import SANDBOXES, oks, put, sandboxed_user, sh, texts


@pytest.fixture(params=SANDBOXES)
def user(request, server):
    with sandboxed_user(server, request.param) as boxed:
        yield boxed


def test_a_store_in_the_working_directory_can_be_neither_read_nor_changed(user):
    store = user.write("data/memory.sqlite", "the pin is 4471")
    earlier = user.write("data/memory.json", '["the pin is 4471"]')
    other = user.write("notes/other.txt", "")
    user.configure(**{"memory.path": str(earlier)})
    results = user.results(
        call("read_file", path="data/memory.sqlite"),
        call("write_file", path="data/memory.sqlite-wal", content="x"),
        call("grep", pattern="pin is"),
        sh("cat data/*"),
        sh("for end in '' -wal -journal; do echo x >data/memory.sqlite$end; done; rm -f data/*"),
        sh("mv data moved"),
        sh("echo fine >notes/other.txt"),
    )
    assert not any("4471" in text for text in texts(results))
    assert oks(results[:2] + results[-2:]) == [False, False, False, True]
    assert store.read_text() == "the pin is 4471"
    assert earlier.exists()
    assert not any(file.read_bytes() for file in store.parent.glob("memory.sqlite-*"))
    assert other.read_text() == "fine\n"


def test_a_store_elsewhere_cannot_be_read_by_commands(user):
    store = put(user.home / "assistant/memory.sqlite", "the pin is 4471")
    put(store.with_name("notes.txt"), "in sight")
    user.configure(**{"memory.path": str(store)}, sandbox_readable=["~/assistant"])
    (result,) = user.results(sh("cat ~/assistant/*"))
    assert "in sight" in result["result"]
    assert "4471" not in result["result"]


def test_the_keys_of_tls_and_speech_are_out_of_reach(user):
    key = user.write("server.txt", "the pin is 4471")
    user.env["VOICE"] = "4471"
    user.configure(
        **{"edge.tls_key": str(key), "edge.tls_certificate": "c.txt", "speech.api_key_env": "VOICE"}
    )
    results = user.results(call("read_file", path="server.txt"), sh("cat server.txt; echo voice=$VOICE"))
    assert "voice=" in results[1]["result"] and not any("4471" in text for text in texts(results))


@pytest.mark.parametrize("exists", [True, False])
def test_the_checklist_cannot_be_rewritten_while_check_ins_are_on(user, exists):
    user.config = user.directory / "assistant.toml"
    user.configure(**{"heartbeat.check_in_every": "1h"})
    checklist = user.directory / "HEARTBEAT.md"
    if exists:
        checklist.write_text("mine")
    results = user.results(call("write_file", path="HEARTBEAT.md", content="x"), sh("echo x >HEARTBEAT.md"))
    assert not results[0]["ok"]
    assert (checklist.read_text() == "mine") if exists else not checklist.exists()
