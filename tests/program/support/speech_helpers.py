"""Sounds, a stand-in for every speech server, and the real Whisper and Piper."""

import contextlib
import io
import json
import math
import os
import random
import socket
import struct
import threading
import urllib.request
import wave
from dataclasses import dataclass
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
SECONDS_A_CHARACTER = 0.01  # of what the stand-in says

CHARACTERS = {"四国めたん": {"ノーマル": 2, "あまあま": 0}, "ずんだもん": {"ノーマル": 3, "あまあま": 1}}


def wav_of(samples, rate=16000):
    """16-bit, from samples between -1 and 1."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(struct.pack(f"<{len(samples)}h", *(round(32767 * sample) for sample in samples)))
    return file.getvalue()


def seconds_of(wav):
    with wave.open(io.BytesIO(wav)) as reader:
        return reader.getnframes() / reader.getframerate()


def silence_wav(seconds=3, rate=16000):
    return wav_of([0] * int(seconds * rate), rate)


def noise_wav(seconds=2, rate=16000, level=0.02):
    source = random.Random(1)
    return wav_of([source.uniform(-level, level) for _ in range(int(seconds * rate))], rate)


def speech_wav(seconds=1, rate=16000, level=0.3):
    """A buzz in syllables, which passes for speech."""
    times = (at / rate for at in range(int(seconds * rate)))
    return wav_of([level * math.sin(4 * math.pi * t) ** 2 * (2 * (t * 160 % 1) - 1) for t in times], rate)


@dataclass
class Asked:
    """`fields` has those of the query and of the form or JSON; a form's file is bytes."""

    path: str
    fields: dict
    headers: dict


def _fields_in(content_type, body):
    if not content_type.startswith("multipart/"):
        return json.loads(body or "{}")
    parts = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body).get_payload()
    fields = {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True) for part in parts
    }
    return {name: value if name == "file" else value.decode() for name, value in fields.items()}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        """Keeps stderr quiet."""

    def version_string(self):
        return self.server.mock.name

    def do_POST(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = dict(parse_qsl(url.query)) | _fields_in(self.headers.get("Content-Type", ""), body)
        answer = self.server.mock.answer(Asked(url.path, fields, dict(self.headers)))
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        with contextlib.suppress(ConnectionError):  # The client hangs up when it is interrupted.
            self.send_response(status)
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST


class MockSpeech:
    """whisper.cpp, OpenAI's two routes, Piper, VOICEVOX and COEIROINK on one port.

    It hears the next of `transcripts`, or else `otherwise`. `heard` has those requests, `said` the texts that
    it spoke, and `asked` every request. `routes` maps a path to a function of an Asked, which returns bytes,
    JSON or (status, either), and may wait; `hear` and `speak` are the usual ones.
    """

    STT = "/inference"
    TTS = "/v1/audio/speech"

    def __init__(self, port=0):
        self.transcripts = []
        self.otherwise = "Hello."
        self.asked, self.heard, self.said = [], [], []
        self.name = "mock"
        self.routes = {
            self.STT: self.hear,
            "/v1/audio/transcriptions": self.hear,
            self.TTS: self.speak,
            "/synthesize": self.speak,
            "/audio_query": lambda asked: {"kana": asked.fields["text"], "speedScale": 1.0},
            "/synthesis": self.speak,
            "/v1/synthesis": self.speak,
            "/speakers": lambda _: self._speakers("name", "speaker_uuid", "name", "id"),
            "/v1/speakers": lambda _: self._speakers("speakerName", "speakerUuid", "styleName", "styleId"),
        }
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.mock = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"speech.stt_url": self.url + self.STT, "speech.tts_url": self.url + self.TTS}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, asked):
        self.asked.append(asked)
        return self.routes.get(asked.path, lambda _: (404, b"Not Found"))(asked)

    def hear(self, asked):
        self.heard.append(asked)
        return {"text": self.transcripts.pop(0) if self.transcripts else self.otherwise}

    def speak(self, asked):
        text = next(asked.fields[key] for key in ("input", "text", "kana") if key in asked.fields)
        self.said.append(text)
        return speech_wav(SECONDS_A_CHARACTER * len(text), rate=24000)

    @staticmethod
    def _speakers(character, uuid, style, number):
        return [
            {character: who, uuid: f"uuid-{at}", "styles": [{style: s, number: n} for s, n in styles.items()]}
            for at, (who, styles) in enumerate(CHARACTERS.items())
        ]


@pytest.fixture(name="speech")
def speech_fixture():
    with MockSpeech() as mock:
        yield mock


class LocalSpeech:
    """Runs `speech` on free ports. A daemon of the same user finds it with no settings."""

    def __init__(self, user, *flags, servers=2):
        self._servers = servers
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            self.ports = [one.getsockname()[1], other.getsockname()[1]]
        self.process = user.start("speech", "--stt-port", self.ports[0], "--tts-port", self.ports[1], *flags)

    def __enter__(self):
        self.lines = [self.process.stdout.readline() for _ in range(self._servers)]
        assert all(self.lines), self.process.stderr.read()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def say(self, text):
        """As WAV."""
        return self._post(
            f"{self.ports[1]}/synthesize", json.dumps({"text": text}).encode(), "application/json"
        )

    def hear(self, wav):
        head = b'--cut-here\r\nContent-Disposition: form-data; name="file"; filename="a.wav"\r\n\r\n'
        form = head + wav + b"\r\n--cut-here--\r\n"
        answer = self._post(f"{self.ports[0]}/inference", form, "multipart/form-data; boundary=cut-here")
        return " ".join(json.loads(answer)["text"].split())

    @staticmethod
    def _post(where, body, content_type):
        request = urllib.request.Request(f"http://127.0.0.1:{where}", body, {"Content-Type": content_type})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=300
        ) as answer:
            return answer.read()


@pytest.fixture(name="real_speech")
def real_speech_fixture(user):
    """Whisper tiny and Piper's English."""
    needed = ("piper/bin/piper-server", "models/ggml-tiny.bin", "models/en_US-ljspeech-medium.onnx")
    if not all((CACHE / "local-automata" / name).exists() for name in needed):
        pytest.skip("Whisper or Piper is missing; `./check real` gets them")
    user.env["XDG_CACHE_HOME"] = str(CACHE)
    with LocalSpeech(user, "--model", "tiny") as running:
        yield running
