"""`speech`, with stand-ins for the programs that it starts and for the script that gets them."""

import json
import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from edge_client import audio_seconds
from edge_helpers import rig_fixture  # noqa: F401
from harness import SUPPORT, wait_for
from launching import is_alive
from speech_helpers import LocalSpeech, speech_fixture  # noqa: F401

FAKE_SERVER = f"""#!{sys.executable}
import json, os, sys, threading
sys.path.insert(0, {str(SUPPORT)!r})
from speech_helpers import MockSpeech
with open(os.environ["HOME"] + "/starts", "a") as starts:
    print(json.dumps({{"pid": os.getpid(), "argv": sys.argv, "directory": os.getcwd()}}), file=starts)
with MockSpeech(int(sys.argv[-1])):
    threading.Event().wait()
"""

FAKE_PROVISION = """#!/bin/sh
echo "$*" >>~/provided
cache=~/.cache/local-automata
case $1 in
  whisper) path=$cache/whisper/bin/whisper-server ;;
  whisper-model) path=$cache/models/ggml-$2.bin ;;
  voice) path=$cache/models/$2.onnx ;;
  *) path=$cache/$1/bin/piper-server ;;
esac
mkdir -p "${path%/*}"
cp ~/server "$path"
[ "$1" != piper-ja ] || cp ~/server "${path%/*}/open-jtalk-server"
echo "$path"
"""


@pytest.fixture(autouse=True)
def stand_ins(user):
    for name, script in {"server": FAKE_SERVER, "provision": FAKE_PROVISION}.items():
        (user.home / name).write_text(script)
        (user.home / name).chmod(0o755)
    user.env["LOCAL_AUTOMATA_PROVISION"] = str(user.home / "provision")
    directories = user.env["PATH"].split(":")
    user.env["PATH"] = ":".join(
        directory for directory in directories if not Path(directory, "whisper-server").exists()
    )


def provided(user):
    return (user.home / "provided").read_text().splitlines()


def starts(user):
    return [json.loads(line) for line in (user.home / "starts").read_text().splitlines()]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_it_serves_on_loopback_until_it_ends_however_it_ends(user, how):
    with LocalSpeech(user, "--model", "tiny") as running:
        assert f"http://127.0.0.1:{running.ports[0]}/inference (Whisper tiny)" in running.lines[0]
        assert f"http://127.0.0.1:{running.ports[1]} (Piper en_US-ljspeech-medium)" in running.lines[1]
        assert "running already" in user.run("speech").stderr
        running.process.send_signal(how)
        assert running.process.wait(30) == (130 if how == signal.SIGINT else -how)
    assert provided(user) == ["whisper-model tiny", "whisper", "voice en_US-ljspeech-medium", "piper"]
    for start in starts(user):
        assert (start["argv"][-4:-2], start["directory"]) == (["--host", "127.0.0.1"], "/")
        wait_for(lambda start=start: not is_alive(start["pid"]))


def test_a_running_daemon_finds_it_and_notices_its_end(rig):
    rig.start(**dict.fromkeys(rig.speech.settings))
    device = rig.device().activate()
    with LocalSpeech(rig.user) as running:
        assert audio_seconds(rig.ask(device, "")) < 0.1  # the stand-in's, and not espeak-ng's
        running.process.kill()
    assert "Nothing turns speech into text" in rig.ask(device, "")["error"]


def test_japanese_gets_open_jtalk_and_is_notified_of_voicevox(user):
    user.configure(**{"speech.language": "ja"})
    with LocalSpeech(user) as running:
        assert "Open JTalk" in running.lines[1]
        assert "VOICEVOX" in running.process.stderr.readline()
    assert provided(user)[0] in ("whisper-model small", "whisper-model large-v3-turbo-q5_0")


def test_only_what_the_settings_leave_open_is_started(user, speech):
    user.configure(
        **{"speech.tts_url": speech.url, "speech.tts_engine": "voicevox", "speech.stt_model": "medium"}
    )
    with LocalSpeech(user, servers=1):
        assert provided(user) == ["whisper-model medium", "whisper"]
    user.configure(**speech.settings)
    assert "nothing to start" in user.run("speech").stderr


def test_a_server_that_dies_is_started_again(user):
    with LocalSpeech(user):
        os.kill(starts(user)[0]["pid"], signal.SIGKILL)
        wait_for(lambda: len(starts(user)) == 3)


def failure(user, *flags):
    running = LocalSpeech(user, *flags)
    errors = running.process.communicate(timeout=60)[1]
    assert running.process.returncode in (1, 2)
    return errors


def test_one_that_cannot_start_shows_its_last_words(user):
    (user.home / "server").write_text("#!/bin/sh\necho 'bad magic' >&2; exit 3\n")
    assert "bad magic" in failure(user)


def test_what_is_wrong_shows_before_any_download(user):
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = ("--stt-port", one.getsockname()[1], "--tts-port", other.getsockname()[1])
        assert "is in use" in user.run("speech", *ports).stderr
    assert "no model of whisper.cpp" in failure(user, "--model", user.write("chat.gguf", "GGUF"))
    del user.env["LOCAL_AUTOMATA_PROVISION"]
    assert "./run speech" in failure(user)
    assert not (user.home / "provided").exists()


def test_doctor_tries_both_when_devices_are_on(user, speech):
    user.configure(**speech.settings)
    assert "hearing" not in user.run("doctor").stdout
    user.configure(**speech.settings | {"edge.enabled": True})
    shown = user.run("doctor").stdout
    assert "✓ hearing" in shown
    assert "✓ voice" in shown
    user.configure(**{"edge.enabled": True})
    shown = " ".join(user.run("doctor").stdout.split())
    assert all(words in shown for words in ("✗ hearing", "! voice", "`local-automata speech`"))
