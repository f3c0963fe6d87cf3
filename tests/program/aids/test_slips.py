"""A reply that does nothing, or breaks a file, is caught at once."""

import json
import shutil

import pytest

from bench.scripted_server import call, say
from check_helpers import Run, answer_aside, write, write_in_any_form
from grammar_steps import choices
from harness import of_type
from model_servers import FORMS, assert_extends, calls_made, in_pieces, last_text, shown, text_of
from tool_helpers import sh

READ = {"name": "read_file", "arguments": {"path": "a.txt"}}
STAMP = "Now: Thu 2026-12-31 19:30 UTC"


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(READ),
        f"{STAMP}\n{json.dumps(READ)}",
        "<|tool_call_start|>[read_file(path='a.txt')]<|tool_call_end|>",
    ],
)
def test_a_whole_call_written_as_text_is_run(user, text):
    user.write("a.txt", "alpha\n")
    run = Run(user, in_pieces(text), say("Alpha."))
    assert (calls_made(run.events), shown(run.events)) == ([("read_file", {"path": "a.txt"})], "Alpha.")


@pytest.mark.parametrize("text", [repr(READ), f"{json.dumps(READ)}\nIt says beta.", '{"path": "a.txt"}' * 2])
def test_an_unframed_call_is_cut_and_asked_for_again_under_a_hold(user, server, text):
    user.write("a.txt", "alpha\n")
    answer_aside(server)
    run = Run(
        user, in_pieces(text), say("Thought: The files tell it.\nAnswer: Alpha."), task="What is in it?"
    )
    assert (calls_made(run.events), shown(run.events)) == ([], "Alpha.")
    assert choices(server.steps[1]) == {"answer"}  # the file is in view, and nothing is to change
    assert_extends(server.steps[1], server.steps[0])


def test_an_unframed_write_may_be_made_again_if_the_model_gives_no_word_on_the_request(user):
    unframed = repr({"name": "write_file", "arguments": {"path": "b.txt", "content": "1"}})
    Run(user, in_pieces(unframed), task="Would you make b.txt?")
    assert "write_file" in choices(user.server.steps[1])


@pytest.mark.parametrize("settings", [{"aids_off": ["nudges"]}, {"tool_mode": "prompt"}])
def test_a_python_dict_is_run_where_it_will_not_be_asked_for_again(user, settings):
    user.configure(**settings)
    user.write("a.txt", "alpha\n")
    run = Run(user, in_pieces(repr(READ)), say("Alpha."))
    assert calls_made(run.events) == [("read_file", {"path": "a.txt"})]


def test_a_python_dict_that_is_a_command_or_data_is_not_cut(user):
    command = {"name": "run_command", "arguments": {"command": "true"}}
    data = repr({"name": "Kiku", "arguments": {"won": 3}, "age": 7}) + " is the entry."
    run = Run(user, in_pieces(repr(command)), in_pieces(data))
    assert (calls_made(run.events), run.outcome["answer"]) == ([("run_command", {"command": "true"})], data)


@pytest.mark.parametrize("name", ["native", "schema"])
@pytest.mark.parametrize(
    "slip",
    [
        say(f"I would call:\n```json\n{json.dumps(READ)}\n```"),
        say('{"name": "make_it_so", "arguments": {}}'),
        call("make_it_so"),
    ],
)
def test_a_call_that_cannot_run_is_asked_for_again_under_a_hold(user, server, name, slip):
    server.routes = FORMS[name].routes()
    run = Run(user, slip, write_in_any_form("hi\n", "hello.txt"), say("Made."))
    holds = ["grammar" in step or "response_format" in step for step in server.steps]
    assert (holds, run.outcome["answer"]) == ([False, True, False], "Made.")
    assert (user.directory / "hello.txt").read_text() == "hi\n"


@pytest.mark.parametrize("name", FORMS)
def test_a_claim_with_no_call_is_put_to_the_model(user, server, name):
    form = FORMS[name]
    user.configure(tool_mode=form.mode)
    server.routes = form.routes()
    asked = answer_aside(server, form, wish="change")
    claim = form.answer("I have created hello.txt")
    run = Run(user, claim, write_in_any_form("hi\n", "hello.txt"), form.answer("Made."))
    assert (asked, run.outcome["answer"]) == (["wish.question"], "Made.")
    assert (user.directory / "hello.txt").read_text() == "hi\n"
    for later, earlier in zip(server.steps[1:], server.steps, strict=False):
        assert_extends(later, earlier)


def test_invented_output_is_put_to_the_model(user, server):
    answer_aside(server, wish="command")
    run = Run(user, say("It prints 5."), sh("echo 4"), say("It prints 4."), task="Run it.")
    assert (len(of_type(run.events, "tool_finished")), run.outcome["answer"]) == (1, "It prints 4.")


def test_the_model_may_keep_its_answer(user, server):
    answer_aside(server, wish="change")
    run = Run(user, say("Which file?"), say("Which file?"))
    assert (run.status, run.outcome["answer"], run.outcome["changes"]) == (0, "Which file?", [])


@pytest.mark.parametrize(("tools", "questions"), [(None, 1), (["read_file"], 0)])
def test_an_answer_costs_one_side_request_and_none_if_no_tool_acts(user, server, tools, questions):
    user.configure(tools=tools)
    asked = answer_aside(server)
    assert Run(user, say("Paris.")).outcome["answer"] == "Paris."
    assert (len(asked), len(server.steps)) == (questions, 1)


@pytest.mark.parametrize("name", FORMS)
def test_a_copied_time_line_is_not_shown(user, server, name):
    user.configure(tool_mode=FORMS[name].mode)
    server.routes = FORMS[name].routes()
    run = Run(user, FORMS[name].answer(f"{STAMP}\n\nParis.", size=3))
    assert (shown(run.events), run.outcome["answer"]) == ("Paris.", "Paris.")


def note_after(user, reply):
    """What the model is told beyond the call's own result."""
    result = of_type(Run(user, reply).events, "tool_finished")[0]
    assert result["ok"], result
    return last_text(user.server.steps[-1]).removeprefix(result["result"])


@pytest.mark.parametrize(
    ("program", "path", "good", "bad"),
    [
        ("python3", "hi.py", "import os\nprint(os)\n", "import os\\nprint(os)\\n"),
        ("python3", "hi.py", "# Hi\nprint('\\n')\n", "# Hi\\nprint(1)"),
        ("node", "a.js", "import fs from 'fs';\n", "function f( {\n"),
        ("bash", "a.sh", "echo hi\n", "if true; then\n"),
        ("gofmt", "a.go", "package a\n", "package a\nfunc {\n"),
        ("sh", "a.json", "// A comment\n{}\n", '{"a": }\n'),
        ("sh", "a.toml", "a = 1\n", "a = \n"),
        ("sh", "a.yaml", "a: [1]\n", "a: [1\n"),
    ],
)
def test_a_new_syntax_error_is_told(user, program, path, good, bad):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    assert note_after(user, write(good, path)) == ""
    assert path in note_after(user, write(bad, path))


def test_an_edit_that_breaks_a_notebook_is_told_and_an_old_error_is_not(user):
    user.write("a.ipynb", '{"cells": [],\n"nbformat": 4}\n')
    assert "a.ipynb" in note_after(user, call("edit_file", path="a.ipynb", old="[]", new="["))
    user.write("b.json", '{"a": 1,\n"b": }\n')
    assert note_after(user, call("edit_file", path="b.json", old="1", new="2")) == ""


def test_a_syntax_error_quotes_no_secret(user, server):
    secret = "sk-9f8e7d6c5b4a39281706"
    user.write(".env", f"API_KEY={secret}\n")
    user.write("a.json", f'{{"key": "{secret}"}}\n')
    assert "a.json" in note_after(user, sh("sed -i 's/\"}//' a.json"))
    assert secret[3:12] not in text_of(server.steps[-1])


def test_a_rewrite_may_not_drop_a_name_that_another_file_imports(user):
    user.write("calc.py", "def add(): pass\ndef sub(): pass\ndef unused(): pass\n")
    user.write("main.py", "from calc import add, sub\n")
    results = user.results(
        write("def add(): 1\n", "calc.py"), write("def add(): 1\ndef sub(): 2\n", "calc.py")
    )
    assert [result["ok"] for result in results] == [False, True]
    assert "sub" in results[0]["result"] and "main.py" in results[0]["result"]
