"""File tools stay inside the workspace, and find the file that the model meant."""

import os
import shutil
import threading

import pytest

from bench.scripted_server import call
from tool_helpers import oks, put, sh, snapshot, texts


def every_file_tool(directory):
    file = f"{directory}/private.txt"
    return [
        call("read_file", path=file),
        call("edit_file", path=file, old="hidden", new="changed"),
        call("write_file", path=f"{directory}/new.txt", content="new"),
        call("list_dir", path=directory),
        call("grep", pattern="hidden", path=directory),
    ]


@pytest.fixture
def outside(user):
    """Its name begins as the workspace's does."""
    return put(user.directory.with_name("project-2") / "private.txt", "hidden words\n").parent


@pytest.mark.parametrize(
    "way",
    ["../project-2", "sub/../../project-2", "{outside}", "{directory}/../project-2", "near", "far", "~"],
)
def test_no_path_leads_outside(user, outside, way):
    (user.directory / "sub").mkdir()
    (user.directory / "near").symlink_to("../project-2")
    (user.directory / "far").symlink_to(outside)
    before = snapshot(outside)
    results = user.results(*every_file_tool(way.format(outside=outside, directory=user.directory)))
    assert oks(results) == [False] * 5
    assert all("outside the workspace" in text for text in texts(results))
    assert snapshot(outside) == before


def test_links_to_the_outside_are_not_searched_or_written_through(user, outside):
    (user.directory / "folder").symlink_to(outside)
    (user.directory / "file.txt").symlink_to(outside / "private.txt")
    (user.directory / "dangling").symlink_to(outside / "new.txt")
    results = user.results(
        call("grep", pattern="hidden"),
        call("glob", pattern="**/*.txt"),
        call("glob", pattern="../*/*.txt"),
        call("read_file", path="file.txt"),
        call("write_file", path="dangling", content="x"),
    )
    assert texts(results)[:2] == ["No matches."] * 2
    assert oks(results)[2:] == [False] * 3
    assert os.listdir(outside) == ["private.txt"]


def test_a_link_swapped_in_while_calls_run_leads_nowhere(user, outside):
    user.configure(max_steps=200)
    put(outside / "only-outside.txt", "hidden\n")
    before = snapshot(outside)
    spot, real, link = (user.directory / name for name in ("spot", "real", "link"))
    user.write("real/private.txt", "harmless\n")
    link.symlink_to(outside)
    done = threading.Event()

    def swap():
        while not done.is_set():
            for source in (real, link):
                try:
                    source.rename(spot)
                    done.wait(0.0002)
                    spot.rename(source)
                except OSError:  # a write made the directory in the gap
                    spot.rename(user.directory / f"made-{os.urandom(4).hex()}")

    calls = []
    for n in range(12):
        calls += [
            call("read_file", path="spot/private.txt", limit=n + 1),
            call("write_file", path=f"spot/new{n}.txt", content="new"),
            call("edit_file", path="spot/private.txt", old="", new=f"{n}\n"),
            call("grep", pattern=f"hidden|x{n}"),
            call("list_dir", path="spot" + "/." * n),
        ]
    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        results = user.results(*calls)
    finally:
        done.set()
        swapper.join()
    assert len(results) == len(calls)
    assert not [text for text in texts(results) if "hidden" in text or "only-outside" in text]
    assert snapshot(outside) == before


def test_turns_go_on_while_another_program_replaces_directories(user, outside):
    spots = [user.write(f"part{n}/a.txt", "one\n").parent for n in range(50)]
    done = threading.Event()

    def replace():
        while not done.is_set():
            for spot in spots:
                shutil.rmtree(spot)
                spot.symlink_to(outside)
            for spot in spots:
                spot.unlink()
                put(spot / "a.txt", "one\n")

    replacer = threading.Thread(target=replace)
    replacer.start()
    try:
        for _ in range(20):
            results = user.results(call("list_dir", path="."), call("grep", pattern="one"), sh("true"))
            # The sandbox does not start a command if a path that it must protect has just vanished.
            assert len(results) == 3 and oks(results)[:2] == [True, True], texts(results)
    finally:
        done.set()
        replacer.join()


def test_paths_and_links_that_stay_inside_work(user):
    file = user.write("src/a.txt", "one\n")
    (user.directory / "alias").symlink_to("src/a.txt")
    (user.directory / "whole").symlink_to(file.parent)
    ways = [str(file), "./src/../src/a.txt", "alias", "whole/a.txt"]
    results = user.results(
        *(call("read_file", path=way) for way in ways), call("edit_file", path="alias", old="one", new="two")
    )
    assert texts(results)[:4] == ["one\n"] * 4
    assert file.read_text() == "two\n"
    assert (user.directory / "alias").is_symlink()


def test_what_is_no_file_is_named_and_never_waited_for(user):
    os.mkfifo(user.directory / "pipe")
    (user.directory / "loop").symlink_to("loop")
    user.write("sub/report.txt", "")
    cases = [
        (call("read_file", path="pipe"), "not a regular file"),
        (call("write_file", path="pipe", content="x"), "not a regular file"),
        (call("grep", pattern="x", path="pipe"), "not a regular file"),
        (call("read_file", path="loop"), "symbolic links"),
        (call("read_file", path="sub"), "is a folder"),
        (call("write_file", path="new/", content=""), "folder"),
        (call("read_file", path="sub/reprot.txt"), "report.txt"),
        (call("read_file", path="a\0b"), "not a path"),
    ]
    for result, (_, cause) in zip(user.results(*(reply for reply, _ in cases)), cases, strict=True):
        assert not result["ok"]
        assert cause in result["result"]
    assert not (user.directory / "new").exists()


@pytest.mark.parametrize(
    ("stored", "typed"), [("第3回MTG議事録.md", "第 3 回 MTG 議事録.md"), ("テ\u3099ータ.txt", "データ.txt")]
)
def test_a_japanese_name_is_found_despite_spaces_or_composition(user, stored, typed):
    file = user.write(stored, "one\n")
    read, edited, found, command = user.results(
        call("read_file", path=typed),
        call("edit_file", path=typed, old="one", new="two"),
        call("glob", pattern=typed),
        call("run_command", command=f"cat '{typed}'"),
    )
    assert "one" in read["result"]
    assert all(stored in result["result"] for result in (read, edited, found, command))
    assert not command["ok"]  # a command gets a hint, and is never rewritten
    assert os.listdir(user.directory) == [stored]
    assert file.read_text() == "two\n"


def test_a_respelled_name_must_be_unique_and_inside(user, outside):
    user.write("第3 回.md", "a")
    user.write("第 3回.md", "b")
    (user.directory / "テ\u3099ータ.txt").symlink_to(outside / "private.txt")
    two, link = texts(
        user.results(call("read_file", path="第 3 回.md"), call("read_file", path="データ.txt"))
    )
    assert "does not exist" in two
    assert "outside the workspace" in link
