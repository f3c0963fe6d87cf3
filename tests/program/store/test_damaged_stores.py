"""A store that is damaged, too new or someone else's is named, and kept byte for byte."""

import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from store_helpers import STORES, add, adding, data_directory, file_of, held, sql
from tool_helpers import sh
from web_helpers import Site

PAGE = 4096
MAIN_TABLES = {"store": "entries", "memory": "memories", "schedule": "jobs"}

each_store = pytest.mark.parametrize("store", STORES)


def overwrite(file, at, size):
    with open(file, "r+b") as opened:
        opened.seek(at)
        opened.write(b"\xa5" * size)


def spoil_table(file, table):
    ((page,),) = sql(file, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    overwrite(file, (page - 1) * PAGE, PAGE)


def cut(file, size):
    file.write_bytes(file.read_bytes()[:size])


def log_of(file):
    return file.with_name(file.name + "-wal")


def leave_a_log(user, store, *texts):
    """Adds the texts, and leaves them in the log as a process that died would."""
    file = file_of(user, store)
    with closing(sqlite3.connect(file)) as other:
        other.execute("SELECT 1 FROM sqlite_master").fetchall()
        for text in texts:
            add(user, store, text)
        log = log_of(file).read_bytes()
        shutil.copy(file, user.home / "as-it-was")
    shutil.copy(user.home / "as-it-was", file)
    log_of(file).write_bytes(log)


def refused_twice(user, store, words, *kept):
    before = [file.read_bytes() for file in kept]
    for _ in range(2):
        done = user.run(*adding(store, "never"))
        assert (done.returncode, done.stdout) == (1, "")
        assert all(part in done.stderr for part in (str(file_of(user, store)), "left as it is", words))
    assert [file.read_bytes() for file in kept] == before
    return done.stderr


DAMAGE = {
    "header": lambda file, _: overwrite(file, 0, 100),
    "middle": lambda file, store: spoil_table(file, MAIN_TABLES[store]),
    "cut at a page": lambda file, _: cut(file, 3 * PAGE),
    "cut in the last page": lambda file, _: cut(file, -100),
}


@each_store
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_kept_and_a_backup_takes_its_place(user, store, damage):
    add(user, store, "apple", is_first=True)
    file = file_of(user, store)
    backup = file.read_bytes()
    DAMAGE[damage](file, store)
    refused_twice(user, store, f"move {file.name}* aside", file)
    for suffix in ("", "-wal", "-shm"):  # The mark may well be overlooked.
        file.with_name(file.name + suffix).unlink(missing_ok=True)
    file.write_bytes(backup)
    add(user, store, "banana")
    assert "apple" in held(user, store)


@each_store
def test_doctor_finds_damage_that_no_query_has_met_and_then_nothing_is_written(user, store):
    add(user, store, "apple", is_first=True)
    file = file_of(user, store)
    spoil_table(file, {"store": "trusted_settings", "memory": "earlier_versions", "schedule": "items"}[store])
    done = user.run("doctor")
    assert done.returncode == 1 and str(file) in done.stdout
    refused_twice(user, store, "damaged", file)


@each_store
@pytest.mark.parametrize("at", [0, 32 + 24 + PAGE + 500], ids=["header", "frame"])
def test_a_damaged_log_is_not_dropped_in_silence(user, store, at):
    add(user, store, "apple", is_first=True)
    leave_a_log(user, store, "banana", "cherry", "damson")
    file = file_of(user, store)
    overwrite(log_of(file), at, 16)
    message = refused_twice(user, store, "truncate -s", file, log_of(file))
    size, name = message.split()[-2:]
    cut(data_directory(user) / name, int(size))
    assert "apple" in held(user, store)


@each_store
def test_a_log_whose_last_write_was_cut_short_is_no_damage(user, store):
    add(user, store, "apple", is_first=True)
    leave_a_log(user, store, "banana", "cherry")
    log = log_of(file_of(user, store))
    overwrite(log, log.stat().st_size - 100, 100)
    assert "banana" in held(user, store)


@each_store
@pytest.mark.parametrize("size", [0, 3 * PAGE])
def test_the_log_of_a_file_that_was_cut_is_kept_too(user, store, size):
    add(user, store, "apple", is_first=True)
    leave_a_log(user, store, "banana")
    file = file_of(user, store)
    cut(file, size)
    before = file.read_bytes(), log_of(file).read_bytes()
    assert "damaged" in user.run("doctor").stdout
    refused_twice(user, store, "damaged", file, log_of(file))
    assert (file.read_bytes(), log_of(file).read_bytes()) == before


@each_store
def test_a_newer_store_is_kept_with_its_log(user, store):
    add(user, store, "apple", is_first=True)
    leave_a_log(user, store, "banana")
    file = file_of(user, store)
    with closing(sqlite3.connect(file)) as newer:
        newer.execute("PRAGMA user_version = 999")
        log = log_of(file).read_bytes()
    shutil.copy(user.home / "as-it-was", file)
    log_of(file).write_bytes(log)
    refused_twice(user, store, "Upgrade", file, log_of(file))


def test_another_programs_database_is_not_made_a_memory_store(user):
    file = user.home / "accounts.sqlite"
    sql(file, "CREATE TABLE accounts (name)")
    before = file.read_bytes()
    user.configure(**{"memory.path": str(file)})
    done = user.run("memory", "add", "apple")
    assert done.returncode == 2 and str(file) in done.stderr and "`memory.path`" in done.stderr
    assert file.read_bytes() == before


def test_undo_does_not_put_back_a_damaged_copy(user):
    user.write("a.txt", "precious\n")
    user.results(sh("echo x >a.txt"))
    sql(file_of(user, "store"), "UPDATE contents SET bytes = zeroblob(length(bytes))")
    assert "left a.txt" in user.run("--continue", input="/undo\n").stdout
    assert (user.directory / "a.txt").read_text() == "x\n"


def test_the_daemon_stops_writing_to_a_store_that_another_process_found_damaged_and_still_reminds(user):
    add(user, "store", "apple", is_first=True)
    file = file_of(user, "store")
    spoil_table(file, "trusted_settings")
    with Site(user, "daemon") as daemon:
        daemon.chat("Hello.")
        lobby = daemon.stream()
        before = file.read_bytes()
        assert user.run("doctor").returncode == 1
        assert "damaged" in daemon.request("POST", "/chat", {"message": "Again."}).json["error"]
        daemon.post("/api/schedule", when="1s", text="stretch")
        assert lobby.until("notification")["text"].startswith("stretch")
    assert file.read_bytes() == before


def test_a_store_that_is_deleted_under_a_chat_takes_no_more_turns(user):
    with user.start(stdin=subprocess.PIPE) as chat:
        chat.stdin.write("apple\n")
        chat.stdin.flush()
        assert any("Done." in line for line in chat.stdout)
        for file in data_directory(user).glob("store.sqlite*"):
            file.unlink()
        shown = "".join(chat.communicate("banana\n", timeout=60))
    assert chat.returncode == 1 and "moved or deleted while in use" in shown


@each_store
def test_a_process_waits_for_another_that_is_writing(user, store):
    add(user, store, "apple", is_first=True)
    with closing(sqlite3.connect(file_of(user, store), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        waiting = user.start(*adding(store, "banana"))
        time.sleep(0.3)
        assert waiting.poll() is None
    assert waiting.communicate(timeout=60) and waiting.returncode == 0
    assert "banana" in held(user, store)
