"""Records what passes between an agent and the server.

It relays bytes and reads no HTTP, so streaming and hanging up work as they would without it.
"""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from .server import HOST


@dataclass
class Exchange:
    request: bytearray = field(default_factory=bytearray)
    reply: bytearray = field(default_factory=bytearray)


@contextmanager
def recording(server_port: int, exchanges: list[Exchange]) -> Iterator[int]:
    """Yields the port to use in place of the server's. Leaving hangs up every connection."""
    stop, stopper = socket.socketpair()
    with stop, socket.create_server((HOST, 0)) as listener:
        thread = threading.Thread(target=_accept, args=(listener, stop, server_port, exchanges), daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            stopper.close()
            thread.join()


def _accept(listener: socket.socket, stop: socket.socket, port: int, exchanges: list[Exchange]) -> None:
    relays = []
    while stop not in select.select([listener, stop], [], [])[0]:
        agent, _ = listener.accept()
        relays.append(threading.Thread(target=_relay, args=(agent, stop, port, exchanges), daemon=True))
        relays[-1].start()
    for relay in relays:
        relay.join()


def _relay(agent: socket.socket, stop: socket.socket, port: int, exchanges: list[Exchange]) -> None:
    with suppress(OSError), agent, socket.create_connection((HOST, port)) as server:
        for end in (agent, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        current = Exchange()
        while stop not in (ready := select.select([agent, server, stop], [], [])[0]):
            if not (data := ready[0].recv(1 << 16)):
                return
            if ready[0] is server:
                current.reply += data
                agent.sendall(data)
                continue
            if not current.request or _answered(current):
                exchanges.append(current := Exchange())
            current.request += data
            server.sendall(data)


def _answered(exchange: Exchange) -> bool:
    """A 100 Continue is no answer: the request's body follows it."""
    return bool(without_continue(exchange.reply))


def without_continue(reply: bytearray) -> bytearray:
    return reply.partition(b"\r\n\r\n")[2] if reply.startswith(b"HTTP/1.1 100") else reply
