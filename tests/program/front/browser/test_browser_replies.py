"""How a reply looks while it streams and afterwards."""

import json

from playwright.sync_api import expect

from bench.scripted_server import Reply, say
from browser_helpers import Pause, paused

pytest_plugins = ["browser_helpers"]

MARKDOWN = """# Result

| Name | Count |
|---|--:|
| a &amp; b | 12 |

- [x] one
- [ ] two

```python
def f():
    return "<b>"
```

It is $x^2$, for $5 or $10.
"""


def chunk(**fields):
    return b"data: " + json.dumps({"choices": [{"index": 0, "delta": {}}], **fields}).encode() + b"\n\n"


def test_markdown_streams_in_with_tables_formulas_and_code_to_copy(visit, server):
    more = Pause()
    cut = MARKDOWN.index("    return")
    server.script = [paused(MARKDOWN[:cut], more, *MARKDOWN[cut:])]
    tab = visit(permissions=["clipboard-read", "clipboard-write"])
    tab.send("Show me.")
    expect(tab.replies.locator("pre .keyword")).to_have_text(["def"])
    expect(tab.replies.get_by_role("cell")).to_have_text(["a & b", "12"])
    more.set()
    tab.wait_for_turns(1)

    expect(tab.replies.get_by_role("heading")).to_have_text("Result")
    expect(tab.replies.get_by_role("listitem")).to_have_text(["one", "two"])
    expect(tab.replies.locator("math msup")).to_be_visible()
    expect(tab.replies).to_contain_text("for $5 or $10.")
    for button, copied in [("Copy the code", 'def f():\n    return "<b>"'), ("Copy", MARKDOWN.strip())]:
        tab.button(button).click()
        assert tab.page.evaluate("navigator.clipboard.readText()") == copied


def test_emphasis_holds_next_to_japanese_punctuation(visit, server):
    server.script = [say("次は**「保存」**を押します。**注意：**これは*（任意）*です。")]
    tab = visit()
    tab.ask()
    expect(tab.replies).to_have_text("次は「保存」を押します。注意：これは（任意）です。")
    expect(tab.replies.locator("strong")).to_have_text(["「保存」", "注意："])


def test_reasoning_is_folded_until_asked_for(visit, server):
    server.script = [Reply([{"reasoning_content": "First **this**."}, {"content": "So that."}])]
    tab = visit()
    tab.ask()
    thoughts = tab.page.locator(".reasoning .markdown")
    expect(tab.replies).to_have_text("So that.")
    expect(thoughts).to_be_hidden()
    tab.button("Reasoning").click()
    expect(thoughts).to_have_text("First this.")


def test_prefill_speed_and_context_are_in_sight(visit, server):
    more = Pause()
    timings = {"prompt_n": 8182, "predicted_n": 10, "predicted_per_second": 42.5}
    progress = chunk(prompt_progress={"total": 2000, "cache": 0, "processed": 500})
    reply = paused(progress, more, "Read.", chunk(timings=timings))
    reply.prompt_tokens = 8182
    server.script = [reply]
    tab = visit()
    expect(tab.page.locator(".model")).to_have_text("scripted")
    tab.send("Read it.")
    expect(tab.status).to_contain_text("25% · 500 of 2,000 tokens")
    expect(tab.status.get_by_role("progressbar")).to_be_visible()
    more.set()
    expect(tab.turns).to_contain_text("42.5 tokens/s")
    expect(tab.page.get_by_role("meter")).to_have_attribute("aria-valuetext", "8,192 of 32,768 tokens")


def test_the_view_follows_a_reply_until_the_user_scrolls_up(visit, server):
    more = Pause()
    lines = [f"Paragraph {number}.\n\n" for number in range(120)]
    server.script = [paused("".join(lines[:60]), more, "".join(lines[60:]))]
    tab = visit()
    tab.send("Go on.")
    expect(tab.replies.get_by_text("Paragraph 59.")).to_be_in_viewport()
    tab.page.mouse.move(700, 300)
    tab.page.mouse.wheel(0, -5000)
    expect(tab.replies.get_by_text("Paragraph 0.")).to_be_in_viewport()
    more.set()
    tab.wait_for_turns(1)
    expect(tab.replies.get_by_text("Paragraph 0.")).to_be_in_viewport()
    tab.button("Go to the latest").click()
    expect(tab.replies.get_by_text("Paragraph 119.")).to_be_in_viewport()


def test_earlier_messages_come_as_the_top_nears(visit):
    tab = visit()
    for number in range(50):  # the first ten are not in the snapshot
        conversation = tab.site.chat(f"Request {number}.")["conversation"]
    tab.page.goto(f"{tab.site.url}/#/chat/{conversation}")
    expect(tab.turns.last).to_be_in_viewport()
    expect(tab.turns).to_have_count(20)
    for count, added in [(40, 20), (50, 10)]:
        tab.page.get_by_role("region", name="Messages").evaluate("box => box.scrollTo(0, 0)")
        expect(tab.turns).to_have_count(count)
        expect(tab.turns.nth(added)).to_be_in_viewport()
    tab.site.do(conversation, "undo")  # which sends a new snapshot
    expect(tab.turns).to_have_count(49)
    expect(tab.turns.nth(10)).to_be_in_viewport()
    expect(tab.turns.first).to_contain_text("Request 0.")
