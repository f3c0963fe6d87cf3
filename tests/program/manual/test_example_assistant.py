"""examples/assistant, as a user would copy and run it."""

import json
import re
import shutil

import pytest

from attachment_files import pdf
from bench.scripted_server import call, llama_routes, say
from grammar_steps import action, choices
from harness import CHECKOUT, of_type
from mock_site import Page, Site
from tool_helpers import put

TOOLS = {"remind", "manage_state", "read_file", "fetch_page", "remember", "recall", "update_memory"}


def install(user, more=""):
    """The test's own settings go in the user-wide file, so that the example runs unchanged."""
    leave_out = shutil.ignore_patterns("memory", "workspace")
    shutil.copytree(CHECKOUT / "examples/assistant", user.directory, dirs_exist_ok=True, ignore=leave_out)
    user.config = user.directory / "agent.toml"
    put(user.home / ".config/local-automata/agent.toml", f'base_url = "{user.server.url}"\n{more}')


def offered(step):
    if "grammar" in step:
        return choices(step) - {"answer"}
    return {tool["function"]["name"] for tool in step["tools"]}


@pytest.mark.parametrize(("flags", "name"), [([], "Koharu"), (["--profile", "ja"], "こはる")])
def test_each_profile_loads_without_a_warning_and_has_few_tools(user, flags, name):
    install(user)
    done = user.run(*flags, "-p", "Hello.")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    (step,) = user.server.steps
    instructions = step["messages"][0]["content"]
    assert name in instructions and offered(step) == TOOLS
    assert set(re.findall(r"[a-z]+_[a-z]+", instructions)) <= TOOLS


def test_both_profiles_share_a_memory_that_git_ignores(user):
    install(user)
    assert user.run("memory", "add", "Takes tea without sugar.").returncode == 0
    assert "without sugar" in user.run("--profile", "ja", "memory", "search", "tea").stdout
    assert (user.directory / "memory/maid.sqlite").exists()
    assert "/memory/" in (user.directory / ".gitignore").read_text().split()


@pytest.mark.parametrize("mode", ["native", "constrained"])
def test_only_the_reports_of_a_search_and_a_paper_reach_the_conversation(user, mode):
    def use(tool, **argument):
        return call(tool, **argument) if mode == "native" else action(f"{tool} {''.join(argument.values())}")

    def answer(text):
        return say(text if mode == "native" else f"Thought: Done.\nAnswer: {text}")

    with Site() as site:
        install(
            user, f'tool_mode = "{mode}"\n[web]\nsearch_url = "{site.url}"\nallow_hosts = ["{site.host}"]'
        )
        lines = "\n".join(["Raw words of the paper, which fill a line."] * 140)
        paper = site.add(Page(pdf(*[lines] * 4, "Tea cools in nine minutes."), "application/pdf"))
        hits = [{"title": "On tea", "url": paper, "content": "Raw snippet"}]
        site.pages["/search"] = json.dumps({"results": hits})
        user.server.script = [
            use("web_search", instruction="Find a paper on tea."),
            use("web_search", query="tea paper"),
            answer(f"There is one at {paper}"),
            use("fetch_page", instruction=f"What does {paper} conclude?"),
            use("fetch_page", url=paper),
            call("fetch_page", url=paper, part=2)
            if mode == "native"
            else action(f"fetch_page {paper}\npart: 2"),
            answer("It concludes: nine minutes."),
            answer("Nine minutes!"),
        ]
        events = user.events(task="How fast does tea cool? Find a paper.")
        assert len(site.requests) == 2

    reports = [result["result"] for result in of_type(events, "tool_finished")]
    assert reports == [f"There is one at {paper}", "It concludes: nine minutes."]
    main, search, read = TOOLS | {"web_search"}, {"web_search"}, {"fetch_page"}
    steps = user.server.steps
    assert [offered(step) for step in steps] == [main, search, search, main, read, read, read, main]
    assert "Raw snippet" in str(steps[2]) and "cools in nine minutes" in str(steps[6])
    assert "Koharu" not in str(steps[6]) and "Raw" not in str(steps[7])
    if mode == "constrained":
        assert '("\\npart: " integer)?' in steps[5]["grammar"]


def test_a_long_attached_paper_is_read_by_a_sub_agent(user):
    install(user)
    user.server.routes = llama_routes(8192)
    lines = "\n".join(["Raw words of the paper, which fill a line."] * 140)
    paper = user.write("tea.pdf", pdf(*[lines] * 8, "Tea cools in nine minutes."))
    user.server.script = [
        call("read_file", instruction="What does tea.pdf conclude?"),
        call("read_file", path="tea.pdf", offset=9),
        say("Nine minutes."),
    ]
    (report,) = of_type(user.events(task=f"/file {paper} Sum it up."), "tool_finished")
    assert report["result"] == "Nine minutes."
    assert ["cools in nine" in str(step) for step in user.server.steps] == [False, False, True, False]
