"""Links lead somewhere, every page can be reached, and the two READMEs say the same."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from harness import CHECKOUT
from markdown_files import anchors, code_blocks, code_spans, links, project_files, prose, read

READMES = ("README.md", "README.ja.md")


def leads_somewhere(source, link):
    parts = urlsplit(link)
    target = source.parent / unquote(parts.path) if parts.path else source
    if not parts.fragment:
        return target.exists()
    return target.is_file() and unquote(parts.fragment) in anchors(read(target))


def test_relative_links_and_their_anchors_exist():
    relative = [
        (name, link) for name in project_files("*.md") for link in links(read(name)) if "://" not in link
    ]
    assert relative
    assert [(name, link) for name, link in relative if not leads_somewhere(CHECKOUT / name, link)] == []


def test_pages_that_messages_and_comments_name_exist():
    sources = project_files(
        "app", "include", "src", "frontend/src", "packaging", "scripts", "*.toml*", ":!bench"
    )
    named = {
        (name, page) for name in sources for page in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", read(name))
    }
    assert named
    assert [(name, page) for name, page in named if not leads_somewhere(CHECKOUT / "README.md", page)] == []


@pytest.mark.parametrize("readme", READMES)
def test_the_readme_leads_to_every_page(readme):
    linked = {urlsplit(link).path for link in links(read(readme))}
    assert set(project_files("docs/*.md")) - linked == set()


def outline(text):
    return re.findall(r"^(#+|-|\|) ", prose(text), re.M)


def commands(text):
    """Comments and quoted requests are translated."""
    lines = [line for block in code_blocks(text) for line in block.text.splitlines()]
    return [re.sub(r'-p "[^"]*"', "-p", line.split(" # ")[0]).strip() for line in lines]


def code(text):
    return Counter(code_spans(text))


def pages(text):
    return Counter(link for link in links(text) if link not in READMES)


def figures(text):
    return Counter(re.findall(r"[0-9]+(?:[.,][0-9]+)*", prose(text)))


@pytest.mark.parametrize("part", [outline, commands, code, pages, figures])
def test_the_readmes_are_twins(part):
    english, japanese = (part(read(name)) for name in READMES)
    assert english and english == japanese


def test_the_headline_figures_are_those_that_were_measured():
    headline = read("README.md").split("\n## Figures\n")[1].split("\n## ")[0]
    assert figures(headline).keys() - figures(read("docs/performance.md")).keys() == set()


def test_each_readme_leads_to_the_other():
    assert "README.ja.md" in links(read("README.md"))
    assert "README.md" in links(read("README.ja.md"))
