"""The examples, as a user would copy and start them. The assistant's own features are tested apart."""

import json
import re
import shutil
import subprocess
import sys
import venv

import pytest

from bench.scripted_server import call, say
from harness import CHECKOUT, of_type
from tmux_screen import screen_fixture  # noqa: F401
from tool_helpers import SANDBOXES, is_missing, oks, put, sh, texts
from web_helpers import Site

EXAMPLES = CHECKOUT / "examples"
MEMORY = {"remember", "recall", "update_memory"}
CODING = {"read_file", "write_file", "edit_file", "run_command"}
# The example, its flags, the files that its system prompt holds, and its tools.
SETUPS = [
    ("character", [], ["luna.en.md"], MEMORY),
    ("character", ["--profile", "ja"], ["luna.ja.md"], MEMORY),
    ("coder", [], ["instructions.md"], CODING),
    ("optimizer", [], ["instructions.md", "workflow.md"], CODING),
    ("ml", [], ["instructions.md"], CODING),
]

NEAREST_FIRST = """import math
def solve(cities):
    order, left = [0], set(range(1, len(cities)))
    while left:
        order.append(min(left, key=lambda city: math.dist(cities[order[-1]], cities[city])))
        left.remove(order[-1])
    return order
"""
UNCROSSED = f"""{NEAREST_FIRST}
def solve(cities, first=solve):
    order = first(cities)
    gap = lambda a, b: math.dist(cities[order[a]], cities[order[b]])
    for i, j in [(i, j) for i in range(len(order)) for j in range(i + 2, len(order))] * 5:
        if gap(i - 1, j - 1) + gap(i, j) < gap(i - 1, i) + gap(j - 1, j):
            order[i:j] = order[i:j][::-1]
    return order
"""


def install(user, name, more=""):
    """The test's own settings go in the user-wide file, so that the example runs unchanged."""
    left_by_use = shutil.ignore_patterns("memory", ".venv", "build", "[0-9]*_*")
    shutil.copytree(EXAMPLES / name, user.directory, dirs_exist_ok=True, ignore=left_by_use)
    put(user.home / ".config/local-automata/agent.toml", f'base_url = "{user.server.url}"\n{more}')


def results(user, *replies):
    """With no --config, the example's agent.toml is only found, and would be refused if it needed trust."""
    user.server.script += [*replies, say("Done.")]
    done = user.run("-p", "Do it.", "--json", config=False)
    assert done.returncode == 0, done.stderr
    return of_type(map(json.loads, done.stdout.splitlines()), "tool_finished")


def needs(sandbox):
    if is_missing(sandbox):
        pytest.skip(f"{sandbox} cannot run on this machine")


def make_venv(directory, word):
    venv.create(directory, symlinks=True)
    (packages,) = directory.glob("lib/*/site-packages")
    put(packages / "marker.py", f"print({word!r})")


@pytest.mark.parametrize(("name", "flags", "files", "tools"), SETUPS)
def test_it_needs_no_trust_and_the_browser_sends_what_the_terminal_does(user, name, flags, files, tools):
    install(user, name)
    done = user.run(*flags, "-p", "Hello.", config=False)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    with Site(user, "web", *flags, config=False) as site:
        assert site.chat("Good day.")["response"] == "Done."
    terminal, browser = user.server.steps
    instructions = terminal["messages"][0]["content"]
    assert all((user.directory / file).read_text().strip() in instructions for file in files)
    assert {tool["function"]["name"] for tool in terminal["tools"]} == tools
    assert set(re.findall(r"\b[a-z]+_[a-z]+\b", instructions)) <= tools
    assert (browser["messages"][0], browser["tools"]) == (terminal["messages"][0], terminal["tools"])


def test_the_index_lists_every_example():
    listed = re.findall(r"\]\((\w+)/README.md\)", (EXAMPLES / "README.md").read_text())
    assert set(listed) == {file.parent.name for file in EXAMPLES.glob("*/agent.toml")}


def test_luna_remembers_across_restarts_profiles_and_front_ends(user, screen):
    install(user, "character")
    user.server.script = [call("remember", content="The user's cat is named Mochi."), say("How sweet.")]
    screen.open(config=False)
    screen.send("I have adopted a kitten.")
    screen.expect("How sweet.")
    screen.expect_idle()
    screen.press("C-d")
    screen.expect("ended with 0")
    with Site(user, "web", "--profile", "ja", config=False) as site:
        site.chat("What is my cat named?")
    _, asked = user.server.steps[-1]["messages"]
    assert "The user's cat is named Mochi." in asked["content"]
    assert (user.directory / "memory/luna.sqlite").exists() and not (user.directory / "workspace").exists()


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_commands_get_the_venv_beside_the_workspace_unless_another_is_nearer(user, sandbox):
    needs(sandbox)
    install(user, "coder", f'sandbox = "{sandbox}"')
    which = sh("python -c 'import marker'")
    make_venv(user.directory / ".venv", "beside")
    found, written = results(user, which, sh("touch ../../.venv/planted"))
    assert (found["result"], written["ok"]) == ("beside", False)

    make_venv(elsewhere := user.directory.parent / "elsewhere", "activated")
    user.env |= {"VIRTUAL_ENV": str(elsewhere), "PATH": f"{elsewhere}/bin:{user.env['PATH']}"}
    found, _, own = results(
        user, which, sh("python -m venv --without-pip .venv"), sh("python -c 'import sys; print(sys.prefix)'")
    )
    assert found["result"] == "activated"
    assert own["result"].startswith(f"{user.directory}/workspace/")


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_each_conversation_can_read_the_table_and_none_can_spoil_it(user, sandbox):
    needs(sandbox)
    install(user, "ml", f'sandbox = "{sandbox}"')
    table = (user.directory / "workspace/rents.csv").read_text()
    assert oks(results(user, sh("wc -l rents.csv"), sh("echo >rents.csv"))) == [True, False]
    user.server.script = [sh("cp rents.csv copy.csv")]
    with Site(user, config=False) as site:
        site.chat("Copy it.")
    assert [copy.read_text() for copy in user.directory.glob("workspace/*/copy.csv")] == [table]


def test_the_table_is_what_its_generator_prints():
    printed = subprocess.check_output([sys.executable, EXAMPLES / "ml/make_data.py"], text=True)
    assert printed == (EXAMPLES / "ml/workspace/rents.csv").read_text()


def test_the_optimizers_target_takes_more_than_the_first_idea(user):
    install(user, "optimizer", 'sandbox = "off"')
    solvers = ["", "def solve(cities): return [0] * 40", NEAREST_FIRST, UNCROSSED]
    steps = [
        step
        for solver in solvers
        for step in (call("write_file", path="solver.py", content=solver), sh("python3 evaluate.py"))
    ]
    scores = results(user, *steps)[1::2]
    assert oks(scores) == [False, False, False, True]
    openings = ["must define solve", "each index", "FAIL: the length is 675.6", "PASS: the length is 6"]
    assert all(opening in text for opening, text in zip(openings, texts(scores), strict=True)), scores
