"""A daemon that serves devices, with the scripted model and the stand-in speech servers behind it."""

import base64
import contextlib
import functools
import struct

import pytest

from edge_client import Device
from speech_helpers import SECONDS_A_CHARACTER, MockSpeech, silence_wav, speech_wav
from web_helpers import Site

ALL_FEATURES = ["streaming", "interrupt", "text"]

speech = functools.cache(speech_wav)
silence = functools.cache(silence_wav)


def seconds_to_say(*sentences):
    return SECONDS_A_CHARACTER * len("".join(sentences))


def images_in(messages):
    """The width and height of each, which must be a PNG."""
    parts = [part for each in messages if isinstance(each["content"], list) for part in each["content"]]
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return [struct.unpack(">II", base64.b64decode(url.split(",")[1])[16:24]) for url in urls]


class Rig(contextlib.ExitStack):
    """The first device starts the daemon, unless `start` has done so with other settings."""

    def __init__(self, user):
        super().__init__()
        self.user = user
        self.server = user.server
        self.data = user.home / ".local/share/local-automata"
        self.speech = self.enter_context(MockSpeech())
        self.site = None

    def start(self, **settings):
        self.user.configure(**{"edge.enabled": True, "edge.port": 0} | self.speech.settings | settings)
        self.site = self.enter_context(Site(self.user, "daemon"))
        self.url = self.site.process.stdout.readline().strip().removeprefix("Edge devices: ")
        return self.site

    def device(self):
        site = self.site or self.start()
        device = Device(self.url, site.authorised)
        self.callback(device.close)
        return device

    def standing_by(self):
        """A plain device with no session. The error shows that the daemon knows of it."""
        device = self.device()
        device.socket.send("")
        device.expect("error")
        return device

    def speak(self, device, words, sound=None, **fields):
        self.speech.transcripts.append(words)
        device.send("audio_input", sound or speech(), **fields)

    def ask(self, device, words):
        """For a plain device."""
        self.speak(device, words)
        return device.expect("agent_response")

    def type(self, device, text):
        device.send("text_input", text=text)
        return device.until("agent_response")


@pytest.fixture(name="rig")
def rig_fixture(user):
    with Rig(user) as rig:
        yield rig
