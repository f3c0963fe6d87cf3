"""Who may use the browser chat's server, and its limits."""

import socket
import stat

import pytest

from harness import wait_for
from web_helpers import Site

GUARDED = [
    ("POST", "/chat"),
    ("POST", "/cancel"),
    ("GET", "/api/info"),
    ("GET", "/api/events"),
    ("GET", "/api/conversations"),
    ("GET", "/api/conversations/any/files/a.txt"),
    ("GET", "/api/memories"),
    ("GET", "/api/schedule"),
    ("GET", "/no/such/route"),
    ("POST", "/"),
]


@pytest.fixture
def site(user):
    user.configure(**{"web.host_names": ["desk.example.test"]})
    with Site(user) as started:
        yield started


def sign_in(site):
    headers = site.request("GET", f"/?token={site.token}", headers={}).sign_in
    return headers | {"Cookie": f"other=1; {headers['Cookie']}"}


def test_every_route_needs_the_token_even_from_this_machine(site, server):
    wrong = [
        {},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Authorization": "Bearer "},
        {"Authorization": f"Bearer {site.token}x"},
    ]
    for method, path in GUARDED:
        for headers in wrong:
            answer = site.request(method, path, {"message": "Hi"}, headers)
            assert (answer.status, "local-automata token" in answer.json["error"]) == (401, True), path
    assert site.request("GET", f"/api/info?token={site.token}", headers={}).status == 401
    assert server.requests == []


def test_the_printed_link_sets_a_cookie_that_scripts_cannot_read(site):
    assert site.printed == site.link
    answer = site.request("GET", f"/?token={site.token}", headers={})
    assert (answer.status, answer.headers["Location"].split("?")[0]) == (303, "/")
    assert site.token not in str(answer.headers)
    assert "HttpOnly" in answer.headers["Set-Cookie"] and "SameSite=Strict" in answer.headers["Set-Cookie"]
    assert site.request("GET", "/api/info", headers=sign_in(site)).status == 200


def test_neither_half_of_a_sign_in_opens_anything_alone(site):
    cookie, key = site.request("GET", f"/?token={site.token}", headers={}).sign_in.values()
    value = cookie.split("=")[1]
    halves = [
        {"Cookie": cookie, "Origin": site.url, "Sec-Fetch-Site": "same-origin"},
        {"Cookie": cookie, "X-Page-Key": value},
        {"Authorization": f"Bearer {value}"},
        {"X-Page-Key": key},
        {"Authorization": f"Bearer {key}"},
    ]
    for method, path in GUARDED:
        assert [site.request(method, path, {}, headers).status for headers in halves] == [401] * 5, path
    for secret in (value, key):
        assert site.request("GET", f"/?token={secret}", headers={"Cookie": cookie}).status == 401
    page = site.request("GET", "/", headers={"Cookie": cookie})
    assert key not in str(page.headers) + page.content.decode()


def test_a_wrong_link_sets_no_cookie(site):
    answer = site.request("GET", "/?token=wrong", headers={})
    assert (answer.status, answer.headers["Set-Cookie"]) == (401, None)


def test_the_page_is_open_holds_no_token_and_may_load_only_from_us(site):
    page = site.request("GET", "/", headers={})
    assert page.status == 200 and site.token.encode() not in page.content
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert site.request("GET", "/", headers={"If-None-Match": page.headers["ETag"]}).status == 304


def test_only_the_exact_origin_is_taken(site):
    def status(origin):
        return site.request("POST", "/cancel", {}, site.authorised | {"Origin": origin}).status

    others = [
        f"http://127.0.0.1:{site.port + 1}",
        f"http://localhost:{site.port}",
        f"https://127.0.0.1:{site.port}",
        "null",
        "",
        f"{site.url}.other.test",
    ]
    assert [status(origin) for origin in others] == [403] * len(others)
    assert status(site.url) == 200


def test_a_page_on_another_port_cannot_ride_on_the_cookie(site):
    cookie = sign_in(site)
    assert site.request("GET", "/api/info", headers=cookie | {"Sec-Fetch-Site": "same-site"}).status == 403
    assert site.request("GET", "/api/info", headers=cookie | {"Sec-Fetch-Site": "same-origin"}).status == 200


@pytest.mark.parametrize("path", ["/", "/api/info"])
def test_only_known_host_names_are_answered(site, path):
    def answer(host, scheme="http"):
        return site.request(
            "GET", path, headers=site.authorised | {"Host": host, "Origin": f"{scheme}://{host}"}
        )

    for host in ["other.test", "127.0.0.1.other.test", "other.test@127.0.0.1", "192.0.2.1", ""]:
        assert (answer(host).status, "host_names" in answer(host).json["error"]) == (403, True), host
    for host in ["localhost:9000", f"[::1]:{site.port}", "Desk.example.test:8765"]:
        assert answer(host).status == 200, host
    assert answer("desk.example.test", "https").status == 200


def test_the_token_is_private_and_lasts_until_it_is_renewed(user):
    first = user.run("token").stdout
    assert len(first.strip()) == 32 and user.run("token").stdout == first
    assert stat.S_IMODE((user.home / ".local/share/local-automata/token").stat().st_mode) == 0o600
    renewed = user.run("token", "--renew").stdout
    assert first != renewed == user.run("token").stdout


def test_the_browser_is_opened_with_a_link_that_works_once(user):
    opened = user.home / "opened"
    for name in ["xdg-open", "open"]:
        user.write(f"../bin/{name}", f'#!/bin/sh\necho "$1" > {opened}\n').chmod(0o755)
    user.env |= {"PATH": f"{user.directory.parent}/bin:{user.env['PATH']}", "DISPLAY": ":0"}
    with Site(user, opens_browser=True) as site:
        link = wait_for(lambda: opened.exists() and opened.read_text().strip())
        assert link.startswith(site.url) and site.token not in link
        assert [site.request("GET", link.removeprefix(site.url), headers={}).status for _ in range(2)] == [
            303,
            401,
        ]


@pytest.mark.parametrize(("authorised", "length", "status"), [(True, 65 << 20, 413), (False, 1 << 20, 401)])
def test_a_body_is_refused_before_it_is_read(site, authorised, length, status):
    headers = (site.authorised if authorised else {}) | {"Content-Length": str(length)}
    assert site.request("POST", "/chat", b"", headers).status == status


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"[]", "JSON object"),
        (b"message=hi", "JSON object"),
        (b'{"message": "\xff"}', "UTF-8"),
        (b'{"message": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "64 deep"),
        ({}, "`message`"),
        ({"message": 5}, "`message`"),
        ({"message": " "}, "empty"),
        ({"message": "x" * (5 << 20)}, "4 MiB"),
        ({"message": "Hi", "images": "abcd"}, "`images`"),
        ({"message": "Hi", "images": ["/etc/host.name"]}, "base64"),
        ({"message": "Hi", "images": ["abcd"] * 33}, "32"),
    ],
    ids=range(11),
)
def test_a_wrong_body_is_named(site, server, body, named):
    answer = site.request("POST", "/chat", body)
    assert (answer.status, named in answer.json["error"]) == (400, True), answer.json
    assert server.requests == []


def test_connections_past_the_limit_are_refused_and_harm_nobody(site):
    held = [socket.create_connection(("127.0.0.1", site.port)) for _ in range(512)]
    assert site.request("GET", "/api/info").status == 503
    for connection in held:
        connection.close()
    wait_for(lambda: site.request("GET", "/api/info").status == 200)


def test_a_port_in_use_is_named(user, site):
    done = user.run("web", "--no-browser", "--port", site.port)
    assert (done.returncode, f"port {site.port}" in done.stderr) == (1, True)
