"""Starts a daemon that serves devices, and reaches either of its ports, plainly or over TLS."""

import contextlib
import hashlib
import http.client
import json
import socket
import ssl
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from web_helpers import TIMEOUT, Answer, Site

ON = {"edge.enabled": True, "edge.port": 0}
TEXT, BINARY, CLOSE, PING = 1, 2, 8, 9


class EdgeSite(Site):
    """`trusted` is the certificate, in DER or PEM, that TLS is checked against; by default the daemon's."""

    def __init__(self, user, trusted=None, **settings):
        user.configure(**ON | settings)
        super().__init__(user, "daemon")
        self.second_line = self.process.stdout.readline().strip()
        self.edge_port = urlsplit(self.second_line.removeprefix("Edge devices: ")).port
        self.trusted = trusted or self.ask(self.edge_port, "/certificate.crt").content

    def tls(self):
        context = ssl.create_default_context(cadata=self.trusted)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    def dial(self, port, tls=False, name="127.0.0.1"):
        plain = socket.create_connection(("127.0.0.1", port), timeout=TIMEOUT)
        return self.tls().wrap_socket(plain, server_hostname=name) if tls else plain

    def certificate(self, name="127.0.0.1"):
        with self.dial(self.edge_port, tls=True, name=name) as connection:
            return connection.getpeercert(binary_form=True)

    def ask(self, port, path, headers=None, tls=False, method="GET"):
        """With no token, unless `headers` hold it."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.sock = self.dial(port, tls)
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def sign_in(self, tls=False):
        return self.ask(self.edge_port, f"/voice?token={self.token}", tls=tls).sign_in

    def device(self, port=None, path="/", headers=None, tls=False):
        """`headers` replace the token's."""
        context = self.tls() if tls else None
        if tls:
            # This client writes on one thread while it reads on another, and now and then loses its request
            # to the session tickets of TLS 1.3. The other ways to connect here take that version.
            context.maximum_version = ssl.TLSVersion.TLSv1_2
        return connect(
            f"{'wss' if tls else 'ws'}://127.0.0.1:{port or self.edge_port}{path}",
            additional_headers=self.authorised if headers is None else headers,
            ssl=context,
            proxy=None,
            open_timeout=TIMEOUT,
        )

    def handshake_status(self, *where, **how):
        try:
            with self.device(*where, **how):
                return 101
        except InvalidStatus as refusal:
            return refusal.response.status_code

    def raw_device(self, tls=False):
        """A socket past the handshake, for frames that no library would send."""
        connection = self.dial(self.edge_port, tls)
        connection.sendall(
            f"GET /?token={self.token} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            head += connection.recv(1) or b"\r\n\r\n"
        assert head.startswith(b"HTTP/1.1 101"), head
        return connection


def is_served(device, padding=0):
    """Whether a session opens and ends. With `padding`, the first message has that many bytes."""
    device.send(json.dumps({"event": "status_update", "state": "active"}).ljust(padding))
    shown = json.loads(device.recv(TIMEOUT))
    device.send(json.dumps({"event": "session_end"}))
    hidden = json.loads(device.recv(TIMEOUT))
    return [shown["command"], hidden["command"]] == ["show_avatar", "hide_avatar"]


def closing_code(device, message):
    try:
        device.send(message)
        while True:
            device.recv(TIMEOUT)
    except ConnectionClosed as closed:
        return closed.rcvd and closed.rcvd.code


def frame(kind, payload=b""):
    """Short, and masked with zeros."""
    return bytes([0x80 | kind, 0x80 | len(payload)]) + bytes(4) + payload


def raw_closing_code(connection):
    """Of a server that sends only short frames."""
    with connection.makefile("rb") as frames:
        while True:
            kind, length = frames.read(2)
            payload = frames.read(length)
            if kind == 0x80 | CLOSE:
                return int.from_bytes(payload[:2], "big")


def fingerprint(certificate):
    return hashlib.sha256(certificate).digest().hex(":").upper()
