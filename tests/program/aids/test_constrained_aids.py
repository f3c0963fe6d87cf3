"""What `constrained` mode puts into a request's message, and takes out of its grammar."""

import json

import pytest

import model_servers
from bench.scripted_server import say
from grammar_steps import action, choices, first_step, message_of, root_rule, write

pytestmark = pytest.mark.usefixtures("without_native_calls")

FILLER = "filler\n" * 5000  # Too long to be shown whole.


def test_a_named_file_and_what_it_imports_are_shown_and_the_rest_only_listed(user):
    user.write("test_cart.py", "from cart import total\n")
    user.write("cart.py", "def total(): ...\n")
    user.write("other.py", "UNRELATED = 1\n")
    message = message_of(first_step(user, "Fix what test_cart.py finds."))
    assert "from cart import total" in message and "def total()" in message
    assert "other.py" in message and "UNRELATED = 1" not in message


@pytest.mark.parametrize("task", ["Where is the boiler manual?", "ボイラーの説明書はどこですか？"])
def test_with_no_name_the_file_that_has_the_rare_words_is_shown(user, task):
    user.write("a.txt", "the bus manual\n")
    user.write("b.txt", "boiler manual (ボイラー): attic\n")
    user.make_project_large()
    message = message_of(first_step(user, task))
    assert "attic" in message and "bus" not in message


def test_a_large_file_is_shown_only_in_part_and_a_binary_one_not_at_all(user):
    user.write("big.txt", FILLER)
    user.write("raw.txt", b"\xff\xfe\x00odd")
    message = message_of(first_step(user, "Compare big.txt with raw.txt."))
    assert "big.txt, lines 1-50 of 5000" in message and len(message) < len(FILLER) / 10
    assert "odd" not in message


def test_reads_are_held_to_files_that_exist(user):
    user.write('we"ird.txt', FILLER)
    step = first_step(user, "Have a look, then tidy up.")
    assert r'"read_file" (" " ("we\"ird.txt"))' in root_rule(step)


@pytest.mark.parametrize(("task", "is_kept"), [("Fix f in a.py.", True), ("Remove g from a.py.", False)])
def test_a_file_written_again_keeps_its_definitions(user, task, is_kept):
    user.write("a.py", "def f(x):\n    return x\n\ndef g():\n    pass\n")
    assert ('"def g"' in root_rule(first_step(user, task))) == is_kept


def test_a_large_file_may_be_edited_and_one_not_shown_may_be_read(user):
    user.write("big.py", "x = 1\n" * 5000)
    assert {"read_file", "edit_file", "grep"} <= choices(first_step(user, "Fix big.py."))


@pytest.mark.parametrize("task", ["Fix a.py.", "Move a.py to b.py.", "Run a.py."])
def test_every_step_may_be_an_answer_in_the_models_own_words(user, server, task):
    user.write("a.py", "x = 0\n")
    server.script = [write("a.py"), action("run_command true"), write("b.py")]
    user.events(task=task)
    assert ['"Answer: " answer' in root_rule(step) for step in server.steps] == [True] * 4


def test_a_repeated_action_is_barred_for_one_step(user, server):
    server.script = [action("grep x"), action("grep x"), action("run_command true")]
    user.events()
    assert ["grep" in choices(step) for step in server.steps] == [True, True, False, True]


@pytest.mark.parametrize(("name", "text"), [("a.py", "def f(:"), ("a.json", "{,}")])
def test_the_model_is_told_when_what_it_wrote_does_not_parse(user, server, name, text):
    server.script = [action(f"write_file {name}\n```\n{body}\n```") for body in (text, "1")]
    user.events()
    assert "line 1" in message_of(server.steps[1])
    assert "line 1" not in message_of(server.steps[2])


def test_with_the_aids_off_only_the_form_is_held(user):
    user.configure(aids_off=["all"])
    user.write("a.txt", "one\n")
    step = first_step(user, "What does a.txt say?")
    assert len(step["messages"]) == 2 and "one" not in message_of(step)
    assert len(choices(step)) == 8


def test_a_schema_is_steered_too(user, server):
    server.routes = model_servers.ollama()
    user.configure(tool_mode="constrained", tools=["read_file", "write_file"])
    user.write("notes.md", FILLER)
    read, written, answer = first_step(user, "Tidy up.")["response_format"]["json_schema"]["schema"]["anyOf"]
    assert read["properties"]["arguments"]["properties"]["path"]["enum"] == ["notes.md"]
    assert "enum" not in written["properties"]["arguments"]["properties"]["path"]
    assert answer["properties"]["answer"] == {"type": "string"}


def test_a_schema_never_fixes_the_answer(user, server):
    server.routes = model_servers.ollama()
    user.configure(tool_mode="constrained")
    server.script = [say(json.dumps({"action": "run_command", "arguments": {"command": "echo 41"}}))]
    user.events(task="Run it, and tell me what the output means.")
    answer = server.steps[1]["response_format"]["json_schema"]["schema"]["anyOf"][-1]["properties"]
    assert answer["answer"] == {"type": "string"}


def test_a_schema_gets_the_worked_examples_as_json(user, server):
    server.routes = model_servers.ollama()
    user.configure(tool_mode="constrained")
    shown = [
        json.loads(m["content"]) for m in first_step(user, "Hi.")["messages"] if m["role"] == "assistant"
    ]
    assert all(step["thought"] for step in shown)
    program = "def square(n):\n    return n * n\n\nprint(square(12))\n"
    assert {"path": "square.py", "content": program} in [step.get("arguments") for step in shown]


def test_an_example_that_needs_a_missing_tool_is_left_out(user):
    user.configure(tools=["write_file"])
    shown = json.dumps(first_step(user, "Hi.")["messages"])
    assert "Action: write_file" in shown and "run_command" not in shown


def test_with_none_left_one_still_shows_that_an_answer_follows_a_result(user):
    user.configure(tools=["grep"])
    step = first_step(user, "Hi.")
    assert [message["content"].split(":")[0] for message in step["messages"][3:5]] == ["Result", "Thought"]
    assert choices(step) == {"grep", "answer"}


def test_line_ends_may_follow_a_block_and_stay_out_of_the_history(user, server):
    """Llama 3's vocabulary closes a block with the tokens "``" and "`\\n"."""
    server.script = [action("write_file a.py\n```\nx = 1\n```\n\n")]
    user.events(task="Write a.py.")
    first, second = server.steps[:2]
    assert "after-block" in root_rule(first).split('"write_file"')[1].split('"Action: "')[0]
    assert (user.directory / "a.py").read_text() == "x = 1\n"
    assert second["messages"][-2]["content"].endswith("x = 1\n```")


@pytest.mark.parametrize(("rows", "shown"), [(30, 30), (1000, 5), (30_000, 5)])
def test_only_the_head_of_a_long_table_is_shown(user, rows, shown):
    user.write("laps.csv", "\ufeffday,km\r\n" + "".join(f"{day},5.5\r\n" for day in range(rows)))
    message = message_of(first_step(user, "Write plot.py for laps.csv."))
    assert "```\nday,km\n0,5.5\n" in message and message.count(",5.5\n") == shown
