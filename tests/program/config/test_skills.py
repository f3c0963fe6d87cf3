"""Skills: only names and descriptions are in the prompt until one is used."""

import json

import pytest

from bench.scripted_server import call, llama_routes
from model_servers import assert_extends


def skill(top, name, text=None):
    directory = top / ".agents/skills" / name
    directory.mkdir(parents=True)
    text = text or f"---\nname: {name}\ndescription: About {name}.\n---\n\nBODY of {name}\n"
    (directory / "SKILL.md").write_bytes(text.encode() if isinstance(text, str) else text)
    return directory


def listing(user):
    user.events()
    tools = {tool["function"]["name"]: tool["function"] for tool in user.server.steps[-1].get("tools", [])}
    return tools.get("use_skill", {}).get("description")


def test_the_body_arrives_only_on_use_and_the_prefix_holds(user, server):
    skill(user.directory, "release")
    skill(user.home, "recipes")
    (result,) = user.results(call("use_skill", name="recipes"))
    first = json.dumps(server.steps[0])
    assert "release: About release." in first and "recipes: About recipes." in first and "BODY" not in first
    assert result["result"] == "BODY of recipes"
    assert_extends(server.steps[1], server.steps[0])


def test_the_projects_skill_wins(user):
    skill(user.directory, "deploy", "---\ndescription: Ours.\n---\nours")
    skill(user.home, "deploy", "---\ndescription: Mine.\n---\nmine")
    assert listing(user).endswith("Skills:\n  - deploy: Ours.")


def test_with_dash_c_the_skills_are_those_of_that_directory(user, server):
    skill(user.directory / "other", "theirs")
    user.events("-C", "other")
    assert "About theirs." in json.dumps(server.steps[0])


@pytest.mark.parametrize("settings", [{"skills": False}, {"tools": []}])
def test_they_can_be_switched_off(user, settings):
    skill(user.home, "recipes")
    user.configure(**settings)
    assert listing(user) is None


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---\r\nname: pdf # short\r\ndescription: Use when: filling C# forms #2  \r\n--- \r\nBody\r\n",
        "---\ndescription: Use when: filling\n  C# forms #2\nallowed-tools: Bash(git:*) Read\n---\nBody",
        "\n---\ndescription: |\n  Use when: filling\n  C# forms #2\n---\nBody",
    ],
)
def test_front_matter_as_people_write_it(user, text):
    skill(user.directory, "pdf", text)
    assert listing(user).endswith("\n  - pdf: Use when: filling C# forms #2")
    assert user.results(call("use_skill", name="pdf"))[0]["result"] == "Body"


@pytest.mark.parametrize(("text", "cause"), [("---\ndescription: [open\n---\n", "not YAML")])
def test_a_broken_skill_is_named_and_costs_only_itself(user, server, text, cause):
    skill(user.directory, "broken", text)
    skill(user.directory, "whole")
    done = user.run("-p", "Go.")
    assert done.returncode == 0 and "broken/SKILL.md" in done.stderr and cause in done.stderr
    assert "About whole." in json.dumps(server.steps[0])


def test_its_files_can_be_read_and_its_scripts_run(user):
    directory = skill(user.directory, "report")
    (directory / "scripts").mkdir()
    (directory / "scripts/hello.sh").write_text("echo hello from the skill\n")
    body, script, run = user.results(
        call("use_skill", name="report"),
        call("use_skill", name="report", file="scripts/hello.sh"),
        call("run_command", command=f"sh {directory}/scripts/hello.sh"),
    )
    assert str(directory) in body["result"] and "scripts/hello.sh" in body["result"]
    assert script["result"].startswith("echo hello") and "hello from the skill" in run["result"]


@pytest.mark.parametrize("path", ["../../../secret.txt", "link.txt", ".env", "/etc/passwd", "missing.md"])
def test_nothing_else_can_be_read_through_it(user, path):
    directory = skill(user.home, "report")
    (user.home / "secret.txt").write_text("SECRET")
    (directory / ".env").write_text("SECRET")
    (directory / "link.txt").symlink_to(user.home / "secret.txt")
    (result,) = user.results(call("use_skill", name="report", file=path))
    assert not result["ok"] and "has no file" in result["result"]


def test_a_linked_directory_works_and_the_model_cannot_rewrite_a_skill(user):
    directory = skill(user.directory / "kept", "report")
    (user.directory / ".agents/skills").mkdir(parents=True)
    (user.directory / ".agents/skills/report").symlink_to(directory)
    path = str((directory / "SKILL.md").relative_to(user.directory))
    write, use = user.results(
        call("edit_file", path=path, old="BODY", new="X"), call("use_skill", name="report")
    )
    assert not write["ok"] and use["result"] == "BODY of report"


def test_a_long_skill_comes_in_parts_and_whole(user, server):
    server.routes = llama_routes(8192)
    body = "".join(f"手順 {number}\n" for number in range(600)).strip()
    skill(user.directory, "long", f"---\ndescription: Long.\n---\n{body}")
    first, second, third = user.results(*(call("use_skill", name="long", part=part) for part in (1, 2, 3)))
    text, _, note = first["result"].rpartition("[")
    assert "part 1 of 2" in note and text + second["result"] == body
    assert not third["ok"]


def test_many_skills_take_a_tenth_of_the_window_and_can_be_searched(user, server):
    server.routes = llama_routes(4096)
    for number in range(200):
        skill(user.home, f"skill-{number:03}", f"---\ndescription: {'Words. ' * 40} topic{number}x\n---\nb")
    shown = listing(user)
    assert len(shown) < 1700 and "more" in shown and "skill-199" not in shown
    assert "skill-199" in user.results(call("use_skill", name="topic199x"))[0]["result"]
