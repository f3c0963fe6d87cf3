"""Who may be an edge device, what its port serves, and that no device can hurt another."""

import contextlib
import os
import socket

import pytest
from websockets.exceptions import ConnectionClosed

from harness import wait_for
from socket_helpers import (
    BINARY,
    ON,
    PING,
    TEXT,
    EdgeSite,
    closing_code,
    frame,
    is_served,
    raw_closing_code,
)
from web_helpers import TIMEOUT, Site

FRIEND = "http://localhost:5173"
MAX_BYTES = 16 << 20
over_both = pytest.mark.parametrize("tls", [False, True], ids=["plain", "tls"])


@pytest.fixture
def site(user):
    with EdgeSite(user, **{"edge.origins": [FRIEND]}) as started:
        yield started


def places(site):
    return [(site.edge_port, "/"), (site.edge_port, "/edge"), (site.port, "/edge")]


@over_both
def test_the_token_is_needed_in_one_of_three_forms(site, tls):
    assert site.second_line == f"Edge devices: ws://127.0.0.1:{site.edge_port}/"
    signed_in = site.sign_in(tls)
    for port, path in places(site):
        for query, headers in [("", site.authorised), (f"?a=1&token={site.token}", {}), ("", signed_in)]:
            with site.device(port, path + query, headers, tls) as device:
                assert is_served(device)
        for query, headers in [
            ("", {}),
            ("?token=", {}),
            (f"?token={site.token}x", {}),
            ("", {"Authorization": "Bearer wrong"}),
            ("", signed_in | {"Cookie": signed_in["Cookie"] + "x"}),
            ("", {"Cookie": signed_in["Cookie"]}),
            (f"?key={signed_in['X-Page-Key']}", {}),
        ]:
            assert site.handshake_status(port, path + query, headers, tls) == 401


@over_both
def test_only_our_own_page_and_listed_origins_connect(site, tls):
    scheme, other_scheme = ("https", "http") if tls else ("http", "https")
    signed_in = site.sign_in(tls)
    for port, path in places(site):
        assert (
            site.handshake_status(port, path, signed_in | {"Origin": f"{scheme}://127.0.0.1:{port}"}, tls)
            == 101
        )
        assert site.handshake_status(port, f"{path}?token={site.token}", {"Origin": FRIEND}, tls) == 101
        assert site.handshake_status(port, path, signed_in | {"Origin": FRIEND}, tls) == 401
        for origin in [
            f"{other_scheme}://127.0.0.1:{port}",
            f"{scheme}://127.0.0.1:{port + 1}",
            f"{FRIEND}0",
            "https://other.test",
            "null",
        ]:
            assert site.handshake_status(port, path, site.authorised | {"Origin": origin}, tls) == 403, origin


def test_a_listed_origin_gets_only_the_socket(site):
    for port in [site.port, site.edge_port]:
        assert site.ask(port, "/api/info", site.authorised | {"Origin": FRIEND}).status == 403
    upgrade = {"Upgrade": "websocket", "Origin": FRIEND}
    assert site.ask(site.port, f"/api/info?token={site.token}", upgrade).status == 403


def test_a_foreign_host_is_refused_and_a_broken_handshake_is_named(site):
    upgrade = site.authorised | {"Upgrade": "websocket", "Connection": "Upgrade"}
    assert site.ask(site.edge_port, "/", upgrade | {"Host": "other.test"}).status == 403
    keyless = site.ask(site.edge_port, "/", upgrade)
    assert (keyless.status, b"Sec-WebSocket-Key" in keyless.content) == (400, True)
    assert "Upgrade" in site.ask(site.port, "/edge", site.authorised).json["error"]


def test_the_edge_port_serves_the_page_and_nothing_of_the_chat(site, server):
    for method, path in [
        ("POST", "/chat"),
        ("GET", "/api/conversations"),
        ("GET", "/api/events"),
        ("GET", "/api/memories"),
        ("GET", "/api/model"),
        ("GET", "/api/pairing"),
    ]:
        assert site.ask(site.edge_port, path, site.authorised, method=method).status == 404, path
    assert site.ask(site.edge_port, "/api/info").status == 401
    assert site.ask(site.port, f"/api/info?token={site.token}").status == 401
    here, there = site.get("/api/info"), site.ask(site.edge_port, f"/api/info?token={site.token}").json
    assert [here["edge"], here["chat"], there["edge"], there["chat"]] == [True, True, True, False]
    assert site.ask(site.edge_port, "/").headers["Location"] == "/voice"
    assert server.requests == []


def test_the_voice_page_signs_in_and_may_reach_only_our_own_socket(site):
    for port in [site.port, site.edge_port]:
        signed = site.ask(port, f"/voice?token={site.token}")
        assert (signed.status, signed.headers["Location"].split("?")[0]) == (303, "/voice")
        wrong = site.ask(port, "/voice?token=wrong")
        assert (wrong.status, wrong.headers["Set-Cookie"]) == (401, None)
        page = site.ask(port, "/voice")
        policy = page.headers["Content-Security-Policy"].split("; ")
        assert page.status == 200 and "media-src blob:" in policy
        assert f"connect-src 'self' ws://127.0.0.1:{port} wss://127.0.0.1:{port}" in policy


@pytest.mark.parametrize(("command", "enabled"), [("daemon", False), ("web", True)])
def test_only_a_daemon_that_was_asked_to_serves_devices(user, command, enabled):
    user.configure(**ON | {"edge.enabled": enabled})
    with Site(user, command) as site:
        answer = site.request("GET", "/edge", headers=site.authorised | {"Upgrade": "websocket"})
        assert (answer.status, "[edge]" in answer.json["error"]) == (404, True)
        assert site.get("/api/info")["edge"] is False
    assert list(user.home.rglob("*.pem")) == []


def test_an_edge_port_in_use_is_named(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        user.configure(**ON | {"edge.port": taken.getsockname()[1]})
        done = user.run("daemon", "--no-browser", "--port", 0)
    assert (done.returncode, "under [edge]" in done.stderr) == (1, True), done.stderr


@over_both
def test_a_message_may_have_16_mib_and_no_more(site, tls):
    with site.device(tls=tls) as device:
        assert "Sec-WebSocket-Extensions" not in device.response.headers
        assert is_served(device, padding=MAX_BYTES)
        assert closing_code(device, " " * (MAX_BYTES + 1)) == 1009
    with site.device(tls=tls) as device:
        assert closing_code(device, [" " * (MAX_BYTES // 2)] * 2 + [" "]) == 1009


@over_both
def test_wrong_frames_and_floods_close_only_their_own_socket(site, tls):
    with site.device(tls=tls) as bystander:
        for sent, code in [
            (frame(BINARY, b"{}"), 1003),
            (frame(TEXT, b'"\xff"'), 1007),
            (bytes([0x80 | TEXT, 2]) + b"{}", 1002),  # not masked
            (frame(3), 1002),
            (bytes([0x80 | TEXT, 0xFF]) + (1 << 62).to_bytes(8, "big") + bytes(4), 1009),
            (frame(PING) * 20_000, 1008),
        ]:
            with site.raw_device(tls) as connection:
                connection.sendall(sent)
                assert raw_closing_code(connection) == code
        assert is_served(bystander)


def test_connections_that_say_nothing_or_half_lock_nobody_out(site):
    with site.device() as earlier, contextlib.ExitStack() as held:
        for start in [b"", b"GET / HT", b"\x16\x03\x01"] * 100:
            held.enter_context(site.dial(site.edge_port)).sendall(start)
        held.enter_context(site.raw_device()).sendall(frame(TEXT, b"half a message")[:9])
        with site.device(tls=True) as later:
            assert is_served(later) and is_served(earlier)


def test_noise_after_the_first_byte_of_tls_harms_no_other_connection(site):
    with site.device(tls=True) as bystander:
        for connection in [site.dial(site.edge_port), site.raw_device(tls=True)]:
            with connection, socket.socket(fileno=os.dup(connection.fileno())) as beneath:
                beneath.settimeout(TIMEOUT)
                beneath.sendall(b"\x16\x03\x03\x00\x20" + b"?" * 32)
                with contextlib.suppress(ConnectionResetError):
                    while beneath.recv(4096):
                        pass
        assert is_served(bystander)


def test_sockets_past_the_limit_are_refused_until_one_goes(site):
    with contextlib.ExitStack() as held:
        devices = [held.enter_context(site.raw_device()) for _ in range(64)]
        assert site.handshake_status() == 503
        devices[0].close()
        wait_for(lambda: site.handshake_status() == 101)


def test_a_daemon_that_stops_says_so(site):
    with site.device(tls=True) as device, site.raw_device():
        assert is_served(device)
        assert site.stop() == 0
        with pytest.raises(ConnectionClosed) as closed:
            device.recv(TIMEOUT)
    assert closed.value.rcvd.code == 1001
