"""The closing line, the attempts and their question, in the terminal and on the page."""

import json

from playwright.sync_api import expect

from bench.scripted_server import call, say
from check_helpers import CHECK, FIXED, HALF, code_of, failed_attempt, set_up, write
from tmux_screen import screen_fixture  # noqa: F401

pytest_plugins = ["browser_helpers"]


def script_two_turns(user):
    """The first sets much aside and fails all the same. The second passes."""
    set_up(user, attempts=2, max_steps=5)
    first = [write("line\n" * 100, "long.txt"), *failed_attempt(), write("int wrong;\n")]
    user.server.script = [*first, call("read_file", path="calc.c"), write(FIXED), say("Fixed.")]


def test_in_the_terminal(screen, user):
    script_two_turns(user)
    screen.open()
    screen.send("Fix it.")
    screen.expect("Start afresh?")
    assert "long.txt (+100 -0)" in screen.text("-J")
    screen.send("y")
    screen.expect("Attempt 2 of 2")
    screen.expect(f"The check still fails after 2 attempts: {CHECK}")
    assert "Attempt 1 came nearest" in screen.text("-J") and code_of(user) == HALF
    screen.expect_idle()
    screen.send("Again.")
    screen.expect(f"The check passed: {CHECK}")


def test_on_the_page(visit, user):
    script_two_turns(user)
    tab = visit()
    tab.send("Fix it.")
    expect(tab.page.get_by_role("region", name="This check still fails")).to_contain_text("long.txt")
    tab.button("Start afresh").click()
    tab.wait_for_turns(1)
    tab.ask("Again.")
    for _ in ("live", "stored"):
        for words in ("Attempt 2 of 2", "Attempt 1 came nearest", f"still fails after 2 attempts: {CHECK}"):
            expect(tab.turns.first).to_contain_text(words)
        expect(tab.turns.last).to_contain_text(f"The check passed: {CHECK}")
        tab.page.reload()


def test_the_page_asks_about_a_slow_check(visit):
    """The question is put into the stream, since a real one takes a minute to come."""
    tab = visit()
    tab.ask("Hello.")
    snapshot = tab.site.snapshot(tab.conversation)
    question = {"id": "1", "kind": "slow_check", "subject": CHECK, "details": []}
    state = {"type": "state", **snapshot["state"], "busy": True, "question": question}
    body = "".join(f"data: {json.dumps(event)}\n\n" for event in (snapshot | {"state": state}, state))
    tab.page.route(
        "**/api/events?*", lambda route: route.fulfill(content_type="text/event-stream", body=body)
    )
    tab.page.reload()
    expect(tab.page.get_by_role("region", name="This check is slow")).to_contain_text(CHECK)
