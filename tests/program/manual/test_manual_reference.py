"""The manual's tables list what the program has, and no more. For settings, see tests/api/manual_test.cpp."""

import re
import subprocess
from urllib.parse import urlsplit

import pytest

from harness import PROGRAM
from markdown_files import code_spans, links, project_files, read, table_rows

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


def sources(*directories):
    return "".join(read(name) for name in project_files(*directories))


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


def test_each_event_has_a_row_with_its_fields():
    rows = {code_spans(row[0])[0]: code_spans(row[1]) for row in table_rows(read("docs/events.md"), "Type")}
    written = dict(re.findall(r'\{"type", "(\w+)"\}(.*?)\};', read("src/api/event_json.cpp"), re.S))
    assert rows.keys() == written.keys()
    fields = [(kind, field) for kind, code in written.items() for field in re.findall(r'\s\{"(\w+)", ', code)]
    assert fields and [(kind, field) for kind, field in fields if field not in rows[kind]] == []


def test_each_route_has_a_row():
    code = sources("src/front/web")
    for name, path in re.findall(r'(k\w+Path) = ("[^"]+")', code):
        code = code.replace(name, path)
    added = re.findall(r'\badd\(\s*"([A-Z]+)",\s+"([^"]+)"', code)
    added += [("POST", path) for path in re.findall(r'\bpost\(\s*"(/[^"]+)"', code)]
    listed = [code_spans(row[0])[0].split() for row in table_rows(read("docs/http-api.md"), "Route")]
    listed += [
        span.split() for span in code_spans(read("docs/http-api.md")) if span.startswith("GET /api/events")
    ]

    def shapes(routes):
        return {(method, re.sub(r"\{.*?\}|[A-Z]+", "*", path.split("?")[0])) for method, path in routes}

    assert shapes(listed) == shapes(added)


def test_each_environment_variable_has_a_row():
    code = sources("app", "src")
    listed = {
        name for row in table_rows(read("docs/environment.md"), "Variable") for name in code_spans(row[0])
    }
    asked_for = re.findall(
        r'(?:environment_variable|xdg_directory|flag_or_variable)\((?:[\w.]+, )?"(\w+)"', code
    )
    assert asked_for and set(asked_for) - listed == set()
    assert {name for name in listed if f'"{name}"' not in code} == set()
