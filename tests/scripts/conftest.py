import pytest

from fake_machine import Files, Machine


@pytest.fixture
def files():
    with Files() as server:
        yield server
        server.shutdown()


@pytest.fixture
def machine(tmp_path, files):
    return Machine(tmp_path, files.url)
