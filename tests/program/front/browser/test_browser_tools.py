"""An agent's work in the browser: cards, approvals, images and files."""

import pytest
from playwright.sync_api import expect

from attachment_files import png
from bench.scripted_server import call, call_delta, llama_routes, say
from browser_helpers import Pause, expect_loaded, paused

pytest_plugins = ["browser_helpers"]


def test_a_commands_output_shows_while_it_runs(visit, user, server):
    command = r"printf '\033[31mearly\033[0m\n'; until [ -e go ]; do sleep 0.05; done; seq 20; exit 3"
    server.script = [call("run_command", command=command)]
    tab = visit()
    tab.send("Run it.")
    card = tab.card("run_command")
    expect(card.locator(".output")).to_have_text("early")
    expect(card.get_by_role("img", name="Running")).to_be_visible()
    user.write("go", "")
    expect(card.locator(".summary")).to_have_text("exit 3")
    expect(card.locator(".output")).not_to_contain_text("early")
    card.get_by_role("button", name="Show all").click()
    expect(card.locator(".output")).to_contain_text("early\n1\n2")


def test_a_redrawn_line_shows_once_and_pushes_nothing_out(visit, user, server):
    bar = r"for n in $(seq 2000); do printf '\r\033[K\033[32m%060d\033[0m' $n; done"
    command = (
        rf"echo warning; {bar}; printf '\na 1\nb 1\n\033[2Aa 2\nb 2\n'; until [ -e go ]; do sleep 0.05; done"
    )
    server.script = [call("run_command", command=command)]
    tab = visit()
    tab.send("Run it.")
    expect(tab.card("run_command").locator(".output")).to_have_text(f"warning\n{2000:060}\na 2\nb 2")
    tab.page.reload()
    expect(tab.card("run_command").locator(".output")).to_have_text(f"warning\n{2000:060}\na 2\nb 2")
    user.write("go", "")
    tab.wait_for_turns(1)


def test_an_edit_shows_as_a_diff_and_a_read_stays_compact(visit, user, server):
    user.write("app.py", "import os\nlimit = 1\nprint(limit)\n")
    server.script = [call("read_file", path="app.py"), call("edit_file", path="app.py", old="= 1", new="= 2")]
    tab = visit()
    tab.ask()
    expect(tab.card("edit_file").locator(".removed")).to_have_text("limit = 1")
    expect(tab.card("edit_file").locator(".added")).to_have_text("limit = 2")
    expect(tab.card("edit_file").locator(".added")).to_have_attribute("data-number", "2")
    expect(tab.card("edit_file").locator("mark")).to_have_text(["1", "2"])
    expect(tab.card("read_file")).not_to_contain_text("import os")
    tab.card("read_file").get_by_role("button").click()
    expect(tab.card("read_file")).to_contain_text("import os")


DRAFTS = {
    "native": [
        call_delta("write_file", '{"path": "a.py", "content": "import os\\nprint(\\"hi'),
        {"tool_calls": [{"index": 0, "function": {"arguments": '\\")\\n"}'}}]},
    ],
    "prompt": [
        '```tool\n{"name": "write_file", "arguments": {"path": "a.py", "content": "import os\\nprint(\\"hi',
        '\\")\\n"}}\n```',
    ],
    "constrained": [
        'Thought: Write it.\nAction: write_file a.py\n```python\nimport os\nprint("hi',
        '")\n```',
    ],
}


@pytest.mark.parametrize("mode", DRAFTS)
def test_a_files_code_shows_while_it_is_written(visit, user, server, mode):
    user.configure(tool_mode=mode)
    server.routes = llama_routes(tools=mode == "native")
    more = Pause()
    start, end = DRAFTS[mode]
    server.script = [paused(start, more, end, finish="tool_calls" if mode == "native" else "stop")]
    tab = visit()
    tab.send("Write a.py.")
    draft = tab.page.locator(".draft")
    expect(draft.locator(".card-title code")).to_have_text("a.py")
    expect(draft.locator("pre")).to_have_text('import os\nprint("hi')
    expect(draft.locator(".keyword").first).to_have_text("import")
    more.set()
    expect(tab.card("write_file").locator(".added")).to_have_text(["import os", 'print("hi")'])
    expect(draft).to_be_hidden()


def test_the_draft_of_a_second_call_replaces_the_first(visit, server):
    more = Pause()
    first = call_delta("write_file", '{"path": "a.py", "content": "one"}')
    second = call_delta("write_file", '{"path": "b.py", "content": "two', 1)
    server.script = [paused(first, second, more, finish="tool_calls")]
    tab = visit()
    tab.send("Write both.")
    expect(tab.page.locator(".draft .card-title code")).to_have_text("b.py")
    expect(tab.page.locator(".draft pre")).to_have_text("two")
    more.set()


def test_the_plan_is_one_checklist_that_follows_the_work(visit, user, server):
    user.configure(tools=["update_plan"])
    more = Pause()
    server.script = [
        call("update_plan", plan="[>] Look\n[ ] Mend"),
        call("update_plan", plan="[x] Look\n[>] Mend"),
        paused(more, "Done."),
    ]
    tab = visit()
    tab.send("Plan it.")
    plan = tab.page.get_by_role("region", name="Plan")
    expect(plan.locator("li.done")).to_have_text("Look")
    expect(plan.locator("li.active")).to_have_text("Mend")
    expect(tab.status).to_contain_text("Plan 1/2 · Mend")
    expect(tab.page.locator(".card")).to_have_count(1)
    more.set()


def test_a_sub_agents_work_is_inside_its_call(visit, user, server):
    user.configure(tools=["run_command", "delegate"])
    more = Pause()
    server.script = [
        call("delegate", task="Echo."),
        call("run_command", command="echo deep"),
        paused("Heard", more),
    ]
    tab = visit()
    tab.send("Delegate.")
    inside = tab.card("delegate").get_by_role("group", name="Sub-agent")
    expect(inside.locator(".output")).to_have_text("deep")
    expect(inside).to_contain_text("Heard")
    more.set()
    tab.wait_for_turns(1)
    expect(inside).to_be_hidden()
    expect(tab.replies).to_have_text(["Done."])
    tab.page.reload()
    tab.card("delegate").get_by_role("button").click()
    expect(inside.locator(".output")).to_have_text("deep")


def test_an_approval_waits_over_a_reload_and_enter_in_the_box_never_gives_it(visit, user, server):
    user.configure(ask=["write_file"])
    server.script = [call("write_file", path=name, content="x") for name in ("no\u202e.txt", "yes.txt")]
    tab = visit()
    tab.send("Write.")
    question = tab.page.get_by_role("region", name="Allow this tool call?")
    expect(question).to_contain_text("no\\u202e.txt")
    tab.page.keyboard.press("Enter")
    tab.page.reload()
    tab.button("No").click()
    expect(question).to_contain_text("yes.txt")
    tab.button("Allow").click()
    tab.wait_for_turns(1)
    assert [path.name for path in user.directory.iterdir()] == ["yes.txt"]


def test_a_hidden_tab_is_notified_of_a_question(visit, user, server):
    user.configure(ask=["write_file"])
    server.script = [call("write_file", path="a.txt", content="x")]
    tab = visit()
    expect(tab.box).to_be_visible()
    tab.set_hidden(True)
    tab.site.do(tab.site.new_conversation(), "messages", text="Write.")
    expect(tab.page).to_have_title("● New chat · local-automata")
    tab.set_hidden(False)
    tab.toasts.get_by_role("link", name="write_file").click()
    expect(tab.page.get_by_role("region", name="Allow this tool call?")).to_be_visible()
    expect(tab.toasts).to_have_count(0)


def test_a_new_tab_is_notified_once_of_a_question_that_waits(visit, user, server):
    user.configure(ask=["write_file", "run_command"])
    server.script = [call("write_file", path="a.txt", content="x"), call("run_command", command="true")]
    asked = visit()
    asked.send("Write.")
    expect(asked.button("Allow")).to_be_visible()
    first = asked.conversation
    tab = asked.another(asked.site.url)
    expect(tab.toasts).to_contain_text("write_file")
    tab.button("Close", tab.toasts).click()

    # Each now gets another stream, which tells of the question again before it brings the turn.
    server.script.insert(0, say("One."))
    tab.ask()
    expect(tab.toasts).to_have_count(0)
    server.script.insert(0, say("Two."))
    asked.go_to("New chat")
    asked.ask()
    expect(asked.toasts).to_have_count(0)

    tab.site.do(first, "answer", question=tab.site.snapshot(first)["state"]["question"]["id"], yes=True)
    expect(tab.toasts).to_contain_text("run_command")


def test_an_image_appears_when_it_is_made_and_again_when_it_changes(visit, user, server):
    user.write("narrow", png(40, 30))
    user.write("wide", png(90, 30))
    more = Pause()
    server.script = [
        call("run_command", command="cp narrow '図 #1.png'"),
        paused(more, "Here: ![The plot](%E5%9B%B3%20%231.png)"),
        call("run_command", command="cp wide '図 #1.png'"),
    ]
    tab = visit()
    tab.send("Plot.")
    images = tab.turns.locator("img")
    expect_loaded(images, 40)
    more.set()
    tab.wait_for_turns(1)
    expect(images).to_have_count(1)
    tab.ask("Wider.")
    expect_loaded(images.nth(1), 90)
    tab.page.reload()
    images.nth(1).click()
    expect_loaded(tab.dialog.locator("img"), 90)


def test_the_panel_lists_files_to_view_or_download(visit, user, server):
    user.write("empty.txt", "")
    user.write("data.bin", b"\0\1\2")
    user.write("long.log", "line\n" * 120_000)
    server.script = [say("Hello."), call("write_file", path="src/メモ.py", content="import os\n")]
    tab = visit()
    tab.ask()
    tab.button("Files").click()
    panel = tab.page.get_by_role("complementary", name="Files")
    expect(panel.get_by_role("listitem")).to_have_count(3)
    tab.ask()
    for name, shown in [
        ("src/メモ.py", "import os"),
        ("empty.txt", "empty.txt"),
        ("data.bin", "cannot be shown here"),
        ("long.log", "This is the first 500 kB"),
    ]:
        panel.get_by_role("button", name=name).click()
        expect(tab.dialog).to_contain_text(shown)
        tab.button("Close", tab.dialog).click()
    link = panel.get_by_role("link", name="Download src/メモ.py")
    assert tab.downloaded(link.click) == ("メモ.py", b"import os\n")
