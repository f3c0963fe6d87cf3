"""The client that the conformance suite runs: the real program, with a model that acts out the scenario."""

import json
import os
import sys
import tempfile
from pathlib import Path

from bench.scripted_server import ScriptedServer, call, say
from harness import User
from mcp_helpers import finished, offered, use

EXAMPLES = {"string": "us-west1", "integer": 2, "number": 2, "boolean": True, "array": [], "object": {}}


def calls_for(tools):
    """Those that the scenario asks for; otherwise one of every tool that is offered."""
    context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    if os.environ["MCP_CONFORMANCE_SCENARIO"] == "json-schema-ref-no-deref":
        assert "c_lookup_user" in tools
        return []  # Its server only lists.
    if "toolCalls" in context:
        return [call("c_" + wanted["name"], **wanted["arguments"]) for wanted in context["toolCalls"]]
    return [
        call(name, **{key: EXAMPLES[value["type"]] for key, value in schema["properties"].items()})
        for name, schema in tools.items()
        if name.startswith("c_")
    ]


with ScriptedServer() as server, tempfile.TemporaryDirectory() as top:

    def first_step(body):
        server.script += [*calls_for(offered(body)), say("Done.")]
        return server.script.pop(0)

    user = User(Path(top).resolve(), server)
    use(user, {"c": {"url": sys.argv[-1]}})
    server.script.append(first_step)
    events = user.events()
    failures = [result for result in finished(events) if not result["ok"]]
    sys.exit(json.dumps(events) if failures or events[-1]["status"] != "done" else 0)
