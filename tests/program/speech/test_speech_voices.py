"""Each engine of text to speech gets the requests that it documents."""

import shutil

import pytest

from bench.scripted_server import say
from edge_client import audio_seconds
from edge_helpers import rig_fixture, seconds_to_say  # noqa: F401

TEXT = "A&B=1+1%ですね？"
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")


def with_voice(rig, **speech):
    rig.start(**{f"speech.{key}": value for key, value in speech.items()})
    return rig.device().activate()


def reply(rig, device, text=TEXT):
    rig.server.script.append(say(text))
    return rig.ask(device, "Please speak up.")


def requests(rig):
    return [(asked.path, asked.fields) for asked in rig.speech.asked if asked.path != rig.speech.STT]


def test_openai(rig):
    response = reply(rig, with_voice(rig, tts_model="kokoro", voice="af_sky", speed=1.25))
    assert audio_seconds(response) == pytest.approx(seconds_to_say(TEXT), abs=0.01)
    body = {"model": "kokoro", "input": TEXT, "voice": "af_sky", "response_format": "wav", "speed": 1.25}
    assert requests(rig) == [("/v1/audio/speech", body)]


@pytest.mark.parametrize(
    ("voice", "style"), [(None, "1"), (8, "8"), ("ずんだもん", "3"), ("四国めたん／あまあま", "0")]
)
def test_voicevox(rig, voice, style):
    device = with_voice(rig, tts_engine="voicevox", tts_url=rig.speech.url + "/", voice=voice, speed=1.5)
    assert audio_seconds(reply(rig, device)) > 0
    assert requests(rig)[-2:] == [
        ("/audio_query", {"speaker": style, "text": TEXT}),
        ("/synthesis", {"speaker": style, "kana": TEXT, "speedScale": 1.5}),
    ]


@pytest.mark.parametrize(
    ("voice", "uuid", "style"), [(None, "uuid-0", 2), (1, "uuid-1", 1), ("uuid-1:3", "uuid-1", 3)]
)
def test_coeiroink(rig, voice, uuid, style):
    device = with_voice(rig, tts_engine="coeiroink", tts_url=rig.speech.url, voice=voice)
    assert audio_seconds(reply(rig, device, "はい。" + TEXT)) > 0
    assert [path for path, _ in requests(rig)] == ["/v1/speakers", "/v1/synthesis", "/v1/synthesis"]
    sent = requests(rig)[-1][1]
    assert (sent.pop("speakerUuid"), sent.pop("styleId"), sent.pop("text")) == (uuid, style, TEXT)
    scales = {f"{name}Scale" for name in ("speed", "volume", "pitch", "intonation")}
    assert sent.keys() == scales | {"prePhonemeLength", "postPhonemeLength", "outputSamplingRate"}


def test_an_unknown_character_names_the_nearest_and_the_text_arrives(rig):
    response = reply(
        rig, with_voice(rig, tts_engine="voicevox", tts_url=rig.speech.url, voice="ずんたもん/ノーマル")
    )
    assert response["text"] == TEXT
    assert "ずんだもん/ノーマル" in response["error"]


def test_piper(rig):
    reply(rig, with_voice(rig, tts_engine="piper", tts_url=rig.speech.url, voice=4, speed=2))
    assert requests(rig) == [("/synthesize", {"text": TEXT, "speaker_id": 4, "length_scale": 0.5})]


def test_an_older_piper_is_found_at_its_root_once(rig):
    rig.speech.routes["/"] = rig.speech.routes.pop("/synthesize")
    device = with_voice(rig, tts_engine="piper", tts_url=rig.speech.url, voice="en_GB-cori-high")
    assert audio_seconds(reply(rig, device, "One. Two.")) > 0
    assert [path for path, _ in requests(rig)] == ["/synthesize", "/", "/"]
    assert requests(rig)[-1][1] == {"text": "Two.", "voice": "en_GB-cori-high"}


def test_an_answer_that_is_no_wav_is_named(rig):
    rig.speech.routes[rig.speech.TTS] = lambda _: b"ID3 an MP3, although WAV was asked for"
    assert "no usable WAV" in reply(rig, with_voice(rig))["error"]


@needs_espeak
def test_espeak_stands_in_and_takes_no_text_for_an_option(rig):
    device = with_voice(rig, tts_url=None, voice="meant-for-another-engine")
    assert audio_seconds(reply(rig, device, "-wout.wav --version")) > 0.5
    assert not list(rig.user.directory.glob("*.wav"))


@needs_espeak
def test_a_voice_that_espeak_lacks_is_named(rig):
    assert "zzzz" in reply(rig, with_voice(rig, tts_url=None, tts_engine="espeak-ng", voice="zzzz"))["error"]


def test_none_gives_text_only(rig):
    response = reply(rig, with_voice(rig, tts_engine="none"))
    assert response["text"] == TEXT
    assert not response.keys() & {"audio_data", "error"}
