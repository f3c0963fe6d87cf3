import pytest

from bench.scripted_server import ScriptedServer, llama_routes, say
from harness import User
from package_helpers import deb_prefix_fixture, debs_fixture, prefix_fixture, release_fixture  # noqa: F401
from sanitizer_reports import no_sanitizer_report  # noqa: F401


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def user(tmp_path, server):
    return User(tmp_path.resolve(), server)


@pytest.fixture
def without_native_calls(server):
    server.routes = llama_routes(8192, tools=False)
    server.otherwise = lambda _: say("Thought: Done.\nAnswer: Done.")
