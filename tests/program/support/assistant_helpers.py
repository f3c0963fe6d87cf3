"""What the tests of reminders, check-ins and notifications share."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import of_type, wait_for


def jobs(user):
    done = user.run("remind", "list", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def add(user, *arguments):
    done = user.run("remind", "add", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def announced(daemon):
    """The texts that the assistant has said unasked in the main conversation."""
    return [event["text"] for event in of_type(daemon.snapshot()["events"], "announcement")]


def wait_for_announced(daemon, count=1):
    return wait_for(lambda: len(texts := announced(daemon)) >= count and texts)


def notifications(daemon):
    return daemon.get("/api/notifications")["notifications"]


def tool_names(step):
    return {tool["function"]["name"] for tool in step.get("tools", [])}


@dataclass
class Posted:
    target: str
    headers: dict
    body: dict


class Receiver:
    """A webhook or ntfy on loopback. It answers with `statuses` and then with 200, while `answers` is set."""

    def __init__(self, *statuses):
        self.posts = []
        self.answers = threading.Event()
        self.answers.set()
        statuses = list(statuses)
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                owner.posts.append(Posted(self.path, dict(self.headers), body))
                owner.answers.wait(60)
                reply = f"You asked for {self.path}".encode()
                try:
                    self.send_response(statuses.pop(0) if statuses else 200)
                    self.send_header("Content-Length", str(len(reply)))
                    self.end_headers()
                    self.wfile.write(reply)
                except ConnectionError:
                    return  # the daemon was stopped on purpose

            def log_message(self, *_):
                """Keeps stderr quiet."""

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answers.set()
        self._http.shutdown()
        self._http.server_close()

    def wait_for_posts(self, count=1):
        wait_for(lambda: len(self.posts) >= count)
        return self.posts
