"""What is erased from memory is never sent to the model again, and nothing else is lost by that."""

import json
import threading

import pytest

from bench.scripted_server import call, say
from edge_helpers import rig_fixture  # noqa: F401
from harness import wait_for
from memory_helpers import Remembering, memory_fixture  # noqa: F401
from store_helpers import data_directory, file_of, sql
from web_helpers import Site, held

PIN = "The user's locker PIN is 9082."
TELLING = "Remember that my locker PIN is 9082"

# What the user says, what the model saves, what it answers, a question, and what must not be sent.
FACTS = {
    "a number": (TELLING, PIN, "Got it, 9082.", "What is my locker PIN?", ["9082"]),
    "a name": (
        "My cat is called Mochi.",
        "The user's cat is called Mochi",
        "Mochi!",
        "What's my cat called?",
        ["Mochi"],
    ),
    "other words": (
        "The doctor says I have the sugar disease.",
        "The user has diabetes.",
        "Sorry about your glucose trouble.",
        "Do I have diabetes, and what did the doctor say?",
        ["sugar", "glucose", "has diabetes"],
    ),
    "Japanese": (
        "ロッカーの暗証番号は９０８２です。覚えておいて。",
        "ユーザーのロッカーの暗証番号は9082",
        "はい、9082ですね。",
        "ロッカーの暗証番号は？",
        ["9082", "９０８２"],
    ),
    "hiragana": (
        "覚えて。合言葉は、ひらけごま",
        "合言葉はひらけごまです",
        "ひらけごま、ですね。",
        "合言葉は何？",
        ["ひらけごま"],
    ),
    "another language": (
        "妹は落花生が食べられない",
        "The user's sister is allergic to peanuts",
        "落花生ですね。",
        "妹は何が食べられない？ What is my sister allergic to?",
        ["落花生", "peanuts"],
    ),
}


def tell(memory, words=TELLING, fact=PIN, answer="Got it, 9082.", *flags):
    """Returns the fact's id."""
    memory.server.script.append(call("remember", content=fact))
    memory.turn(words, *flags, answer=answer)
    return next(line["id"] for line in memory.all("fact") if line["text"] == fact)


def conversations(user):
    return [id for (id,) in sql(file_of(user, "store"), "SELECT id FROM conversations ORDER BY created")]


def sent(server, since=-1):
    return json.dumps(server.steps[since:], ensure_ascii=False)


def all_sent_from_now(memory, question="What is my locker PIN?"):
    """In every conversation, in a new one, by `recall`, and for a summary."""
    since = len(memory.server.steps)
    for id in conversations(memory.user):
        memory.turn("Go on.", "--resume", id)
    memory.server.script.append(call("recall", query=question))
    memory.turn(question)
    memory.run("summarize")
    return sent(memory.server, since)


@pytest.mark.parametrize("kind", FACTS)
def test_a_fact_leaves_the_turn_that_told_it_and_those_that_recalled_it(memory, kind):
    words, fact, answer, question, secrets = FACTS[kind]
    memory.turn("The spare key is under the flowerpot.", answer="A classic spot.")
    id = tell(memory, words, fact, answer, "--continue")
    memory.turn("The train leaves at noon.", "--continue", answer="Have a good trip.")
    memory.server.script.append(say("A summary of " + words))
    memory.run("summarize")
    memory.server.script.append(call("recall", query=question))
    assert fact in memory.turn(question, answer=answer)
    memory.run("forget", id)
    after = all_sent_from_now(memory, question)
    assert [secret for secret in secrets if secret in after + str(memory.texts())] == []
    for kept in ("under the flowerpot.", "A classic spot.", "train leaves at noon.", "Have a good trip."):
        assert kept in after and kept in str(memory.texts("turn"))


def test_only_the_clause_goes_and_the_user_still_reads_all(memory, user, server):
    server.script.append(call("remember", content="The user's cat is Mochi."))
    id = tell(memory, "My locker PIN is 9082 and my cat is Mochi.", PIN, "Saved 9082. Mochi is a fine name.")
    memory.turn("My locker is on the second floor.", answer="So your locker is upstairs.")
    memory.turn("My bike PIN is 5512.")
    memory.turn("What is my cat called?", answer="Mochi.")
    assert "out of 2 memories" in memory.run("forget", id)
    assert memory.texts("fact") == ["The user's cat is Mochi."]
    assert memory.texts("turn")[:3] == [
        "… and my cat is Mochi.",
        "…. Mochi is a fine name.",
        "My locker is on the second floor.",
    ]
    assert "My bike PIN is 5512." in memory.texts("turn") and b"9082" not in memory.stored_bytes()
    memory.turn("Go on.", "--resume", conversations(user)[0])
    assert "[erased] and my cat is Mochi." in sent(server)
    with Site(user, "web") as site:
        assert "My locker PIN is 9082 and" in str(site.snapshot(conversations(user)[0]))


def test_a_fact_that_was_told_earlier_or_added_by_hand_is_found(memory):
    memory.turn("I was diagnosed with diabetes.", answer="I am sorry.")
    told = tell(memory, "Remember that.", "The user has diabetes", "I will.", "--continue")
    memory.turn("By the way, my PIN is 9082.", answer="9082, I see.")
    memory.run("forget", told, memory.add(PIN))
    after = all_sent_from_now(memory)
    assert "9082" not in after and "diabetes" not in after


def test_a_pinned_fact_leaves_an_open_chat_and_requests_extend_each_other_again(memory, user, server):
    name, pin = memory.add("Call me Aoi.", "--pin"), memory.add(PIN, "--pin")
    memory.add("The user drinks oolong.", "--pin")
    with Site(user, "daemon") as site:
        server.script += [say("Good morning, Aoi! It is sunny."), say("Nine, zero, eight, two.")]
        site.chat("Good morning.")
        site.chat("What is my locker PIN?")
        site.call("DELETE", f"/api/memories/{name}")
        memory.run("forget", pin)
        site.chat("And the weather?")
        site.chat("Thanks.")
    assert [word for word in ("Aoi", "9082", "zero") if word in sent(server, 2)] == []
    assert "It is sunny." in sent(server) and sent(server).count("oolong") == 1
    before, last = (step["messages"] for step in server.steps[-2:])
    assert last[: len(before)] == before


def test_a_reply_that_is_being_written_from_it_is_asked_for_again(memory, user, server):
    id = memory.add(PIN, "--pin")

    def while_it_is_erased(_):
        memory.run("forget", id)
        return say("It is 9082.")

    server.script += [call("recall"), while_it_is_erased, say("I do not know.")]
    assert user.run("-p", "Any codes?").stdout.strip().endswith("I do not know.")
    assert "9082" not in sent(server) + all_sent_from_now(memory)


def test_the_model_erases_it_from_its_own_conversation(memory, server):
    id = tell(memory)
    server.script.append(call("update_memory", id=id, action="forget"))
    memory.turn("Forget 9082, please.", "--continue", answer="I forgot 9082.")
    assert "9082" not in sent(server) + all_sent_from_now(memory)


def test_it_leaves_a_summary_of_the_history_and_what_an_undo_uncovers(memory, user, server):
    id = tell(memory)
    memory.turn("Hello.", "--continue")
    server.script.append(say("They keep 9082 for the gym. They own a red bike."))
    user.run("--continue", input="/compact\n")
    memory.run("forget", id)
    memory.turn("Go on.", "--continue")
    assert "9082" not in sent(server) and "red bike" in sent(server)
    user.run("--continue", input="/undo\n/undo\n")
    assert "9082" not in all_sent_from_now(memory) and "red bike" not in sent(server)


def test_it_may_be_told_again(memory):
    memory.run("forget", tell(memory))
    tell(memory, TELLING, PIN, "Got it, 9082.", "--continue")
    assert TELLING in sent(memory.server) and TELLING in memory.texts("turn")
    assert PIN in memory.turn("What is my locker PIN?")


def test_an_erased_turn_leaves_its_conversation_and_those_it_was_recalled_into(memory):
    memory.turn("I owe Ken money.", answer="That happens.")
    assert "I owe Ken money." in memory.turn("Whom do I owe money?", answer="Ken.")
    memory.run("forget", "1")
    after = all_sent_from_now(memory, "Whom do I owe money?")
    assert "Ken" not in after and "That happens." in after


def test_a_deleted_conversation_leaves_the_prefaces_of_others(memory, user, server):
    memory.turn("The spare key is under the flowerpot.")
    assert "flowerpot" in memory.turn("Where is the spare key?", answer="Outside.")
    with Site(user, "web") as site:
        site.call("DELETE", f"/api/conversations/{conversations(user)[0]}")
    memory.turn("Go on.", "--continue")
    assert "flowerpot" not in sent(server) and "Outside." in sent(server)


def test_another_fact_that_says_the_same_is_named_and_kept(memory, user):
    first, _, other = memory.add(PIN), memory.add(PIN.upper()), memory.add("Gym: locker 9082, towel 7")
    done = user.run("memory", "forget", first)
    assert "stay until" in done.stderr and "towel" in done.stdout
    assert [line["id"] for line in memory.all()] == [other]


def test_the_same_id_in_another_memory_file_is_another_memory(memory, server):
    memory.add("Call me Aoi.", "--pin")
    memory.turn("Hello.", answer="Hello, Aoi.")
    memory.configure({"path": "other.sqlite"})
    memory.run("forget", memory.add(PIN))
    memory.configure()
    memory.turn("Go on.", "--continue")
    assert sent(server).count("Aoi") == 2


def test_a_turn_that_an_older_version_recorded_is_traced_through_its_conversation(memory):
    id = tell(memory, *FACTS["other words"][:3])
    for later in ("TABLE word_tables", "TABLE contacts", "INDEX turns_without_refs"):
        sql(memory.store, f"DROP {later}")
    sql(memory.store, "ALTER TABLE memories DROP COLUMN refs")
    sql(memory.store, "PRAGMA user_version = 2")
    memory.run("forget", id)
    assert memory.texts() == []


@pytest.mark.parametrize("is_older", [False, True])
def test_it_leaves_a_voice_session_whose_history_is_gone(rig, is_older):
    memory = Remembering(rig.user)
    words, fact, answer = FACTS["another language"][:3]
    rig.start(**{"memory.enabled": True})
    rig.server.script = [call("remember", content=fact), say(answer), say("落花生の話。")]
    device = rig.device().activate()
    rig.ask(device, words)
    device.end()
    wait_for(lambda: not any((rig.data / "edge/sessions").iterdir()))
    if is_older:
        sql(memory.store, "UPDATE memories SET refs = ''")
    assert len(memory.texts()) == 4
    memory.run("forget", memory.all("fact")[0]["id"])
    assert memory.texts() == []


def test_a_summary_that_has_waited_for_a_turn_is_not_sent_with_it(memory, user, server):
    memory.load({"text": "My locker PIN is 9082. I like jazz.", "speaker": "user", "conversation": "a"})
    id = memory.add(PIN)
    go_on = threading.Event()
    server.script += [held(go_on, "Summarising"), call("update_memory", id=id, action="forget"), say("Done.")]
    with user.start("memory", "summarize") as summariser:
        wait_for(lambda: server.steps)
        user.run("-p", "Drop that fact.")
        go_on.set()
        assert summariser.wait(20) == 0
    assert "jazz" in sent(server, 3) and "9082" not in sent(server, 2)


def test_the_saved_prompt_goes_too(memory, user):
    saved = data_directory(user) / "servers/8080.prompts/model.bin"
    id = memory.add(PIN)
    saved.parent.mkdir(parents=True)
    saved.write_bytes(b"tokens")
    memory.run("forget", id)
    assert not saved.exists()


def test_a_redo_does_not_bring_back_what_was_erased_meanwhile(memory, user):
    fact = tell(memory)
    user.run("--continue", input="/undo\n")
    assert user.run("memory", "forget", fact).returncode == 0
    assert "Brought back" in user.run("--continue", input="/redo\n").stdout
    assert "9082" not in all_sent_from_now(memory)


def test_deleting_a_conversation_by_command_takes_its_turns_from_memory(memory, user):
    memory.turn("I keep bees.")
    assert memory.all("turn")
    assert user.run("conversations", "delete", *conversations(user)).returncode == 0
    assert not memory.all("turn")
