"""The plain protocol, as a client that was written for the earlier program uses it."""

import pytest

from attachment_files import png, seeing
from bench.scripted_server import Reply, call, refuse, say
from edge_client import Device, audio_seconds
from edge_helpers import images_in, rig_fixture, seconds_to_say, silence, speech  # noqa: F401
from web_helpers import closed_url


def test_speech_is_answered_once_with_text_emotion_and_audio(rig):
    rig.server.script = [Reply([{"content": piece} for piece in ("[Ha", "ppy]", " Hello. It is", " sunny.")])]
    device = rig.device().activate()
    rig.speak(device, "How is the weather?")
    response = device.expect("agent_response", text="Hello. It is sunny.", emotion="Happy")
    assert set(response) == {"event", "text", "emotion", "audio_format", "audio_data"}
    assert rig.speech.said == ["Hello.", "It is sunny."]
    assert audio_seconds(response) >= seconds_to_say(*rig.speech.said) - 0.01
    device.end()
    (step,) = rig.server.steps
    assert step["messages"][-1]["content"].endswith("How is the weather?")
    assert "[Surprised]" in step["messages"][0]["content"]
    assert all(body["max_tokens"] == 1 for body in rig.server.requests if body != step), "only a warm-up"


@pytest.mark.parametrize("way", ["query", "cookie"])
def test_the_token_may_come_in_the_query_or_as_a_sign_in(rig, way):
    site = rig.start()
    if way == "query":
        device = Device(f"{rig.url}?token={site.token}")
    else:
        cookie, key = site.request("GET", f"/?token={site.token}", headers={}).sign_in.values()
        device = Device(f"ws://127.0.0.1:{site.port}/edge?key={key}", {"Cookie": cookie, "Origin": site.url})
    device.activate().end()
    device.close()


def test_audio_opens_a_session_whose_history_ends_with_it(rig):
    device = rig.device()
    rig.speak(device, "My word is quince.", request_id="its-own", unknown_field=1)
    device.expect("ui_control", command="show_avatar")
    device.expect("agent_response", text="Done.", emotion="Neutral")
    device.send("an_unknown_event", x=1)
    device.send("status_update", state="active")
    rig.speak(device, "And again?")
    device.expect("agent_response")
    device.send("status_update", state="disconnected")
    device.expect("ui_control", command="hide_avatar")
    device.send("session_end")
    rig.ask(device.activate(), "And now?")
    assert ["quince" in str(step) for step in rig.server.steps] == [True, True, False]


def test_the_latest_image_goes_with_the_next_speech_only(rig):
    rig.server.routes = seeing()
    device = rig.device()
    device.send("vision_input", png(8, 8))
    device.send("vision_input", png(16, 8))
    device.activate().send("audio_input", silence())
    device.expect("agent_response", text="")
    assert not rig.server.steps
    rig.ask(device, "What is this?")
    rig.ask(device, "Thank you very much.")
    assert [images_in(step["messages"][-1:]) for step in rig.server.steps] == [[(16, 8)], []]


@pytest.mark.parametrize(("tool", "kind"), [("get_image", "camera"), ("get_audio", "microphone")])
def test_the_answer_to_a_media_request_goes_to_the_tool_and_starts_no_turn(rig, tool, kind):
    rig.server.routes = seeing()
    rig.server.script = [call(tool, reason="To help you."), say("[Surprised] Oh!")]
    device = rig.device().activate()
    rig.speak(device, "Check on me.")
    request = device.expect("media_request", kind=kind, reason="To help you.")
    assert set(request) == {"event", "kind", "request_id", "reason"}
    answer = ("vision_input", png(12, 8)) if kind == "camera" else ("audio_input", speech())
    rig.speech.transcripts.append("The kettle is boiling.")
    device.send(*answer, request_id=request["request_id"])
    device.expect("agent_response", text="Oh!", emotion="Surprised")
    device.send(*answer, request_id=request["request_id"])
    device.end()
    _, second = rig.server.steps
    assert images_in(second["messages"]) == [(12, 8)] if kind == "camera" else "kettle" in str(second)


def test_only_the_last_step_is_spoken(rig):
    first = call("list_dir")
    rig.server.script = [
        Reply([{"content": "[Thinking] One moment. "}, *first.deltas], first.finish),
        say("Empty."),
    ]
    response = rig.ask(rig.device().activate(), "What files are there?")
    assert response["text"] == "Empty."
    assert audio_seconds(response) == pytest.approx(seconds_to_say("Empty."), abs=0.05)


def test_inputs_wait_their_turn_and_are_answered_in_order(rig):
    rig.server.otherwise = lambda body: say(body["messages"][-1]["content"][-2:])
    device = rig.device().activate()
    rig.speak(device, "Question number 1.")
    device.send("audio_input", silence())
    rig.speak(device, "Question number 2.")
    assert [device.expect("agent_response")["text"] for _ in range(3)] == ["1.", "", "2."]
    assert len(rig.speech.heard) == 2, "silence never reaches speech to text"


def test_a_failure_is_the_response_and_the_next_turn_works(rig):
    rig.server.script = [refuse(400, {"error": {"message": "No such model"}})]
    device = rig.device().activate()
    failed = rig.ask(device, "Are you there?")
    assert "No such model" in failed["error"] and failed["text"] == failed["error"]
    device.send("audio_input", b"This is no audio file.")
    assert "WAV" in device.expect("agent_response")["error"]
    assert "error" not in rig.ask(device, "Are you there now?")
    assert rig.speech.said == ["Done."]


@pytest.mark.parametrize("key", ["base_url", "speech.stt_url", "speech.tts_url"])
def test_a_server_that_is_down_is_named_and_without_a_voice_the_text_arrives(rig, key):
    with closed_url() as url:
        rig.start(**{key: url})
        response = rig.ask(rig.device().activate(), "Are you there?")
    assert url.split("/")[2] in response["error"] and "audio_data" not in response
    assert response["text"] == ("Done." if key == "speech.tts_url" else response["error"])


def test_a_text_only_model_converses_with_the_camera_on(rig):
    device = rig.device().activate()
    responses = []
    for words in ("Good morning to you.", "What do you see?"):
        device.send("vision_input", png())
        responses.append(rig.ask(device, words))
    assert [(each["text"], "error" in each) for each in responses] == [("Done.", False)] * 2
    assert "text-only" in responses[0]["notice"] and "notice" not in responses[1]


def test_a_broken_image_does_not_cost_the_turn(rig):
    rig.server.routes = seeing()
    device = rig.device().activate()
    device.send("vision_input", png(64, 64, rows=3))
    response = rig.ask(device, "What do you see?")
    assert response["text"] == "Done." and "broken" in response["notice"]
