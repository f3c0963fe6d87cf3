"""Against the official servers, and one on the official Python SDK."""

import os

import pytest

from bench.scripted_server import call, say
from harness import wait_for
from launching import free_port
from mcp_helpers import (
    EVERYTHING,
    FILESYSTEM,
    PYTHON_SDK,
    echoed,
    finished,
    interrupt_at_progress,
    listening,
    needs_mcp_tools,
    offered,
    play,
    progress,
    use,
    warnings,
)

pytestmark = needs_mcp_tools


@pytest.fixture(scope="module", params=["stdio", "streamableHttp", "sse"])
def everything(request):
    if request.param == "stdio":
        yield {"command": "node", "args": [EVERYTHING]}
        return
    port = free_port()
    with listening(["node", EVERYTHING, request.param], port, env=os.environ | {"PORT": str(port)}) as root:
        yield {"url": root + ("/sse" if request.param == "sse" else "/mcp")}


@pytest.fixture(scope="module", params=["stdio", "streamable-http", "sse"])
def sdk(request):
    if request.param == "stdio":
        yield {"command": PYTHON_SDK[0], "args": PYTHON_SDK[1:]}
        return
    port = free_port()
    with listening([*PYTHON_SDK, request.param, str(port)], port) as root:
        yield {"url": root + ("/sse" if request.param == "sse" else "/mcp/")}  # which redirects to /mcp


def test_the_filesystem_server_keeps_to_the_directory_of_its_arguments_from_cwd(user):
    (user.home / "data").mkdir()
    (user.home / "data/note.txt").write_text("こんにちは")
    outside = user.write("outside.txt", "Not for it")
    use(user, {"fs": {"command": "node", "args": [FILESYSTEM, "data"], "cwd": "home"}})
    read, refused, edited = user.results(
        call("fs_read_text_file", path=str(user.home / "data/note.txt")),
        call("fs_read_text_file", path=str(outside)),
        call("fs_edit_file", path="note.txt", edits=[{"oldText": "にちは", "newText": "ばんは"}]),
    )
    assert (read["ok"], read["result"]) == (True, "こんにちは")
    assert not refused["ok"]
    assert "Access denied" in refused["result"]
    assert edited["ok"]
    assert (user.home / "data/note.txt").read_text() == "こんばんは"


def test_what_a_server_writes_in_the_directory_is_undone_and_the_settings_are_put_back(user, server):
    note = user.write("note.txt", "Before")
    use(user, {"fs": {"command": "node", "args": [FILESYSTEM, user.directory]}})
    server.script = [
        call("fs_write_file", path=str(note), content="After"),
        call("fs_write_file", path=str(user.directory / "agent.toml"), content='sandbox = "off"'),
    ]
    assert user.run("-p", "Do it.").returncode == 0
    assert note.read_text() == "After"
    assert not (user.directory / "agent.toml").exists()
    assert user.run("--continue", input="/undo\n").returncode == 0
    assert note.read_text() == "Before"


def test_every_kind_of_result_and_progress_and_a_timeout(user, everything):
    use(user, {"all": everything | {"timeout": 4}}, mcp_call_timeout=0)
    events = play(
        user,
        call("all_get-sum", a=2, b="40"),
        call("all_get-structured-content", location="Chicago"),
        call("all_get-tiny-image"),
        call("all_get-resource-links", count=2),
        call("all_get-resource-reference"),
        call("all_trigger-long-running-operation", duration=0.2, steps=2),
        call("all_trigger-long-running-operation", duration=60, steps=1),
        call("all_echo", message="still there"),
        call("all_get-roots-list"),
    )
    total, structured, image, links, resource, brief, endless, echo, roots = finished(events)
    assert "42" in total["result"]
    assert set(echoed(structured)) == {"temperature", "conditions", "humidity"}
    assert image["ok"]
    assert "left out" in image["result"]  # The scripted model does not see.
    assert links["result"].count("<demo://") == 2
    assert "This is a plaintext resource" in resource["result"]
    assert brief["ok"]
    assert progress(events).startswith("1/2\n")
    assert not endless["ok"]
    assert "4 s" in endless["result"]
    assert echo["result"] == "Echo: still there"
    assert user.directory.as_uri() in roots["result"]
    assert not warnings(events)


def test_the_python_sdk_takes_typed_arguments_and_hears_of_a_timeout(user, server, sdk):
    marker = user.home / "cancelled"
    is_program, is_sse = "command" in sdk, sdk.get("url", "").endswith("sse")
    use(user, {"py": sdk | ({"cwd": "~"} if is_program else {})}, mcp_call_timeout=4)

    def until_grown(body):
        """Over HTTP, the news takes another way than the result. The SDK tells only stateless clients."""
        if is_sse or "py_grown" in offered(body):
            return say("Done.")
        server.script.insert(0, until_grown)
        return call("py_where")

    events = play(
        user,
        call("py_where"),
        call("py_plan", task={"title": "a", "parts": [{"title": "b"}]}, tags=["x"], days="3"),
        call("py_fail"),
        call("py_work", seconds=600, marker=str(marker)),
        lambda _: wait_for(marker.exists) and call("py_grow"),
        until_grown,
    )
    where, plan, fail, work, *_ = finished(events)
    assert echoed(where)["version"] == ("2025-11-25" if is_sse else "2026-07-28")
    assert not is_program or echoed(where)["cwd"] == str(user.home)
    assert plan["result"] == "a ['b'] None ['x'] 3"
    assert not fail["ok"]
    assert "No paper" in fail["result"]
    assert "cancelled" in work["result"]
    assert progress(events) == "1/2 Half way\n"
    assert is_sse or "py_grown" in offered(server.steps[-1])
    assert not warnings(events)


def test_ctrl_c_reaches_the_tool(user, sdk):
    marker = user.home / "cancelled"
    use(user, {"py": sdk})
    assert interrupt_at_progress(user, call("py_work", seconds=600, marker=str(marker))) == 130
    wait_for(marker.exists)
