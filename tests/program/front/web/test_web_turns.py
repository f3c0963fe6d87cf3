"""Turns over the HTTP API: /chat, steering, stopping, questions, retry and undo."""

import base64
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from attachment_files import png
from bench.scripted_server import call, refuse, say
from harness import of_type, wait_for
from web_helpers import Site, closed_url, endless, held


@pytest.fixture
def site(user):
    with Site(user) as started:
        yield started


def begin(site, text="Go.", **more):
    conversation = site.new_conversation()
    stream = site.stream(conversation)
    site.do(conversation, "messages", text=text, **more)
    return conversation, stream


def test_chat_answers_and_remembers_the_conversation(site, server):
    server.script += [say("Hello."), say("こんにちは")]
    assert site.chat("Hi")["response"] == "Hello."
    assert site.chat("Again")["response"] == "こんにちは"
    assert [message["role"] for message in server.steps[1]["messages"]] == [
        "system",
        "user",
        "assistant",
        "user",
    ]


@pytest.mark.parametrize("prefix", ["", "data:image/png;base64,"])
def test_chat_takes_images(site, server, prefix):
    server.routes["/props"]["modalities"]["vision"] = True
    site.chat("What is it?", images=[prefix + base64.b64encode(png(40, 30)).decode()])
    assert "image_url" in [part["type"] for part in server.steps[0]["messages"][-1]["content"]]


def test_a_failed_chat_is_no_success(site, server):
    server.otherwise = lambda _: refuse(400, {"error": {"message": "The model is sulking."}})
    answer = site.request("POST", "/chat", {"message": "Hi"})
    assert (answer.status, "sulking" in answer.json["error"]) == (502, True)


def test_chats_at_once_each_get_their_own_answer(site, server):
    server.otherwise = lambda body: say("About " + body["messages"][-1]["content"][-1])
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda number: site.chat(f"Number {number}")["response"], range(6)))
    assert answers == [f"About {number}" for number in range(6)]


def test_cancel_stops_the_turn_and_the_generation(site, server):
    assert site.post("/cancel") == {"cancelled": False}
    server.script.append(endless())
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(site.chat, "Talk.")
        wait_for(lambda: server.received)
        assert site.post("/cancel") == {"cancelled": True}
        assert waiting.result()["status"] == "interrupted"
    wait_for(lambda: server.received[0].abandoned)
    assert site.chat("Again.")["response"] == "Done."


def test_a_message_during_a_turn_steers_it(site, server):
    go_on = threading.Event()
    server.script += [held(go_on, "Thinking"), say("In French.")]
    conversation, stream = begin(site)
    stream.until("text")
    site.do(conversation, "messages", text="In French.")
    stream.until("state", lambda state: [post["text"] for post in state["waiting"]] == ["In French."])
    go_on.set()
    assert stream.until("steered")["text"] == "In French."
    assert stream.until_idle()["waiting"] == []
    assert len(of_type(stream.seen, "turn_started")) == 1


def test_stop_gives_back_what_was_waiting(site, server):
    server.script.append(endless())
    conversation, stream = begin(site)
    stream.until("text")
    site.do(conversation, "messages", text="Steering.")
    site.do(conversation, "messages", text="Queued.", attachments=[{"name": "a.txt", "data": "YQ=="}])
    assert site.do(conversation, "stop")["unsent"] == ["Steering.", "Queued."]
    assert stream.until("turn_finished")["status"] == "interrupted"
    stream.until_idle()
    assert len(server.steps) == 1


def test_a_message_sent_twice_with_one_key_counts_once(site, server):
    conversation, stream = begin(site, key="k1")
    stream.until_idle()
    site.do(conversation, "messages", text="Go.", key="k1")
    assert site.snapshot(conversation)["state"]["busy"] is False
    assert len(server.steps) == 1


@pytest.mark.parametrize("yes", [True, False])
def test_a_question_waits_for_whoever_comes(user, server, yes):
    user.configure(ask=["write_file"])
    server.script.append(call("write_file", path="a.txt", content="a"))
    with Site(user) as site:
        conversation, first = begin(site)
        first.until("state", lambda state: state["question"])
        first.close()
        stream = site.stream(conversation)
        question = stream.until("snapshot")["state"]["question"]
        assert (question["kind"], question["subject"]) == ("tool", "write_file")
        site.do(conversation, "answer", question=question["id"], yes=yes)
        assert stream.until("tool_finished")["ok"] is yes
        late = site.request(
            "POST", f"/api/conversations/{conversation}/answer", {"question": question["id"], "yes": True}
        )
        assert (late.status, (user.directory / "a.txt").exists()) == (409, yes)


def test_those_who_look_elsewhere_are_notified_of_a_question(user, server):
    user.configure(ask=["write_file"])
    server.script.append(call("write_file", path="a.txt", content="a"))
    with Site(user) as site:
        lobby = site.stream()
        conversation, own = begin(site)
        told = lobby.until("question_elsewhere")
        assert (told["conversation"], told["question"]["subject"]) == (conversation, "write_file")
        site.do(conversation, "answer", question=told["question"]["id"], yes=True)
        assert own.until("tool_finished")["ok"]
        assert not of_type(own.seen, "question_elsewhere")


def test_those_who_come_later_are_notified_of_a_question_while_it_waits(user, server):
    user.configure(ask=["write_file"])
    server.script.append(call("write_file", path="a.txt", content="a"))
    with Site(user) as site:
        early = site.stream()
        conversation, own = begin(site)
        told = early.until("question_elsewhere")
        lobby, other, same = site.stream(), site.stream(site.new_conversation()), site.stream(conversation)
        assert lobby.until("question_elsewhere") == other.until("question_elsewhere") == told
        assert other.seen[0]["type"] == "snapshot"

        site.do(conversation, "answer", question=told["question"]["id"], yes=True)
        own.until_idle()
        too_late = site.stream()
        site.call("DELETE", f"/api/conversations/{conversation}")
        same.until("deleted")
        too_late.until("conversations_changed")
        assert not of_type(same.seen + too_late.seen, "question_elsewhere")


def test_debug_traces_each_step_on_stderr(user):
    user.configure(debug=True)
    with Site(user) as site:
        site.chat("Hi.")
    assert "step 1" in site.output


def test_chat_with_nobody_watching_answers_no(user, server):
    user.configure(ask=["write_file"])
    server.script.append(call("write_file", path="a.txt", content="a"))
    with Site(user) as site:
        assert site.chat("Write it.")["response"] == "Done."
    assert not (user.directory / "a.txt").exists()


def test_a_request_that_finds_no_server_is_kept_until_the_settings_are_fixed(user, server):
    with closed_url() as url, Site(user) as site:
        user.configure(base_url=url)
        assert site.get("/api/model")["state"] == "absent"
        conversation, stream = begin(site, "Keep me.", attachments=[{"name": "a.txt", "data": "YQ=="}])
        question = stream.until("state", lambda state: state["question"])["question"]
        assert question["kind"] == "start_server"
        site.do(conversation, "answer", question=question["id"], yes=False)
        refused = stream.until_idle()["refused"]
        assert (refused["text"], refused["attachments"], refused["no_server"]) == (
            "Keep me.",
            ["a.txt"],
            True,
        )
        assert not of_type(stream.seen, "turn_finished")

        user.configure()
        site.do(conversation, "retry")
        assert stream.until("turn_started")["attachments"][0]["name"] == "a.txt"
        assert stream.until_idle()["refused"] is None


def test_undo_takes_back_the_turn_for_every_client(user, site, server):
    server.script.append(call("write_file", path="a.txt", content="a"))
    conversation, stream = begin(site)
    stream.until_idle()
    undone = site.do(conversation, "undo")
    assert (undone["request"], undone["reverted"]) == ("Go.", [{"path": "a.txt", "kind": "created"}])
    assert stream.until("snapshot")["events"] == [] and not (user.directory / "a.txt").exists()
    assert site.do(conversation, "undo")["request"] is None


def test_retry_replaces_the_last_turn_and_keeps_its_attachments(user, site, server):
    long_text = "A line of the report.\n" * 20000
    server.script += [call("write_file", path="a.txt", content="a"), say("First."), say("Second.")]
    conversation, stream = begin(
        site, attachments=[{"name": "report.txt", "data": base64.b64encode(long_text.encode()).decode()}]
    )
    stream.until_idle()
    site.do(conversation, "retry")
    assert not of_type(stream.until("snapshot")["events"], "text")
    stream.until_idle()
    events = site.snapshot(conversation)["events"]
    assert [event["text"] for event in of_type(events, "turn_started") + of_type(events, "text")] == [
        "Go.",
        "Second.",
    ]
    assert (
        not (user.directory / "a.txt").exists() and (user.directory / "report.txt").read_text() == long_text
    )


@pytest.mark.parametrize(
    ("method", "action"), [("POST", "/undo"), ("POST", "/retry"), ("POST", "/compact"), ("DELETE", "")]
)
def test_what_would_disturb_a_turn_is_refused(site, server, method, action):
    server.script.append(endless())
    conversation, stream = begin(site)
    stream.until("text")
    assert site.request(method, f"/api/conversations/{conversation}{action}").status == 409


def test_sigterm_ends_a_turn_cleanly_and_keeps_what_was_said(user, server):
    server.script.append(endless())
    with Site(user) as site:
        conversation, stream = begin(site)
        stream.until("text")
    with Site(user) as site:
        events = site.snapshot(conversation)["events"]
    assert of_type(events, "text")[0]["text"].startswith("word0") and events[-1]["status"] == "interrupted"


@pytest.mark.parametrize("action", ["undo", "retry"])
def test_a_command_that_names_a_turn_which_is_not_the_last_does_nothing(site, server, action):
    conversation, stream = begin(site, "First.")
    stream.until_idle()
    site.do(conversation, "messages", text="Second.")
    turn = stream.until("turn_started")["turn"]
    stream.until_idle()
    assert site.do(conversation, "undo", turn=turn)["request"] == "Second."

    place = f"/api/conversations/{conversation}/{action}"
    statuses = [site.request("POST", place, {"turn": named}).status for named in (turn, "1", 0)]

    assert statuses == [409, 400, 400]
    assert len(server.steps) == 2
    assert site.do(conversation, "undo")["request"] == "First."


def test_redo_brings_back_the_turn_that_the_state_offers_and_no_other(site):
    conversation, stream = begin(site, "First.")
    turn = stream.until("turn_started")["turn"]
    stream.until_idle()
    assert site.do(conversation, "redo")["request"] is None
    site.do(conversation, "undo")
    state = site.snapshot(conversation)["state"]
    assert state["undone"] == {"turn": turn, "request": "First.", "files_only": False}
    assert state["report"]["action"] == "undo"

    place = f"/api/conversations/{conversation}/redo"
    statuses = [site.request("POST", place, {"turn": named}).status for named in (turn + 1, turn, turn)]

    assert statuses == [409, 200, 409]
    snapshot = site.snapshot(conversation)
    assert [event["text"] for event in of_type(snapshot["events"], "turn_started")] == ["First."]
    assert snapshot["state"]["undone"] is None
