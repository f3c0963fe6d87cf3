"""The llama-server of a run."""

import http.client
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import process
from .errors import BenchError

HOST = "127.0.0.1"
MODEL_NAME = "local"
WAIT_SECONDS = 300
OPTIONS = [
    *("-c", "8192", "--parallel", "1", "--jinja", "--metrics", "--alias", MODEL_NAME),
    *("--temp", "0.2"),  # ours asks for 0.2; an agent that asks for nothing would be handicapped by 0.8
    *("--cache-ram", "1024"),  # the default lets old prompts fill 8 GiB
]


@dataclass(frozen=True)
class Tokens:
    prefilled: int
    generated: int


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

    def _metrics(self) -> dict[str, float]:
        try:
            with closing(http.client.HTTPConnection(HOST, self.port, timeout=WAIT_SECONDS)) as connection:
                connection.request("GET", "/metrics")
                text = connection.getresponse().read().decode()
        except (OSError, http.client.HTTPException):
            return {}
        rows = [line.split() for line in text.splitlines() if line.startswith("llamacpp:")]
        return {row[0].removeprefix("llamacpp:"): float(row[-1]) for row in rows}


@contextmanager
def serving(command: list[str], log: Path) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    argv = [*command, "--host", HOST, "--port", str(port)]
    with log.open("ab") as file, process.started(argv, file, file) as child:
        yield Server(child, port, log)
