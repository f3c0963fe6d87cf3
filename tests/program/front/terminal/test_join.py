"""A terminal in the daemon's main conversation."""

import json
import signal
import threading

import pytest

from attachment_files import images_in, png, seeing
from bench.scripted_server import call, say
from harness import wait_for
from tmux_screen import screen_fixture  # noqa: F401
from web_helpers import Site, closed_url, held


@pytest.fixture
def go_on():
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def daemon(user, request):
    user.configure(**getattr(request, "param", {}))
    with Site(user, "daemon") as site:
        yield site


def history(server):
    return json.dumps(server.steps[-1]["messages"], ensure_ascii=False)


def count(screen, *texts):
    shown = screen.text("-J", "-S", "-")
    return [shown.count(text) for text in texts]


def remind(daemon, text):
    daemon.post("/api/schedule", when="1s", text=text)


def is_recorded(daemon):
    return any(event["type"] == "announcement" for event in daemon.snapshot()["events"])


def test_it_recalls_the_last_exchanges_and_takes_part(screen, daemon, server):
    server.script = [*(say(f"Answer {number}.") for number in range(4)), call("list_dir"), say("**Empty**.")]
    for number in range(4):
        daemon.chat(f"Question {number}")
    screen.open("join", until="Answer 3.")
    screen.send("What is here?")
    screen.expect("Empty.")
    screen.expect_idle()
    assert count(screen, "Answer 0.", "> Question 1", "> What is here?", "✓ list_dir", "Empty.") == [
        0,
        1,
        1,
        1,
        1,
    ]
    assert "Question 0" in history(server)


@pytest.mark.parametrize("joins_first", [True, False])
def test_a_turn_from_elsewhere_shows_as_it_happens_and_can_be_steered(
    screen, daemon, server, go_on, joins_first
):
    server.script = [held(go_on, "Half way\n"), say("Blue it is.")]
    if joins_first:
        screen.open("join")
        screen.expect_idle()
    daemon.do("main", "messages", text="Paint it")
    if not joins_first:
        wait_for(lambda: server.steps)
        screen.open("join")
    screen.expect("Half way")
    screen.send("In blue")
    screen.expect("queued: In blue")
    go_on.set()
    screen.expect("Blue it is.")
    screen.expect_idle()
    assert count(screen, "> Paint it", "Half way", "> In blue", "queued") == [1, 1, 1, 0]


def test_ctrl_c_stops_the_turn_and_gives_back_what_waited(screen, daemon, server, go_on):
    server.script = [held(go_on, "Half way\n")]
    screen.open("join")
    screen.send("Paint it")
    screen.expect("Half way")
    screen.send("In blue")
    screen.expect("queued: In blue")
    screen.press("C-c")
    screen.expect("Interrupted.")
    screen.expect_caret("> In blue", 9)
    assert len(server.steps) == 1


@pytest.mark.parametrize("keys", [["C-d"], ["exit", "Enter"]])
def test_leaving_stops_neither_the_turn_nor_the_daemon(screen, daemon, server, go_on, keys):
    server.script = [held(go_on, "Half way\n")]
    stream = daemon.stream("main")
    screen.open("join")
    screen.send("Paint it")
    screen.expect("Half way")
    screen.press(*keys)
    screen.expect("ended with 0")
    go_on.set()
    assert stream.until("turn_finished")["status"] == "done"


@pytest.mark.parametrize("daemon", [{"ask": ["write_file"]}], indirect=True)
def test_a_question_is_answered_here_or_withdrawn_once_it_is_elsewhere(screen, daemon, user, server):
    server.script = [call("write_file", path=name, content="x") for name in ("yes.txt", "no.txt")]
    stream = daemon.stream("main")
    screen.open("join")
    screen.send("Write")
    screen.expect("Allow it?")
    first = stream.until("state", lambda state: state["question"])["question"]
    screen.send("y")
    second = stream.until("state", lambda state: state["question"] not in (None, first))["question"]
    screen.wait_until(lambda: count(screen, "Allow it?") == [2])
    daemon.do("main", "answer", question=second["id"], yes=False)
    screen.expect("Done.")
    screen.expect_idle()
    assert [path.name for path in user.directory.iterdir()] == ["yes.txt"]


@pytest.mark.parametrize("daemon", [{"ask": ["write_file"]}], indirect=True)
@pytest.mark.parametrize("command", ["/undo", "/compact"])
def test_a_scripts_command_leaves_another_clients_question_open(daemon, user, server, command):
    server.script = [call("write_file", path="a.txt", content="x")]
    stream = daemon.stream("main")
    daemon.do("main", "messages", text="Write")
    question = stream.until("state", lambda state: state["question"])["question"]
    assert "turn is running" in user.run("join", input=command).stdout
    assert daemon.snapshot()["state"]["question"] == question


def test_commands_work_on_the_daemons_conversation(screen, daemon, user, server):
    server.script = [call("write_file", path="a.txt", content="x")]
    screen.open("join")
    for typed, shown in [
        ("Write it", "created a.txt"),
        ("/context", "[---"),
        ("/undo", "removed a.txt"),
        ("/redo", "restored a.txt"),
        ("/redo", "nothing to redo"),
        ("/undo", "removed a.txt"),
        ("/compact", "too little history"),
        ("/reset", "keeps one conversation"),
    ]:
        screen.send(typed)
        screen.expect(shown)
    assert not (user.directory / "a.txt").exists()
    assert count(screen, "elsewhere") == [0]

    daemon.chat("Again")
    daemon.do("main", "undo")
    screen.expect("taken back elsewhere")


def test_a_notification_rings_above_the_line_being_typed_and_only_once(screen, daemon, server, go_on):
    server.script = [held(go_on, "Half way\n")]
    screen.open("join")
    screen.send("Paint it")
    screen.expect("Half way")
    screen.type("unfinished")
    remind(daemon, "ストレッチ")
    screen.expect("ストレッチ")
    screen.expect_caret("> unfinished", 12)
    screen.wait_until(lambda: screen.tmux("display", "-p", "#{window_bell_flag}") == "1\n")
    go_on.set()
    wait_for(lambda: is_recorded(daemon))
    screen.send("")
    screen.expect("Done.")
    assert count(screen, "ストレッチ") == [1]


def test_the_usual_chat_recalls_an_announcement_as_the_assistants_own(screen, daemon):
    remind(daemon, "Stretch")
    wait_for(lambda: is_recorded(daemon))
    daemon.stop()
    screen.open("--resume", "main", until="Stretch")
    screen.expect_idle()
    assert count(screen, "● ", "\n>") == [1, 1]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_it_waits_for_a_restarted_daemon_and_repeats_nothing(screen, daemon, user, server, go_on, how):
    server.script = [say("Before."), held(go_on, "Half way\n"), say("After.")]
    daemon.chat("First")
    screen.open("join")
    screen.send("Second")
    screen.expect("Half way")
    daemon.stop(how)
    screen.expect("The daemon is gone")
    screen.send("Anyone there?")
    screen.expect("Nothing was sent")
    with Site(user, "daemon"):
        screen.expect("Joined again")
        screen.send("Third")
        screen.expect("After.")
    assert count(screen, "> First", "Before.", "> Second", "> Third") == [1, 1, 1, 1]


def test_all_that_was_said_while_it_was_cut_off_is_shown_once(screen, daemon, user):
    screen.open("join")
    screen.expect_idle()
    daemon.stop()
    screen.expect("The daemon is gone")
    texts = [f"Errand {number}" for number in range(5)]
    for text in texts:
        assert user.run("remind", "add", "1s", text).returncode == 0
    with Site(user, "daemon"):
        screen.wait_until(lambda: all(count(screen, *texts)))
        screen.send("Thanks")
        screen.expect("Done.")
    assert count(screen, *texts) == [1] * 5


@pytest.mark.parametrize(("language", "words"), [("en", "No daemon"), ("ja", "デーモンが動いていません")])
def test_with_no_daemon_it_says_how_to_start_one(user, language, words):
    user.configure(language=language)
    done = user.run("join")
    assert (done.returncode, done.stdout) == (1, "")
    assert words in done.stderr
    assert "local-automata daemon" in done.stderr


@pytest.mark.parametrize("daemon", [{"ask": ["write_file"]}], indirect=True)
def test_piped_lines_are_turns_with_attachments_and_no_to_questions(daemon, user, server):
    server.routes = seeing()
    server.script = [say("A red square."), call("write_file", path="a.txt", content="x"), say("Refused.")]
    user.directory = user.home  # where the daemon is not
    user.write("red.png", png())
    done = user.run("join", input="/img red.png What is it?\nWrite it down\n")
    assert done.returncode == 0, done.stdout
    assert (
        done.stdout.index("A red square.")
        < done.stdout.index("> Write it down")
        < done.stdout.index("Refused.")
    )
    assert done.stdout.count("What is it?") == 1
    assert "✗ write_file" in done.stdout
    assert len(images_in(server.steps[0])) == 1


@pytest.mark.parametrize(("line", "words"), [("Hi", "127.0.0.1"), ("/file gone.pdf Read it", "gone.pdf")])
def test_a_request_that_cannot_begin_fails_a_script(user, line, words):
    with closed_url() as url:
        user.configure(base_url=url)
        with Site(user, "daemon"):
            done = user.run("join", input=line)
    assert done.returncode == 1
    assert words in done.stdout.split("error: ")[1]


def test_a_token_renewed_under_the_daemon_is_named_as_the_cause(daemon, user):
    (user.home / ".local/share/local-automata/token").unlink()
    done = user.run("join")
    assert done.returncode == 1
    assert "older access token" in done.stderr
