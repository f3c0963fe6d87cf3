"""Starts `web` or `daemon`, and talks to it as a script would."""

import contextlib
import http.client
import json
import queue
import signal
import socket
import threading
from dataclasses import dataclass
from urllib.parse import urlsplit

from bench.scripted_server import Reply

TIMEOUT = 30


def endless():
    """A reply that goes on until the client hangs up."""
    return Reply(piece for word in range(3000) for piece in ({"content": f"word{word} "}, 0.02))


def held(go_on, text):
    """A reply that says `text`, and ends when the event `go_on` is set."""

    def pieces():
        yield {"content": text}
        go_on.wait(TIMEOUT)

    return Reply(pieces())


@contextlib.contextmanager
def closed_url():
    """The URL of a port of ours on which nothing listens."""
    with socket.socket() as held_port:
        held_port.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held_port.getsockname()[1]}/v1"


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def sign_in(self):
        """The two headers with which a page goes on after its link."""
        return {
            "Cookie": self.headers["Set-Cookie"].split(";")[0],
            "X-Page-Key": self.headers["Location"].split("?key=")[1],
        }


class Stream:
    """An event stream, read on a thread of its own. `seen` holds the events taken so far."""

    def __init__(self, site, conversation):
        self.connection = site.connect()
        self.connection.request("GET", f"/api/events?conversation={conversation}", headers=site.authorised)
        self.socket = self.connection.sock
        response = self.connection.getresponse()
        assert response.status == 200, response.read()
        self.socket.settimeout(None)
        self.seen = []
        self._arrived = queue.Queue()
        threading.Thread(target=self._read, args=(response,), daemon=True).start()

    def _read(self, response):
        try:
            for line in response:
                if line.startswith(b"data: "):
                    self._arrived.put(json.loads(line[6:]))
        except (OSError, ValueError, http.client.HTTPException):
            pass  # the server was killed, or we hung up
        self._arrived.put({"type": "end"})

    def until(self, kind, where=lambda _: True):
        """Waits for the next event of that type for which `where` holds."""
        while True:
            event = self._arrived.get(timeout=TIMEOUT)
            self.seen.append(event)
            if event["type"] == kind and where(event):
                return event
            assert event["type"] != "end", f"the stream ended after {self.seen[-4:]}"

    def until_idle(self):
        return self.until("state", lambda state: not state["busy"])

    def close(self):
        self.socket.shutdown(socket.SHUT_RDWR)


class Site:
    """Use it in `with`. It listens on a free port unless `flags` name one."""

    def __init__(self, user, command="web", *flags, config=True, opens_browser=False):
        self.token = user.run("token").stdout.strip()
        self.authorised = {"Authorization": f"Bearer {self.token}"}
        port = () if "--port" in flags else ("--port", "0")
        self.process = user.start(
            command, *([] if opens_browser else ["--no-browser"]), *port, *flags, config=config
        )
        self.printed = self.process.stdout.readline().strip()
        assert self.printed.startswith("http://"), self.process.stderr.read()
        self.port = urlsplit(self.printed.split()[0]).port
        self.url = f"http://127.0.0.1:{self.port}"
        self.link = f"{self.url}/?token={self.token}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            assert self.stop() == 0, self.output

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status. `output` then holds the rest of what it printed."""
        self.process.send_signal(how)
        try:
            self.output = "".join(self.process.communicate(timeout=TIMEOUT))
        finally:
            self.process.kill()
        return self.process.returncode

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)

    def request(self, method, path, body=None, headers=None):
        """`headers` replace the token's. A body that is not bytes is sent as JSON."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection = self.connect()
        try:
            connection.request(method, path, content, self.authorised if headers is None else headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def call(self, method, path, body=None):
        """The JSON of a request that must succeed."""
        answer = self.request(method, path, body)
        assert answer.status == 200, answer.content
        return answer.json

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def chat(self, message, **more):
        return self.post("/chat", message=message, **more)

    def new_conversation(self, **body):
        return self.post("/api/conversations", **body)["id"]

    def do(self, conversation, action, **body):
        return self.post(f"/api/conversations/{conversation}/{action}", **body)

    def stream(self, conversation=""):
        return Stream(self, conversation)

    def snapshot(self, conversation="main"):
        stream = self.stream(conversation)
        snapshot = stream.until("snapshot")
        stream.close()
        return snapshot
