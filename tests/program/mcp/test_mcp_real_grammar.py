"""Whether the real llama-server can make a grammar of what we send it."""

import json
import shutil
import urllib.error
import urllib.request

import pytest

from harness import CHECKOUT, wait_for
from launching import CACHE, HAS_ENGINE, TINY_MODEL, free_port
from mcp_helpers import (
    EVERYTHING,
    FILESYSTEM,
    PYTHON_SDK,
    StdioMock,
    listening,
    needs_mcp_tools,
    use,
)
from mcp_schemas import AWKWARD
from model_servers import FORMS

pytestmark = [
    pytest.mark.real_model,
    needs_mcp_tools,
    pytest.mark.skipif(
        not (HAS_ENGINE and TINY_MODEL.exists()),
        reason="llama-server or a model is missing; `./check real` gets them",
    ),
]


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    port = free_port()
    engine = shutil.which("llama-server") or CACHE / "local-automata/engine/bin/llama-server"
    # The grammar is made from the request. A prompt with all the schemas would only take a minute to read.
    template = tmp_path_factory.mktemp("template") / "names-only.jinja"
    names = "tools | map(attribute='function') | map(attribute='name') | join(', ')"
    template.write_text(
        (CHECKOUT / "tests/data/smollm2-tools.jinja").read_text().replace("tools | tojson", names)
    )
    command = [engine, "-m", TINY_MODEL, "--port", str(port), "-c", "8192", "-np", "1", "--jinja"]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def send(path, body):
        request = urllib.request.Request(
            root + path, json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        try:
            with opener.open(request, timeout=600) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    with listening([*command, "--chat-template-file", template], port) as root:
        wait_for(lambda: send("/tokenize", {"content": "a"})[0] == 200, 120)
        yield send


@pytest.mark.parametrize("form", ["native", "grammar", "schema"])
def test_the_real_servers_schemas_and_the_awkward_ones_are_accepted(user, server, post, form):
    servers = {
        "fs": {"command": "node", "args": [FILESYSTEM, user.directory]},
        "all": {"command": "node", "args": [EVERYTHING]},
        "py": {"command": PYTHON_SDK[0], "args": PYTHON_SDK[1:]},
        "odd": StdioMock(user, tools=AWKWARD).table,
    }
    use(user, servers, tool_mode=FORMS[form].mode, aids_off=["all"])
    server.routes = FORMS[form].routes(1_000_000)
    server.script = [FORMS[form].answer("Done.")]
    assert user.run("-p", "Hi").returncode == 0
    body = server.steps[0]
    key = {"native": "tools", "grammar": "grammar", "schema": "response_format"}[form]
    assert all(f"{name}_" in json.dumps(body[key]) for name in servers)

    request = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 8, key: body[key]}
    status, reply = post(
        "/v1/chat/completions", request | ({"tool_choice": "required"} if form == "native" else {})
    )
    assert status == 200, reply


def test_the_awkward_schemas_would_be_refused_as_they_are(post):
    tools = [
        {"type": "function", "function": {"name": one["name"], "parameters": one["inputSchema"]}}
        for one in AWKWARD[:-1]
    ]
    status, reply = post(
        "/v1/chat/completions",
        {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 8, "tools": tools},
    )
    assert (status, "schema" in reply) == (400, True), reply
