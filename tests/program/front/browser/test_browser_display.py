"""What the pages show of refusals, files and notifications, and how they fit a phone."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from bench.scripted_server import ScriptedServer, call, say
from tool_helpers import repository, sh
from web_helpers import closed_url

pytest_plugins = ["browser_helpers", "voice_helpers"]

PHONE = {"width": 360, "height": 740}


@pytest.mark.parametrize(("command", "ask"), [("pip install left-pad", []), ("true", ["run_command"])])
def test_a_declined_command_has_not_failed(visit, user, server, command, ask):
    user.configure(ask=ask)
    server.script = [sh(command)]
    tab = visit()
    tab.send("Go.")
    tab.question.get_by_role("button", name=re.compile("^(No|Refuse)$")).click()
    tab.wait_for_turns(1)
    tab.card("run_command").get_by_role("button").click()
    expect(tab.card("run_command")).to_have_text(f"Run{command}You declined this")
    expect(tab.turns).not_to_contain_text("failed")


def test_the_files_are_those_that_git_knows_and_the_viewer_converts_them(visit, user):
    repository(user)
    user.write(".gitignore", "*.log\n")
    user.write("out.log", "x")
    user.write("売上.csv", ("日付,品名\r\n" + "1/5,表計算ソフト\r\n" * 3).encode("cp932"))
    (user.directory / "tracked.txt").unlink()
    tab = visit()
    tab.ask()
    tab.button("Files").click()
    rows = tab.page.locator(".files .file")
    expect(rows).to_contain_text([".gitignore", "売上.csv"])
    expect(rows).to_have_count(2)
    rows.last.click()
    expect(tab.dialog).to_contain_text("1/5,表計算ソフト")


def test_a_drawing_without_a_size_and_a_python_name_look_as_meant(visit, server):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20"><circle r="9"/></svg>'
    server.script = [call("write_file", path="a.svg", content=drawing), say("See __init__.py, **now**.")]
    tab = visit()
    tab.ask()
    expect(tab.page.locator(".image img")).to_have_js_property("offsetWidth", 512)
    expect(tab.replies).to_have_text("See __init__.py, now.")
    expect(tab.replies.locator("strong")).to_have_text("now")


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "desk"])
def test_many_reminders_all_wait_and_cover_nothing(visit, viewport):
    tab = visit("daemon", viewport=viewport)
    tab.ask()
    tab.page.goto(f"{tab.site.url}/#/schedule")
    for number in range(6):
        tab.site.post("/api/schedule", when="1s", text=f"Stretch **{number}**")
    expect(tab.toasts.locator(".markdown strong")).to_have_count(6)
    tray = tab.page.locator(".waiting-toasts").bounding_box()
    assert (
        tray["y"] + tray["height"]
        <= tab.page.locator(".new-job").bounding_box()["y"]
        < viewport["height"] / 2
    )
    tab.button("Dismiss all 6").click()
    expect(tab.toasts).to_have_count(0)


def test_a_receipt_is_whole_on_a_phone(visit, server):
    server.script = [call("remind", text="Take the parcel to the post office", when="in 3 hours")]
    tab = visit("daemon", viewport=PHONE)
    tab.ask("Remind me in 3 hours to take the parcel to the post office.")
    summary = tab.card("remind").locator(".summary")
    expect(summary).to_contain_text(":")
    assert summary.evaluate(
        "one => one.scrollWidth <= one.clientWidth && one.scrollHeight <= one.clientHeight"
    )


@pytest.mark.parametrize("is_answered", [False, True])
def test_a_server_that_comes_back_is_noticed(visit, user, is_answered):
    with closed_url() as url:
        user.configure(base_url=url)
        tab = visit()
        tab.send("Anyone there?")
        expect(tab.question).to_contain_text("Start one?")
        if is_answered:
            tab.button("No").click()
    with ScriptedServer(port=int(url.split(":")[2].split("/")[0])):
        if is_answered:
            expect(tab.page.locator(".refused .callout")).to_contain_text("answers again")
            tab.button("Retry").click()
        expect(tab.replies).to_have_text("Done.")


@pytest.mark.parametrize("locale", ["en-US", "ja-JP"])
def test_the_voice_pages_controls_fit_320_pixels(voice_rig, locale):
    voice_rig.start(language=locale[:2])
    tab = voice_rig.open(viewport={"width": 320, "height": 568}, locale=locale)
    controls = tab.page.locator(".control")
    expect(controls).to_have_count(6)
    boxes = [control.bounding_box() for control in controls.all()]
    assert boxes[0]["x"] >= 0 and boxes[-1]["x"] + boxes[-1]["width"] <= 320
    assert all(left["x"] + left["width"] <= right["x"] for left, right in pairwise(boxes))
    assert controls.evaluate_all("all => all.every((one) => one.scrollWidth <= one.clientWidth)")


def test_a_request_to_look_is_not_left_behind_a_dialog(voice_rig):
    tab = voice_rig.open()
    voice_rig.server.script += [call("get_image", reason="To see"), say("[Neutral] Done.")]
    tab.page.locator("#message").fill("Go on.")
    tab.page.evaluate(
        "for (const name of ['Send', 'Preferences']) document.querySelector(`[aria-label=${name}]`).click()"
    )
    tab.button("Refuse").click()
    expect(tab.replies).to_have_count(1)


def test_a_message_past_the_limit_stays_in_the_box(voice_rig):
    tab = voice_rig.open()
    tab.type("あ" * 9000)
    expect(tab.alert).to_contain_text("8,000 characters")
    expect(tab.page.locator("#message")).to_have_value("あ" * 9000)
    assert not tab.sent("text_input")


def test_the_programs_messages_are_in_the_language_of_the_page(visit, user):
    user.configure(language="ja")
    tab = visit()
    tab.page.locator("input[type=file]").set_input_files(user.write("none.txt", b"\0\1\0\2"))
    tab.send("読んで")
    expect(tab.page.get_by_role("alert")).to_contain_text("none.txt はバイナリファイルです。")
    assert "There is no such route" in tab.site.request("GET", "/api/none").json["error"]


def test_a_card_says_in_japanese_why_its_call_failed(visit, user, server):
    user.configure(language="ja")
    server.script = [call("read_file", path="none.txt")]
    tab = visit()
    tab.send("読んで")
    expect(tab.page.locator(".card.failed .summary")).to_contain_text("none.txt は存在しません。")
