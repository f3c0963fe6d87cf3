import pytest

from bench.scripted_server import ScriptedServer
from harness import User


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def user(tmp_path, server):
    return User(tmp_path.resolve(), server)
