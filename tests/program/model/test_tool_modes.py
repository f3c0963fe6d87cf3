"""A task in each tool mode, and how the mode is chosen."""

import json

import pytest

import model_servers
from bench.scripted_server import llama_routes, refuse
from harness import of_type
from model_servers import FORMS, calls_made, fence, in_pieces, last_text, notices, shown

NO_TOOLS = refuse(400, {"error": {"message": "small does not support tools"}})


def form_of(body):
    marks = {"tools": "native", "grammar": "grammar", "response_format": "schema"}
    return "+".join(name for key, name in marks.items() if key in body) or "prompt"


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("name", FORMS)
def test_a_task_is_done_with_the_answer_streamed_and_no_markup_shown(user, server, name, stream):
    form, answer = FORMS[name], 'It says "アルファ".\nThat is all.'
    user.write("a.txt", "alpha\n")
    user.configure(tool_mode=form.mode, stream=stream)
    server.routes, server.script = form.routes(), [form.read("a.txt"), form.answer(answer, size=4)]
    events = user.events()
    assert calls_made(events) == [("read_file", {"path": "a.txt"})]
    assert "alpha" in last_text(server.steps[1])
    assert (shown(events), events[-1]["answer"], notices(events)) == (answer, answer, "")
    assert (len(of_type(events, "text")) > 3) == stream
    assert [form_of(step) for step in server.steps] == [name, name]


@pytest.mark.parametrize(
    ("routes", "refusals", "name"),
    [
        (llama_routes(tools=False), [], "grammar"),
        (model_servers.ollama(tools=False), [], "schema"),
        (
            model_servers.vllm(),
            [refuse(400, '"auto" tool choice requires --enable-auto-tool-choice')],
            "schema",
        ),
        (model_servers.unknown(), [NO_TOOLS], "prompt"),
    ],
)
def test_a_model_without_calls_gets_another_mode_with_a_notice(user, server, routes, refusals, name):
    form = FORMS[name]
    server.routes, server.script = routes, [*refusals, form.read("a.txt"), form.answer("Read.")]
    events = user.events()
    assert notices(events).count(form.mode) == 1
    assert (form_of(server.steps[-1]), events[-1]["answer"]) == (name, "Read.")


@pytest.mark.parametrize(("keeps_calls", "name"), [(True, "native"), (False, "grammar")])
def test_a_template_that_lists_tools_but_drops_calls_has_none(user, server, keeps_calls, name):
    user.configure(enable_thinking=True)
    server.routes["/props"]["chat_template_caps"]["supports_tool_calls"] = keeps_calls
    said = notices(user.events())
    assert form_of(server.steps[0]) == name
    assert ("enable_thinking" in said) != keeps_calls


def test_a_mode_that_is_set_is_never_changed(user, server):
    user.configure(tool_mode="native")
    server.routes, server.script = llama_routes(tools=False), [NO_TOOLS]
    done = user.run("-p", "Hi.")
    assert done.returncode == 1 and "tool_mode" in done.stderr
    assert [form_of(step) for step in server.steps] == ["native"]


def test_a_chat_without_tools_needs_no_mode(user, server):
    user.configure(tools=[])
    server.routes = llama_routes(tools=False)
    events = user.events()
    assert (notices(events), events[-1]["answer"], form_of(server.steps[0])) == ("", "Done.", "prompt")


def test_prompt_mode_describes_the_tools_and_streams_code_as_it_is_written(user, server):
    user.configure(tool_mode="prompt")
    server.script = [in_pieces(fence("write_file", path="a.py", content="x = 1\ny = 2\n"))]
    drafts = of_type(user.events(), "call_draft")
    assert len(drafts) > 5 and "x = 1\ny = 2\n" in "".join(draft["text"] for draft in drafts)
    assert (user.directory / "a.py").read_text() == "x = 1\ny = 2\n"
    assert "write_file(path, content)" in server.steps[0]["messages"][0]["content"]


def test_the_schema_admits_each_offered_tool_and_the_answer(user, server):
    user.configure(tool_mode="constrained", tools=["grep", "glob"], aids_off=["steer_grammar"])
    server.routes = model_servers.ollama()
    user.events()
    *actions, answer = server.steps[0]["response_format"]["json_schema"]["schema"]["anyOf"]
    assert sorted(action["properties"]["action"]["enum"] for action in actions) == [["glob"], ["grep"]]
    assert "answer" in answer["required"]


@pytest.mark.parametrize(
    ("text", "calls", "answer"),
    [
        (
            json.dumps({"arguments": {"pattern": "*"}, "action": "glob"}),
            [("glob", {"pattern": "*"})],
            "Done.",
        ),
        (json.dumps({"thought": None, "answer": "Four."}), [], "Four."),
        ("<think>Add.</think>Four.", [], "Four."),
    ],
)
def test_a_server_that_keeps_loosely_to_the_schema_still_works(user, server, text, calls, answer):
    user.configure(tool_mode="constrained")
    server.routes, server.script = model_servers.ollama(), [in_pieces(text)]
    events = user.events()
    assert (calls_made(events), shown(events)) == (calls, answer)


@pytest.mark.parametrize("name", ["prompt", "grammar", "schema"])
def test_a_conversation_goes_on_in_another_mode(user, server, name):
    form = FORMS[name]
    user.results(FORMS["native"].read("earlier.txt"))
    user.configure(tool_mode=form.mode)
    server.routes, server.script = form.routes(), [form.answer("Still here.")]
    assert user.events("--continue")[-1]["answer"] == "Still here."
    replies = [message for message in server.steps[-1]["messages"] if message["role"] == "assistant"]
    assert "earlier.txt" in replies[-2]["content"] and "tool_calls" not in replies[-2]
    model_servers.assert_strict(server.steps[-1])
