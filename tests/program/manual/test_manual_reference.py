"""The manual lists the commands and flags that the program has. C++ tests check its other tables."""

import re
import subprocess
from urllib.parse import urlsplit

import pytest

from harness import PROGRAM
from markdown_files import code_spans, links, read, table_rows

FLAG = re.compile(r"(?<![\w-])--?[a-zA-Z][\w-]*")
HELP = {"-h", "--help"}


def flags_by_command(*words):
    """From --help, for each command that can be run. The program itself is the empty one."""
    usage = subprocess.run([PROGRAM, *words, "--help"], capture_output=True, text=True, check=True).stdout
    # Only those that begin a line, and not those that a description mentions, which is indented further.
    flags = set(FLAG.findall(" ".join(re.findall(r"^ {2,10}(-\S+(?:(?<=,) +\S+)*)", usage, re.M))))
    listed = re.split(r"(?im)^subcommands:$", usage)[1:]
    below = re.findall(r"^ {2}([a-z][\w-]*)", "".join(listed), re.M)
    found = {} if words and below else {" ".join(words): flags - HELP if words else flags}
    for name in below:
        found |= flags_by_command(*words, name)
    return found


@pytest.fixture(scope="module")
def offered():
    return flags_by_command()


def command_rows():
    return table_rows(read("docs/commands.md"), "Command")


def test_the_command_reference_has_each_command_with_its_flags(offered):
    own_flags = " ".join(row[0] for row in table_rows(read("docs/commands.md"), "Flag"))
    listed = {"": set(FLAG.findall(own_flags))}
    for row in command_rows():
        for synopsis in code_spans(row[0]):
            listed[re.match(r"[a-z ]+", synopsis)[0].strip()] = set(FLAG.findall(synopsis))
    assert listed == offered


def test_each_flag_is_explained_on_the_page_that_its_command_links_to():
    unexplained = {}
    for synopsis, description in command_rows():
        pages = [read(f"docs/{path}") for link in links(description) if (path := urlsplit(link).path)]
        explained = FLAG.findall(" ".join(code_spans("\n".join(pages))))
        if missing := set(FLAG.findall(synopsis)) - set(explained):
            unexplained[synopsis] = missing
    assert unexplained == {}


@pytest.mark.parametrize(
    ("command", "page", "heading"),
    [
        ("server", "server.md", "Flag"),
        ("speech", "speech.md", "Flag"),
        ("web", "web.md", "Flag, of `web` and `daemon` alike"),
    ],
)
def test_a_commands_own_table_has_exactly_its_flags(offered, command, page, heading):
    listed = " ".join(row[0] for row in table_rows(read(f"docs/{page}"), heading))
    assert set(FLAG.findall(listed)) == offered[command]
