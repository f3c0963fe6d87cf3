"""Lists, names and results."""

import base64
import json
import re
import struct
import zlib

import pytest

from bench.scripted_server import call
from mcp_helpers import StdioMock, echoed, finished, offered, play, use, warnings, with_mock
from mock_mcp_server import tool


def mock_tools(body):
    return [name.removeprefix("mock_") for name in offered(body) if name.startswith("mock_")]


def text(value):
    return {"type": "text", "text": value}


def test_every_page_is_read_in_order(user, server):
    with_mock(user, tools=[tool(name) for name in "edcba"], page_size=2)
    assert not warnings(play(user))
    assert mock_tools(server.steps[0]) == list("edcba")


@pytest.mark.parametrize(
    ("plan", "count"),
    [
        ({"tools": [tool(f"t{n}") for n in range(1001)]}, 1000),
        ({"tools": [tool("t")], "page_size": 1, "endless": True}, 1),
    ],
)
def test_a_list_is_cut_at_its_limit_and_that_is_said(user, server, plan, count):
    with_mock(user, **plan)
    assert "1000 tools or 200 pages" in warnings(play(user))
    assert len(mock_tools(server.steps[0])) == count


@pytest.mark.parametrize("stateless", [False, True])
def test_a_changed_list_is_fetched_before_the_next_step_and_not_otherwise(user, server, stateless):
    mock = with_mock(user, stateless=stateless)
    assert user.results(call("mock_echo"), call("mock_grow"), call("mock_grown"))[2]["ok"]
    assert ["grown" in mock_tools(body) for body in server.steps] == [False, False, True, True]
    assert len(mock.got("tools/list")) == 2


def test_names_are_safe_unique_and_the_same_at_each_launch(user, server):
    names = ["a.b", "a_b", "a-b", "a b\n<x>", "検索", "翻訳", "x" * 80, "x" * 81, "file"]
    mock = StdioMock(user, tools=[tool(name) for name in [*names, "file"]])
    use(user, {"read": mock.table})
    play(user)
    ours = list(offered(server.steps[0]))[7:]
    assert all(re.fullmatch("read_[A-Za-z0-9_-]{1,59}", name) for name in ours)
    assert ours[1] == "read_a_b"
    assert "read_file" not in ours
    assert all(result["ok"] for result in user.results(*map(call, ours)))
    assert [message["params"]["name"] for message in mock.got("tools/call")] == names


@pytest.mark.parametrize("stateless", [False, True])
def test_the_server_may_ping_us_and_ask_for_our_root(user, stateless):
    with_mock(user, stateless=stateless)
    ping, roots, sampling = user.results(
        *(call("mock_ask", method=method) for method in ("ping", "roots/list", "sampling/createMessage"))
    )
    assert echoed(ping)["result"] == {}
    assert echoed(roots)["result"] == {"roots": [{"uri": user.directory.as_uri(), "name": "project"}]}
    assert ("do not offer" if stateless else "-32601") in sampling["result"]


def test_the_root_moves_to_the_conversations_own_directory(user):
    mock = StdioMock(user)
    use(user, {"mock": mock.table}, workdir=None)
    roots = echoed(user.results(call("mock_ask", method="roots/list"))[0])["result"]["roots"]
    assert [root["uri"] for root in roots] == [
        directory.as_uri() for directory in user.directory.glob("workspace/*")
    ]
    assert len(mock.got("notifications/roots/list_changed")) == 1


def test_what_the_model_is_notified_of_each_result(user):
    def blob(kind, content):
        resource = {"uri": "x://a", "mimeType": kind, "blob": base64.b64encode(content).decode()}
        return {"type": "resource", "resource": resource}

    cases = [
        ({"content": [text("one"), text("two")]}, "one\ntwo"),
        ({"content": [], "structuredContent": {"n": 1}}, '{"n":1}'),
        ({"structuredContent": [1, 2]}, "[1,2]"),
        ({"content": [text('{"n": "\\u3042"}')], "structuredContent": {"n": "あ"}}, '{"n": "\\u3042"}'),
        ({"content": [text("5")], "structuredContent": {"result": 5}}, "5"),
        ({"content": [text("Found.")], "structuredContent": {"id": "k7"}}, 'Found.\n{"id":"k7"}'),
        ({"content": [text("No ink")], "isError": True}, "Error: No ink"),
        ({"content": [{"type": "resource_link", "name": "a", "uri": "x://a"}]}, "[Link: a <x://a>]"),
        ({"content": [blob("text/csv", b"a,b")]}, "[Resource <x://a>]\na,b"),
        (
            {"content": [blob("x/y", b"\0\1")]},
            "[Resource <x://a>]\n[2 bytes of x/y are left out: they are not text.]",
        ),
        (
            {"content": [{"type": "image", "data": "%%"}]},
            "[Content of type image/* is left out: it is not valid Base64.]",
        ),
        ({"content": [text("half \ud83d whole 😀")]}, "half � whole 😀"),
    ]
    with_mock(user)
    reply = '{{"jsonrpc": "2.0", "id": ID, "result": {}}}'
    results = user.results(*(call("mock_raw", line=reply.format(json.dumps(result))) for result, _ in cases))
    assert [result["result"] for result in results] == [told for _, told in cases]
    assert [result["ok"] for result in results] == ["isError" not in result for result, _ in cases]


def test_an_odd_answer_ends_its_call_at_once_and_the_next_call_works(user):
    def answer(result, **more):
        return call("mock_raw", line=f'{{"jsonrpc": "2.0", "id": ID, "result": {result}}}', **more)

    with_mock(user, {"timeout": 0})
    error, latin, batch, empty, deep, broken, huge, echo = user.results(
        call("mock_reply", code=-32602, message="Bad city"),
        answer('{"content": [{"type": "text", "text": "caf\xe9"}]}'),
        call("mock_raw", line='[{"jsonrpc": "2.0", "id": ID, "result": {"content": "bare"}}]'),
        answer("null"),
        answer("[" * 100 + "]" * 100),
        answer('{"n": NaN}'),
        answer('"PAD"', pad=17 << 20),
        call("mock_echo"),
    )
    assert (error["ok"], "Bad city" in error["result"]) == (False, True)
    assert (latin["result"], batch["result"], empty["ok"]) == ("caf�", "bare", True)
    assert "64 levels" in deep["result"]
    assert "not valid JSON" in broken["result"]
    assert "16 MiB" in huge["result"]
    assert echo["ok"]


def test_an_image_reaches_a_model_that_sees(user, server):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", 32, 32, 8, 0, 0, 0, 0)
    png = (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(bytes(33 * 32)))
        + chunk(b"IEND", b"")
    )
    with_mock(user)
    server.routes["/props"]["modalities"]["vision"] = True
    image = {"type": "image", "mimeType": "image/png", "data": base64.b64encode(png).decode()}
    assert finished(play(user, call("mock_reply", result={"content": [image]})))[0]["ok"]
    assert json.dumps(server.steps[-1]).count("data:image/") == 1


def test_a_server_is_all_that_an_agent_without_tools_of_its_own_needs(user):
    use(user, {"mock": StdioMock(user).table}, tools=[], workdir=None)
    assert echoed(user.results(call("mock_echo", n=1))[0]) == {"n": 1}
