"""A few of the kills that bench.kills makes, and that it notices a loss."""

import random
import subprocess
import sys

import pytest

from bench.kills.stores import Loss
from bench.kills.turns import Writes
from bench.kills.world import World
from bench.scripted_server import ScriptedServer
from harness import CHECKOUT, PROGRAM
from resident_helpers import Receiver
from store_helpers import sql


@pytest.mark.parametrize("work", ["-p", "/undo", "memory summarize", "daemon posts"])
def test_nothing_is_lost_to_a_kill(work):
    command = [sys.executable, "-m", "bench.kills", "--program", PROGRAM, "--kills=2", f"--only={work}"]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "2 kills" in done.stdout


@pytest.fixture
def world(tmp_path):
    with ScriptedServer() as server, Receiver() as webhook:
        yield World(tmp_path.resolve(), server, webhook, random.Random(1))


@pytest.mark.parametrize(
    ("store", "statement", "words"),
    [
        ("store", "DELETE FROM entries WHERE kind = 'response'", "acknowledged and lost"),
        ("memory", "DELETE FROM memories", "acknowledged and lost"),
        ("store", "INSERT INTO entries SELECT NULL, conversation, time, kind, body FROM entries", "twice"),
    ],
)
def test_a_lost_or_doubled_row_is_noticed(world, store, statement, words):
    world.turn()
    world.check_stores()
    sql(world.data / f"{store}.sqlite", statement)
    with pytest.raises(Loss, match=words):
        world.check_stores()


def test_a_half_written_file_is_noticed(world):
    writes = Writes(world)
    writes.check(calls_reported=0)
    with pytest.raises(Loss):
        writes.check(calls_reported=1)
    world.user.write("notes.txt", "A line of")
    with pytest.raises(Loss):
        writes.check(calls_reported=0)
