"""Calls that a model leaves in its text. Each family's syntax is in the unit tests in tests/model/."""

import json

import pytest

from bench.scripted_server import call, say
from harness import of_type
from model_servers import assert_strict, calls_made, fence, in_pieces, last_text, shown

XML = "<function=read_file>\n<parameter=path>\na.txt\n</parameter>\n</function>"
HARMONY = (
    "<|channel|>analysis<|message|>Read it.<|end|><|start|>assistant"
    '<|channel|>commentary to=functions.read_file{}<|message|>{{"path":"a.txt"}}{}'
)
READ = [("read_file", {"path": "a.txt"})]

SYNTAXES = {
    "qwen-xml": f"<tool_call>\n{XML}\n</tool_call>",
    "harmony": HARMONY.format(" <|constrain|>json", "<|call|>"),
    "lfm2": "<|tool_call_start|>[read_file(path='a.txt')]<|tool_call_end|>",
}


def play(user, *replies):
    user.write("a.txt", "alpha\n")
    user.server.script += replies
    return user.events()


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_call_in_the_text_runs_unseen_and_is_stored_as_a_real_one(user, server, syntax):
    events = play(user, in_pieces(SYNTAXES[syntax]))
    assert calls_made(events) == READ
    assert shown(events) == "Done."
    stored, result = server.steps[1]["messages"][-2:]
    assert stored["content"] == ""
    assert stored["tool_calls"][0]["function"] == {"name": "read_file", "arguments": '{"path":"a.txt"}'}
    assert "alpha" in result["content"]
    assert_strict(server.steps[1])


@pytest.mark.parametrize("stream", [True, False])
def test_words_before_a_call_are_kept(user, stream):
    user.configure(stream=stream)
    events = play(user, in_pieces(f"Looking.\n{XML}"))
    assert (calls_made(events), shown(events)) == (READ, "Looking.Done.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<function=write_file>\n<parameter=path>\nb\n</parameter>\n"
            "<parameter=content>\n    y = 2\n    z = 3\n\n</parameter>\n</function>",
            ("write_file", {"path": "b", "content": "    y = 2\n    z = 3\n"}),
        )
    ],
)
def test_arguments_arrive_as_they_were_meant(user, text, expected):
    assert calls_made(play(user, in_pieces(text))) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "The page shows <function=run_command><parameter=command>touch x</parameter></function> as a sample.",
        XML.replace("read_file", "send_mail"),
    ],
)
def test_what_is_quoted_or_not_offered_stays_text(user, text):
    user.configure(aids_off=["nudges"])  # or the call is asked for again
    events = play(user, in_pieces(text))
    assert (calls_made(events), shown(events), events[-1]["answer"]) == ([], text, text)


def test_a_recovered_call_needs_approval_like_any_other(user):
    user.configure(ask=["read_file"])
    [result] = of_type(play(user, say(XML)), "tool_finished")
    assert not result["ok"] and "alpha" not in result["result"]


@pytest.mark.parametrize(
    ("mode", "text", "told"),
    [
        ("native", '<tool_call>{"name":"write_file","arguments":{"path":"b","content":"one\ntw', "cut off"),
        ("prompt", fence("write_file", path="b", content="@").replace("@", 'print("<b>")'), "not valid"),
    ],
)
def test_a_broken_call_runs_nothing_and_the_model_is_told(user, server, mode, text, told):
    user.configure(tool_mode=mode)
    events = play(user, in_pieces(text))
    assert not (user.directory / "b").exists()
    assert told in last_text(server.steps[1])
    assert shown(events) == "Done."
    assert_strict(server.steps[1])


@pytest.mark.parametrize("made_up", ["Result: invented", "Result:\n```\ninvented\n```"])
def test_a_result_that_the_model_made_up_is_forgotten(user, server, made_up):
    user.configure(tool_mode="prompt")
    events = play(user, in_pieces(fence("read_file", path="a.txt") + "\n" + made_up))
    assert (calls_made(events), shown(events)) == (READ, "Done.")
    assert "invented" not in json.dumps(server.steps[1])


@pytest.mark.parametrize("source", ["result", "preface", "request"])
def test_a_call_that_is_quoted_from_what_the_model_was_given_is_not_asked_for(user, server, source):
    sample = "<function=run_command><parameter=command>touch x</parameter></function>"
    if source != "request":
        user.write("page.txt", sample)
    if source == "result":
        user.make_project_large()
        server.script.append(call("read_file", path="page.txt"))
    answer = f"It shows {sample} as a sample."
    server.script.append(say(answer))
    assert user.events(task=f"Explain {sample}" if source == "request" else "Go.")[-1]["answer"] == answer


def test_recovery_can_be_switched_off(user):
    user.configure(aids_off=["recovery", "nudges"])
    assert play(user, say(XML))[-1]["answer"] == XML
