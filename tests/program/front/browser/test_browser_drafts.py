"""Nothing that is typed or attached in the page is lost."""

from playwright.sync_api import expect

from bench.scripted_server import call, say
from browser_helpers import Pause, paused
from model_servers import last_text
from web_helpers import closed_url, endless

pytest_plugins = ["browser_helpers"]


def attach(tab, name="memo.txt", content=b"cherry"):
    tab.page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )
    expect(chips(tab).last).to_have_text(name)


def chips(tab):
    return tab.page.locator(".composer .chip")


def send_in_vain(tab, text):
    tab.send(text)
    tab.button("No").click()
    expect(tab.page.locator(".refused")).to_contain_text(text)


def test_a_message_that_was_not_sent_is_listed_and_stays_after_the_next(visit, user, server):
    with closed_url() as url:
        tab = visit()
        user.configure(base_url=url)
        send_in_vain(tab, "A long request.")
    expect(tab.sidebar.get_by_role("link", name="A long request")).to_be_visible()
    user.configure()
    tab.ask("try again")
    kept = tab.page.locator(".set-aside")
    expect(kept).to_contain_text("A long request.")
    tab.button("Retry", kept).click()
    tab.wait_for_turns(2)
    expect(kept).to_be_hidden()
    assert "A long request." in last_text(server.steps[-1])


def test_edit_moves_a_refused_message_into_the_box_with_its_files(visit, user):
    with closed_url() as url:
        tab = visit()
        user.configure(base_url=url)
        attach(tab)
        send_in_vain(tab, "Read it.")
    tab.button("Edit").click()
    expect(tab.box).to_have_value("Read it.")
    expect(chips(tab)).to_have_text(["memo.txt"])
    expect(tab.page.locator(".refused")).to_be_hidden()


def test_stop_gives_back_the_files_of_a_waiting_message(visit, server):
    server.script = [endless()]
    tab = visit()
    tab.send("Count.")
    expect(tab.replies).to_contain_text("word2")
    attach(tab)
    tab.send("Then read it.")
    expect(tab.page.locator(".unsent")).to_contain_text("memo.txt")
    tab.button("Stop").click()
    expect(tab.box).to_have_value("Then read it.")
    tab.wait_for_turns(1)
    tab.ask("Now read it.")
    assert "cherry" in last_text(server.steps[-1])


def test_retry_keeps_and_undo_gives_back_the_files_and_the_corrections(visit, server):
    steered = Pause()
    server.script = [paused("Well.", steered), say("Bien."), say("Encore.")]
    tab = visit()
    attach(tab)
    tab.send("Read it.")
    expect(tab.replies).to_have_text("Well.")
    tab.send("In French.")
    expect(tab.page.locator(".unsent")).to_be_visible()
    steered.set()
    tab.wait_for_turns(1)
    tab.button("Retry").click()
    expect(tab.replies).to_have_text(["Encore."])
    expect(tab.page.locator(".bubble")).to_have_text(["Read it.", "In French."])
    assert all(words in last_text(server.steps[-1]) for words in ("cherry", "In French."))
    tab.button("Undo").click()
    expect(tab.box).to_have_value("Read it.\n\nIn French.")
    expect(chips(tab)).to_have_text(["memo.txt"])


def test_a_change_of_language_keeps_the_text_and_the_files(visit, server):
    tab = visit()
    attach(tab)
    tab.box.fill("Read it.")
    tab.button("Preferences").click()
    tab.button("日本語").click()
    expect(tab.button("送信")).to_be_visible()
    expect(tab.box).to_have_value("Read it.")
    expect(chips(tab)).to_have_text(["memo.txt"])
    tab.ask("Read it.")
    assert "cherry" in last_text(server.steps[-1])
    tab.page.reload()
    expect(tab.turns).to_have_count(1)
    expect(tab.box).to_have_value("")
    expect(chips(tab)).to_have_count(0)


def test_a_reload_while_a_message_is_on_its_way_keeps_it(visit):
    tab = visit()
    tab.page.route("**/messages", lambda _held: None)
    with tab.page.expect_request("**/messages"):
        tab.send("Keep me.")
    tab.page.reload()
    expect(tab.box).to_have_value("Keep me.")


def test_two_tabs_keep_a_draft_each_and_a_later_one_finds_both(visit):
    first = visit()
    expect(first.box).to_be_visible()
    second = first.another()
    first.box.fill("apple")
    second.box.fill("pear")
    first.page.reload()
    expect(first.box).to_have_value("apple")
    first.page.close()
    later = second.another()
    expect(later.box).not_to_have_value("")
    assert sorted(later.box.input_value().split()) == ["apple", "pear"]


def test_the_draft_of_a_chat_that_is_deleted_elsewhere_goes_to_the_new_chat(visit):
    tab = visit()
    tab.ask()
    tab.box.fill("Half a thought")
    tab.site.call("DELETE", f"/api/conversations/{tab.conversation}")
    tab.page.get_by_role("main").get_by_role("link", name="New chat").click()
    expect(tab.box).to_have_value("Half a thought")


def test_a_dialog_that_was_opened_for_one_turn_takes_back_no_other(visit, user, server):
    server.script = [
        call("write_file", path="a.txt", content="a"),
        say("One."),
        call("write_file", path="b.txt", content="b"),
        say("Two."),
    ]
    tab = visit()
    tab.ask()
    tab.ask()
    other = tab.another()
    tab.button("Undo").click()
    other.send("/undo")
    other.button("Undo", other.dialog).click()
    expect(other.replies).to_have_text(["One."])
    tab.button("Undo", tab.dialog).click()
    expect(tab.dialog).to_contain_text("nothing was done")
    assert (user.directory / "a.txt").exists()


def test_the_main_chat_can_be_cleared_and_goes_on(visit, server):
    tab = visit("daemon")
    tab.ask("My code is zebra.")
    other = tab.another()
    expect(other.turns).to_have_count(1)
    tab.choose("Actions for this chat", "Clear")
    tab.button("Clear", tab.dialog).click()
    for each in (tab, other):
        expect(each.page.get_by_role("heading", name="How can I help today?")).to_be_visible()
    tab.ask("Hello.")
    expect(other.page.locator(".bubble")).to_have_text(["Hello."])
    assert "zebra" not in str(server.steps[-1]["messages"])


def test_the_other_fields_outlast_a_change_of_view_and_a_reload(visit):
    tab = visit("daemon")
    tab.go_to("Schedule")
    tab.page.get_by_label("What").fill("Stretch")
    tab.go_to("Assistant")
    tab.page.reload()
    tab.go_to("Schedule")
    expect(tab.page.get_by_label("What")).to_have_value("Stretch")
