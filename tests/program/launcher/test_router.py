import http.client
import json
import os
import signal
import time

import pytest

from harness import wait_for
from launching import gguf, is_alive, launch_fixture  # noqa: F401
from routing import answer_of, chat, engines_fixture, mlx_model, router_fixture, send, with_image  # noqa: F401


def test_images_go_to_the_vision_model_and_each_server_gets_its_own_name(router):
    router.serve()
    earlier = [{"role": "user", "content": with_image("See")}, {"role": "user", "content": "And now?"}]
    replies = [
        answer_of(chat(router.port, model="seer")),
        answer_of(chat(router.port, [{"type": "text", "text": '{"type": "image_url"}'}])),
        answer_of(chat(router.port, with_image("What is it?"), model="tiny")),
        answer_of(chat(router.port, messages=earlier)),
    ]
    assert replies == ["From tiny."] * 2 + ["From seer."] * 2
    sent = [
        (request["port"] - router.port, request["body"]["model"]) for request in router.records("requests")
    ]
    assert sent == [(1, "tiny")] * 2 + [(2, "seer")] * 2
    assert [model["id"] for model in json.load(send(router.port, "/v1/models"))["data"]] == ["tiny", "seer"]
    assert json.load(send(router.port, "/slots")) == {"of": str(router.model)}


def test_the_rest_of_a_request_and_its_key_pass_unchanged(router):
    router.serve()
    fields = {"z": 0.1, "a": ["東京", None], "seed": 2**63 + 1}
    chat(router.port, headers={"Authorization": "Bearer made-up", "Cookie": "a=b"}, **fields).read()
    (request,) = router.records("requests")
    assert list(request["body"].items())[1:4] == list(fields.items())
    assert request["headers"]["authorization"] == "Bearer made-up"
    assert "cookie" not in map(str.lower, request["headers"])


def test_the_variables_name_the_models(engines, user):
    user.write("mmproj-seer-F16.gguf", gguf())
    user.env["CODER_MODEL"] = str(user.write("writer.gguf", gguf()))
    user.env["CODER_VISION_MODEL"] = str(user.write("seer.gguf", gguf()))
    engines.serve("--backend", "router")
    assert [engines.flag("--alias", start) for start in (0, 1)] == ["writer", "seer"]


def test_flags_go_to_both_servers_except_those_that_belong_to_one_model(router):
    router.serve("--parallel", 2, "--no-thinking", "--", "--mmproj", "p", "--seed", "-1", "--lora", "l")
    text, vision = (start["arguments"] for start in router.starts)
    assert text[-4:] == ["--seed", "-1", "--lora", "l"]
    assert vision[-4:] == ["--mmproj", "p", "--seed", "-1"]
    assert ("--mmproj" in text, vision.count("--mmproj")) == (False, 1)
    assert {(router.flag("--parallel", n), router.flag("--reasoning", n)) for n in (0, 1)} == {("2", "off")}


def test_with_mlx_each_server_gets_its_directory_and_its_own_thinking_switch(engines, user):
    directories = [str(mlx_model(user, name)) for name in ("writer", "seer")]
    engines.serve("--backend", "router", "--model", "writer", "--vision-model", "seer", "--", "--temp", "1")
    for content in ("Hi", with_image("Hi")):
        chat(engines.port, content, chat_template_kwargs={"enable_thinking": True}).read()
    assert [(start["kind"], "--temp" in start["arguments"]) for start in engines.starts] == [
        ("mlx_lm", True),
        ("mlx_vlm", False),
    ]
    bodies = [request["body"] for request in engines.records("requests")]
    assert [body["model"] for body in bodies] == directories
    assert [body.get("enable_thinking") for body in bodies] == [None, True]


def test_it_says_that_it_is_loading_until_both_models_answer(router, user):
    router.seer.write_bytes(gguf(loads_until="loaded"))
    process = router.start("server")
    wait_for(lambda: len(router.starts) == 2)
    assert (send(router.port, "/health").status, chat(router.port).status) == (503, 503)
    (user.home / "loaded").touch()
    assert process.stdout.readline() == router.url + "\n"
    assert send(router.port, "/health").status == 200


def test_a_piece_arrives_before_the_next_is_written_while_others_are_served(router, user):
    router.serve()
    response = chat(router.port, user="halves", stream=True)
    assert response.headers["Content-Type"] == "text/event-stream"
    assert b"first" in response.readline()
    assert answer_of(chat(router.port)) == "From tiny."
    (user.home / "go-on").touch()
    assert response.read().endswith(b"data: [DONE]\n\n")


def test_errors_and_breaks_are_passed_on(router):
    router.serve()
    refused = chat(router.port, user="refuse")
    assert (refused.status, json.load(refused)) == (429, {"error": {"message": "Too busy"}})
    with pytest.raises(http.client.IncompleteRead) as broken:
        chat(router.port, user="break", stream=True).read()
    assert b"half" in broken.value.partial


def test_a_hang_up_reaches_the_server(router):
    router.serve()
    with chat(router.port, user="endless", stream=True) as response:
        response.readline()
    assert wait_for(lambda: router.records("hang-ups"))


def test_a_hang_up_reaches_a_server_that_has_not_said_a_word(router):
    router.serve()
    connection = http.client.HTTPConnection("127.0.0.1", router.port)
    connection.request("POST", "/v1/chat/completions", json.dumps({"messages": [], "user": "silent"}))
    wait_for(lambda: router.records("requests"))
    assert not router.records("hang-ups")
    connection.close()
    assert wait_for(lambda: router.records("hang-ups"))


def test_a_client_that_does_not_read_holds_the_server_back_but_not_our_end(router, user):
    process = router.serve()
    sent = user.home / "sent"

    def has_stalled():
        before = sent.read_text()
        time.sleep(0.3)
        return sent.read_text() == before

    with chat(router.port, user="flood", stream=True):
        wait_for(lambda: sent.exists() and has_stalled())
        assert int(sent.read_text()) < 100 * 2**20
        process.terminate()
        assert process.wait(20) == 130
    assert not any(is_alive(start["pid"]) for start in router.starts)


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://localhost:3000"}, {"Origin": "null"}, {"Host": "a.test"}]
)
def test_a_web_page_is_refused(router, headers):
    router.serve()
    for response in (chat(router.port, headers=headers), send(router.port, "/v1/models", headers=headers)):
        assert response.status == 403
        assert "Access-Control-Allow-Origin" not in response.headers
    assert not router.records("requests")


def test_a_crash_of_one_model_leaves_the_other_and_is_fixed(router):
    router.serve()
    os.kill(router.starts[1]["pid"], signal.SIGKILL)
    assert answer_of(chat(router.port)) == "From tiny."
    statuses = []
    wait_for(lambda: statuses.append(chat(router.port, with_image("Hi")).status) or statuses[-1] == 200)
    assert set(statuses) <= {502, 503, 200}
    assert [router.flag("--alias", start) for start in range(len(router.starts))] == ["tiny", "seer", "seer"]
