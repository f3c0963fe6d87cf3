"""`/img` and `/file` at a real terminal, and how a sub-agent's work is shown."""

import threading

import pytest

from attachment_files import pdf, png, seeing, sizes_in, words_in
from bench.scripted_server import Reply, call, say
from tmux_screen import screen_fixture  # noqa: F401


def test_a_failed_attachment_can_be_recalled_and_fixed(screen, user, server):
    user.write("論文 1.pdf", pdf("The code is 4417."))
    screen.open()
    screen.send("/file 論文 1.pd 要点は？")
    screen.expect("Up brings the line back")
    assert "Did you mean 論文 1.pdf?" in screen.text("-J")
    screen.expect_idle()
    screen.press("Up", *["Left"] * 5)
    screen.send("f")
    screen.expect("Done.")
    assert "Attached 論文 1.pdf: 1 page" in screen.text("-J")
    assert "4417" in words_in(server.steps[0]) and words_in(server.steps[0]).endswith("\n要点は？")


def test_tab_completes_a_path_and_a_dragged_file_joins_it(screen, user, server):
    server.routes = seeing()
    user.write("shots/my one.png", png(10))
    user.write("shots/my two.png", png(20))
    dragged = user.write("it's here.png", png(30))
    screen.open()
    screen.type("/i\tsh\t\t")
    screen.expect("my one.png  my two.png")
    screen.type("t\t")
    screen.expect("/img shots/my\\ two.png")
    screen.paste("'" + str(dragged).replace("'", "'\\''") + "' ")
    screen.send("Compare")
    screen.expect("Done.")
    assert sizes_in(server.steps[0]) == [(20, 8), (30, 8)]


def test_a_file_still_reaches_the_directory_when_its_turn_was_stopped_before_there_was_one(
    screen, user, server
):
    user.configure(workdir=None)
    user.write("n.csv", "a,b\n")
    server.aside = lambda body: Reply([60.0]) if body["max_tokens"] > 1 else say("")
    screen.open()
    screen.send("/file n.csv Plot it.")
    screen.expect("Choosing a title")
    screen.press("C-c")
    screen.expect("Interrupted.")
    server.aside = lambda _: say("Plot")
    screen.send("Go on.")
    screen.expect("Done.")
    assert [path.read_text() for path in user.directory.glob("workspace/*/n.csv")] == ["a,b\n"]


@pytest.mark.parametrize(("language", "words"), [("en", "Attach images"), ("ja", "画像を添付")])
def test_help_and_a_bare_command_show_the_form(user, server, language, words):
    user.configure(language=language)
    shown = user.run(input="/help\n/img\n").stdout
    assert words in shown and shown.count("/file paper.pdf") == 2
    assert not server.received


def test_a_file_without_text_is_shown_as_it_was_typed(user):
    user.write("n.txt", "hello")
    shown = user.run(input="/file n.txt\n").stdout
    assert [line for line in shown.splitlines() if line.startswith(">")] == ["> /file n.txt"]
    assert "Done." in shown


def test_a_sub_agent_is_shown_under_its_call_and_in_the_status_line(screen, user, server):
    user.configure(tools=["read_file", "delegate"])
    user.write("a.txt", "one\n")
    seen = threading.Event()

    def slowly():
        yield {"content": "INNER WORDS"}
        seen.wait(60)

    server.script = [call("delegate", task="Look."), call("read_file", path="a.txt"), Reply(slowly())]
    screen.open()
    screen.send("Go")
    screen.expect("Sub-agent: Writing")
    seen.set()
    screen.expect("Done.")
    assert "• delegate Look.\n    ✓ read_file a.txt · 1 line\n  ✓ 2 steps\n" in screen.text()
    assert "INNER WORDS" not in screen.text()


def test_with_p_a_sub_agents_calls_are_progress_and_its_words_are_not_the_answer(user, server):
    user.configure(tools=["list_dir", "delegate"])
    server.script = [call("delegate", task="Look."), call("list_dir"), say("INNER WORDS")]
    done = user.run("-p", "Go")
    assert done.stdout == "Done.\n"
    assert "• delegate Look.\n    ✓ list_dir" in done.stderr and "INNER" not in done.stderr


def test_a_limit_says_stopped_once(user, server):
    user.configure(max_steps=1)
    server.script = [call("list_dir")]
    assert user.run("-p", "Go").stderr.splitlines()[-1].startswith("Stopped after 1 ")
