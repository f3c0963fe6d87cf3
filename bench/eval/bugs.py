"""HumanEvalPack's bugs, each as a directory with a failing test.

The data is from bigcode-project/octopack (MIT; Muennighoff et al., 2023), and is not in this project.
"""

import json
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .errors import BenchError
from .tasks import BUGS, Task

PROMPT = "The tests are failing. Please fix the bug."
REPORTED = 20  # of each language
# Only where the canonical solution does not pass, or the bug does not fail.
UNUSABLE = {"js-162": "its canonical solution needs js-md5, which is not part of Node"}

Row = dict[str, str]

PYTHON_TEST = """\
import unittest

from {name} import {imported}


{check}


class Test(unittest.TestCase):
    def test_{name}(self):
        check({name})


if __name__ == "__main__":
    unittest.main()
"""

JAVASCRIPT_TEST = """\
const assert = require('node:assert')
const {{ test }} = require('node:test')
const {{ {imported} }} = require('./{name}.js')

{check}

test('{name}', {function})
"""


@dataclass(frozen=True)
class Project:
    source: str  # the name of the file with the bug
    ending: str  # what follows the function there
    others: dict[str, str]
    test: str
    test_prints: str


def _python(row: Row) -> Project:
    name = row["entry_point"]
    check = row["test"].strip().removesuffix(f"check({name})").strip()
    imported = _used(re.findall(r"^def (\w+)", row["declaration"], re.MULTILINE), check)
    test = PYTHON_TEST.format(name=name, imported=imported, check=check)
    return Project(f"{name}.py", "", {f"test_{name}.py": test}, f"python3 -m unittest test_{name}", r"\nOK\n")


def _javascript(row: Row) -> Project:
    declared = re.findall(r"^(?:const|function) (\w+)", row["declaration"], re.MULTILINE)
    # One row's entry_point differs in case from its code.
    name = next(name for name in declared if name.lower() == row["entry_point"].lower())
    check, _, call = row["test"].strip().rpartition("\n")
    check = check.strip().replace("console.assert(", "assert(")  # console.assert only prints
    imported = _used(declared, check)
    test = JAVASCRIPT_TEST.format(name=name, imported=imported, check=check, function=call.partition("(")[0])
    package = json.dumps(
        {"name": name.lower(), "private": True, "scripts": {"test": "node --test"}}, indent=2
    )
    return Project(
        f"{name}.js",
        f"\nmodule.exports = {{ {imported} }}\n",
        {f"{name}.test.js": test, "package.json": package + "\n"},
        f"node --test --test-reporter=spec {name}.test.js",  # this reporter ends with the failure
        rf"✔ {name} \(",
    )


def _used(declared: list[str], check: str) -> str:
    return ", ".join(name for name in declared if re.search(rf"\b{name}\(", check))


@dataclass(frozen=True)
class Language:
    kind: str
    prefix: str
    file: str
    project: Callable[[Row], Project]


LANGUAGES = (
    Language("python", "py", "python.jsonl", _python),
    Language("javascript", "js", "js.jsonl", _javascript),
)


def load(half: str, directory: Path) -> list[Task]:
    """The languages take turns, so that a run that is cut short has seen both."""
    numbered = []
    for language in LANGUAGES:
        rows = _rows(directory / language.file)
        numbers = [n for n in sorted(rows) if f"{language.prefix}-{n}" not in UNUSABLE]
        even, odd = ([n for n in numbers if n % 2 == rest] for rest in (0, 1))
        chosen = even if half == "tune" else odd[:REPORTED]
        numbered += [(n, _task(f"{language.prefix}-{n}", half, language, rows[n])) for n in chosen]
    return [task for _, task in sorted(numbered, key=lambda pair: pair[0])]


def _rows(path: Path) -> dict[int, Row]:
    try:
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        return {int(row["task_id"].rpartition("/")[2]): row for row in rows}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BenchError(f"--humanevalpack: cannot read {path}: {error!r}") from error


def _task(task_id: str, half: str, language: Language, row: Row) -> Task:
    project = language.project(row)
    buggy, canonical = (
        f"{(row['declaration'] + row[body]).strip()}\n{project.ending}"
        for body in ("buggy_solution", "canonical_solution")
    )
    return Task(
        id=task_id,
        suite=BUGS,
        half=half,
        kind=language.kind,
        prompt=PROMPT,
        solution=f"printf %s {shlex.quote(canonical)} > {project.source}",
        files={project.source: buggy, **project.others},
        changes=[project.source],
        test=project.test,
        test_prints=project.test_prints,
    )
