"""Remarks while the user works. What counts as a change is in tests/front/edge/scene_test.cpp."""

import pytest

from attachment_files import png, seeing
from bench.scripted_server import say
from edge_helpers import ALL_FEATURES, images_in, rig_fixture  # noqa: F401
from harness import wait_for
from web_helpers import endless

RED, DIM_RED, GREEN, BLUE = (200, 20, 20), (100, 10, 10), (20, 200, 20), (20, 20, 200)


@pytest.fixture(autouse=True)
def with_sight(server):
    server.routes = seeing()


def watching(rig, every="1s"):
    rig.start(**{"edge.watch_every": every})
    device = rig.device().activate(features=ALL_FEATURES, watch=True)
    device.send("vision_input", png(colour=RED), watch=True)
    return device


def show_until(device, condition, *frames):
    def show():
        for frame in frames:
            device.send("vision_input", frame, watch=True)
        return condition()

    wait_for(show)


def show_until_looked_at(rig, device, *frames):
    looks = len(rig.server.steps)
    show_until(device, lambda: len(rig.server.steps) > looks, *frames)


def test_only_a_change_is_looked_at_and_only_news_is_said(rig):
    rig.server.script = [
        say("[Surprised] You have a new green keyboard!"),
        say("[Happy] Oh, you have a green keyboard, and it is new."),
        say("[Neutral] Silent."),
        say("[Happy] A cat has come in."),
    ]
    rig.server.aside = lambda _: say("[Neutral] No.")
    device = watching(rig)
    show_until_looked_at(rig, device, png(7, 7, DIM_RED), png(8, 8, GREEN))
    device.until("agent_response", text="You have a new green keyboard!", emotion="Surprised", unasked=True)
    device.send("playback", state="finished")
    for colour in (BLUE, RED, GREEN):
        show_until_looked_at(rig, device, png(8, 8, colour))
    assert device.until("agent_response")["text"] == "A cat has come in."
    rig.type(device, "Whose cat?")
    *looks, talk = rig.server.steps
    assert all(images_in(look["messages"]) == [(8, 8)] and "tools" not in look for look in looks)
    arrivals = [received.arrived for received in rig.server.received if received.body in looks]
    assert len(arrivals) == 4 and arrivals[-1] - arrivals[0] >= 3
    assert "A cat has come in." in str(talk) and "Silent" not in str(talk) and not images_in(talk["messages"])


def test_a_change_before_its_time_is_not_looked_at(rig):
    device = watching(rig, "1h")
    device.send("vision_input", png(colour=BLUE), watch=True)
    rig.type(device, "Hello.")
    (step,) = rig.server.steps
    assert not images_in(step["messages"])


@pytest.mark.parametrize("how", ["speaks", "switches it off"])
def test_a_look_gives_way_to_the_user(rig, how):
    rig.server.script = [endless()]
    device = watching(rig)
    show_until_looked_at(rig, device, png(colour=BLUE))
    (look,) = [received for received in rig.server.received if received.body in rig.server.steps]
    if how == "speaks":
        assert rig.type(device, "Hello.")["text"] == "Done."
    else:
        device.send("status_update", watch=False)
    wait_for(lambda: look.abandoned)
    assert not any("word0" in sentence["text"] for sentence in device.all("agent_sentence"))
