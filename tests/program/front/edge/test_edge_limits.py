"""Several devices at once, of which one sends too much, or nonsense."""

import contextlib
import json
import random
import threading

import pytest
from websockets.exceptions import ConnectionClosed

from attachment_files import png
from bench.scripted_server import say
from edge_helpers import ALL_FEATURES, rig_fixture  # noqa: F401
from harness import wait_for
from web_helpers import endless, held

MALFORMED = [
    ("", "JSON object"),
    ("[1, 2]", "JSON object"),
    ('{"event": 1}', "JSON object"),
    ("[" * 100000, "over 64 levels"),
    (json.dumps({"event": "x"} | {str(key): 0 for key in range(20000)}), "commas"),
    ('{"event": "audio_input"}', "`data` of audio_input"),
    ('{"event": "audio_input", "data": "not*base64"}', "`data` of audio_input"),
    ('{"event": "vision_input", "data": "AAAA"}', "JPEG or PNG"),
    ('{"event": "status_update", "state": "on"}', "`state`"),
    ('{"event": "status_update", "features": "streaming"}', "`features`"),
    ('{"event": "status_update", "watch": "yes"}', "`watch`"),
    ('{"event": "text_input", "text": " "}', "`text`"),
    (json.dumps({"event": "text_input", "text": "あ" * 8001}), "8000"),
    ('{"event": "playback"}', "`state`"),
]


def close_code(device):
    with pytest.raises(ConnectionClosed) as closed:
        device.until("nothing")
    return closed.value.rcvd.code


def test_devices_have_their_own_sessions_and_do_not_wait_for_each_other(rig):
    go_on = threading.Event()
    rig.server.script = [held(go_on, "Slow."), say("Quick.")]
    first, second = rig.device().activate(), rig.device().activate()
    rig.speak(first, "My word is quince.")
    wait_for(lambda: rig.server.steps)
    assert rig.ask(second, "My word is medlar.")["text"] == "Quick."
    second.end()
    go_on.set()
    first.expect("agent_response", text="Slow.")
    assert "quince" not in str(rig.server.steps[1])


def test_a_malformed_message_gets_an_error_and_the_connection_goes_on(rig):
    device = rig.device().activate()
    for text, told in MALFORMED:
        device.socket.send(text)
        assert told in device.expect("error")["message"], text[:60]
    device.send("vision_input", png(6000, 5000, rows=1))
    assert "25 megapixels" in device.expect("error")["message"]
    assert rig.ask(device, "Are you still there?")["text"] == "Done."


def test_fields_of_any_type_in_any_order_leave_the_daemon_working(rig):
    chance = random.Random(8)
    events = "status_update vision_input audio_input session_end interrupt playback media_refused text_input"
    values = [None, True, 1.5, "", "AAAA", "active", "started", "automata-1", ALL_FEATURES, {"a": []}]
    keys = ["state", "features", "watch", "data", "request_id", "text"]
    device = rig.device()
    for _ in range(190):
        fields = {key: chance.choice(values) for key in chance.sample(keys, 2)}
        device.socket.send(json.dumps({"event": chance.choice(events.split()), **fields}))
    device.send("vision_input", png(6000, 5000, rows=1))
    while "megapixels" not in device.until("error")["message"]:
        pass
    assert rig.ask(rig.device().activate(), "Are you still there?")["text"] == "Done."


def test_a_flood_closes_only_the_device_that_sends_it(rig):
    calm, noisy = rig.device().activate(), rig.device()
    with contextlib.suppress(ConnectionClosed):
        for _ in range(900):
            noisy.send("unknown")
    assert close_code(noisy) == 1008
    assert rig.ask(calm, "Are you still there?")["text"] == "Done."


def test_only_so_many_inputs_wait(rig):
    rig.server.script = [endless()]
    device = rig.device().activate()
    for number in range(9):
        device.send("text_input", text=f"Question {number}.")
    assert "8 inputs" in device.expect("agent_response")["error"]
    device.send("session_end")
    for _ in range(8):
        device.expect("agent_response", interrupted=True)
    device.expect("ui_control", command="hide_avatar")


def test_only_so_many_devices_connect(rig):
    devices = [rig.standing_by() for _ in range(16)]
    assert close_code(rig.device()) == 1013
    devices[0].activate()
    devices[1].close()

    def is_taken():
        with contextlib.suppress(ConnectionClosed):
            return rig.device().activate()

    wait_for(is_taken)


def test_a_device_that_leaves_stops_its_turn(rig):
    rig.server.script = [endless()]
    device = rig.device().activate()
    rig.speak(device, "Count for ever.")
    wait_for(lambda: rig.server.steps)
    device.close()
    wait_for(lambda: any(each.abandoned and each.body in rig.server.steps for each in rig.server.received))
