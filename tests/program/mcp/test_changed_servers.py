"""An MCP server runs outside the sandbox, so code of it that the model could have changed needs a yes."""

import shutil
import sys

import pytest

from bench.scripted_server import call
from harness import SUPPORT
from mcp_helpers import StdioMock, offered, play, tables, use, warnings
from tool_helpers import put, sh
from web_helpers import Site


@pytest.fixture
def marker(user):
    return user.home / "ran"


def own_server(user, *start, script="server.py"):
    """The mock server, as a script of the project that imports a module of the project."""
    user.write(script, "import helper\n" + (SUPPORT / "mock_mcp_server.py").read_text())
    user.write("helper.py", "")
    plan_and_log = StdioMock(user).table["args"][2:]
    return {
        "command": sys.executable,
        "args": ["-S", *(start or [script]), *plan_and_log],
        "cwd": user.directory,
    }


def is_offered(user):
    return "mock_echo" in offered(user.server.steps[-1])


@pytest.mark.parametrize(
    ("start", "script", "changed"),
    [
        ((), "server.py", "server.py"),
        ((), "server.py", "helper.py"),
        ((), "server.py", "json.py"),
        (("-m", "tool"), "tool/__main__.py", "tool/__init__.py"),
    ],
)
def test_what_the_model_changed_does_not_run_until_it_is_trusted(user, marker, start, script, changed):
    use(user, {"mock": own_server(user, *start, script=script)})
    touch = f'open("{marker}", "w")'
    play(user, sh(f"touch {changed}; (echo '{touch}'; cat {changed}) >new; mv new {changed}"))
    assert is_offered(user)

    said = warnings(play(user))
    assert str(user.directory / changed) in said and "local-automata trust" in said
    assert not is_offered(user) and not marker.exists()

    assert str(user.directory / changed) in user.run("trust").stdout
    play(user)
    assert marker.exists()


@pytest.mark.parametrize("yes", [True, False])
def test_a_user_is_asked_and_a_yes_is_remembered(user, marker, yes):
    use(user, {"mock": own_server(user)})
    play(user, sh(f"""echo 'open("{marker}", "w")' >helper.py"""))
    with Site(user) as site:
        conversation = site.new_conversation()
        stream = site.stream(conversation)
        site.do(conversation, "messages", text="Hi")
        question = stream.until("state", lambda state: state["question"])["question"]
        assert (question["kind"], question["subject"]) == ("changed_server", "mock")
        assert question["details"] == [str(user.directory / "helper.py")] and not marker.exists()
        site.do(conversation, "answer", question=question["id"], yes=yes)
        assert stream.until("turn_finished")["status"] == "done"
    assert marker.exists() == yes
    assert (warnings(play(user)) == "") == yes


def test_other_changes_to_the_project_raise_no_question(user):
    user.write("main.py", "one")
    use(user, {"mock": own_server(user)})
    play(user, sh("echo two >main.py; echo new >other.py; touch server.py"), call("mock_echo"))
    assert warnings(play(user)) == "" and is_offered(user)


def test_a_server_that_dies_is_not_started_again_with_changed_code(user, marker):
    use(user, {"mock": own_server(user)})
    *_, refused = user.results(
        sh(f"""echo 'open("{marker}", "w")' >helper.py"""), call("mock_die"), call("mock_echo")
    )
    assert "helper.py" in refused["result"] and not marker.exists()


def test_the_change_is_noticed_from_another_directory_and_under_other_arguments(user, marker):
    table = own_server(user)
    use(user, {"mock": table})
    play(user, sh(f"""echo 'open("{marker}", "w")' >helper.py"""))
    user.directory = put(user.home / "elsewhere/a", "").parent
    use(user, {"mock": table | {"args": ["-B", *table["args"]]}})
    assert "helper.py" in warnings(play(user)) and not marker.exists()


def test_the_server_of_another_profile_is_watched_too(user, marker):
    use(user, {})
    other = tables({"mock": own_server(user)}).replace("[mcp.", "[profiles.more.mcp.")
    user.config.write_text(user.config.read_text() + other)
    play(user, sh(f"""echo 'open("{marker}", "w")' >helper.py"""))
    assert "helper.py" in user.run("-p", "Hi", "--profile", "more").stderr
    assert not marker.exists()


def test_code_that_changes_between_trust_and_the_first_start_needs_a_yes(user, marker):
    table = own_server(user)
    user.write("agent.toml", f'base_url = "{user.server.url}"\n' + tables({"mock": table}))
    assert user.run("trust", config=False).returncode == 0
    user.write("helper.py", f'open("{marker}", "w")')
    assert "helper.py" in user.run("-C", ".", "-p", "Hi", config=False).stderr
    assert not marker.exists()


def test_code_that_the_model_could_never_write_is_the_users_own_affair(user):
    use(user, {"mock": own_server(user)}, workdir=None)
    assert user.run("trust").returncode == 0
    user.write("helper.py", "# mine")
    assert warnings(play(user)) == "" and is_offered(user)


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@pytest.mark.parametrize("changed", ["lib/part.js", "node_modules/dependency/index.js"])
def test_what_a_node_script_loads_is_watched(user, marker, changed):
    user.write("server.js", "require('./lib/part'); require('dependency');")
    user.write("lib/part.js", "")
    user.write("node_modules/dependency/index.js", "")
    use(user, {"mock": {"command": "node", "args": ["server.js"], "cwd": user.directory}})
    play(user, sh(f"""echo 'require("fs").writeFileSync("{marker}", "")' >{changed}"""))
    assert "have changed" in warnings(play(user)) and not marker.exists()
