"""How a turn is kept going, and how it is stopped."""

import json

import pytest

from bench.scripted_server import Reply, call, call_delta, refuse, say
from harness import of_type
from model_servers import assert_extends, assert_strict, in_pieces, last_text

THOUGHT_ONLY = Reply([{"reasoning_content": "Next I search."}])


@pytest.mark.parametrize(
    "idle",
    [say(""), say(" \n"), THOUGHT_ONLY, say("Let me read the file."), say("まずファイルを確認します。")],
)
def test_a_reply_that_does_nothing_is_nudged(user, server, idle):
    server.aside = lambda _: say("Yes.")
    server.script = [call("list_dir"), idle, say("Nothing there.")]
    assert user.run("-p", "Look.").stdout == "Nothing there.\n"
    assert_strict(server.steps[2])


@pytest.mark.parametrize(
    "answer",
    [
        "Shall I fix it?",
        "Done. Let me know if I should run it.",
        "I'll run it if you agree.",
        "作成しました。",
    ],
)
def test_an_answer_or_an_offer_is_not_nudged(user, server, answer):
    server.script = [say(answer)]
    assert user.run("-p", "Look.").stdout == answer + "\n"
    # The second only asks what was wanted, as after any turn that did nothing.
    assert (len(server.steps), len(server.requests)) == (1, 2)


@pytest.mark.parametrize("verdict", [say("No."), say("I am not sure."), refuse(400, "broken")])
@pytest.mark.parametrize("answer", ["I will check tomorrow.", "明日確認します。"])
def test_an_answer_that_only_sounds_like_an_announcement_stands(user, server, answer, verdict):
    server.aside = lambda _: verdict
    server.script = [say(answer)]
    done = user.run("-p", "Translate it.")
    assert (done.returncode, done.stdout) == (0, answer + "\n")
    step, what_was_wanted, question = server.requests
    assert server.steps == [step]
    assert_extends(what_was_wanted, step)
    assert_extends(question, step)


@pytest.mark.parametrize(("aids_off", "requests"), [([], 3), (["nudges"], 1)])
def test_a_model_that_never_answers_fails_the_turn(user, server, aids_off, requests):
    user.configure(aids_off=aids_off)
    server.otherwise = lambda _: THOUGHT_ONLY
    done = user.run("-p", "Look.")
    assert (done.returncode, done.stdout, len(server.steps)) == (1, "", requests)
    assert "no answer" in done.stderr


def test_a_model_that_only_announces_gets_the_last_word(user, server):
    server.aside = lambda _: say("yes")
    server.otherwise = lambda _: say("I will read the file.")
    assert (user.run("-p", "Look.").stdout, len(server.steps)) == ("I will read the file.\n", 3)


@pytest.mark.parametrize("cycle", [["a"], ["a", "b"]])
def test_a_loop_is_warned_of_and_then_stopped(user, server, cycle):
    server.script = [call("read_file", path=path) for path in cycle * 20]
    done = user.run("-p", "Look.")
    assert done.returncode == 3 and "loop" in done.stderr
    assert len(server.steps) <= 8 * len(cycle)
    assert "same call" in last_text(server.steps[-1])


def test_polling_goes_on_while_the_result_changes(user, server):
    def poll(_):
        user.write("log", f"{len(server.steps)} done")
        return call("read_file", path="log")

    assert len(user.results(*[poll] * 12)) == 12
    assert "same call" not in str(server.steps[-1])


def test_max_steps_stops_the_turn(user, server):
    user.configure(max_steps=10, aids_off=["loop_guard"])
    server.otherwise = lambda _: call("list_dir")
    done = user.run("-p", "Look.")
    assert (done.returncode, len(server.steps)) == (3, 10)
    assert "max_steps" in done.stderr


@pytest.mark.parametrize("field", ["content", "reasoning_content"])
def test_runaway_text_is_warned_of_and_then_stopped(user, server, field):
    server.otherwise = lambda _: in_pieces("Wait, let me think again. " * 100, 40, field)
    done = user.run("-p", "Look.")
    assert (done.returncode, done.stdout) == (3, "")
    assert "repeating" in last_text(server.steps[1]) and "think again" not in str(server.steps[1])


@pytest.mark.parametrize(
    "text",
    ["".join(" " * depth + "if (more) {\n" for depth in range(120)), "So:\n" + " \n" * 2000],
    ids=["deeper", "endless"],
)
def test_a_loop_is_cut_however_it_is_indented(user, server, text):
    server.script = [in_pieces(text, 40), say("Done.")]
    assert "repeating" in of_type(user.events(), "reply_discarded")[0]["reason"]


def reads_in_one_reply(paths):
    deltas = []
    for index, path in enumerate(paths):
        deltas.append(call_delta("read_file", '{"path": ', index))
        deltas.append({"tool_calls": [{"index": index, "function": {"arguments": f'"{path}"}}'}}]})
    return Reply(deltas, "tool_calls")


@pytest.mark.parametrize("paths", ["a" * 9, "abcbacabcca"])
def test_a_reply_that_loops_over_its_calls_is_cut_and_none_runs(user, server, paths):
    server.script = [reads_in_one_reply(paths + "z"), say("Done.")]
    events = user.events()
    assert "repeating" in of_type(events, "reply_discarded")[0]["reason"]
    assert '"z"' not in "".join(draft["text"] for draft in of_type(events, "call_draft"))
    assert not of_type(events, "tool_started")


def test_a_loop_of_calls_is_cut_whatever_their_arguments_hold(user, server):
    def write(index, content):
        return call_delta("write_file", json.dumps({"path": "a.txt", "content": content}), index)

    large = "\n".join(str(number) for number in range(3000))
    loop = [write(index, 'say "one"\nsay "two"\n') for index in range(1, 11)]
    server.script = [Reply([write(0, large), *loop], "tool_calls"), say("Done.")]
    events = user.events()
    assert "repeating" in of_type(events, "reply_discarded")[0]["reason"]
    assert not of_type(events, "tool_started")


def test_calls_that_are_written_side_by_side_are_no_loop(user, server):
    paths = "abcdefghijkl"
    deltas = reads_in_one_reply(paths).deltas
    user.configure(aids_off=["nudges"])
    server.script = [Reply(deltas[::2] + deltas[1::2], "tool_calls"), say("Done.")]
    events = user.events()
    assert [started["subject"] for started in of_type(events, "tool_started")] == list(paths)
    assert [draft["call"] for draft in of_type(events, "call_draft")] == [*range(len(paths))] * 2


def test_a_reply_may_make_one_call_again_between_new_ones(user, server):
    paths = "".join("a" + other for other in "bcdefghijk")
    user.configure(aids_off=["nudges"])
    server.script = [reads_in_one_reply(paths), say("Done.")]
    events = user.events()
    assert not of_type(events, "reply_discarded")
    assert {started["subject"] for started in of_type(events, "tool_started")} == set(paths)


def test_an_answer_cut_at_the_token_limit_is_shown_and_is_no_success(user, server):
    server.script = [say("The first half", finish="length")]
    done = user.run("-p", "Tell.")
    assert (done.returncode, done.stdout) == (3, "The first half\n")


@pytest.mark.parametrize("planning", [True, False])
def test_a_workflow_and_planning_are_independent(user, server, planning):
    user.configure(
        planning=planning, workflow_file=str(user.write("steps.md", "1. Greet {them}.\n2. Leave."))
    )
    user.events()
    system = server.steps[0]["messages"][0]["content"]
    assert "1. Greet {them}.\n2. Leave." in system
    offered = [tool["function"]["name"] for tool in server.steps[0]["tools"]]
    assert ("update_plan" in offered) == ("plan, act, verify" in system) == planning


def test_the_title_is_a_short_request_on_the_same_prefix(user, server):
    user.configure(workdir=None, enable_thinking=True)
    server.aside = lambda _: say('"Sort the list"')
    assert of_type(user.events(), "conversation_started")[0]["title"] == "Sort the list"
    title, step, _what_was_wanted = server.requests
    assert title["max_tokens"] <= 64 and title["chat_template_kwargs"] == step["chat_template_kwargs"]
    assert_extends(title, step)
    assert_strict(title)


@pytest.mark.parametrize(
    "reply", [say(""), refuse(500, "No."), call("list_dir"), say('<tool_call>{"na', "length")]
)
def test_the_title_falls_back_on_the_words_of_the_task(user, server, reply):
    user.configure(workdir=None)
    server.aside = lambda _: reply
    events = user.events(task="Count the sheep")
    assert of_type(events, "conversation_started")[0]["title"] == "Count the sheep"
    assert events[-1]["status"] == "done"
