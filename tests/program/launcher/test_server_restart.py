import os
import signal

import pytest

from launching import gguf, is_alive, launch_fixture  # noqa: F401
from routing import answer_of, chat, engines_fixture, mlx_model  # noqa: F401


def shown_until_ready_again(process):
    shown = ""
    while "ready again" not in shown:
        line = process.stderr.readline()
        assert line, shown
        shown += line
    return shown


def test_a_crash_shows_the_last_lines_and_each_restart_waits_longer(engines):
    process = engines.serve()
    for pause in ("0.5", "1"):
        os.kill(engines.starts[-1]["pid"], signal.SIGKILL)
        shown = shown_until_ready_again(process)
        assert "serving tiny" in shown
        assert f"again in {pause} s" in shown
    assert answer_of(chat(engines.port)) == "From tiny."
    assert [start["arguments"] for start in engines.starts] == [engines.starts[0]["arguments"]] * 3


def test_a_server_that_will_not_start_again_ends_the_command(launch):
    process = launch.serve()
    launch.model.write_bytes(gguf(crash="unknown architecture"))
    os.kill(launch.starts[0]["pid"], signal.SIGKILL)
    last_error = process.communicate(timeout=60)[1].split("3 times in a row")[1]
    assert process.returncode == 1
    assert "unknown architecture" in last_error
    assert len(launch.starts) == 4


def test_mlx_is_restarted_when_its_model_has_died_inside_it(engines, user):
    process = engines.serve("--backend", "mlx", "--model", mlx_model(user, "writer"))
    chat(engines.port, user="fail").read()
    shown = shown_until_ready_again(process)
    assert "generation thread died" in shown
    assert "exit status" not in shown  # as when the fake ends by itself
    assert [is_alive(start["pid"]) for start in engines.starts] == [False, True]


@pytest.mark.parametrize(
    ("last_words", "cause"),
    [
        ("tensor data is not within the file bounds, model is corrupted or incomplete", "broken download"),
        ("[METAL] Command buffer execution failed: Insufficient Memory", "out of memory"),
        ("OSError: [Errno 98] Address already in use", "taken its port"),
        ("error: unrecognized arguments: --ctx-size", "one of the flags"),
        ("huggingface_hub.errors.RepositoryNotFoundError: 404", "download failed"),
    ],
)
def test_a_known_cause_is_put_in_plain_words(launch, user, last_words, cause):
    launch.model.write_bytes(gguf(crash=last_words))
    done = user.run("server")
    assert done.returncode == 1
    assert cause in done.stderr.split("The end of")[0]
    assert len(launch.starts) == 1
