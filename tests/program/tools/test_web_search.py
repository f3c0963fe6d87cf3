"""web_search, against a stand-in for SearXNG."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from bench.scripted_server import call, llama_routes
from mock_site import Page, closed_port, data_in, redirect, site_fixture  # noqa: F401


def found(*results, **more):
    return Page(json.dumps({"results": results} | more), "application/json")


def hit(number, **more):
    return {"title": f"Title {number}", "url": f"https://example.com/{number}", "content": "Words"} | more


def search(user, site, *replies, query="ferry"):
    user.configure(**{"web.search_url": site.url.replace("//", "//me:hush@")})
    site.pages["/search"] = lambda _: replies[len(site.requests) - 1]
    return user.results(*(call("web_search", query=query) for _ in replies))


@pytest.mark.parametrize(
    ("settings", "offered"),
    [
        ({}, []),
        ({"tools": ["fetch_page"]}, ["fetch_page"]),
        ({"tools": ["fetch_page"], "web.search_url": "{site}"}, ["fetch_page", "web_search"]),
        ({"web.search_url": "{site}"}, ["web_search", "fetch_page"]),
    ],
)
def test_the_web_tools_are_off_until_they_are_asked_for(user, site, settings, offered):
    user.configure(**{key: site.url if value == "{site}" else value for key, value in settings.items()})
    user.events()
    names = [tool["function"]["name"] for tool in user.server.steps[0]["tools"]]
    assert [name for name in names if name in ("web_search", "fetch_page")] == offered
    assert site.connections == 0


@pytest.mark.parametrize("ending", ["", "/", "/search", "/search?q=%s&language=ja"])
def test_the_query_arrives_as_it_was_written(user, site, ending):
    user.configure(**{"web.search_url": f"{site.url}/searx{ending}"})
    site.pages["/searx/search"] = found(hit(1))
    query = "東京 C++ &format=csv #1 100%"
    assert data_in(*user.results(call("web_search", query=query))) == "Title 1\nhttps://example.com/1\nWords"
    language = {"language": ["ja"]} if "?" in ending else {}
    assert parse_qs(urlsplit(site.requests[0].path).query) == {"q": [query], "format": ["json"]} | language


@pytest.mark.parametrize("answer", ["42", {"answer": "42"}])
def test_answers_come_first_and_what_is_no_page_is_left_out(user, site, answer):
    reply = found(
        hit(1),
        hit(2, title="Two\n````lines", publishedDate="2026-05-04T00:00:00"),
        hit(2),
        hit(3, url="magnet:?xt=1"),
        hit(4, content=None),
        "junk",
        answers=[answer],
        infoboxes=[{"infobox": "Ferry", "id": "https://example.com/1", "content": "A boat."}],
        unresponsive_engines=[["brave", "timeout"]],
    )
    (result,) = search(user, site, reply)
    assert data_in(result).split("\n\n") == [
        "42",
        "Ferry\nhttps://example.com/1\nA boat.",
        "Two ```lines\nhttps://example.com/2\n2026-05-04: Words",
        "Title 4\nhttps://example.com/4",
    ]
    assert result["summary"] == "4 results; failed: brave: timeout"


@pytest.mark.parametrize(("window", "counts"), [(32768, [6]), (2048, [2, 3])])
def test_the_list_is_short_and_fits_the_window(user, site, window, counts):
    user.server.routes = llama_routes(window)
    (result,) = search(user, site, found(*(hit(number, content="長" * 999) for number in range(30))))
    entries = data_in(result).split("\n\n")
    assert len(entries) in counts and all(entry.endswith("長...") for entry in entries)


def test_each_failure_names_its_remedy_and_never_the_password(user, site):
    cases = {
        "add json to search.formats": Page("Forbidden", status=403),
        "server.limiter": Page(status=429),
        "a redirect": redirect("/elsewhere"),
        "did not search: search error": Page('{"error": "search error"}', status=500),
        "did not search: status 404": Page(status=404),
        "not answer with SearXNG's JSON": Page("<html>"),
        "engines failed (google: CAPTCHA)": found(unresponsive_engines=[["google", "CAPTCHA"], 7]),
    }
    for remedy, result in zip(cases, search(user, site, *cases.values()), strict=True):
        assert not result["ok"] and remedy in result["result"] and "hush" not in result["result"]


def test_finding_nothing_is_no_failure(user, site):
    (result,) = search(user, site, found(unresponsive_engines=[]))
    assert result["ok"] and "other words" in result["result"]


def test_an_empty_or_huge_query_is_not_sent(user, site):
    for query in ("\u3000", "a" * 1001):
        assert "a few words" in search(user, site, found(), query=query)[0]["result"]
    assert site.connections == 0


def test_a_server_that_is_down_or_not_set_is_named(user):
    with closed_port() as port:
        user.configure(**{"web.search_url": f"http://127.0.0.1:{port}"})
        (down,) = user.results(call("web_search", query="ferry"))
    assert f"SearXNG at 127.0.0.1:{port} cannot be reached" in down["result"]
    user.configure(tools=["web_search"])
    assert "set search_url" in user.results(call("web_search", query="ferry"))[0]["result"]
