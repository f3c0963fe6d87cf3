"""Speech to text, as a device meets it."""

import base64
import io
import shutil
import subprocess
import wave

import pytest

from bench.scripted_server import say
from edge_helpers import rig_fixture  # noqa: F401
from speech_helpers import (
    noise_wav,
    real_speech_fixture,  # noqa: F401
    silence_wav,
    speech_wav,
    wav_of,
)

OPENAI_ROUTE = "/v1/audio/transcriptions"


def hear(rig, device, sound=None, words="Hello."):
    rig.speak(device, words, sound)
    return device.expect("agent_response")


def fields_sent(rig):
    return {name: value for name, value in rig.speech.heard[-1].fields.items() if name != "file"}


def test_whisper_cpp_gets_16_khz_the_language_and_a_window_that_fits(rig):
    rig.start(language="ja")
    device = rig.device().activate()
    hear(rig, device, speech_wav(2, rate=48000))
    assert fields_sent(rig) == {"language": "ja", "response_format": "json", "audio_ctx": "512"}
    with wave.open(io.BytesIO(rig.speech.heard[0].fields["file"])) as sent:
        assert sent.getparams()[:4] == (1, 2, 16000, 32000)
    hear(rig, device, speech_wav(12, rate=4000))
    assert 12 * 50 < int(fields_sent(rig)["audio_ctx"]) < 1000
    hear(rig, device, speech_wav(29, rate=4000))
    assert fields_sent(rig)["audio_ctx"] == "0"


@pytest.mark.parametrize(("language", "sent"), [("pt-BR", {"language": "pt"}), ("auto", {})])
def test_an_openai_endpoint_gets_only_its_own_fields_and_the_key(rig, language, sent):
    rig.user.env["EARS"] = "s3cret"
    speech = {"stt_url": rig.speech.url + OPENAI_ROUTE, "language": language, "api_key_env": "EARS"}
    rig.start(**{f"speech.{key}": value for key, value in speech.items()})
    hear(rig, rig.device().activate())
    assert fields_sent(rig) == {"model": "whisper-1", "response_format": "json"} | sent
    assert rig.speech.heard[0].headers["Authorization"] == "Bearer s3cret"


def test_whisper_cpp_on_openais_route_is_known_from_its_first_answer(rig):
    rig.speech.name = "whisper.cpp"
    rig.start(**{"speech.stt_url": rig.speech.url + OPENAI_ROUTE, "speech.language": "auto"})
    device = rig.device().activate()
    hear(rig, device)
    hear(rig, device, words=" A seg\nment.\n")
    assert fields_sent(rig) == {"language": "auto", "response_format": "json", "audio_ctx": "512"}
    assert b"A segment." in rig.server.received[-1].raw


def test_silence_and_noise_reach_no_server_and_a_sign_off_starts_no_turn(rig):
    rig.speech.otherwise = "ご視聴ありがとうございました"
    device = rig.device().activate()
    for sound, requests in [(silence_wav(3), 0), (noise_wav(), 0), (speech_wav(), 1)]:
        device.send("audio_input", sound)
        assert device.expect("agent_response")["text"] == ""
        assert len(rig.speech.heard) == requests
    assert not any("ご視聴" in str(request.body) for request in rig.server.received)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.parametrize(("voice", "gain"), [("ja", 1), ("ja", 0.005), ("ja+whisper", 0.1)])
def test_a_real_good_night_is_heard_however_quiet(rig, voice, gain):
    spoken = subprocess.check_output(["espeak-ng", "--stdout", "-v", voice, "おやすみなさい"])
    quiet = wav_of([gain * sample / 32768 for sample in memoryview(spoken[44:]).cast("h")], 22050)
    assert hear(rig, rig.device().activate(), spoken if gain == 1 else quiet, "おやすみなさい")["text"]
    assert "おやすみなさい" in str(rig.server.received[-1].body)


def test_each_failure_names_its_cause(rig):
    device = rig.device().activate()
    for answer, words in [
        ((500, b"failed to process audio"), "failed to process audio"),
        ((200, {"error": "failed to read WAV file"}), "failed to read WAV file"),
        ((401, {}), "`api_key_env`"),
        ((404, b""), "no such route"),
        ((200, b"<html>"), "`stt_url`"),
        ((200, bytes(17 << 20)), "16 MiB"),
    ]:
        rig.speech.routes[rig.speech.STT] = lambda _, answer=answer: answer
        assert words in hear(rig, device)["error"]


def test_with_no_server_it_says_how_to_start_one(rig):
    rig.start(**{"speech.stt_url": None})
    assert "`local-automata speech`" in hear(rig, rig.device().activate())["error"]


def has_most_of(words, heard):
    """Piper never says a thing the same way twice, and the tiny model mishears a word now and then."""
    return 2 * sum(word in heard.lower() for word in words.split()) > len(words.split())


@pytest.mark.real_model
def test_a_spoken_question_gets_a_spoken_answer(rig, real_speech):
    """With the real whisper-server and Piper."""
    rig.start(**dict.fromkeys(rig.speech.settings))
    rig.server.script = [say("The weather is **sunny** today. Have a nice walk in the park.")]
    device = rig.device().activate()
    device.send("audio_input", real_speech.say("What is the weather like this morning?"))
    response = device.expect("agent_response")

    assert has_most_of(
        "what weather like this morning", rig.server.received[-1].body["messages"][-1]["content"]
    )
    heard = real_speech.hear(base64.b64decode(response["audio_data"])).lower()
    assert has_most_of("weather sunny today", heard)
    assert has_most_of("nice walk park", heard)
    assert "asterisk" not in heard
