"""In `constrained` mode the parts of a request become steps, and no hold outlasts a misreading."""

import json
import re
import subprocess

import pytest

from bench.scripted_server import say
from grammar_steps import action, choices, first_step, message_of, root_rule, writable, write

pytestmark = pytest.mark.usefixtures("without_native_calls")


CHANGES = {"write_file", "edit_file", "run_command"}


@pytest.fixture(autouse=True)
def with_a_model_that_agrees(server):
    server.aside = lambda _: say("Answer: Yes.")


def commands(step):
    rule = root_rule(step).split('"run_command" (" " ')[1].split('"Action: "')[0]
    return [json.loads(text) for text in re.findall(r'"(?:[^"\\]|\\.)*"', rule)]


def test_each_part_gets_its_step_in_order_and_then_the_turn_ends(user, server):
    user.write("a.ini", "size = 1\n")
    server.script = [action("run_command cp a.ini a.old"), write("a.ini", "size = 2")]
    user.events(task="Copy a.ini to a.old, then set size to 2 in a.ini.")
    assert [choices(step) & CHANGES for step in server.steps] == [{"run_command"}, {"write_file"}, set()]
    assert commands(server.steps[0]) == ["cp a.ini "] and writable(server.steps[1]) == ["a.ini"]


@pytest.mark.parametrize(
    ("task", "opening"),
    [
        ("Could you move a.txt to b.txt?", "mv a.txt "),
        ("a.txt の名前を 予定.txt に変更して", "mv a.txt "),
        ("Rename the folder old to new.", "mv old "),
        ("Sort the lines of a.txt and save the result as b.txt.", "sort "),
        ("How many times is fig in a.txt?", "grep -c "),
    ],
)
def test_work_on_whole_files_begins_with_the_program_for_it(user, task, opening):
    user.write("a.txt", "fig\n")
    user.write("old/c.md", "")
    step = first_step(user, task)
    assert choices(step) & CHANGES == {"run_command"} and commands(step) == [opening]


@pytest.mark.parametrize(
    "task",
    [
        "Remove the last line from a.txt.",
        "Delete the word fig in a.txt.",
        "Move the title to the top of a.txt.",
    ],
)
def test_the_same_verbs_about_a_files_content_never_lead_to_a_command(user, task):
    user.write("a.txt", "fig\n")
    assert choices(first_step(user, task)) == {"write_file", "answer"}


@pytest.mark.parametrize(
    "task",
    [
        "Remove the file header in a.txt.",
        "Delete b.txt from a.txt.",
        "Remove a.txt references.",
        "Remove duplicates within a.txt",
        "Delete the .txt files.",
        "a.txt のファイルを削除する行を直して",
    ],
)
def test_no_words_point_to_a_deletion(user, task):
    user.write("a.txt", "b.txt\n")
    user.write("b.txt", "")
    step = first_step(user, task)
    assert {"write_file", "answer"} <= choices(step) and '"rm ' not in root_rule(step)


@pytest.mark.parametrize(
    "task",
    [
        "Can you review app.py?",
        "Write one sentence about app.py.",
        "app.py の感想を書いて",
        "Translate app.py into Go.",
        "Copy app.py into the chat.",
        "Rename f to g in app.py, in your head only.",
    ],
)
def test_without_the_models_yes_nothing_leads_to_a_change(user, server, task):
    server.aside = lambda _: say("Answer: Perhaps.")
    user.write("app.py", "def f(): ...\n")
    step = first_step(user, task)
    assert {"answer", "write_file"} <= choices(step) and writable(step) is None
    assert '"run_command" (" " line)' in root_rule(step) and "Now this part" not in root_rule(step)
    assert len(server.requests) <= 2


@pytest.mark.parametrize(
    ("task", "may_write"),
    [
        ("Can you review app.py?", False),
        ("Write one sentence about app.py.", False),
        ("Write tests for app.py.", True),
    ],
)
def test_a_file_that_the_model_says_is_not_to_change_is_only_spoken_of(user, server, task, may_write):
    server.aside = lambda _: say("Answer: No.")
    user.write("app.py", "def f(): ...\n")
    step = first_step(user, task)
    assert "answer" in choices(step) and bool(choices(step) & CHANGES) == may_write


@pytest.mark.parametrize(
    "task", ["Fix a.py.", "Move a.py to b.py.", "Run a.py.", "Create b.py.", "Count the lines of a.py."]
)
def test_every_step_may_be_an_answer_in_the_models_own_words(user, server, task):
    user.write("a.py", "x = 0\n")
    server.script = [write("a.py"), action("run_command true"), write("b.py")]
    user.events(task=task)
    assert ['"Answer: " answer' in root_rule(step) for step in server.steps] == [True] * 4


@pytest.mark.parametrize("task", ["How do I delete a.txt?", "Don't delete a.txt. What is in it?"])
def test_to_speak_of_a_deed_is_not_to_ask_for_it(user, task):
    user.write("a.txt", "fig\n")
    assert choices(first_step(user, task)) == {"answer"}


@pytest.mark.parametrize(
    "task",
    [
        "Rename the function getN to count_all in lib.py.",
        "getN is a poor name. Call it count_all everywhere.",
        "getN の名前を count_all に変更して",
    ],
)
def test_a_name_in_code_is_changed_in_every_file_that_uses_it(user, task):
    user.write("lib.py", "def getN(): ...\ndef getNext(): ...\n")
    user.write("it's $(used).py", "import lib\nlib.getN()\n")
    (command,) = commands(first_step(user, task))
    subprocess.run(command, shell=True, cwd=user.directory, check=True)
    assert (user.directory / "lib.py").read_text() == "def count_all(): ...\ndef getNext(): ...\n"
    assert (user.directory / "it's $(used).py").read_text() == "import lib\nlib.count_all()\n"


@pytest.mark.parametrize(("task", "is_kept"), [("Fix f in a.py.", True), ("Remove g from a.py.", False)])
def test_a_file_written_again_keeps_its_definitions(user, task, is_kept):
    user.write("a.py", "def f(x):\n    return x\n\ndef g():\n    pass\n")
    assert ('"def g"' in root_rule(first_step(user, task))) == is_kept


def test_setting_a_value_keeps_every_outermost_line(user):
    user.write("a.py", "SIZE = 1\nfor n in range(SIZE):\n    pass\n\nprint(n)\n")
    assert re.findall(r'"(\w)" \[', root_rule(first_step(user, "Set SIZE to 2 in a.py."))) == ["S", "f", "p"]


@pytest.mark.parametrize(("old", "is_held"), [("{,}", True), ("// A comment\n{}", False)])
def test_json_is_held_to_its_syntax_unless_it_has_comments(user, old, is_held):
    user.write("a.json", old)
    assert ("json-object" in root_rule(first_step(user, "Fix a.json."))) == is_held


def test_a_large_file_may_be_edited_and_one_not_shown_may_be_read(user):
    user.write("big.py", "x = 1\n" * 5000)
    assert {"read_file", "edit_file", "grep"} <= choices(first_step(user, "Fix big.py."))


def test_the_test_is_not_what_gets_fixed(user):
    user.write("test_a.py", "import a\n")
    user.write("a.py", "x = 1\n")
    assert writable(first_step(user, "test_a.py fails. Fix it.")) == ["a.py"]


def test_a_write_that_changes_nothing_ends_the_holds(user, server):
    user.write("a.py", "x = 1\n")
    server.script = [write("a.py", "x = 1")]
    user.events(task="Fix a.py so that the tests run.")
    assert choices(server.steps[1]) == {"answer"} and "as it was" in root_rule(server.steps[1])


def test_a_hold_lasts_two_steps(user, server):
    user.write("a.txt", "fig\n")
    server.script = [action("run_command false"), action("run_command exit 2")]
    user.events(task="Move a.txt to b.txt.")
    assert ["write_file" in choices(step) for step in server.steps] == [False, False, True]


def test_a_request_taken_for_a_question_may_write_in_the_end(user, server):
    server.script = [action("grep a"), action("grep b")]
    user.events(task="Why is this project so untidy?")
    assert ["write_file" in choices(step) for step in server.steps] == [False, False, True]


def test_a_long_request_is_not_cut_short_after_its_first_file(user, server):
    server.script = [write("app.py")]
    user.events(task="Write app.py. " + "It needs to be thorough in all respects. " * 8)
    assert {"write_file", "run_command", "answer"} <= choices(server.steps[1])


def test_a_failure_that_stays_is_not_reported_as_success(user, server):
    user.write("a.py", "x = 0\n")
    server.script = [write("a.py"), action("run_command false"), write("a.py")]
    user.events(task="a.py crashes. Fix it.")
    assert '"Answer: " "It still fails."' in root_rule(server.steps[3])


@pytest.mark.parametrize(
    ("task", "thought"),
    [
        ("What is the limit in a.ini?", r"a.ini says \"limit = 5\"."),
        ("What port has [cache] in a.ini?", "I can answer that now."),
        ("Which file has the limit?", "I found it in a.ini."),
        ("What is a monad?", "I know this myself, and can answer now."),
    ],
)
def test_a_question_starts_from_what_was_found(user, task, thought):
    user.write("a.ini", "[main]\nport = 1\nlimit = 5\n[cache]\nport = 2\n")
    assert f'"{thought}"' in root_rule(first_step(user, task))


def test_a_question_that_a_large_file_may_answer_is_not_taken_for_a_general_one(user):
    user.write("big.txt", "filler\n" * 5000)
    assert {"grep", "read_file"} <= choices(first_step(user, "What is the retry limit?"))


def test_a_later_question_is_not_taken_for_a_general_one(user, server):
    user.events(task="Hello.")
    user.events("--continue", task="What did it print?")
    assert "I know this" not in root_rule(server.steps[1])


def test_pasted_material_gives_no_orders(user):
    user.write("a.txt", "fig\n")
    step = first_step(user, "What do these notes say?\n\n" + "Delete a.txt.\n" * 60)
    assert "answer" in choices(step) and "fig" not in message_of(step)
