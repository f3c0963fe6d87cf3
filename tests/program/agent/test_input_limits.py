"""Input that is very deep, wide or long is refused in plain words."""

import json

import pytest

from bench.scripted_server import call, say
from memory_helpers import memory_fixture  # noqa: F401
from tool_helpers import oks, texts

TANGLED_SETTINGS = {
    "dotted key": "a." * 400_000 + "a = 1",
    "dotted table": "[" + "a." * 400_000 + "a]",
    "profiles": "".join(f"[profiles.p{number}]\n" for number in range(50_000)),
}


@pytest.mark.parametrize("text", TANGLED_SETTINGS.values(), ids=TANGLED_SETTINGS)
def test_settings_of_too_many_parts_are_refused(user, text):
    user.config.write_text(text)
    done = user.run("-p", "Hi.")
    assert done.returncode == 2 and "settings.toml" in done.stderr and "over the limit" in done.stderr


def test_settings_as_deep_as_the_limit_allows_are_read(user):
    user.config.write_text(user.config.read_text() + "a." * 9900 + "a = 1")
    done = user.run("-p", "Hi.")
    assert done.returncode == 0 and "unknown key `a`" in done.stderr


def test_a_skill_that_is_nested_too_deeply_is_left_out_and_named(user):
    user.write(".agents/skills/deep/SKILL.md", f"---\ndescription: {'[' * 3000}{']' * 3000}\n---\nBody")
    done = user.run("-p", "Hi.")
    assert done.returncode == 0 and "deep/SKILL.md" in done.stderr and "nested too deeply" in done.stderr


@pytest.mark.parametrize("tool", ["grep", "glob"])
def test_a_pattern_that_is_too_long_is_refused(user, tool):
    user.configure(aids_off=["loop_guard"])
    assert "over the limit" in texts(user.results(call(tool, pattern="a" * 200_000)))[0]


def test_an_edit_of_too_many_places_is_refused_before_it_fills_the_memory(user):
    user.configure(aids_off=["loop_guard", "read_first"])
    file = user.write("data.csv", "1,\n" * 100_000)
    results = user.results(call("edit_file", path="data.csv", old=",", new="x" * 3000))
    assert oks(results) == [False] and "too many times" in texts(results)[0]
    assert file.read_text() == "1,\n" * 100_000


def test_a_reply_that_is_nested_too_deeply_is_not_asked_for_again(user, server):
    reply = say("Hi.")
    reply.deltas[0]["extra"] = json.loads("[" * 65 + "]" * 65)
    server.script.append(reply)
    done = user.run("-p", "Hi.")
    assert done.returncode == 1 and "over 64 levels" in done.stderr and len(server.steps) == 1


@pytest.mark.parametrize("form", ['{"text": "b"}\n%s', "[%s]"])
def test_an_import_that_is_nested_too_deeply_says_so(memory, user, form):
    file = user.write("deep.json", form % ('{"text": "a", "more": ' + "[" * 100_000 + "]" * 100_000 + "}"))
    done = user.run("memory", "import", file.name)
    assert done.returncode == 2 and "over 64 levels" in done.stderr and memory.texts() == []
