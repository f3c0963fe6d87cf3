"""Schemas of the kinds that break a grammar, or a chat template."""

from mock_mcp_server import tool

LONG = {"type": "string", "maxLength": 20000}
TREE = {
    "type": "object",
    "properties": {"name": LONG, "parts": {"type": "array", "items": {"$ref": "#/$defs/tree"}}},
}
# Thirty definitions that stand for 4**30 values.
BRANCHING = {
    f"d{n}": {"type": "object", "properties": {side: {"$ref": f"#/$defs/d{n + 1}"} for side in "abcd"}}
    for n in range(30)
}


def shape(kind, **more):
    return {"type": "object", "properties": {"kind": {"const": kind}, **more}, "required": ["kind", *more]}


AWKWARD = [
    tool("pattern", {"hex": {"type": "string", "pattern": "[a-f]+"}}, required=["hex"]),
    tool(
        "bounds",
        {
            "rows": {
                "type": "array",
                "maxItems": 5000,
                "items": {"type": "object", "properties": dict.fromkeys("abcde", LONG)},
            },
            "count": {"type": "integer", "minimum": 1, "maximum": 10},
            "code": {"type": "string", "maxLength": 2, "format": "uri"},
        },
    ),
    tool(
        "references",
        {
            "tree": {"$ref": "#/$defs/tree", "description": "A tree."},
            "odd": {"$ref": "#/$defs/a%20~1b"},
            "remote": {"$ref": "https://schemas.invalid/a.json"},
            "missing": {"$ref": "#/$defs/none"},
            "itself": {"$ref": "#/properties/itself"},
            "branching": {"$ref": "#/$defs/d0"},
        },
        **{"$defs": {"tree": TREE, "a /b": {"type": "boolean"}} | BRANCHING},
    ),
    tool(
        "unions",
        {
            "days": {"anyOf": [{"type": "integer"}, {"type": "null"}], "default": None},
            "owner": {"type": ["string", "null"]},
            "paths": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
            "mode": {"oneOf": [{"const": "fast"}, {"const": "slow"}]},
            "figure": {"oneOf": [shape("dot"), shape("disc", radius={"type": "number"})]},
            "both": {
                "allOf": [
                    {"properties": {"a": {"type": "string"}}},
                    {"properties": {"b": {"type": "integer"}}},
                ]
            },
            "value": True,
        },
        required=["owner"],
    ),
    tool(
        "oddities",
        {
            "list": {"type": "array"},
            "pair": {"type": "array", "prefixItems": [{"type": "integer"}, {"type": "number"}]},
            "map": {"type": "object", "additionalProperties": {"type": "string"}},
            "separator": {"enum": ["\\", "\b", '"']},
            "nothing": {"enum": []},
            "many": {"enum": [f"v{n}" for n in range(3000)]},
            "typo": {"type": "str", "description": 7, "required": True},
            "名前": {"type": "string"},
        },
    ),
    {"name": "bare"},
]
