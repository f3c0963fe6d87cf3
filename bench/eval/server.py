"""The llama-server of a run."""

import http.client
import json
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.scripted_server import ScriptedServer

from . import models, process
from .errors import BenchError

HOST = "127.0.0.1"
MODEL_NAME = "local"
WAIT_SECONDS = 300
WINDOW = 8192
OPTIONS = [
    *("--parallel", "1", "--jinja", "--metrics", "--alias", MODEL_NAME),
    *("--temp", "0.2"),  # ours asks for 0.2; an agent that asks for nothing would be handicapped by 0.8
    *("--cache-ram", "1024"),  # the default lets old prompts fill 8 GiB
]


@dataclass(frozen=True)
class Tokens:
    prefilled: int
    generated: int

    def __sub__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.prefilled - other.prefilled, self.generated - other.generated)


@dataclass(frozen=True)
class Server:
    child: subprocess.Popen[bytes]
    port: int
    log: Path

    def tokens_when_idle(self) -> Tokens:
        """The server's totals, once it has loaded and has dropped any abandoned request."""
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            if self.child.poll() is not None:
                raise BenchError(f"the server exited with status {self.child.returncode}: see {self.log}")
            figures = self._metrics()
            if figures and figures["requests_processing"] == figures["requests_deferred"] == 0:
                return Tokens(int(figures["prompt_tokens_total"]), int(figures["tokens_predicted_total"]))
            # The server looks for a hang-up only after a quiet second, which each poll would put off.
            time.sleep(1.5 if figures else 0.1)
        raise BenchError(f"the server was not idle within {WAIT_SECONDS} s: see {self.log}")

    def ask(self, route: str, body: dict[str, Any] | None = None) -> Any:
        """A GET, or with a body a POST. It waits as long as the server takes."""
        try:
            with closing(http.client.HTTPConnection(HOST, self.port)) as connection:
                connection.request(*(("GET", route) if body is None else ("POST", route, json.dumps(body))))
                response = connection.getresponse()
                text = response.read().decode(errors="replace")
        except (OSError, http.client.HTTPException) as error:
            raise BenchError(f"the server did not answer {route} ({error}): see {self.log}") from error
        if response.status != 200:
            raise BenchError(f"the server refused {route}: {text[:500]}")
        return json.loads(text)

    def describe_in(self, scripted: ScriptedServer) -> None:
        """Waits until it has loaded, and has the scripted server describe this model as its own."""
        self.tokens_when_idle()
        scripted.routes |= {route: self.ask(route) for route in ("/props", "/v1/models")}

    def window(self) -> int:
        return int(self.ask("/props")["default_generation_settings"]["n_ctx"])

    def count(self, request: dict[str, Any]) -> int:
        """The tokens that it would read for an agent's request, chat template included."""
        prompt = self.ask("/apply-template", request)["prompt"]
        return len(self.ask("/tokenize", {"content": prompt})["tokens"])

    def complete(self, request: dict[str, Any], tokens: int) -> dict[str, float]:
        """Reads an agent's request, writes exactly so many tokens, and returns only its timings."""
        # The server fails a request whose grammar ends before that many.
        replaced = ("stream", "stream_options", "max_completion_tokens", "grammar")
        body = {key: value for key, value in request.items() if key not in replaced}
        reply = self.ask("/v1/chat/completions", body | {"max_tokens": tokens, "ignore_eos": True})
        timings: dict[str, float] = reply["timings"]
        if timings["predicted_n"] != tokens:
            raise BenchError(
                f"the server wrote {timings['predicted_n']} tokens, not {tokens}: see {self.log}"
            )
        return timings

    def _metrics(self) -> dict[str, float]:
        try:
            with closing(http.client.HTTPConnection(HOST, self.port, timeout=WAIT_SECONDS)) as connection:
                connection.request("GET", "/metrics")
                text = connection.getresponse().read().decode()
        except (OSError, http.client.HTTPException):
            return {}
        rows = [line.split() for line in text.splitlines() if line.startswith("llamacpp:")]
        return {row[0].removeprefix("llamacpp:"): float(row[-1]) for row in rows}


def command(
    engine: Path, model: Path, seed: int, template: Path | None, extra: list[str], window: int = WINDOW
) -> list[str]:
    program = existing(Path(shutil.which(engine) or engine), "--engine")
    argv = [
        str(program),
        "-m",
        str(existing(model, "--model")),
        "-c",
        str(window),
        *OPTIONS,
        "--seed",
        str(seed),
        *models.flags(model),
    ]
    if template:
        argv += ["--chat-template-file", str(existing(template, "--template"))]
    return [*argv, *extra]


def slots(jobs: int) -> list[str]:
    """Flags that give each of so many tasks the window of one. A shared cache keeps them in one batch."""
    if jobs == 1:
        return []
    shared = ["--kv-unified", "--kv-unified-per-slot", str(WINDOW), "--no-cache-idle-slots"]
    return ["--parallel", str(jobs), "-c", str(WINDOW * jobs), *shared]


def existing(path: Path, flag: str) -> Path:
    if not path.is_file():
        raise BenchError(f"{path} is missing: give {flag}")
    return path.absolute()


@contextmanager
def serving(program: list[str], log: Path) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    argv = [*program, "--host", HOST, "--port", str(port)]
    with log.open("ab") as file, process.started(argv, file, file) as child:
        yield Server(child, port, log)
