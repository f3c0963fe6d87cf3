"""What the model is shown of a server's schemas, and what the server is then sent."""

import random

import pytest

from bench.scripted_server import call
from mcp_helpers import echoed, offered, play, warnings, with_mock
from mcp_schemas import AWKWARD, LONG
from mock_mcp_server import tool

TYPES = ["string", "integer", "number", "boolean", "array", "object"]
PLAIN_KEYS = {"type", "description", "default", "enum", "items", "properties", "required"}
PLAIN_KEYS |= {"additionalProperties", "nullable", "orJson"}


def assert_plain(schema):
    assert set(schema) <= PLAIN_KEYS
    assert schema["type"] in TYPES
    assert schema.get("enum") != []
    assert set(schema.get("required", [])) <= set(schema.get("properties", {}))
    for part in schema.get("properties", {}).values():
        assert_plain(part)
    if schema["type"] == "array":
        assert_plain(schema["items"])


@pytest.fixture
def mock(user):
    return with_mock(user, tools=AWKWARD)


def test_no_pattern_bound_reference_or_union_reaches_the_model_server(user, server, mock):
    assert not warnings(play(user))
    schemas = offered(server.steps[0])
    for listed in AWKWARD:
        assert_plain(schemas["mock_" + listed["name"]])
    assert "[a-f]+" in schemas["mock_pattern"]["properties"]["hex"]["description"]
    references, unions = (schemas[name]["properties"] for name in ("mock_references", "mock_unions"))
    assert (references["tree"]["description"], references["odd"]["type"]) == ("A tree.", "boolean")
    assert references["tree"]["properties"]["parts"]["items"]["type"] == "object"
    assert unions["days"] == {"type": "integer"}
    assert unions["mode"] == {"type": "string", "enum": ["fast", "slow"]}
    assert unions["figure"]["properties"]["kind"]["enum"] == ["dot", "disc"]
    assert unions["figure"]["required"] == ["kind"]
    assert list(unions["both"]["properties"]) == ["a", "b"]


def test_the_bounds_that_were_taken_out_are_checked_here(user, mock):
    high, nested, long, fine = user.results(
        call("mock_bounds", count=11),
        call("mock_bounds", rows=[{}, {"c": "x" * 20001}]),
        call("mock_bounds", code="abc"),
        call("mock_bounds", count=10, code="日本"),
    )
    assert "count breaks the rule maximum 10" in high["result"]
    assert "rows[1].c" in nested["result"]
    assert not long["ok"]
    assert fine["ok"]
    assert len(mock.got("tools/call")) == 1


def test_the_server_gets_the_types_of_its_own_schema(user, mock):
    cases = [
        ({}, {"owner": None}),
        ({"owner": "null", "days": None}, {"owner": "null"}),
        ({"owner": None, "paths": ["1"]}, {"owner": None, "paths": ["1"]}),
        ({"paths": '["a"]', "value": "7"}, {"owner": None, "paths": ["a"], "value": 7}),
        ({"paths": "7", "value": '"7"'}, {"owner": None, "paths": "7", "value": "7"}),
        ({"value": ["7", {"a": "[]"}]}, {"owner": None, "value": ["7", {"a": "[]"}]}),
    ]
    results = user.results(*(call("mock_unions", **given) for given, _ in cases))
    assert [echoed(result) for result in results] == [sent for _, sent in cases]


def test_an_open_schema_keeps_the_arguments_that_it_does_not_name(user):
    path = {"path": {"type": "string"}}
    mock = with_mock(
        user, tools=[tool("open", path, additionalProperties={"type": "string"}), tool("closed", path)]
    )
    _, refused, _ = user.results(
        call("mock_open", file="a", other="b"),
        call("mock_closed", file="a", other="b"),
        call("mock_closed", file="a"),
    )
    assert "has no argument other" in refused["result"]
    sent = [message["params"]["arguments"] for message in mock.got("tools/call")]
    assert sent == [{"file": "a", "other": "b"}, {"path": "a"}]


def test_a_tool_that_cannot_be_made_safe_is_named_and_the_rest_stay(user, server):
    wide = {f"p{n}": LONG | {"description": "x" * 1000} for n in range(100)}
    with_mock(user, tools=[tool("huge", wide), tool("quoted", {'a"b': LONG}), tool("fine"), 7])
    said = warnings(play(user))
    assert '"huge" is left out: its schema is over the limit of 32 KiB' in said
    assert '"quoted" is left out' in said
    assert [name for name in offered(server.steps[0]) if name.startswith("mock_")] == ["mock_fine"]


def random_schema(dice, depth):
    def part():
        return random_schema(dice, depth - 1)

    junk = [None, True, False, 0, -1.5, "", "a", [], {}, ["a", 1, None], "#", "#/properties/a", "#/x~"]
    if depth == 0 or dice.random() < 0.1:
        return dice.choice([*junk, {"type": dice.choice(TYPES)}])
    makers = dict.fromkeys(["anyOf", "oneOf", "allOf", "prefixItems"], lambda: [part(), part()])
    makers |= dict.fromkeys(["items", "additionalProperties", "not"], part)
    makers |= dict.fromkeys(
        ["$ref", "enum", "const", "required", "minimum", "default"], lambda: dice.choice(junk)
    )
    makers |= {
        "type": lambda: dice.sample([*TYPES, "null"], 2),
        "properties": lambda: {"a": part(), "b": part()},
    }
    keys = dice.sample(sorted(makers), 3)
    return {key: makers[key]() if dice.random() < 0.9 else dice.choice(junk) for key in keys}


def test_any_schema_at_all_comes_out_plain(user, server):
    dice = random.Random(1)
    with_mock(
        user,
        tools=[tool(f"t{n}", {"a": random_schema(dice, 4), "b": random_schema(dice, 2)}) for n in range(300)],
    )
    assert not warnings(play(user))
    schemas = [schema for name, schema in offered(server.steps[0]).items() if name.startswith("mock_")]
    assert len(schemas) == 300
    for schema in schemas:
        assert_plain(schema)
