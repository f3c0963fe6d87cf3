"""Reads the project's Markdown as GitHub shows it, as far as the manual needs."""

import re
import subprocess
from collections import Counter
from typing import NamedTuple

from harness import CHECKOUT

FENCE = re.compile(r"^( *)(`{3,})(\w*)\n(.*?)^\1\2$", re.M | re.S)


class Block(NamedTuple):
    line: int
    language: str
    text: str


def project_files(*patterns):
    """Tracked or new, but not ignored, so that nothing which a build or an example has made is among them."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns]
    names = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=True).stdout
    return sorted(name for name in names.split("\0") if (CHECKOUT / name).is_file())


def read(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


def code_blocks(text):
    return [
        Block(text.count("\n", 0, found.start()) + 1, found[3], found[4]) for found in FENCE.finditer(text)
    ]


def prose(text):
    return FENCE.sub("", text)


def code_spans(text):
    return re.findall(r"`([^`]+)`", prose(text))


def links(text):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]+`", "", prose(text)))


def anchors(text):
    seen = Counter()
    for heading in re.findall(r"^#+ (.+)$", prose(text), re.M):
        words = re.sub(r"\]\([^)]*\)", "", heading).lower()
        anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def table_rows(text, first_heading):
    """The cells of each row, in all tables whose first column has that heading."""
    tables = re.findall(rf"^\| {re.escape(first_heading)} \|.*\n.*\n((?:\|.*\n)+)", prose(text), re.M)
    assert tables, f"no table begins with {first_heading}"
    return [[cell.strip() for cell in row.split("|")[1:-1]] for table in tables for row in table.splitlines()]
