"""A control that has just appeared or moved takes no click.

The page's clock is stopped between the clicks, so that a slow machine cannot turn them into two single ones.
"""

import contextlib

from playwright.sync_api import expect

from bench.scripted_server import call
from web_helpers import endless

pytest_plugins = ["browser_helpers"]

HOLD_TIMERS = """() => {
    const set = window.setTimeout;
    const held = [];
    window.setTimeout = (work, ms) => (ms >= 400 ? void held.push([work, ms]) : set(work, ms));
    window.freeTimers = () => {
        window.setTimeout = set;
        for (const [work, ms] of held) set(work, ms);
    };
}"""


@contextlib.contextmanager
def double_click(tab, control):
    """The second click comes when the block has seen what the first one did."""
    control.click(trial=True)
    box = control.bounding_box()
    place = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.page.evaluate(HOLD_TIMERS)
    tab.page.mouse.click(*place)
    yield
    sent = []
    tab.page.on("request", lambda request: request.method == "GET" or sent.append(request.url))
    tab.page.mouse.click(*place)
    tab.page.evaluate("fetch('/icon.svg').then(freeTimers)")
    assert sent == []


def test_a_double_click_on_allow_answers_one_question(visit, user, server):
    user.configure(ask=["write_file"])
    server.script = [call("write_file", path=name, content="x") for name in ("a.txt", "b.txt")]
    tab = visit(settles=True)
    tab.send("Write.")
    with double_click(tab, tab.button("Allow")):
        expect(tab.page.locator(".question")).to_contain_text("b.txt")
    assert not (user.directory / "b.txt").exists()
    tab.button("Allow").click()
    tab.wait_for_turns(1)
    assert (user.directory / "b.txt").exists()


def test_a_double_click_on_send_does_not_stop_the_turn(visit, server):
    server.script = [endless()]
    tab = visit(settles=True)
    tab.box.fill("Count.")
    with double_click(tab, tab.button("Send")):
        expect(tab.replies).to_contain_text("word2")
    tab.button("Stop").click()
    expect(tab.turns).to_contain_text("Stopped.")


def test_a_double_click_in_a_list_ticks_one_item(visit, user, server):
    user.configure(tools=["manage_state"])
    server.script = [call("manage_state", action="add", list="shop", text=item) for item in ("milk", "eggs")]
    tab = visit("daemon", settles=True)
    tab.ask()
    tab.go_to("Schedule")
    items = tab.page.locator(".item-text:has(input)")
    expect(items).to_have_text(["milk", "eggs"])
    with double_click(tab, items.first.get_by_role("checkbox")):
        expect(items).to_have_text(["eggs", "milk"])
    assert [item["text"] for item in tab.site.get("/api/lists")["items"] if item["done"]] == ["milk"]


def test_a_double_click_does_not_close_the_dialog_that_it_opened(visit):
    tab = visit(settles=True)
    with double_click(tab, tab.button("Preferences")):
        expect(tab.dialog).to_be_visible()
    expect(tab.dialog).to_be_visible()


def test_a_double_click_that_closes_a_dialog_does_not_reach_what_was_under_it(visit):
    tab = visit(settles=True)
    tab.box.fill("Not yet.")
    box = tab.button("Send").bounding_box()
    tab.button("Preferences").click()
    tab.button("Close").click(trial=True)
    tab.page.evaluate(HOLD_TIMERS)
    tab.page.mouse.dblclick(box["x"] + 10, box["y"] + 10)
    expect(tab.dialog).to_be_hidden()
    expect(tab.box).to_have_value("Not yet.")
