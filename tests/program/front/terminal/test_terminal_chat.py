import json
import re
import threading

import pytest

from bench.scripted_server import Reply, call, say
from launching import launch_fixture  # noqa: F401
from tmux_screen import screen_fixture  # noqa: F401


def history(server):
    return json.dumps(server.steps[-1]["messages"], ensure_ascii=False)


@pytest.mark.parametrize("colour", [True, False])
def test_a_turn_shows_calls_diff_markdown_and_figures(screen, user, server, colour):
    user.env["NO_COLOR"] = "" if colour else "1"
    user.write("a.py", "x = 1\n")
    edit = call("edit_file", path="a.py", old="1", new="2")
    server.script = [call("read_file", path="a.py"), edit, say("次は**「保存」**を押します")]
    screen.open()
    screen.send("Change it")
    screen.expect("changed a.py")
    text = screen.text("-J")
    assert "itself" in text  # the greeting says where it works
    assert [text.count(words) for words in ("read_file a.py", "edit_file a.py", "-x = 1", "+x = 2")] == [
        1
    ] * 4
    assert "次は「保存」を押します" in text
    assert re.search(r"context \d+/32768", text)
    assert ("\x1b[32m+x = 2" if colour else "    +x = 2") in screen.text("-e")
    assert ("\x1b[" in screen.text("-e")) == colour


def test_prefill_progress_is_shown(screen, server):
    progress = {"choices": [], "prompt_progress": {"total": 1000, "cache": 0, "processed": 400}}
    server.script = [Reply([f"data: {json.dumps(progress)}\n\n".encode(), 60.0])]
    screen.open()
    screen.send("Hi")
    screen.expect("Reading the prompt 40%")


@pytest.mark.parametrize(
    "slow",
    [Reply([{"content": "under way\n"}, 60.0]), call("run_command", command="echo under 'way'; sleep 60")],
    ids=["reply", "command"],
)
def test_ctrl_c_stops_only_the_turn(screen, server, slow):
    server.script = [slow, say("Still here.")]
    screen.open()
    screen.send("apple")
    screen.expect("under way")
    screen.press("C-c")
    screen.expect("Interrupted.")
    screen.expect_idle()
    screen.send("banana")
    screen.expect("Still here.")
    assert "apple" in history(server)


@pytest.mark.parametrize("reply", [call("list_dir"), say("Finished.")], ids=["call", "answer"])
def test_what_is_typed_during_a_turn_reaches_the_next_step(screen, server, reply):
    typed = threading.Event()
    server.script = [lambda _: typed.wait(30) and reply]
    screen.open()
    screen.send("apple")
    screen.wait_until(lambda: server.steps)
    screen.send("日本語で")
    screen.expect("queued: 日本語で")
    typed.set()
    screen.expect("Done.")
    assert len(server.steps) == 2
    assert server.steps[1]["messages"][-1]["content"].endswith("日本語で")
    screen.wait_until(lambda: "queued" not in screen.text())


def test_the_server_is_warmed_with_the_first_steps_prefix_and_not_waited_for(screen, server):
    server.aside = lambda _: Reply([60.0]) if len(server.received) == 1 else say("")
    screen.open()
    screen.wait_until(lambda: server.received)
    screen.send("Hi")
    screen.expect("Done.")
    warm_up, step = server.requests[:2]
    assert warm_up["max_tokens"] <= 64
    assert (warm_up["tools"], warm_up["messages"][0]) == (step["tools"], step["messages"][0])


def test_reset_starts_a_new_conversation_in_a_new_directory(screen, user, server):
    user.configure(workdir=None)
    server.script = [say("First."), say("Second.")]
    screen.open()
    screen.send("apple")
    screen.expect("First.")
    screen.send("/reset")
    screen.expect("Started a new conversation.")
    screen.send("banana")
    screen.expect("Second.")
    assert "apple" not in history(server)
    assert len(list((user.directory / "workspace").iterdir())) == 2


def test_the_picker_resumes_the_chosen_one(screen, user, server):
    server.script = [say("Red."), say("Yellow.")]
    for task in ("りんご", "banana"):
        user.run("-p", task)
    screen.open("--resume", until="Resume which one?")
    assert re.search(r"1 .*banana\n +2 .*りんご", screen.text())
    screen.send("２")
    screen.expect("Red.")
    screen.send("Go on")
    screen.expect("Done.")
    assert "りんご" in history(server)
    assert "banana" not in history(server)


@pytest.mark.parametrize(
    ("keys", "then", "status"),
    [("ｙ\r", "/help", 0), ("\r", "ended with 2", 2), ("\x03", "ended with 130", 2)],
)
def test_the_question_of_trust(screen, user, server, keys, then, status):
    user.write("agent.toml", f'base_url = "{server.url}"\nsandbox = "off"\n')
    screen.open(config=False, until="Trust it?")
    assert "sandbox is off" in screen.text()
    assert not server.received
    screen.type(keys)
    screen.expect(then)
    assert user.run("-p", "Hi", config=False).returncode == status


@pytest.mark.parametrize(("answer", "then", "starts"), [("y", "/help", 1), ("n", "ended with 1", 0)])
def test_the_offer_to_start_a_server(screen, launch, answer, then, starts):
    screen.open(until="Start one?")
    screen.send(answer)
    screen.expect(then)
    assert len(launch.starts) == starts


@pytest.mark.parametrize(("keys", "status"), [("\r", 1), ("\x03", 130)])
def test_the_question_before_a_large_download(screen, launch, keys, status):
    launch.hub.repositories["maker/m"] = {"m.gguf": b"GGUF"}
    launch.hub.claims = {"size": 6 * 10**9}
    launch.configure(model="maker/m", auto_start=True)
    screen.open("-p", "Hi", until="Download it?")
    assert "6.0 GB" in screen.text()
    screen.type(keys)
    screen.expect(f"ended with {status}")
    assert not launch.hub.fetched


def test_closing_the_terminal_stops_the_server(screen, launch):
    launch.configure(auto_start=True)
    screen.open()
    assert launch.engine_is_alive()
    screen.tmux("respawn-pane", "-k", "cat")
    launch.wait_for_engine_to_end()


@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_tool_in_ask_waits_for_the_answer(screen, user, server, answer):
    user.configure(ask=["write_file"])
    server.script = [call("write_file", path="a.txt", content="a\n")]
    screen.open()
    screen.send("Write it")
    screen.expect("Allow it?")
    screen.send(answer)
    screen.expect("Done.")
    assert (user.directory / "a.txt").exists() == (answer == "y")


def test_the_interface_in_japanese_takes_full_width_commands(screen, user):
    user.configure(language="ja")
    screen.open(until="コマンドとキー操作")
    screen.send("／ｈｅｌｐ")
    screen.expect("新しい会話を始める")
    screen.send("ｅｘｉｔ")
    screen.expect("ended with 0")


@pytest.mark.parametrize("tools", [[], ["read_file"]])
def test_directories_are_spoken_of_only_where_there_are_tools(screen, user, tools):
    user.configure(tools=tools, workdir=None)
    screen.open()
    screen.send("Hi")
    screen.expect("Done.")
    shown = screen.text("-J")
    assert [words in shown for words in ("gets a directory", "-C DIR", "Directory:")] == [bool(tools)] * 3
