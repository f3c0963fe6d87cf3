import select
import shutil
import signal
import socket
import subprocess

import pytest

from harness import PROGRAM, wait_for
from launching import gguf, is_alive, launch_fixture  # noqa: F401


def test_flags_reach_the_engine_and_those_after_dashes_win(launch):
    launch.configure(server_args=["--threads", "3"])
    launch.serve("--model", "tiny.gguf", "--parallel", 2, "--", "--alias", "two words", "--config", "x")
    assert launch.flag("--model") == str(launch.model)
    assert launch.flag("--host") == "127.0.0.1"
    assert launch.flag("--parallel") == "2"
    assert launch.flag("--alias") == "two words"
    assert launch.starts[0]["arguments"][-6:] == ["--threads", "3", "--alias", "two words", "--config", "x"]


def test_local_automata_server_equals_the_command(launch, user):
    command = [f"{PROGRAM}-server", "--model", launch.model, "--port", str(launch.port), "--", "--mlock"]
    launch.processes.append(
        subprocess.Popen(command, cwd=user.directory, env=user.env, stdout=subprocess.PIPE)
    )
    assert launch.processes[0].stdout.readline().decode() == launch.url + "\n"
    assert launch.starts[0]["arguments"][-1] == "--mlock"


def test_it_is_ready_only_when_the_model_has_loaded(launch, user):
    launch.model.write_bytes(gguf(loads_until=str(user.home / "loaded")))
    process = launch.start("server")
    assert "Loading tiny" in process.stderr.readline()
    wait_for(lambda: launch.starts)
    assert not select.select([process.stdout], [], [], 0.3)[0]
    (user.home / "loaded").touch()
    assert process.stdout.readline() == launch.url + "\n"


def test_a_crash_at_the_start_shows_the_log(launch, user):
    launch.model.write_bytes(gguf(crash="failed to allocate buffer"))
    done = user.run("server")
    assert (done.returncode, done.stdout) == (1, "")
    assert "failed to allocate buffer" in done.stderr
    assert "smaller model" in done.stderr


def test_a_port_in_use_is_named(launch, user, server):
    done = user.run("server", "--port", server.port)
    assert done.returncode == 1
    assert f"Port {server.port} is in use" in done.stderr
    assert not launch.starts


def test_a_second_server_leaves_the_first_alone(launch, user):
    launch.serve()
    assert user.run("server").returncode == 1
    assert len(launch.starts) == 1
    assert launch.engine_is_alive()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_engine_has_ended_when_the_command_has(launch, ending):
    process = launch.serve()
    process.send_signal(ending)
    assert process.wait(20) == 130
    assert not launch.engine_is_alive()


@pytest.mark.parametrize("stubborn", [False, True])
def test_sigkill_leaves_no_orphan(launch, stubborn):
    launch.model.write_bytes(gguf(ignores_sigterm=stubborn))
    process = launch.serve()
    assert launch.engine_is_alive()
    process.kill()
    launch.wait_for_engine_to_end()


@pytest.mark.parametrize(
    ("flags", "setting", "thinks"),
    [([], None, False), (["--thinking"], None, True), (["--thinking"], False, False)],
)
def test_thinking_reaches_an_agent_that_does_not_set_it(launch, user, flags, setting, thinks):
    launch.configure(enable_thinking=setting)
    launch.serve(*flags)
    assert user.run("-p", "Hi").stdout == f"Thinking: {thinks}\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--model", "missing.gguf"], "no model file missing.gguf"),
        (["--model", "page.gguf"], "not a GGUF model"),
        (["--model", "../outside"], "no model file"),
        (["--backend", "mlx-vlm"], "llama-cpp"),
        (["--backend", "vllm"], "llama-cpp, mlx, mlx-vlm or router"),
        (["--instances", "0"], "from 1 to 64"),
        (["--instances", "2", "--port", "65535"], "lower --port"),
        (["--instances", "2", "--backend", "router"], "--parallel"),
        (["--vision-model", "tiny.gguf"], "mmproj-tiny.gguf"),
        (["--", "--port=1"], "before --"),
        (["--thinking", "--no-thinking"], "--thinking"),
        (["--", "--host", "127.0.0.1"], "before --"),
    ],
)
def test_bad_arguments_start_nothing(launch, user, arguments, words):
    user.write("page.gguf", "<html>")
    done = user.run("server", *arguments)
    assert done.returncode == 2
    assert words in done.stderr
    assert not launch.starts


def test_a_linked_model_keeps_its_name(launch, user):
    link = user.directory / "big-00001-of-00002.gguf"
    link.symlink_to(launch.model)
    launch.configure(model=f"project/{link.name}")
    launch.serve()
    assert launch.flag("--model") == str(link)


def test_a_missing_engine_is_provisioned_or_named(launch, user):
    provided = launch.engine.rename(user.home / "provided")
    user.env["PATH"] = str(launch.bin)
    done = user.run("server")
    assert done.returncode == 1
    assert "llama-server is not installed" in done.stderr

    script = launch.install("provision", f'[ "$1" = engine ] && echo "{provided}"')
    user.env["LOCAL_AUTOMATA_PROVISION"] = str(script)
    launch.serve()
    assert launch.engine_is_alive()


def test_an_engine_that_the_models_commands_could_have_written_is_not_run(launch, user):
    planted = user.write(".venv/bin/llama-server", f"#!/bin/sh\n: >{user.home}/escaped\n")
    planted.chmod(0o755)
    shutil.copy(planted, planted.with_name("nvidia-smi"))
    user.env["PATH"] = f"{planted.parent}:{launch.bin}"
    launch.configure(auto_start=True)
    assert user.run("-p", "Hi").returncode == 0
    launch.engine.unlink()
    assert f"{planted} is in a directory that the model's commands can write" in user.run("-p", "Hi").stderr
    assert not (user.home / "escaped").exists()


def test_the_model_is_the_flags_else_the_variables_else_the_settings(launch, user):
    user.env["CODER_MODEL"] = str(user.write("from-variable.gguf", gguf()))
    launch.serve().terminate()
    launch.processes[0].wait(20)
    launch.serve("--model", "tiny.gguf")
    assert [launch.flag("--alias", start) for start in (0, 1)] == ["from-variable", "tiny"]


def test_instances_take_consecutive_ports_and_end_together(launch):
    process = launch.serve("--instances", 3)
    ports = range(launch.port, launch.port + 3)
    assert [process.stdout.readline() for _ in ports[1:]] == [f"http://127.0.0.1:{n}/v1\n" for n in ports[1:]]
    assert [launch.flag("--port", start) for start in range(3)] == [str(port) for port in ports]
    process.terminate()
    assert process.wait(20) == 130
    assert not any(is_alive(start["pid"]) for start in launch.starts)


@pytest.mark.parametrize("flags", [["--instances", 3], ["--backend", "router"]])
def test_a_later_port_in_use_is_named_before_anything_starts(launch, user, flags):
    with socket.create_server(("127.0.0.1", launch.port + 2)):
        done = user.run("server", *flags)
    assert done.returncode == 1
    assert f"Port {launch.port + 2} is in use" in done.stderr
    assert "the ports that follow" in done.stderr
    assert not launch.starts


def test_a_model_bigger_than_the_memory_is_named_as_such(launch, user):
    launch.hub.repositories["maker/huge"] = {"huge.gguf": gguf()}
    launch.hub.claims = {"size": 10**14}
    done = user.run("server", "--model", "maker/huge")
    assert "too big for this machine's memory" in done.stderr
    assert not launch.hub.fetched


def test_settings_that_were_written_for_a_mac_serve_a_gguf_or_name_the_one_to_take(launch, user):
    launch.configure(backend="mlx", model="mlx-community/Qwen3.6-27B-4bit")
    done = user.run("server", "--backend", "llama-cpp")
    assert done.returncode == 2 and "unsloth/Qwen3.6-27B-GGUF" in done.stderr
    launch.serve("--model", "tiny.gguf")
    assert str(launch.model) in launch.starts[0]["arguments"]
