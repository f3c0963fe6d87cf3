import pytest

from tmux_screen import screen_fixture  # noqa: F401


def sent(screen, count=1):
    screen.wait_until(lambda: len(screen.user.server.steps) == count)
    return screen.user.server.steps[-1]["messages"][-1]["content"]


def test_japanese_at_the_margin_survives_backspace_and_a_tiny_window(screen):
    screen.open(columns=40)
    screen.type("a" * 35 + "確認①する")
    screen.expect_caret("  認①する", 9)
    screen.press("BSpace", "BSpace")
    screen.expect_caret("  認①", 5)
    screen.press("Left", "Left", "BSpace")
    screen.expect_caret("> " + "a" * 35 + "認①", 37)
    screen.tmux("resize-window", "-x", 4)
    screen.type("確")
    screen.wait_until(lambda: "確" in screen.text())
    screen.tmux("resize-window", "-x", 60)
    screen.expect_caret("> " + "a" * 35 + "確認①", 39)
    screen.press("Enter")
    assert sent(screen).endswith("a" * 35 + "確認①")


def test_ambiguous_width_is_a_setting(screen, user):
    user.configure(ambiguous_width=2)
    screen.open()
    screen.type("①")
    screen.expect_caret("> ①", 4)


@pytest.mark.parametrize("grapheme", ["テ\u3099", "👍🏽"])
def test_backspace_takes_a_whole_character(screen, grapheme):
    screen.open()
    screen.send(f"あ{grapheme}\x7fい")
    assert sent(screen).endswith("あい")


def test_a_paste_of_several_lines_is_one_message_and_waits_for_enter(screen, server):
    screen.open()
    screen.paste("def f():\n\treturn '日本'\nexit\n")
    screen.expect("exit")
    assert not server.steps
    screen.send("Explain")
    assert sent(screen).endswith("def f():\n\treturn '日本'\nexit\nExplain")


def test_history_outlives_the_program(screen, user):
    screen.open()
    screen.send("最初の依頼")
    screen.expect("Done.")
    screen.press("C-d")
    screen.expect("ended with 0")
    screen.open()  # commands go to the newest session
    screen.press("Up")
    screen.expect_caret("> 最初の依頼", 12)
    screen.press("Down")
    screen.expect_caret(">", 2)
    assert (user.home / ".local/share/local-automata/history").stat().st_mode & 0o077 == 0


def test_ctrl_c_at_the_prompt_clears_the_line_and_stays(screen):
    screen.open()
    screen.type("never mind")
    screen.press("C-c", "C-c")
    screen.expect("To leave")
    assert "never mind" not in screen.text()
    screen.send("exit")
    screen.expect("ended with 0")
