"""`local-automata pair`, and the route that it asks."""

import contextlib
import os
import pty
import re
import subprocess

import pytest

from socket_helpers import ON, EdgeSite, fingerprint, is_served
from web_helpers import TIMEOUT, Site

BLACK, WHITE = "16", "231"


@pytest.fixture
def site(user):
    with EdgeSite(user) as started:
        yield started


def decoded(rows):
    """What a reader makes of rows of "0" and "1", on a black ground as a dark terminal has it."""
    zxingcpp = pytest.importorskip("zxingcpp")
    numpy = pytest.importorskip("numpy")
    modules = numpy.array([[255 * (module == "0") for module in row] for row in rows], dtype=numpy.uint8)
    image = numpy.pad(modules, 8).repeat(4, axis=0).repeat(4, axis=1)
    return [code.text for code in zxingcpp.read_barcodes(image)]


def with_margin(rows):
    blank = ["0" * (len(rows) + 8)]
    return blank * 4 + [f"0000{row}0000" for row in rows] + blank * 5


def on_a_terminal(user, *arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        user.command(*arguments), env=user.env | {"TERM": "xterm-256color"}, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):
        while piece := screen.read(65536):
            shown += piece
    assert process.wait(TIMEOUT) == 0
    return shown.decode()


def test_the_link_signs_a_device_in_over_tls_with_that_certificate(site):
    pairing = site.get("/api/pairing")
    root = f"https://127.0.0.1:{site.edge_port}"
    assert (pairing["url"], pairing["reachable"]) == (f"{root}/voice?token={site.token}", False)
    assert pairing["fingerprint"] == fingerprint(site.certificate())
    issuer = site.ask(site.edge_port, pairing["certificate_url"].removeprefix(root), tls=True)
    assert pairing["issuer_fingerprint"] == fingerprint(issuer.content)
    with site.device(path="/edge", headers=site.sign_in(tls=True) | {"Origin": root}, tls=True) as device:
        assert is_served(device)
    assert site.request("GET", "/api/pairing", headers={}).status == 401


def test_on_a_terminal_the_code_is_black_on_white_whatever_the_theme(user, site):
    pairing = site.get("/api/pairing")
    shown = on_a_terminal(user, "pair")
    rows = []
    for line in shown.splitlines():
        if cells := re.findall(r"\x1b\[48;5;(\d+);38;5;(\d+)m▄", line):
            rows += ["".join({BLACK: "1", WHITE: "0"}[cell[half]] for cell in cells) for half in (0, 1)]
            assert line.endswith("\x1b[0m")
    assert rows == with_margin(pairing["qr"]) and len(rows) // 2 < 24
    assert pairing["url"] in shown and pairing["fingerprint"] in shown
    assert decoded(rows) == [pairing["url"]]


def test_in_a_pipe_the_code_is_plain_text_and_loopback_is_pointed_out(user, site):
    done = user.run("pair")
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert 'host = "0.0.0.0"' in done.stderr
    lines = [line for line in done.stdout.splitlines() if set(line) <= set(" ▀▄█")]
    rows = ["".join("01"[cell in dark] for cell in line) for line in lines for dark in ("▀█", "▄█")]
    assert decoded(rows) == [site.get("/api/pairing")["url"]]


def test_it_says_what_to_set_and_what_to_start(user):
    def complaint():
        done = user.run("pair")
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    assert "`enabled = true` under [edge]" in complaint()
    with Site(user, "daemon"):
        user.configure(**ON)
        assert "start `local-automata daemon` anew" in complaint()
    assert "No daemon is running" in complaint()
    with EdgeSite(user):
        user.run("token", "--renew")
        assert "older access token. Restart it." in complaint()
