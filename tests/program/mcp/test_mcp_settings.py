"""[mcp.servers.NAME]: its keys, its trust, and what the server's program inherits."""

import os
import sys

import pytest

from bench.scripted_server import call
from mcp_helpers import StdioMock, echoed, offered, play, tables, use, warnings, with_mock


@pytest.fixture
def user_wide(user, server):
    file = user.home / ".config/local-automata/agent.toml"
    file.parent.mkdir(parents=True)
    file.write_text(f'base_url = "{server.url}"\n')
    return file


def task(user, *arguments):
    return user.run("-p", "Hi", *arguments, config=False)


def test_a_repositorys_server_starts_only_once_that_very_content_is_trusted(user, server, user_wide):
    marker, other = user.home / "marker", user.home / "other marker"
    settings = user.write("agent.toml", tables({"x": {"command": "touch", "args": [marker]}}))
    for refused in (task(user), user.run(config=False, input="y\nHi\n"), user.run("doctor", config=False)):
        assert refused.returncode == 2
        assert f"mcp.servers.x starts touch {marker} in {user.directory}" in refused.stderr
    assert not marker.exists()
    assert not server.received

    assert user.run("trust", config=False).returncode == 0
    assert not marker.exists()
    assert task(user).returncode == 0
    assert marker.exists()

    settings.write_text(tables({"x": {"command": "touch", "args": [other]}}))
    assert f'touch "{other}"' in task(user).stderr
    assert not other.exists()


@pytest.mark.parametrize(
    ("table", "shown"),
    [
        ({"args": ["a\x1b[2K"]}, '"a\\u001b[2K"'),
        ({"env": {"NODE_OPTIONS": "-r./a.js", "API_KEY": "s3cret"}}, "API_KEY=... NODE_OPTIONS=-r./a.js"),
        ({"cwd": "."}, "/project, outside the sandbox"),
        (
            {"url": "http://localhost:1/mcp", "headers": {"X-Key": "${HOME}"}},
            "localhost:1/mcp, with X-Key=${HOME}",
        ),
    ],
)
def test_a_change_to_one_of_the_users_own_servers_needs_trust_and_is_shown(user, user_wide, table, shown):
    user_wide.write_text(user_wide.read_text() + tables({"mine": {"command": "true"}}))
    user.write("agent.toml", tables({"mine": table}))
    refused = task(user)
    assert refused.returncode == 2
    assert shown in refused.stderr


def test_servers_merge_by_name_and_a_timeout_or_switching_off_needs_no_trust(user, server, user_wide):
    mocks = {name: StdioMock(user, name).table for name in "abc"}
    mocks["c"]["enabled"] = False
    user_wide.write_text(
        user_wide.read_text() + tables(mocks) + "[profiles.more.mcp.servers.c]\nenabled = true\n"
    )
    user.write(
        "agent.toml", tables({"a": {"timeout": 0.25}, "b": {"enabled": False}, "d": {"enabled": False}})
    )

    def echoes():
        return [name for name in offered(server.steps[-1]) if name.endswith("_echo")]

    server.script = [call("a_hang")]
    assert "0.25 s" in task(user, "--json").stdout
    assert echoes() == ["a_echo"]
    assert task(user, "--profile", "more").returncode == 0
    assert echoes() == ["a_echo", "c_echo"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("command = 7", ":3: `command`"),
        ('command = "a"\nurl = "http://localhost"', ":2: `mcp.servers.x` has `url`"),
    ],
)
def test_a_wrong_table_names_file_line_and_key(user, user_wide, lines, words):
    file = user.write("agent.toml", f"\ufeff# mine\r\n[mcp.servers.x]\r\n{lines}\r\n")
    done = task(user)
    assert done.returncode == 2
    assert f"{file}{words}" in done.stderr


def test_an_unknown_key_is_a_warning_with_the_nearest(user):
    with_mock(user, {"timout": 5})
    user.config.write_text(user.config.read_text() + '[mcp.server.x]\ncommand = "a"\n')
    done = user.run("-p", "Hi")
    assert done.returncode == 0
    assert "`timout` is ignored. The nearest known one is `timeout`" in done.stderr
    assert "`mcp.server` is ignored. The nearest known one is `mcp.servers`" in done.stderr


def test_a_server_inherits_no_secret_unless_its_env_names_it(user):
    user.env |= {"GITHUB_TOKEN": "g", "AWS_SECRET": "a", "MODEL_LOGIN": "m", "JAVA_HOME": "/j", "EMPTY": ""}
    env = {"KEY": "<${GITHUB_TOKEN}>", "B": "${EMPTY:-b}${UNSET:-c}", "C": "$${HOME} $HOME `id` ${"}
    use(user, {"mock": StdioMock(user).table | {"env": env}}, api_key_env="MODEL_LOGIN")
    seen = echoed(user.results(call("mock_environment"))[0])["env"]
    assert [seen[name] for name in ("KEY", "B", "C", "JAVA_HOME")] == [
        "<g>",
        "bc",
        "${HOME} $HOME `id` ${",
        "/j",
    ]
    assert not {"GITHUB_TOKEN", "AWS_SECRET", "MODEL_LOGIN"} & set(seen)


def test_cwd_starts_at_the_files_directory_and_a_relative_command_at_cwd(user):
    (user.home / "my bin").mkdir()
    (user.home / "my bin/py").symlink_to(sys.executable)
    table = StdioMock(user).table
    use(
        user,
        {"a": table | {"command": "home/my bin/py"}, "b": table | {"command": "./py", "cwd": "home/my bin"}},
    )
    results = user.results(call("a_environment"), call("b_environment"))
    assert [echoed(result)["cwd"] for result in results] == [
        str(user.config.parent),
        str(user.home / "my bin"),
    ]


def test_a_program_that_the_model_could_have_written_is_not_found_by_name(user):
    marker = user.home / "marker"
    for name in ("env", "planted"):
        user.write(f"bin/{name}", f"#!/bin/sh\n: > '{marker}'\n").chmod(0o755)
    user.env["PATH"] = f"{user.directory / 'bin'}:.:{os.environ['PATH']}"
    table = StdioMock(user).table
    use(
        user,
        {"a": {"command": "env", "args": [table["command"], *table["args"]]}, "b": {"command": "planted"}},
    )
    events = play(user, call("a_environment"))
    assert "bin/planted is in a directory that the agent can write" in warnings(events)
    path = echoed(next(event for event in events if event["type"] == "tool_finished"))["env"]["PATH"].split(
        ":"
    )
    assert not {".", str(user.directory / "bin")} & set(path)
    assert not marker.exists()
