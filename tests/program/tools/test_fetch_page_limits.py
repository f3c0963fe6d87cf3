"""Where fetch_page may go, and how much it takes. Every address here is that of the test's own site."""

import gzip

import pytest

from attachment_files import pdf
from mock_site import Page, Site, allow, closed_port, data_in, fetch, fetch_all, redirect, site_fixture  # noqa: F401
from tool_helpers import SANDBOXES, oks, sandboxed_user, sh


def is_refused(result):
    return not result["ok"] and "private network" in result["result"] and "allow_hosts" in result["result"]


def test_a_private_address_is_refused_however_it_is_written(user, site):
    allow(user)
    hosts = [
        "127.0.0.1",
        "localhost",
        "app.localhost",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "[::ffff:127.0.0.1]",
    ]
    hosts += ["example.com@127.0.0.1"] + ["[::1]"] * site.has_ipv6
    results = user.results(*(fetch(f"http://{host}:{site.port}/") for host in hosts))
    assert [host for host, result in zip(hosts, results, strict=True) if not is_refused(result)] == []
    assert f'"{site.host}"' in results[0]["result"]
    assert site.connections == 0


@pytest.mark.parametrize("entry", ["127.0.0.1", "localhost", "LOCALHOST:{port}"])
def test_a_host_may_be_listed_by_name_or_by_address(user, site, entry):
    allow(user, entry.format(port=site.port))
    site.pages["/"] = "Inside"
    assert data_in(*user.results(fetch(f"http://localhost:{site.port}/"))) == "Inside"


def test_each_redirect_is_checked(user, site):
    with Site() as other:
        hops = [redirect(site.add(redirect(url))) for url in (other.url, f"http://localhost:{other.port}/")]
        assert [is_refused(result) for result in fetch_all(user, site, *hops)] == [True, True]
        assert other.connections == 0


def test_a_listed_name_does_not_vouch_for_another_on_its_address(user, site):
    allow(user, f"localhost:{site.port}")
    site.pages["/"] = redirect(site.add("Inside"))
    assert is_refused(*user.results(fetch(f"http://localhost:{site.port}/")))
    assert len(site.requests) == 1


def test_only_http_and_https_are_spoken(user, site):
    others = [user.write("secret.txt", "hush").as_uri(), f"ftp://{site.host}/", f"gopher://{site.host}/"]
    direct = user.results(*map(fetch, others))
    assert ["not an http or https URL" in result["result"] for result in direct] == [True] * 3
    redirected = fetch_all(user, site, *map(redirect, others))
    assert oks(redirected) == [False] * 3 and "hush" not in str(redirected)
    assert site.connections == 3


def test_a_proxy_from_the_environment_is_not_used(user, site):
    with Site() as proxy, closed_port() as port:
        user.env |= dict.fromkeys(["http_proxy", "https_proxy", "ALL_PROXY"], proxy.url)
        allow(user, proxy.host, f"127.0.0.1:{port}")
        urls = [f"http://app.localhost:{site.port}/", f"http://app.localhost:{port}/"]
        private, down = user.results(*map(fetch, urls))
        assert is_refused(private) and "never uses the proxy" in down["result"]
        assert proxy.connections == site.connections == 0


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_after_a_refusal_the_shell_does_not_get_there_either(server, sandbox):
    with sandboxed_user(server, sandbox) as user, Site() as private:
        get = sh(
            f"exec 3<>/dev/tcp/127.0.0.1/{private.port} && printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3 && cat <&3"
        )
        private.pages["/"] = "Inside"
        allow(user, tools=["fetch_page", "run_command"])
        fetched, shell = user.results(fetch(private.url), get)
        assert is_refused(fetched) and not shell["ok"]
        assert private.connections == 0

        allow(user, tools=["run_command"], sandbox_network=True)
        assert "Inside" in user.results(get)[0]["result"]


def test_redirects_carry_cookies_and_are_limited(user, site):
    site.pages["/door"] = lambda request: (
        "Welcome" if request.headers["Cookie"] == "seen=1" else redirect("/door", **{"Set-Cookie": "seen=1"})
    )
    site.pages["/loop"] = redirect("/loop")
    door, loop = user.results(fetch(f"{site.url}/door"), fetch(f"{site.url}/loop"))
    assert data_in(door) == "Welcome"
    assert not loop["ok"] and "redirects" in loop["result"]
    assert len(site.requests) == 2 + 11


def test_the_size_limit_counts_unpacked_bytes(user, site):
    def packed(body):
        return Page(gzip.compress(body, 1), headers={"Content-Encoding": "gzip"})

    large_pdf = pdf("Still read").replace(b"startxref", b" " * (17 << 20) + b"startxref")
    announced = Page("a", headers={"Content-Length": 101 << 20})
    small, paper, *large = fetch_all(
        user, site, packed(b"Hi"), packed(large_pdf), packed(b"a" * (17 << 20)), announced
    )
    assert data_in(small) == "Hi" and "Still read" in data_in(paper)
    assert ["over the limit of 16 MiB" in result["result"] for result in large] == [True, True]


def test_a_download_that_is_cut_short_is_not_passed_off_as_the_page(user, site):
    (result,) = fetch_all(user, site, Page("Half", headers={"Content-Length": 100}))
    assert not result["ok"] and "could not be fetched" in result["result"]


def test_japanese_in_a_url_is_escaped_and_the_language_is_asked_for(user, site):
    allow(user, site.host, language="ja")
    site.pages["/%E7%8C%AB%20a"] = "Cat"
    assert data_in(*user.results(fetch(f"http://例え.localhost:{site.port}/猫 a?q=犬"))) == "Cat"
    (request,) = site.requests
    assert request.path.endswith("?q=%E7%8A%AC")
    assert request.headers["Host"] == f"xn--r8jz45g.localhost:{site.port}"
    assert request.headers["Accept-Language"].startswith("ja")
