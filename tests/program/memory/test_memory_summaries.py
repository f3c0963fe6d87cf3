import signal
import threading

import pytest

from bench.scripted_server import llama_routes, refuse, say
from harness import wait_for
from memory_helpers import memory_fixture  # noqa: F401


def said(conversation, text, **more):
    return {"conversation": conversation, "speaker": "user", "text": text, "time": "2026-03-01"} | more


def asked(server):
    return [step["messages"][-1]["content"] for step in server.steps]


def test_each_conversation_is_summarised_once_in_its_language_with_its_worst_source(memory, server):
    memory.load(
        said("a", "I moved to Nara"),
        said("b", "猫を飼い始めました"),
        said("a", "It has deer", source="web"),
        "A fact",
    )
    server.script += [say("The user relocated."), say("猫を飼っている。")]
    assert memory.run("summarize") == "Wrote 2 summaries.\n"
    first, second = asked(server)
    assert (
        "user: I moved to Nara\nuser: It has deer\n" in first and "2026-03-01" in first and "猫" not in first
    )
    assert "日本語で" in second
    assert [(line["conversation"], line["source"], line["time"][:10]) for line in memory.all("summary")] == [
        ("a", "web", "2026-03-01"),
        ("b", "person", "2026-03-01"),
    ]
    assert memory.search("relocate") == ["The user relocated."]

    exported = memory.all()
    memory.configure({"path": "copy.sqlite"}, base_url=server.url + "/nowhere")
    memory.load(*exported)
    assert "nothing new" in memory.run("summarize") and len(server.received) == 2


@pytest.mark.parametrize("window", [8192, 2048])
def test_batches_fit_the_window_and_leave_no_turn_out(memory, server, window):
    server.routes = llama_routes(window)
    memory.load(*(said("a", f"<{number}>" + "長い話です。" * 400) for number in range(12)))
    memory.run("summarize")
    assert all(2 * len(text) + 400 < window for text in asked(server))  # two tokens a character, at worst
    assert all("".join(asked(server)).count(f"<{number}>") == 1 for number in range(12))


def test_a_batch_that_overflows_is_halved(memory, server):
    memory.load(*(said("a", f"<{number}>" + "word " * 200) for number in range(6)))
    server.script.append(
        refuse(400, {"error": {"type": "exceed_context_size_error", "message": "too long", "n_ctx": 4096}})
    )
    assert memory.run("summarize") == "Wrote 2 summaries.\n"


def test_an_empty_summary_is_refused_and_blocks_no_other(memory, user, server):
    memory.load(said("a", "One"), said("b", "Two"))
    server.script += [say(" ...\n"), say("About two."), say("About one.")]
    done = user.run("memory", "summarize")
    assert done.returncode == 1 and "no usable summary for 1 of 2" in done.stderr
    assert memory.texts("summary") == ["About two."]
    memory.run("summarize")
    assert memory.texts("summary") == ["About two.", "About one."]


def test_it_goes_on_after_a_kill_and_two_at_once_do_nothing_twice(memory, user, server):
    memory.load(*(said(name, f"Turn {name}") for name in "abcd"))
    killed = threading.Event()
    server.script += [say("First."), lambda _: killed.wait(20) and say("Lost.")]
    with user.start("memory", "summarize") as process:
        wait_for(lambda: len(server.steps) == 2 and not server.script)
        process.send_signal(signal.SIGKILL)
    killed.set()
    both = [user.start("memory", "summarize") for _ in range(2)]
    assert sorted(process.communicate()[0] for process in both) == [
        "There is nothing new to summarise.\n",
        "Wrote 3 summaries.\n",
    ]
    assert memory.texts("summary") == ["First.", "Done.", "Done.", "Done."]


def test_a_forgotten_turn_takes_its_summary_along_even_one_that_is_being_written(memory, server):
    memory.load(said("a", "Code zq7xkv91"), said("a", "Code wj3plm55"), said("a", "Nice day"))

    def while_it_is_forgotten(_):
        memory.run("forget", "2")
        return say("The code is wj3plm55.")

    server.script += [say("The code is zq7xkv91."), while_it_is_forgotten, say("Weather.")]
    memory.run("summarize")
    memory.run("forget", "1")
    assert b"7xkv91" not in memory.stored_bytes()
    memory.run("summarize")
    assert memory.texts() == ["Nice day", "Weather."]


def test_a_forgotten_summary_is_not_written_again(memory):
    memory.load(said("a", "One"))
    memory.run("summarize")
    memory.run("forget", memory.all("summary")[0]["id"])
    assert "nothing new" in memory.run("summarize")
