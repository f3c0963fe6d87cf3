"""What the first message of a task tells of the project."""

import unicodedata

from bench.scripted_server import say
from check_helpers import Run
from model_servers import last_text
from tool_helpers import git


def preface(user, task, *flags):
    assert Run(user, say("Yes."), task=task, flags=flags).status == 0
    return last_text(user.server.steps[-1]).removesuffix(task)


def test_a_small_project_is_shown_whole_with_its_test_command_and_only_once(user):
    user.write("calc.c", "int one;\n")
    user.write("Makefile", "test:\n\ttrue\n")
    first = preface(user, "It is wrong.")
    assert "int one;" in first and "make test" in first
    assert "calc.c" not in preface(user, "And calc.c?", "--continue")
    user.write("calc.c", "int two;\n")
    assert "int two;" in preface(user, "And calc.c now?", "--continue")


def test_a_large_repository_is_ranked_by_the_request_within_a_budget(user):
    git(user, "init", "-q")
    for at in range(1500):
        user.write(f"pkg{at % 30}/module{at}.py", f"def work{at}():\n    return {at}\n")
    filler = "".join(f"def other{at}():\n    return {at}\n" for at in range(300))
    user.write("pkg9/zz.py", filler + "def shipping_fee(weight):\n    return weight * 7\n")
    user.write(".gitignore", "ignored.py\n")
    user.write("ignored.py", "def shipping_fee(): pass\n")
    text = preface(user, "The shipping fee is too high.")
    assert "pkg9/zz.py" in text and "return weight * 7" in text
    assert "other200" not in text and "ignored.py" not in text and len(text) < 9000


def test_a_trace_brings_the_part_that_it_points_to(user):
    user.write("big.py", "".join(f"def f{at}():\n    return {at} + 1\n" for at in range(400)))
    text = preface(user, 'File "/home/a/big.py", line 402')
    assert "return 200 + 1" in text and "return 300 + 1" not in text


def test_odd_files_are_shown_cleanly_or_only_named(user):
    files = {
        "windows.py": b"\xef\xbb\xbfa = 1\r\nb = 2\r\n",
        unicodedata.normalize("NFD", "データ.txt"): "decomposed\n",
        "sjis.csv": "名前,値\n".encode("cp932"),
        "empty.py": "",
        "mark.csv": b"\xef\xbb\xbf",
        "min.js": "x" * 300_000,
        "image.png": b"\x89PNG\0\0",
    }
    for name, content in files.items():
        user.write(name, content)
    (user.home / "private.txt").write_text("from outside\n")
    (user.directory / "out.txt").symlink_to(user.home / "private.txt")
    (user.directory / "loop.txt").symlink_to("loop.txt")
    text = preface(user, "See out.txt loop.txt " + unicodedata.normalize("NFC", " ".join(files)))
    assert all(name in text for name in files)
    assert "\na = 1\nb = 2\n" in text and "decomposed" in text
    assert not any(part in text for part in ("\ufeff", "\ufffd", "\\x", "xxxx", "from outside"))


def test_no_secret_is_shown(user):
    user.write(".env", "API_KEY=sk-9f8e7d6c5b4a39281706\nPIN=4711\n")
    user.write("config.py", 'KEY = "sk-9f8e7d6c5b4a39281706"\n')
    (user.directory / "settings.txt").symlink_to(".env")
    user.write("deploy/.env", "PIN=4712\n")
    (user.directory / "pin.txt").symlink_to("deploy/.env")
    text = preface(user, "Compare .env, config.py, settings.txt and pin.txt")
    assert "config.py" in text and not any(value in text for value in ("9f8e7d", "4711", "4712"))


def test_a_model_that_cannot_read_files_is_shown_none(user):
    user.write("calc.c", "int one;\n")
    user.configure(tools=[])
    assert "int one" not in preface(user, "What is in calc.c?")
