"""MCP tools whose schemas would take over a fifth of the window are only named, and loaded on demand."""

import json

import pytest

from bench.scripted_server import call, llama_routes, say
from mcp_helpers import StdioMock, echoed, finished, offered, play, use
from mock_mcp_server import tool
from model_servers import assert_extends, text_of

FIELDS = {f"field_{n}": {"type": "string", "description": "WORDY " * 8} for n in range(6)}
ADD = tool("add", {"count": {"type": "integer"}}, required=["count"])


def with_tools(user, count, window=8192, **settings):
    mock = StdioMock(user, tools=[ADD, *(tool(f"job{n}", FIELDS) for n in range(count))])
    use(user, {"mock": mock.table}, window, **settings)
    return mock


def test_a_few_tools_are_offered_outright(user, server):
    with_tools(user, 2)
    play(user)
    assert "mock_job1" in offered(server.steps[0]) and "use_tool" not in offered(server.steps[0])


def test_a_schema_arrives_as_a_result_and_the_prefix_holds(user, server):
    with_tools(user, 20)
    events = play(
        user,
        call("describe_tool", name="mock_job7"),
        call("use_tool", name="mock_job7", arguments={"field_1": "x"}),
    )
    first = json.dumps(server.steps[0])
    assert "mock_job19: The tool job19." in first and "WORDY" not in first
    described, used = finished(events)
    assert "field_5" in described["result"]
    assert used["name"] == "mock_job7" and echoed(used) == {"field_1": "x"}
    assert_extends(server.steps[2], server.steps[0])


@pytest.mark.parametrize(
    "reply",
    [
        call("mock_add", count=2),
        call("use_tool", name="mock_add", arguments='{"count": "2"}'),
        call("use_tool", name="use_tool", arguments={"name": "mock_add", "arguments": {"count": 2}}),
    ],
)
def test_however_it_is_called_the_arguments_are_fitted_to_its_schema(user, reply):
    with_tools(user, 20)
    assert echoed(finished(play(user, reply))[0]) == {"count": 2}


def test_a_call_that_does_not_fit_or_is_not_approved_never_reaches_the_server(user):
    mock = with_tools(user, 20, ask=["mock_job3"])
    events = play(user, call("use_tool", name="mock_add"), call("use_tool", name="mock_job3", arguments={}))
    lacking, unapproved = finished(events)
    assert '"count"' in lacking["result"] and "Not approved" in unapproved["result"]
    assert mock.got("tools/call") == []


@pytest.mark.parametrize(("wrappings", "calls"), [(8, 1), (9, 0)])
def test_a_call_is_unwrapped_only_so_many_times(user, wrappings, calls):
    mock = with_tools(user, 20)
    wrapped = {"name": "mock_add", "arguments": {"count": 2}}
    for _ in range(wrappings - 1):
        wrapped = {"name": "use_tool", "arguments": wrapped}
    play(user, call("use_tool", name=wrapped["name"], arguments=wrapped["arguments"]))
    assert len(mock.got("tools/call")) == calls


def test_an_index_that_is_itself_too_long_can_be_searched(user, server):
    with_tools(user, 400, window=4096)
    (found,) = finished(play(user, call("describe_tool", name="job399")))
    assert len(json.dumps(server.steps[0]["tools"][-2])) < 2000
    assert "mock_job399" in found["result"]


def test_under_a_grammar_too(user, server):
    with_tools(user, 20)
    server.routes = llama_routes(8192, tools=False)
    server.otherwise = lambda _: say("Answer: Done.")
    (used,) = finished(play(user, say('Action: use_tool mock_add\narguments: {"count": 3}')))
    assert echoed(used) == {"count": 3}


def test_an_mcp_tool_can_run_behind_a_sub_agent(user, server):
    with_tools(user, 0, subagent_tools=["mock_add"])
    (result,) = finished(
        play(user, call("mock_add", instruction="Add."), call("mock_add", count=917), say("OK"))
    )
    assert result["result"] == "OK" and "917" not in text_of(server.steps[-1])


@pytest.mark.parametrize("mistake", ["my_box_ad", "my.box_add"])
def test_a_mistake_in_ask_is_an_error_once_the_server_has_listed_its_tools(user, server, mistake):
    use(user, {"my.box": StdioMock(user, tools=[ADD]).table}, ask=[mistake])
    done = user.run("-p", "Go.")
    assert done.returncode != 0 and '"my_box_add"' in done.stderr and server.steps == []


def test_a_server_that_does_not_start_is_no_mistake(user):
    use(user, {"my.box": {"command": "no-such-program"}}, ask=["my_box_add"])
    assert user.run("-p", "Go.").returncode == 0


def test_with_no_built_in_tools_an_mcp_tool_still_runs(user):
    with_tools(user, 0, tools=[], workdir=None)
    assert echoed(finished(play(user, call("mock_add", count=1)))[0]) == {"count": 1}
