"""Takes the README's image of a running browser chat: build/venv/bin/python -m bench.screenshot LINK"""

import argparse
from pathlib import Path

from bench.browser import chromium


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.screenshot", description=__doc__)
    parser.add_argument("link", help="the one that `local-automata web` printed")
    parser.add_argument("--ask", help="a request for a new chat; without it, the latest chat is shown")
    parser.add_argument("--height", type=int, default=860)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs/images/web.png")
    options = parser.parse_args()
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1180, "height": options.height})
        page.goto(options.link)
        if options.ask:
            page.click("a[href='#/new']")
            page.fill("#message", options.ask)
            page.press("#message", "Enter")
        else:
            page.locator(".conversations a").first.click()
        page.wait_for_selector(".turn footer", timeout=0)
        page.mouse.move(0, 0)
        page.wait_for_timeout(1000)  # for the images
        options.output.parent.mkdir(exist_ok=True)
        page.screenshot(path=options.output)


if __name__ == "__main__":
    main()
