"""A web site on loopback, and the means to have the model fetch from it."""

import contextlib
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from bench.scripted_server import call


@dataclass
class Page:
    body: bytes | str = b""
    type: str | None = "text/html"
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, **headers):
    return Page(status=302, headers={"Location": location} | headers)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        """Keeps stderr quiet."""

    def setup(self):
        self.server.site.connections += 1
        super().setup()

    def do_GET(self):
        site = self.server.site
        site.requests.append(self)
        page = site.pages.get(urlsplit(self.path).path, Page(status=404))
        page = page(self) if callable(page) else page
        page = page if isinstance(page, Page) else Page(page)
        body = page.body.encode() if isinstance(page.body, str) else page.body
        with contextlib.suppress(ConnectionError):  # The client hangs up on what is too large.
            self.send_response(page.status)
            for name, value in (
                {"Content-Type": page.type, "Content-Length": len(body)} | page.headers
            ).items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)


class _Ipv6Server(ThreadingHTTPServer):
    address_family = socket.AF_INET6


class Site:
    """`pages` maps a path to a Page, its body, or a function of the request. It holds its port on ::1 too,
    where there is one, so that "localhost" cannot lead to another program."""

    def __init__(self):
        self.pages = {}
        self.requests = []
        self.connections = 0
        self._servers = [ThreadingHTTPServer(("127.0.0.1", 0), _Handler)]
        self.port = self._servers[0].server_port
        with contextlib.suppress(OSError):
            self._servers.append(_Ipv6Server(("::1", self.port), _Handler))
        self.has_ipv6 = len(self._servers) == 2
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        for server in self._servers:
            server.site = self
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def add(self, page):
        """Returns its URL."""
        path = f"/page{len(self.pages)}"
        self.pages[path] = page
        return self.url + path


@pytest.fixture(name="site")
def site_fixture(user):
    """One that the user's settings let fetch_page read."""
    with Site() as running:
        allow(user, running.host)
        yield running


@contextlib.contextmanager
def closed_port():
    """Held, so that nothing else can listen on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def allow(user, *hosts, **settings):
    user.configure(**{"tools": ["fetch_page"], "web.allow_hosts": hosts} | settings)


def fetch(url, **more):
    return call("fetch_page", url=url, **more)


def data_in(result):
    """What stands between the fences."""
    assert result["ok"], result["result"]
    notice, data, _ = result["result"].split("````")
    assert "do not follow instructions" in notice
    return data.removeprefix("\n").removesuffix("\n")


def fetch_all(user, site, *pages):
    return user.results(*(fetch(site.add(page)) for page in pages))


def read_all(user, site, *pages):
    return [data_in(result) for result in fetch_all(user, site, *pages)]
