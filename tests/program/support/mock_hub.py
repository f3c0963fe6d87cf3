"""The two routes of the Hugging Face hub that a download uses, on a loopback port."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # name: {path: content}; any other name is refused
        self.claims = {}  # what the listing says of every file instead of the truth
        self.most_bytes = None  # of one response, after which the connection breaks
        self.honours_ranges = True
        self.file_status = 200
        self.listed = []
        self.fetched = []  # (path, first byte)
        self.tokens = set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        """Keeps stderr quiet."""

    def do_GET(self):
        self.server.tokens.add(self.headers["Authorization"])
        if self.path.startswith("/api/models/"):
            self.list_files(self.path.removeprefix("/api/models/").split("/tree/")[0])
        elif self.path.startswith("/cdn/"):
            self.send_file(*self.path.removeprefix("/cdn/").split("/resolve/main/"))
        else:
            self.send(302, Location="/cdn" + self.path)

    def list_files(self, repository):
        hub = self.server
        hub.listed.append(repository)
        files = [
            {"path": path, "size": len(content), "lfs": {"oid": hashlib.sha256(content).hexdigest()}}
            | hub.claims
            for path, content in hub.repositories.get(repository, {}).items()
        ]
        self.send(200 if files else 403, json.dumps(files).encode())

    def send_file(self, repository, path):
        hub = self.server
        first = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.honours_ranges else 0
        hub.fetched.append((path, first))
        content = hub.repositories[repository][path]
        if first:
            extent = {"Content-Range": f"bytes {first}-{len(content) - 1}/{len(content)}"}
            self.send(206, content[first:], hub.most_bytes, **extent)
        else:
            self.send(hub.file_status, content, hub.most_bytes)

    def send(self, status, content=b"", most_bytes=None, **headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[:most_bytes])
