"""What `constrained` mode puts into a request's message, and takes out of its grammar."""

import json

import pytest

import model_servers
from bench.scripted_server import say
from grammar_steps import action, choices, first_step, message_of, root_rule, writable, write

pytestmark = pytest.mark.usefixtures("without_native_calls")


def test_a_named_file_and_what_it_imports_are_shown_and_the_rest_only_listed(user):
    user.write("test_cart.py", "from cart import total\n")
    user.write("cart.py", "def total(): ...\n")
    user.write("other.py", "UNRELATED = 1\n")
    message = message_of(first_step(user, "Fix what test_cart.py finds."))
    assert "from cart import total" in message and "def total()" in message
    assert "other.py" in message and "UNRELATED" not in message


@pytest.mark.parametrize("task", ["Where is the boiler manual?", "ボイラーの説明書はどこですか？"])
def test_with_no_name_the_file_that_has_the_rare_words_is_shown(user, task):
    user.write("a.txt", "the bus manual\n")
    user.write("b.txt", "boiler manual (ボイラー): attic\n")
    message = message_of(first_step(user, task))
    assert "attic" in message and "bus" not in message


def test_large_and_binary_files_are_not_shown(user):
    user.write("big.txt", "filler\n" * 5000)
    user.write("raw.txt", b"\xff\xfe\x00odd")
    message = message_of(first_step(user, "Compare big.txt with raw.txt."))
    assert "filler" not in message and "odd" not in message


@pytest.mark.parametrize(
    ("task", "may_write"),
    [
        ("What does a.txt say?", False),
        ("a.txt には何が書かれていますか？", False),
        ("What is wrong with a.txt? Can you tidy it?", True),
        ("Why is a.txt empty? Fix it.", True),
    ],
)
def test_a_mere_question_cannot_lead_to_a_write(user, task, may_write):
    user.write("a.txt", "one\n")
    assert ("write_file" in choices(first_step(user, task))) == may_write


def test_reads_are_held_to_files_that_exist(user):
    user.write('we"ird.txt', "one\n")
    step = first_step(user, "Have a look, then tidy up.")
    assert r'"read_file" (" " ("we\"ird.txt"))' in root_rule(step)


@pytest.mark.parametrize(
    ("task", "paths"),
    [
        ("Create notes.md with a greeting.", ["notes.md"]),
        ('Create "notes.md" with a greeting.', ["notes.md"]),
        ("挨拶をnotes.mdに書いて", ["notes.md"]),
        ("Create docs/notes.md in this folder.", ["docs/notes.md"]),
        ("Write a Node.js client for example.com.", None),
        ("第3回MTG.md を作って", None),
        ("議事録.md を作って", None),
        ("会議のmemo.txtを作って", None),
        ('Create "my notes.txt" with a greeting.', None),
        ("Create notes.md in the docs folder.", None),
    ],
)
def test_a_first_write_is_held_to_a_new_name_only_if_that_is_certain(user, task, paths):
    assert writable(first_step(user, task)) == paths


def test_the_change_and_the_run_that_were_asked_for_each_get_a_step(user, server):
    server.script = [write("a.py"), action("run_command python3 a.py")]
    user.events(task="Write a.py and run it.")
    open_to = [choices(step) & {"write_file", "run_command"} for step in server.steps]
    assert open_to == [{"write_file"}, {"run_command"}, set()]


def test_quoted_words_are_not_read_as_wishes(user, server):
    server.script = [action("write_file a.txt\n```\nTrains run late\n```")]
    user.events(task='Write "Trains run late" to a.txt.')
    assert choices(server.steps[1]) == {"answer"}


def test_a_sum_is_computed_and_not_guessed(user):
    user.write("a.csv", "n\n1\n2\n")
    step = first_step(user, "What is the total in a.csv?")
    assert "run_command" in choices(step) and "This needs arithmetic" in root_rule(step)


def test_a_repeated_action_is_barred_for_one_step(user, server):
    server.script = [action("grep x"), action("grep x"), action("run_command true")]
    user.events()
    assert ["grep" in choices(step) for step in server.steps] == [True, True, False, True]


@pytest.mark.parametrize(("name", "text"), [("a.py", "def f(:"), ("a.json", "{,}")])
def test_the_model_is_told_when_what_it_wrote_does_not_parse(user, server, name, text):
    server.script = [action(f"write_file {name}\n```\n{body}\n```") for body in (text, "1")]
    user.events()
    assert "broken, at line 1" in message_of(server.steps[1])
    assert "broken" not in message_of(server.steps[2])


def test_with_the_aids_off_only_the_form_is_held(user):
    user.configure(aids_off=["all"])
    user.write("a.txt", "one\n")
    step = first_step(user, "What does a.txt say?")
    assert len(step["messages"]) == 2 and "one" not in message_of(step)
    assert len(choices(step)) == 8


def test_an_output_that_was_asked_for_opens_the_answer(user, server):
    server.script = [action("run_command echo 41; echo 42")]
    user.events(task="Run it, and tell me the output.")
    assert r'"Output: 41\n42"' in root_rule(server.steps[1])


def test_a_schema_is_steered_too(user, server):
    server.routes = model_servers.ollama()
    user.configure(tool_mode="constrained", tools=["read_file", "write_file"])
    step = first_step(user, "Create notes.md with a greeting.")
    call, answer = step["response_format"]["json_schema"]["schema"]["anyOf"]
    assert call["properties"]["arguments"]["properties"]["path"]["enum"] == ["notes.md"]
    assert answer["properties"]["answer"] == {"type": "string"}


def test_a_schema_never_fixes_the_answer(user, server):
    server.routes = model_servers.ollama()
    user.configure(tool_mode="constrained")
    server.script = [say(json.dumps({"action": "run_command", "arguments": {"command": "echo 41"}}))]
    user.events(task="Run it, and tell me what the output means.")
    answer = server.steps[1]["response_format"]["json_schema"]["schema"]["anyOf"][-1]["properties"]
    assert answer["answer"] == {"type": "string"} and answer["thought"] == {"enum": ["Output: 41"]}


def test_a_schema_gets_the_worked_examples_as_json(user, server):
    server.routes = model_servers.ollama()
    user.configure(tool_mode="constrained")
    shown = [
        json.loads(m["content"]) for m in first_step(user, "Hi.")["messages"] if m["role"] == "assistant"
    ]
    assert all(step["thought"] for step in shown)
    assert {"path": "square.py", "content": "print(12 * 12)\n"} in [step.get("arguments") for step in shown]


def test_an_example_that_needs_a_missing_tool_is_left_out(user):
    user.configure(tools=["write_file"])
    shown = json.dumps(first_step(user, "Hi.")["messages"])
    assert "Action: write_file" in shown and "run_command" not in shown


def test_with_none_left_one_still_shows_that_an_answer_follows_a_result(user):
    user.configure(tools=["grep"])
    step = first_step(user, "Hi.")
    assert [message["content"].split(":")[0] for message in step["messages"][3:5]] == ["Result", "Thought"]
    assert choices(step) == {"grep", "answer"}


@pytest.mark.parametrize("task", ["Write a.py.", "Go on."])
def test_line_ends_may_follow_a_block_and_stay_out_of_the_history(user, server, task):
    """Llama 3's vocabulary closes a block with the tokens "``" and "`\\n"."""
    server.script = [action("write_file a.py\n```\nx = 1\n```\n\n")]
    user.events(task=task)
    first, second = server.steps[:2]
    assert "after-block" in root_rule(first).split('"write_file"')[1].split('"Action: "')[0]
    assert (user.directory / "a.py").read_text() == "x = 1\n"
    assert second["messages"][-2]["content"].endswith("x = 1\n```")


@pytest.mark.parametrize("has_workflow", [False, True])
def test_a_workflow_may_go_on_after_the_steps_of_the_request(user, server, has_workflow):
    if has_workflow:
        user.configure(workflow_file=str(user.write("workflow.md", "1. Write.\n2. Lint.\n")))
    server.script = [write("a.py")]
    user.events(task="Write a.py.")
    assert ("run_command" in choices(server.steps[1])) == has_workflow


@pytest.mark.parametrize(
    ("task", "rows", "shown"),
    [
        ("Write plot.py for laps.csv.", 300, 4),
        ("Write plot.py for laps.csv.", 30_000, 4),
        ("Write plot.py for laps.csv.", 30, 30),
        ("Which day is last in laps.csv?", 300, 300),
    ],
)
def test_a_new_program_is_shown_only_the_head_of_a_long_table(user, task, rows, shown):
    user.write("laps.csv", "\ufeffday,km\r\n" + "".join(f"{day},5.5\r\n" for day in range(rows)))
    message = message_of(first_step(user, task))
    assert "```\nday,km\n0,5.5\n" in message and message.count(",5.5\n") == shown
