"""The assistant looks, listens and speaks first."""

import pytest

from assistant_helpers import tool_names
from attachment_files import png, seeing
from bench.scripted_server import call, say
from edge_client import audio_seconds
from edge_helpers import ALL_FEATURES, images_in, rig_fixture  # noqa: F401
from harness import wait_for
from web_helpers import Site

EDGE_TOOLS = {"use_edgedevice", "get_image", "get_audio", "end_edge_session"}


def tool_results(step):
    return [str(message["content"]) for message in step["messages"] if message["role"] == "tool"]


def test_each_tool_is_offered_only_where_it_is_of_use(rig):
    site = rig.start(tools=["get_image"], ask=["use_edgedevice"])
    site.chat("Hello.")
    rig.ask(rig.device().activate(), "Hello there.")
    site.post("/api/schedule", when="1s", text="Look in.", kind="task")
    chat, session, task, *_ = wait_for(lambda: len(rig.server.steps) >= 3 and rig.server.steps)
    assert tool_names(chat) == EDGE_TOOLS
    assert tool_names(session) == EDGE_TOOLS - {"use_edgedevice"}
    assert tool_names(task) == EDGE_TOOLS - {"end_edge_session"} | {"notify_user"}


def test_without_the_setting_there_are_no_tools_and_no_port(user):
    with Site(user, "daemon") as daemon:
        daemon.chat("Hello.")
    assert not tool_names(user.server.steps[0]) & EDGE_TOOLS and "Edge" not in daemon.output


def test_a_chat_opens_a_session_speaks_looks_and_ends_it(rig):
    rig.server.routes = seeing()
    rig.server.script = [
        call("use_edgedevice", message="May I look?"),
        call("get_image"),
        call("end_edge_session"),
        say("You look well."),
    ]
    device = rig.standing_by()
    rig.site.do("main", "messages", text="Look in on me.")
    request = device.until("media_request", kind="camera")
    assert request["reason"]
    device.send("vision_input", png(12, 8), request_id=request["request_id"])
    device.until("ui_control", command="hide_avatar")
    (said,) = device.all("agent_response")
    assert (said["text"], said["unasked"]) == ("May I look?", True) and audio_seconds(said) > 0
    assert device.all("ui_control")[0]["command"] == "show_avatar"
    wait_for(lambda: len(rig.server.steps) == 4)
    assert images_in(rig.server.steps[-1]["messages"]) == [(12, 8)]


def test_a_task_speaks_first_and_the_user_can_answer(rig):
    rig.server.script = [call("use_edgedevice"), call("notify_user", message="Shall we have tea?"), say("OK")]
    device = rig.standing_by()
    rig.site.post("/api/schedule", when="1s", text="Offer tea.", kind="task")
    device.expect("ui_control", command="show_avatar")
    assert device.expect("agent_response", unasked=True)["text"].endswith("Shall we have tea?")
    wait_for(lambda: not rig.server.script)
    rig.ask(device, "Yes, with lemon.")
    assert "Shall we have tea?" in rig.server.steps[-1]["messages"][-2]["content"]


def test_a_reminder_is_spoken_on_the_device_that_was_used_last(rig):
    idle, used, waiting = (
        rig.device().activate(),
        rig.device().activate(features=ALL_FEATURES),
        rig.standing_by(),
    )
    rig.site.post("/api/schedule", when="1s", text="[Work] Stretch.")
    assert audio_seconds(used.until("agent_sentence")) > 0
    used.until("agent_response", text="Reminder: [Work] Stretch.", unasked=True, streamed=True)
    idle.end()
    waiting.activate()
    assert not rig.server.steps


def test_goodbye_is_said_before_the_session_ends(rig):
    rig.server.script = [call("end_edge_session"), say("[Happy] Bye!")]
    device = rig.device().activate()
    assert rig.ask(device, "That is all for today.")["text"] == "Bye!"
    device.expect("ui_control", command="hide_avatar")


@pytest.mark.parametrize(("how", "told"), [("refuses", "not allowed"), ("leaves", "disconnected")])
def test_the_model_is_told_when_the_device_says_no(rig, how, told):
    rig.server.script = [call("get_audio"), say("Very well.")]
    device, other = rig.device().activate(features=ALL_FEATURES), rig.standing_by()
    rig.site.do("main", "messages", text="Listen.")
    request = device.expect("media_request", timeout=30)
    rig.speak(other, "Not asked.", request_id=request["request_id"])
    other.activate()
    if how == "refuses":
        device.send("media_refused", request_id=request["request_id"])
    else:
        device.close()
    wait_for(lambda: len(rig.server.steps) == 2)
    assert told in tool_results(rig.server.steps[1])[0]


def test_with_no_device_or_no_sight_the_tools_say_so(rig):
    rig.server.script = [
        call(name) for name in ("use_edgedevice", "get_audio", "get_image", "end_edge_session")
    ]
    rig.start().chat("Try them all.")
    results = tool_results(rig.server.steps[-1])
    told = ["No device", "No device", "cannot see", "No voice session"]
    assert all(words in result for words, result in zip(told, results, strict=True))


def test_a_tool_that_needs_a_yes_is_refused_in_a_session(rig):
    rig.start(ask=["write_file"])
    rig.server.script = [call("write_file", path="a.txt", content="x"), say("I may not.")]
    assert rig.ask(rig.device().activate(), "Write a file.")["text"] == "I may not."
    assert not (rig.user.directory / "a.txt").exists()
