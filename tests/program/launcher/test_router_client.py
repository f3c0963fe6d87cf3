"""The agent, with the router as its server."""

import subprocess

import pytest

from harness import of_type, wait_for
from launching import gguf, is_alive, launch_fixture  # noqa: F401
from routing import IMAGE, engines_fixture, mlx_model, router_fixture  # noqa: F401


def converse(router, user, lines):
    user.write("a.png", IMAGE)
    return "".join(router.start(stdin=subprocess.PIPE).communicate(lines, timeout=60))


def steps(router):
    requests = router.records("requests")
    return [(one["port"] - router.port, one["body"]) for one in requests if one["body"]["max_tokens"] > 64]


@pytest.mark.parametrize(("tools", "field"), [(True, "tools"), (False, "grammar")])
def test_it_learns_the_window_and_the_tools_of_the_text_model(router, user, tools, field):
    router.model.write_bytes(gguf(window=12000, tools=tools))
    router.serve("--thinking")
    events = user.events()
    assert events[-1]["answer"] == "From tiny."
    assert of_type(events, "reply_finished")[0]["window"] == 12000
    body = steps(router)[0][1]
    assert field in body
    assert body["chat_template_kwargs"]["enable_thinking"] == tools  # never under a grammar


def test_behind_mlx_it_learns_them_from_the_models_files(engines, user):
    mlx_model(user, "writer", template="{{ messages }}", text_config={"max_position_embeddings": 9000})
    mlx_model(user, "seer")
    engines.serve("--backend", "router", "--model", "writer", "--vision-model", "seer")
    events = user.events()
    assert of_type(events, "reply_finished")[0]["window"] == 9000
    assert 'tool_mode is "prompt"' in of_type(events, "notice")[0]["text"]


def test_a_vision_model_without_tool_calls_keeps_the_tools_in_another_mode(router, user):
    router.seer.write_bytes(gguf(tools=False))
    router.serve()
    shown = converse(router, user, "Hi\n/img a.png What is it?\n")
    assert "From tiny." in shown
    assert "From seer." in shown
    assert [(port, "tools" in body, "grammar" in body) for port, body in steps(router)] == [
        (1, True, False),
        (2, False, True),
    ]


def test_a_vision_model_with_a_smaller_window_gets_a_shorter_history(router, user):
    router.seer.write_bytes(gguf(window=4096, refuses_over=14000))
    router.serve()
    shown = converse(router, user, f"{'word ' * 1000}\n" * 4 + "/img a.png What is it?\n")
    assert "From seer." in shown


@pytest.mark.parametrize("killed", [False, True])
def test_auto_start_shares_a_router_that_ends_with_the_last_agent(router, user, killed):
    router.configure(**router.settings, auto_start=True, parallel=2, server_args=["--threads", "1"])
    user.write("agent.toml", "not read by the router")
    first = router.chat()
    second = router.chat()
    first.kill()
    user.write("a.png", IMAGE)
    print("/img a.png What is it?", file=second.stdin, flush=True)
    assert any("From seer." in line for line in second.stdout)
    assert len(router.starts) == 2
    assert (router.flag("--parallel"), router.flag("--threads")) == ("2", "1")
    second.kill() if killed else second.stdin.close()
    wait_for(lambda: not any(is_alive(start["pid"]) for start in router.starts))


def test_auto_start_downloads_in_the_agent_and_shows_why_a_model_failed(router, user):
    router.hub.repositories["maker/seer"] = {"seer-Q8_0.gguf": b"GGUF broken", "mmproj-F16.gguf": gguf()}
    router.configure(backend="router", vision_model="maker/seer", auto_start=True)
    events = user.events()
    assert any(event.get("stage") == "downloading" for event in events)
    assert "JSONDecodeError" in events[-1]["reason"]
    assert router.hub.listed == ["maker/seer"]
    assert not is_alive(router.starts[0]["pid"])
