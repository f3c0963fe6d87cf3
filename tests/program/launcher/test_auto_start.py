import os
import signal

import pytest

from launching import gguf, launch_fixture  # noqa: F401


def add_profiles(user, second=""):
    with user.config.open("a") as file:
        file.write(f"[profiles.one]\nmax_steps = 3\n[profiles.two]\ntools = []\n{second}\n")


@pytest.mark.parametrize("arguments", [["-p", "Hi"], []])
def test_without_it_the_message_says_how_to_start_a_server(launch, user, arguments):
    done = user.run(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert launch.url in done.stderr
    assert f"local-automata server --port {launch.port}" in done.stderr
    assert "auto_start" in done.stderr
    assert not launch.starts


def test_each_run_starts_a_server_and_stops_it(launch, user):
    launch.configure(auto_start=True, parallel=2, server_args=["--threads", "1"])
    runs = [user.run("-p", "Hi") for _ in range(2)]
    assert [(done.returncode, "crashed" in done.stderr) for done in runs] == [(0, False)] * 2
    assert (launch.flag("--parallel"), launch.flag("--threads")) == ("2", "1")
    launch.wait_for_engine_to_end()


@pytest.mark.parametrize("killed", [False, True])
def test_two_profiles_share_a_server_that_stops_with_the_last(launch, user, killed):
    launch.configure(auto_start=True)
    add_profiles(user)
    first, second = launch.chat("--profile", "one"), launch.chat("--profile", "two")

    def end(agent):
        if killed:
            agent.kill()
        agent.stdin.close()
        agent.wait(20)

    end(first)
    print("Hi", file=second.stdin, flush=True)
    assert any("Thinking: False" in line for line in second.stdout)
    assert len(launch.starts) == 1
    end(second)
    launch.wait_for_engine_to_end()


def test_agents_that_start_together_start_one_server(launch, user):
    launch.configure(auto_start=True)
    agents = [launch.start(stdin=-1) for _ in range(3)]
    assert all(agent.stdout.readline().startswith("local-automata") for agent in agents)
    assert len(launch.starts) == 1


def test_an_agent_is_told_when_the_shared_server_has_another_model(launch, user):
    launch.configure(auto_start=True)
    add_profiles(user, f'model = "{user.write("other.gguf", gguf())}"')
    launch.chat()
    assert "warning" not in user.run("-p", "Hi", "--profile", "one").stderr
    assert "started this server with tiny" in user.run("-p", "Hi", "--profile", "two").stderr


def test_a_server_that_was_there_is_never_stopped(launch, user):
    launch.serve()
    launch.configure(auto_start=True)
    assert user.run("-p", "Hi").returncode == 0
    launch.chat().kill()
    assert user.run("-p", "Hi").returncode == 0
    assert len(launch.starts) == 1
    assert launch.engine_is_alive()


def test_a_crash_fails_the_task_with_the_log(launch, user):
    launch.model.write_bytes(gguf(crash="unknown architecture"))
    launch.configure(auto_start=True)
    done = user.run("-p", "Hi")
    assert done.returncode == 1
    assert "unknown architecture" in done.stderr


def test_a_server_that_died_is_started_again_for_a_later_turn(launch):
    launch.configure(auto_start=True)
    agent = launch.chat()
    os.kill(launch.starts[0]["pid"], signal.SIGKILL)
    launch.wait_for_engine_to_end()
    shown = "".join(agent.communicate("One\nTwo\n", timeout=60))
    assert "Thinking: False" in shown
    assert "server crashed" in shown
    assert "exit status 137" in shown
    assert len(launch.starts) == 2
