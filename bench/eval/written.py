"""The orders and the requests, which are written out in data/."""

import tomllib
from typing import Any

from .errors import BenchError
from .tasks import DATA, Suite, Task

Table = dict[str, Any]


def read(suite: Suite, half: str) -> Table:
    path = DATA / f"{suite.name}-{half}.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise BenchError(f"cannot read {path}: {error}") from error


def load(suite: Suite, half: str) -> list[Task]:
    return parse(read(suite, half), suite, half)


def parse(data: Table, suite: Suite, half: str) -> list[Task]:
    """A [[task]] has the fields of Task. It may also name a [project.NAME], whose `files` and `test` it
    starts from; its own `files` are laid over those, and then its `edits`, each [path, old, new], are made.
    """
    found = []
    for entry in data["task"]:
        own = {key: value for key, value in entry.items() if key not in ("project", "edits")}
        project = data["project"][entry["project"]] if "project" in entry else {}
        files = project.get("files", {}) | entry.get("files", {})
        for path, old, new in entry.get("edits", []):
            files[path] = edited(files.get(path, ""), old, new, entry["id"])
        found.append(Task(suite=suite, half=half, **(project | own | {"files": files})))
    return found


def edited(text: str, old: str, new: str, task_id: str) -> str:
    if (count := text.count(old)) != 1:
        raise BenchError(f"an edit of {task_id} fits {count} places, not one")
    return text.replace(old, new)
