"""web_search on a real searx, whose only engine reads a local database."""

import contextlib
import json
import shutil
import socket
import sqlite3
import subprocess
from pathlib import Path

import pytest

from bench.scripted_server import call
from harness import wait_for
from mock_site import data_in

pytestmark = pytest.mark.real_model

PAGES = [
    ("Ferry times", "https://example.com/ferry", "The ferry leaves at nine."),
    ("東京の天気", "https://example.com/tenki", "東京 & 横浜は晴れです。"),
]


def settings_for(port, database):
    """The whole file, so that none of the default engines is merged in."""
    engine = {
        "name": "shelf",
        "engine": "sqlite",
        "shortcut": "sh",
        "categories": "general",
        "database": str(database),
        "query_str": "SELECT title, url, content FROM pages WHERE instr(content, :query)",
    }
    shared = Path("/usr/share/python3-searx")
    return {
        "general": {"debug": False, "instance_name": "test"},
        "brand": {},
        "search": {"safe_search": 0, "autocomplete": "", "default_lang": ""},
        "server": {"port": port, "bind_address": "127.0.0.1", "secret_key": "test", "base_url": False},
        "ui": {
            "static_path": str(shared / "static"),
            "templates_path": str(shared / "templates"),
            "default_theme": "oscar",
        },
        "outgoing": {"request_timeout": 20.0},
        "engines": [engine],
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://doi.invalid/"},
        "default_doi_resolver": "none",
    }


@pytest.fixture
def searx(user, tmp_path):
    """Gives the engine's database."""
    program = shutil.which("searx-run") or pytest.skip("searx is not installed: apt-get install searx")
    database, settings, log = tmp_path / "pages.db", tmp_path / "searx.yml", tmp_path / "searx.log"
    with contextlib.closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TABLE pages (title, url, content)")
        connection.executemany("INSERT INTO pages VALUES (?, ?, ?)", PAGES)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings.write_text(json.dumps(settings_for(port, database)))
    env = user.env | {"SEARX_SETTINGS_PATH": str(settings)}
    with (
        log.open("w") as output,
        subprocess.Popen([program], env=env, stdout=output, stderr=output) as process,
    ):
        try:
            wait_for(lambda: "Running on" in log.read_text() or process.poll() is not None, seconds=90)
            assert process.poll() is None, log.read_text()
            user.configure(**{"web.search_url": f"http://127.0.0.1:{port}"})
            yield database
        finally:
            process.kill()


def test_searx_finds_pages_and_reports_a_broken_engine(user, searx):
    def after_breaking_the_engine(_):
        searx.unlink()
        return call("web_search", query="nine")

    searches = [call("web_search", query=query) for query in ("ferry", "東京 & 横浜", "zebra")]
    english, japanese, nothing, broken = user.results(*searches, after_breaking_the_engine)
    assert [data_in(english), data_in(japanese)] == ["\n".join(page) for page in PAGES]
    assert nothing["ok"] and "Nothing was found" in nothing["result"]
    assert not broken["ok"] and "engines failed (shelf: unexpected crash" in broken["result"]
