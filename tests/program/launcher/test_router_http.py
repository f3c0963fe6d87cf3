"""The HTTP server under the router, with requests as a client may really write them."""

import json
import random
import socket
from contextlib import ExitStack

import pytest

from harness import wait_for
from launching import launch_fixture  # noqa: F401
from routing import answer_of, chat, engines_fixture, router_fixture, send  # noqa: F401

BODY = json.dumps({"messages": []}).encode()
POST = b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
MODELS = b"GET /v1/models HTTP/1.1\r\n\r\n"


@pytest.fixture
def connect(router):
    router.serve()
    with ExitStack() as sockets:
        yield lambda: sockets.enter_context(socket.create_connection(("127.0.0.1", router.port), timeout=20))


def exchange(connection, request):
    connection.sendall(request)
    with connection, connection.makefile("rb") as reply:
        return reply.read()


def test_bad_requests_get_their_status(connect):
    expected = {
        b"hello\r\n\r\n": 400,
        b"GET @localhost/ HTTP/1.1\r\n\r\n": 400,
        b"DELETE / HTTP/1.0\r\n\r\n": 405,
        POST + b"Content-Length: 3\r\n\r\n{no": 400,
        POST + b"Content-Length: 2\r\n\r\n[]": 400,
        POST + b"Content-Length: 67108865\r\n\r\n" + b"x" * 10**6: 413,
        POST + b"Long: " + b"x" * 40000 + b"\r\n\r\n": 431,
    }
    assert [int(exchange(connect(), request).split()[1]) for request in expected] == list(expected.values())


def test_a_body_may_come_in_chunks_or_after_a_go_ahead(connect):
    chunked = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)
    assert b"From tiny." in exchange(connect(), POST + chunked)
    connection = connect()
    connection.sendall(POST + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(BODY))
    assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    assert b"From tiny." in exchange(connection, BODY)


def test_one_connection_serves_requests_in_turn(connect):
    last = b"POST /v1/chat/completions HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
    replies = exchange(connect(), MODELS * 2 + last).split(b"HTTP/1.1 200 OK")
    assert len(replies) == 4
    assert json.loads(replies[3].split(b"\r\n\r\n")[1])["choices"]  # HTTP/1.0 has no chunks


def test_a_large_request_passes(router, connect):
    assert answer_of(chat(router.port, "x" * 20 * 2**20, timeout=180)) == "From tiny."


def test_connections_past_the_limit_are_refused_until_one_ends(router, connect):
    held = [connect() for _ in range(200)]
    assert send(router.port, "/v1/models").status == 200
    held += [connect() for _ in range(56)]
    assert b" 503 " in exchange(connect(), MODELS)
    for connection in held[:10]:
        connection.close()
    wait_for(lambda: send(router.port, "/v1/models").status == 200)


def test_damaged_requests_harm_nobody_else(router, connect):
    chance = random.Random(1)
    whole = POST + b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
    for _ in range(200):
        request = bytearray(whole[: chance.randrange(1, len(whole) * 2)])
        request[chance.randrange(len(request))] = chance.randrange(256)
        with connect() as connection:
            connection.sendall(request)
    assert wait_for(lambda: chat(router.port).status == 200)
