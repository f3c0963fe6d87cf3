"""The three stores, each with a way to add a text to it and to see what it holds."""

import json
import sqlite3
from contextlib import closing

STORES = ["store", "memory", "schedule"]


def data_directory(user):
    return user.home / ".local/share/local-automata"


def file_of(user, store):
    return data_directory(user) / f"{store}.sqlite"


def sql(file, statement, *values):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def adding(store, text, is_first=False):
    """The arguments that do it."""
    return {
        "store": [*([] if is_first else ["--continue"]), "-p", text],
        "memory": ["memory", "add", text],
        "schedule": ["remind", "add", "9h", text],
    }[store]


def add(user, store, text, is_first=False):
    done = user.run(*adding(store, text, is_first))
    assert done.returncode == 0, done.stderr


def held(user, store):
    """As one text, by the program's own account."""
    if store == "store":
        add(user, store, "Go on.")
        return json.dumps(user.server.steps[-1]["messages"])
    done = user.run(*{"memory": ["memory", "export"], "schedule": ["remind", "list"]}[store])
    assert done.returncode == 0, done.stderr
    return done.stdout
