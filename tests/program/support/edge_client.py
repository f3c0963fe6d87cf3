"""A device that knows only the plain protocol, and nothing of this project's code."""

import base64
import contextlib
import io
import json
import wave

from websockets.sync.client import connect

TIMEOUT = 30


def audio_seconds(message):
    assert message["audio_format"] == "wav"
    with wave.open(io.BytesIO(base64.b64decode(message["audio_data"]))) as file:
        return file.getnframes() / file.getframerate()


class Device:
    """`seen` holds the messages taken so far."""

    def __init__(self, url, headers=None):
        self._open = contextlib.ExitStack()
        self.socket = self._open.enter_context(
            connect(
                url, additional_headers=headers, max_size=None, max_queue=None, proxy=None, compression=None
            )
        )
        self.seen = []

    def close(self):
        self._open.close()

    def send(self, event, data=None, **fields):
        if data is not None:
            fields["data"] = base64.b64encode(data).decode()
        self.socket.send(json.dumps({"event": event, **fields}))

    def next(self):
        self.seen.append(json.loads(self.socket.recv(TIMEOUT)))
        return self.seen[-1]

    def expect(self, event, **fields):
        """The very next message must be this one."""
        message = self.next()
        assert message | {"event": event, **fields} == message, str(message)[:500]
        return message

    def until(self, event, **fields):
        while (message := self.next()) | {"event": event, **fields} != message:
            pass
        return message

    def all(self, event):
        return [message for message in self.seen if message["event"] == event]

    def activate(self, **fields):
        self.send("status_update", state="active", **fields)
        self.expect("ui_control", command="show_avatar")
        return self

    def end(self):
        """Also shows that nothing else was on its way."""
        self.send("session_end")
        self.expect("ui_control", command="hide_avatar")
