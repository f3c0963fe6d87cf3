"""Reasoning: kept apart from the answer, replayed, switched and capped."""

import pytest

import model_servers
from bench.scripted_server import Reply, call_delta, llama_routes, refuse, say
from model_servers import in_pieces, shown


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(
    "reply",
    [
        Reply([{"reasoning_content": "Add them."}, {"content": "It is 4."}]),
        in_pieces("<think>Add them.</think>\n\nIt is 4."),
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(user, server, reply, stream):
    user.configure(stream=stream)
    server.script = [reply]
    events = user.events()
    assert (shown(events, "reasoning"), shown(events)) == ("Add them.", "It is 4.")
    assert events[-1]["answer"] == "It is 4."


@pytest.mark.parametrize(("text", "answer"), [("<think>It is 4.", "It is 4.")])
def test_the_answer_never_vanishes(user, server, text, answer):
    server.script = [in_pieces(text)]
    assert user.run("-p", "Sum?").stdout == (answer or text) + "\n"


@pytest.mark.parametrize(
    ("routes", "field"), [(llama_routes(), "reasoning_content"), (model_servers.vllm(), "reasoning")]
)
def test_reasoning_is_replayed_verbatim_in_the_field_that_the_server_reads(user, server, routes, field):
    server.routes = routes
    thoughts = [f" Step {n}.\n" for n in range(3)]
    server.script = [Reply([{field: text}, call_delta("glob", {"pattern": text})]) for text in thoughts]
    user.run(input="Look.\nthanks\n")
    assert [message[field] for message in server.steps[-1]["messages"] if field in message] == thoughts


def test_a_template_that_can_keep_earlier_thinking_is_told_to(user, server):
    server.routes["/props"]["chat_template"] = "{% if preserve_thinking %}"
    user.events()
    assert server.steps[0]["chat_template_kwargs"]["preserve_thinking"] is True


@pytest.mark.parametrize("setting", [None, True])
@pytest.mark.parametrize(
    ("routes", "field"),
    [
        (llama_routes(), "chat_template_kwargs"),
        (model_servers.vllm(), "chat_template_kwargs"),
        (model_servers.mlx_lm(), "chat_template_kwargs"),
        (model_servers.ollama(), "reasoning_effort"),
        (model_servers.lm_studio(), "reasoning_effort"),
        (model_servers.mlx_vlm(), "enable_thinking"),
    ],
)
def test_the_switch_reaches_each_server_in_its_own_form(user, server, routes, field, setting):
    server.routes = routes
    user.configure(enable_thinking=setting)
    user.events()
    forms = {
        "chat_template_kwargs": {"enable_thinking": bool(setting)},
        "reasoning_effort": "medium" if setting else "none",
        "enable_thinking": bool(setting),
    }
    assert {key: value for key, value in server.steps[0].items() if key in forms} == {field: forms[field]}


def test_a_server_that_refuses_the_switch_is_asked_without_it(user, server):
    server.routes = model_servers.ollama()
    user.configure(enable_thinking=True)
    server.script = [refuse(400, {"error": {"message": '"small" does not support thinking'}})]
    assert user.events()[-1]["answer"] == "Done."
    assert "reasoning_effort" not in server.steps[1]


def test_llama_server_is_given_a_thinking_budget(user, server):
    user.configure(enable_thinking=True, max_tokens=1000)
    user.events()
    assert server.steps[0]["thinking_budget_tokens"] == server.steps[0]["reasoning_budget_tokens"] == 500


@pytest.mark.parametrize(("field", "opener"), [("reasoning", ""), ("content", "<think>")])
def test_thinking_past_the_budget_is_cut_and_the_model_asked_directly(user, server, field, opener):
    server.routes = model_servers.vllm()
    user.configure(enable_thinking=True, max_tokens=200)
    musing = opener + " ".join(f"or {n}" for n in range(500))
    server.script = [in_pieces(musing, 50, field, "length"), say("It is 4.")]
    assert user.events()[-1]["answer"] == "It is 4."
    assert server.steps[1]["chat_template_kwargs"] == {"enable_thinking": False}
    assert server.steps[1]["messages"] == server.steps[0]["messages"]
