"""Text stays text, and the token stays with the page's own origin.

`visit` fails any test in which the page asks another origin, or in which its policy has to step in.
"""

import hashlib

from playwright.sync_api import expect

from bench.scripted_server import Reply, call, say
from browser_helpers import expect_loaded

pytest_plugins = ["browser_helpers"]

SCRIPT = "localStorage.setItem('ran', 'yes')"
MARKUP = f'<img src=x onerror="{SCRIPT}"><script>{SCRIPT}</script>'
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" width="70" height="70"><script>{SCRIPT}</script></svg>'


def has_run(tab):
    return tab.page.evaluate("localStorage.getItem('ran')") is not None


def test_markup_from_anywhere_stays_text(visit, user, server):
    user.write("<i>.txt", MARKUP)
    server.script = [
        call("run_command", command="cat '<i>.txt'"),
        Reply([{"reasoning_content": MARKUP}, {"content": f"{MARKUP}\n\nIn a line: {MARKUP} &lt;i&gt;"}]),
    ]
    tab = visit()
    tab.ask(MARKUP)
    tab.site.call("PATCH", f"/api/conversations/{tab.conversation}", {"title": "<i>Title</i>"})
    tab.button("Reasoning").click()
    tab.button("Files").click()
    tab.page.get_by_role("complementary").get_by_role("button", name="<i>.txt").click()
    for place in (".bubble", ".output", ".reasoning .markdown", ".turn > .markdown", "dialog"):
        expect(tab.page.locator(place)).to_contain_text(MARKUP)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("<i>Title</i>")
    expect(tab.page.locator("body :is(img, script, i)")).to_have_count(0)
    assert not has_run(tab)


def test_links_lead_only_to_the_web_or_to_files_and_remote_images_never_load(visit, server):
    targets = [
        "javascript:alert(1)",
        "JaVa&#115;cript:alert(1)",
        "data:text/html,x",
        "/api/info",
        "../../x",
        "#/new",
    ]
    dead = " ".join(f"[dead]({target}) ![dead]({target})" for target in targets)
    remote = f"{server.url}/picture.png"
    formulas = f"$\\href{{javascript:alert(1)}}{{x}}$ $\\includegraphics{{{remote}}}$ $y$"
    server.script = [say(f"{dead} <javascript:alert(1)> ![A picture]({remote}) {formulas}")]
    tab = visit()
    tab.ask()
    expect(tab.replies.locator("math")).to_have_count(1)
    link = tab.replies.locator("[href], button, img")
    expect(link).to_have_text(["A picture"])
    expect(link).to_have_attribute("href", remote)
    expect(link).to_have_attribute("rel", "noopener noreferrer")


def test_html_and_svg_files_never_run(visit, server):
    server.script = [
        call("write_file", path="page.html", content=MARKUP),
        call("write_file", path="drawing.svg", content=SVG),
        say("See [the page](page.html)."),
    ]
    tab = visit()
    tab.ask()
    expect_loaded(tab.turns.get_by_alt_text("drawing.svg"), 70)
    tab.button("the page").click()
    expect(tab.dialog).to_contain_text(MARKUP)
    key = tab.page.evaluate("localStorage.getItem('page-key')")
    for name in ("page.html", "drawing.svg"):
        alone = tab.another(f"{tab.site.url}/api/conversations/{tab.conversation}/files/{name}?key={key}")
        assert "localStorage" in alone.page.content()
        assert alone.page.evaluate("origin") == "null"
    assert not has_run(tab)


def test_markdown_that_is_nested_without_end_does_not_break_the_page(visit, user, server):
    user.configure(stream=False)
    server.script = [
        say("".join(f"{'>' * (number % 7 + 1)} " for number in range(1500)) + "Deep."),
        say("Fine."),
    ]
    tab = visit()
    tab.ask()
    tab.ask()
    expect(tab.replies).to_contain_text(["Deep.", "Fine."])


def test_without_the_link_the_page_asks_for_the_token_and_never_holds_it(visit, server):
    tab = visit(path=f"/?server={server.url}&api={server.url}#/chat/{server.url}")
    expect(tab.page.get_by_role("heading")).to_have_text("Open the link from your terminal")
    assert tab.site.token not in tab.page.content()
    field = tab.page.get_by_label("Access token")
    field.fill("wrong")
    field.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("That is not the token")
    field.fill(f" {tab.site.token}\u3000")
    field.press("Enter")
    tab.ask()

    tab.page.goto(f"{tab.site.url}/?server={server.url}&api={server.url}")
    tab.ask()
    held = "[location.href, document.cookie, JSON.stringify([localStorage, sessionStorage])].join()"
    assert tab.site.token not in tab.page.evaluate(held) + tab.page.content()
    assert tab.page.evaluate("document.cookie") == ""


def test_a_page_on_another_port_cannot_use_the_cookie(visit, server):
    tab = visit()
    expect(tab.box).to_be_visible()
    with tab.page.context.browser.new_context(storage_state=tab.page.context.storage_state()) as context:
        foreign = context.new_page()
        foreign.goto(f"http://127.0.0.1:{server.port}/health")
        post = """url => fetch(url, {
            method: "POST", mode: "no-cors", credentials: "include", body: '{"message": "Hi"}',
        }).then(() => null, () => null)"""
        foreign.evaluate(post, f"{tab.site.url}/chat")
    assert not server.received
    assert tab.site.get("/api/conversations")["conversations"] == []


def test_what_another_port_is_sent_opens_nothing(visit, server):
    tab = visit()
    expect(tab.box).to_be_visible()
    with tab.page.context.browser.new_context(storage_state=tab.page.context.storage_state()) as context:
        foreign = context.new_page()
        cookie = foreign.goto(f"http://127.0.0.1:{server.port}/health").request.all_headers()["cookie"]
        assert foreign.evaluate("localStorage.length") == 0
        foreign.goto(tab.site.url)
        expect(foreign.locator("#message")).to_be_visible()
    assert tab.site.token not in cookie
    assert tab.site.request("GET", "/api/info", headers={"Cookie": cookie}).status == 401


def test_a_link_with_a_wrong_key_signs_nobody_out(visit):
    tab = visit()
    expect(tab.box).to_be_visible()
    assert tab.page.url == f"{tab.site.url}/"
    tab.page.goto(f"{tab.site.url}/?key=wrong")
    expect(tab.page.get_by_label("Access token")).to_be_visible()
    tab.page.reload()
    expect(tab.box).to_be_visible()


def test_a_cookie_that_holds_the_token_is_removed(visit):
    tab = visit(path="/")
    name = f"local_automata_{hashlib.sha256(tab.site.token.encode()).hexdigest()[:8]}"
    tab.page.context.add_cookies([{"name": name, "value": tab.site.token, "url": tab.site.url}])
    tab.page.reload()
    expect(tab.page.get_by_label("Access token")).to_be_visible()
    assert tab.page.context.cookies() == []
