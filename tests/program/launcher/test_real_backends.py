"""With the real llama-server behind the router, and with the real mlx_lm.server."""

import json
import shutil
import subprocess

import pytest

from harness import is_listening, of_type, wait_for
from launching import CACHE, HAS_ENGINE, MODELS, TINY_MODEL, free_port
from routing import answer_of, chat, png, send, with_image

VISION_MODEL = MODELS / "SmolVLM-256M-Instruct-Q8_0.gguf"
TINY_WEIGHTS = MODELS / "SmolLM2-135M-Instruct"
HAS_MLX = shutil.which("mlx_lm.server") or (CACHE / "local-automata/mlx/bin/mlx_lm.server").exists()
REMEDY = "`./check real` gets them"
needs_llama = pytest.mark.skipif(
    not (HAS_ENGINE and TINY_MODEL.exists() and VISION_MODEL.exists()),
    reason=f"llama-server or a model is missing; {REMEDY}",
)
needs_mlx = pytest.mark.skipif(
    not (HAS_MLX and TINY_WEIGHTS.exists()), reason=f"mlx_lm.server or its model is missing; {REMEDY}"
)
pytestmark = pytest.mark.real_model

HELLO = """
#   # ##### #     #      ###
#   # #     #     #     #   #
#   # #     #     #     #   #
##### ####  #     #     #   #
#   # #     #     #     #   #
#   # #     #     #     #   #
#   # ##### ##### #####  ###
""".strip().splitlines()


def image_of(lines, size=512, dot=12):
    left, top = (size - len(max(lines, key=len)) * dot) // 2, (size - len(lines) * dot) // 2
    inked = {(x, y) for y, line in enumerate(lines) for x, mark in enumerate(line) if mark == "#"}
    return png(
        [
            [0 if ((x - left) // dot, (y - top) // dot) in inked else 255 for x in range(size)]
            for y in range(size)
        ]
    )


@pytest.fixture
def port(user):
    """Settings go to `user.prepare`. Afterwards, nothing may be left listening."""
    port = free_port()
    user.env["XDG_CACHE_HOME"] = str(CACHE)
    usual = {"base_url": f"http://127.0.0.1:{port}/v1", "temperature": 0, "max_tokens": 24}
    user.prepare = lambda **settings: user.configure(**usual | settings)
    yield port
    wait_for(lambda: not any(is_listening(port + offset) for offset in range(3)))


@needs_llama
def test_through_the_router_the_vision_model_reads_a_word_and_the_text_model_answers_text(user, port):
    user.prepare(
        backend="router", auto_start=True, model=str(TINY_MODEL), vision_model=str(VISION_MODEL), tools=[]
    )
    user.write("sign.png", image_of(HELLO))
    agent = user.start(stdin=subprocess.PIPE)
    try:
        assert agent.stdout.readline().startswith("local-automata"), agent.stderr.read()
        routes = json.load(send(port, "/props"))["routes"]
        reply = json.load(
            chat(port, "What is the capital of France?", timeout=300, temperature=0, max_tokens=24)
        )
        shown, errors = agent.communicate("/img sign.png What word is written in the image?\n", timeout=600)
    finally:
        agent.kill()

    assert (routes["text"]["window"], routes["text"]["tools"]) == (8192, False)
    assert reply["model"] == TINY_MODEL.stem
    assert "Paris" in reply["choices"][0]["message"]["content"]
    assert "hello" in shown.lower(), errors


@needs_llama
def test_a_gguf_file_that_was_cut_short_is_named_as_such(user, port):
    user.prepare()
    with TINY_MODEL.open("rb") as whole:
        user.write("cut.gguf", whole.read(5_000_000))
    done = user.run("server", "--model", "cut.gguf")
    assert done.returncode == 1
    assert "broken download" in done.stderr


@needs_mlx
def test_the_agent_talks_to_the_mlx_server_that_we_started(user, port):
    user.prepare(tools=[], instructions_file=str(user.write("short.md", "Be brief.")), max_tokens=12)
    server = user.start("server", "--backend", "mlx", "--model", TINY_WEIGHTS, "--no-thinking")
    try:
        assert server.stdout.readline().startswith("http://"), server.stderr.read()
        assert answer_of(chat(port, timeout=300, max_tokens=2))
        assert "Only 'text'" in chat(port, with_image("Hi"), max_tokens=1).read().decode()
        done = user.run("-p", "What is the capital of France?", "--json", timeout=600)
    finally:
        server.kill()
        server.wait()

    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert events[-1]["answer"], done.stderr
    reply = of_type(events, "reply_finished")[0]
    assert reply["window"] == 8192
    assert reply["prompt_tokens"] > 0


@needs_mlx
def test_weights_that_were_cut_short_are_named_as_such(user, port):
    shutil.copytree(TINY_WEIGHTS, user.directory / "cut", ignore=shutil.ignore_patterns("*.safetensors"))
    with (TINY_WEIGHTS / "model.safetensors").open("rb") as whole:
        user.write("cut/model.safetensors", whole.read(5_000_000))
    user.prepare(backend="mlx", auto_start=True, model=str(user.directory / "cut"))
    done = user.run("-p", "Hi", timeout=300)
    assert done.returncode == 1
    assert "broken download" in done.stderr
