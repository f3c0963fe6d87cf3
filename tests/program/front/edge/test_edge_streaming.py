"""Sentence by sentence, interruption, and the assistant's own voice."""

import threading

import pytest

from attachment_files import png, seeing
from bench.scripted_server import Reply, call, say
from edge_client import TIMEOUT, audio_seconds
from edge_helpers import ALL_FEATURES, images_in, rig_fixture, silence, speech  # noqa: F401
from harness import wait_for
from web_helpers import held

LONG_REPLY = "The meeting starts at three in the afternoon. Bring the blue folder with you."


def chatter():
    return Reply(part for number in range(3000) for part in ({"content": f"This is line {number}. "}, 0.02))


def test_a_sentence_sounds_while_the_model_is_still_writing(rig):
    go_on = threading.Event()

    def pieces():
        yield from ({"content": letter} for letter in "[Happy]はい。気")
        go_on.wait(TIMEOUT)
        yield from ({"content": letter} for letter in "温は12.5度です！[Sad]傘は１，２００円です。")

    rig.server.script = [Reply(pieces())]
    device = rig.device().activate(features=["streaming"])
    rig.speak(device, "今日の天気は？")
    device.expect("agent_state", state="hearing")
    device.expect("transcript", text="今日の天気は？")
    device.expect("agent_state", state="thinking")
    assert audio_seconds(device.expect("agent_sentence", text="はい。", emotion="Happy")) > 0
    go_on.set()
    device.expect("agent_sentence", text="気温は12.5度です！", emotion="Happy")
    device.expect("agent_sentence", text="傘は１，２００円です。", emotion="Sad")
    whole = "はい。気温は12.5度です！傘は１，２００円です。"
    assert device.next() == {"event": "agent_response", "text": whole, "emotion": "Happy", "streamed": True}
    device.expect("agent_state", state="idle")


def test_markdown_and_reasoning_are_not_read_aloud(rig):
    written = "## 結果\n**完了** ✅ [詳細](http://a.test)\n\n```py\nprint(a[i])\n```"
    rig.server.script = [say("<think>x</think>" + written)]
    device = rig.device().activate(features=ALL_FEATURES)
    assert rig.type(device, "どうなった？")["text"] == written
    assert "".join(sentence["text"] for sentence in device.all("agent_sentence")) == written
    spoken = " ".join(rig.speech.said)
    assert all(word in spoken for word in ("結果", "完了", "詳細"))
    assert not any(part in spoken for part in ("#", "*", "✅", "http", "print", "think", "["))


def test_words_before_a_tool_are_spoken_and_the_tool_is_named(rig):
    first = call("list_dir")
    rig.server.script = [
        Reply([{"content": "[Thinking] One moment."}, *first.deltas], first.finish),
        say("[Happy] It is empty."),
    ]
    device = rig.device().activate(features=ALL_FEATURES)
    response = rig.type(device, "What files are there?")
    assert (response["text"], response["emotion"]) == ("One moment.\nIt is empty.", "Happy")
    assert [sentence["emotion"] for sentence in device.all("agent_sentence")] == ["Thinking", "Happy"]
    assert {"event": "agent_state", "state": "working", "tool": "list_dir"} in device.seen


@pytest.mark.parametrize(
    ("settings", "before"),
    [
        ({"stream": False}, ""),
        ({"tool_mode": "prompt"}, ""),
        ({"tool_mode": "constrained"}, "Thought: Done.\nAnswer: "),
    ],
)
def test_the_mark_is_read_in_every_mode(rig, settings, before):
    rig.start(**settings)
    rig.server.script = [say(before + "[Sad] It is raining. Stay in.")]
    response = rig.type(rig.device().activate(features=ALL_FEATURES), "How is the weather?")
    assert (response["text"], response["emotion"]) == ("It is raining. Stay in.", "Sad")
    assert rig.speech.said == ["It is raining.", "Stay in."]


def test_one_interrupt_stops_speech_generation_and_what_waits(rig):
    rig.server.script = [chatter()]
    device = rig.device().activate(features=["streaming", "text"])
    device.send("text_input", text="Count.")
    device.until("agent_sentence")
    device.send("text_input", text="Withdrawn.")
    device.send("interrupt")
    response = device.until("agent_response")
    assert response["interrupted"]
    assert response["text"] == "".join(sentence["text"] for sentence in device.all("agent_sentence"))
    device.expect("agent_response", text="", interrupted=True)
    device.expect("agent_state", state="idle")
    wait_for(lambda: any(received.abandoned for received in rig.server.received))
    assert rig.type(device, "Go on.")["text"] == "Done."
    assert "line 0" in str(rig.server.steps[-1]) and "Withdrawn" not in str(rig.server.steps)


def test_speech_stops_a_running_command_and_starts_the_next_turn(rig):
    rig.start(sandbox="off")
    rig.server.script = [call("run_command", command="touch begun; sleep 100"), say("はい、止めました。")]
    device = rig.device().activate(features=ALL_FEATURES)
    device.send("text_input", text="ビルドして")
    wait_for((rig.user.directory / "begun").exists)
    rig.speak(device, "待って")
    assert device.until("agent_response")["interrupted"]
    assert device.until("agent_response")["text"] == "はい、止めました。"
    assert rig.server.steps[-1]["messages"][-1]["content"].endswith("待って")


def test_words_that_follow_at_once_lose_nothing(rig):
    device = rig.device().activate(features=ALL_FEATURES)
    for text in ("First part.", "Second part.", "Third part."):
        device.send("text_input", text=text)
    for _ in range(3):
        last = device.until("agent_response")
    assert last["text"] == "Done."
    assert all(f"{part} part." in str(rig.server.steps[-1]) for part in ("First", "Second", "Third"))


def test_its_own_voice_and_silence_neither_interrupt_nor_start_a_turn(rig):
    go_on = threading.Event()
    rig.server.script = [held(go_on, LONG_REPLY + " And")]
    device = rig.device().activate(features=ALL_FEATURES)
    other = rig.device().activate(features=["streaming"])
    device.send("text_input", text="When is it?")
    device.until("agent_sentence")
    device.until("agent_sentence")
    device.send("playback", state="started")
    for listener in (device, other):
        rig.speak(listener, "bring the blue folder with you")
        assert listener.until("transcript")["text"] == ""
    device.send("audio_input", silence())
    assert device.until("transcript")["text"] == ""
    rig.speak(device, "ご視聴ありがとうございました")
    assert device.until("transcript")["text"] == ""
    go_on.set()
    assert "interrupted" not in device.until("agent_response")
    device.send("playback", state="finished")
    rig.speak(device, "Bring the blue holder with you.", sound=speech(4))
    assert device.until("transcript")["text"] == ""
    assert len(rig.server.steps) == 1
    rig.speak(device, "おやすみなさい")
    assert device.until("transcript")["text"] == "おやすみなさい"


def test_a_plain_device_that_hears_itself_gets_an_empty_response(rig):
    rig.server.script = [say(LONG_REPLY)]
    device = rig.device().activate()
    rig.ask(device, "When is it?")
    rig.speak(device, "Bring the blue folder with you.", sound=speech(4))
    assert device.next() == {"event": "agent_response", "text": "", "emotion": "Neutral"}
    assert len(rig.server.steps) == 1


def test_a_device_that_cannot_interrupt_is_not_heard_while_it_sounds(rig):
    device = rig.device().activate(features=["streaming"])
    device.send("playback", state="started")
    device.send("audio_input", speech())
    assert device.until("transcript")["text"] == "" and not rig.speech.heard
    device.send("playback", state="finished")
    rig.speak(device, "Can you hear me now?")
    assert device.until("transcript")["text"] == "Can you hear me now?"


def test_a_camera_that_is_switched_off_takes_its_image_with_it(rig):
    rig.server.routes = seeing()
    device = rig.device().activate(features=ALL_FEATURES)
    device.send("vision_input", png())
    device.send("vision_input", b"")
    rig.type(device, "What do you see?")
    assert images_in(rig.server.steps[0]["messages"]) == []
