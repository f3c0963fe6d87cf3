"""No speech is lost: what is taken for an echo, what the device is told of it, and what outlasts a kill."""

import signal
import threading
import time

import pytest

from bench.scripted_server import call, say
from edge_helpers import ALL_FEATURES, rig_fixture, speech  # noqa: F401
from harness import wait_for
from memory_helpers import Remembering
from web_helpers import held

PAIRS = [
    ("I will turn on the kitchen light.", "No, turn off the kitchen light."),
    ("A timer for fifteen minutes.", "A timer for fifty minutes."),
    ("おはようございます。", "おはようございます"),
]


def sounding(rig, reply, **status):
    """A device whose speaker is saying that."""
    rig.server.script = [say(reply)]
    device = rig.device().activate(features=ALL_FEATURES, **status)
    rig.type(device, "Hello.")
    device.send("playback", state="started")
    return device


@pytest.mark.parametrize(("reply", "words"), PAIRS)
@pytest.mark.parametrize("how", ["headphones", "push to talk", "afterwards"])
def test_speech_that_our_sound_cannot_have_reached_is_heard(rig, how, reply, words):
    device = sounding(rig, reply, headphones=how == "headphones")
    if how == "afterwards":
        device.send("playback", state="finished")
        time.sleep(0.8)  # The recording is made.
    rig.speak(device, words, sound=speech(0.5), push_to_talk=how == "push to talk")
    assert device.until("transcript") == {"event": "transcript", "text": words}
    device.until("agent_response")
    assert words in rig.server.steps[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(("reply", "words"), PAIRS)
def test_what_may_be_an_echo_is_dropped_and_the_device_is_notified(rig, reply, words):
    device = sounding(rig, reply)
    rig.speak(device, words)
    assert device.until("transcript")["dropped"] == {"reason": "echo", "text": words}


def test_a_plain_device_is_heard_once_the_reply_has_had_time_to_play(rig):
    rig.server.script = [say("At fifteen.")]
    device = rig.device().activate()
    rig.ask(device, "How many?")
    time.sleep(1.8)
    rig.speak(device, "At fifteen?", sound=speech(0.5))
    assert device.expect("agent_response")["text"] == "Done."


def test_a_reply_that_had_no_sound_has_no_echo(rig):
    rig.speech.routes[rig.speech.TTS] = lambda _: b"no sound"
    device = sounding(rig, PAIRS[0][0])
    rig.speak(device, PAIRS[0][1])
    assert device.until("transcript")["text"] == PAIRS[0][1]


def test_a_press_to_say_more_keeps_what_was_said_before(rig):
    go_on = threading.Event()
    rig.server.script = [held(go_on, "Well")]
    device = rig.device().activate(features=["streaming", "text"])
    device.send("text_input", text="First.")
    wait_for(lambda: rig.server.steps)
    device.send("text_input", text="Second.")
    device.send("interrupt", keep_input=True)
    device.send("text_input", text="Third.")
    wait_for(lambda: all(words in str(rig.server.steps[-1]) for words in ("Second.", "Third.")))
    go_on.set()


def kill_while_two_are_unanswered(rig, **settings):
    go_on = threading.Event()
    site = rig.start(**settings)
    rig.server.script = [call("list_files"), held(go_on, "Let me see. And")]
    device = rig.device().activate(features=["streaming"])
    rig.speak(device, "The plumber comes on Friday.")
    device.until("agent_sentence")
    rig.speak(device, "鍵は植木鉢の下です。")
    device.until("transcript")
    site.stop(signal.SIGKILL)
    go_on.set()
    site = rig.start(**settings)
    wait_for(lambda: not any((rig.data / "edge/sessions").iterdir()))
    return site


def test_what_was_heard_before_a_kill_goes_to_memory(rig):
    memory = Remembering(rig.user)
    kill_while_two_are_unanswered(rig, **{"memory.enabled": True})
    assert memory.texts("turn") == ["The plumber comes on Friday.", "鍵は植木鉢の下です。"]


def test_with_memory_off_it_becomes_a_conversation_that_can_go_on(rig):
    site = kill_while_two_are_unanswered(rig)
    listed = site.get("/api/conversations")["conversations"]
    (found,) = [each for each in listed if each["title"] == "The plumber comes on Friday."]
    stream = site.stream(found["id"])
    site.do(found["id"], "messages", text="Did you get that?")
    stream.until("turn_finished")
    assert "Friday.\\n鍵は植木鉢の下です。" in str(rig.server.steps[-1])


def test_what_the_model_could_not_answer_goes_to_memory(rig):
    memory = Remembering(rig.user)
    rig.start(**{"memory.enabled": True, "base_url": rig.speech.url + "/no-model/v1"})
    device = rig.device().activate()
    assert rig.ask(device, "The plumber comes on Friday.")["error"]
    device.end()
    wait_for(lambda: memory.texts("turn") == ["The plumber comes on Friday."])
