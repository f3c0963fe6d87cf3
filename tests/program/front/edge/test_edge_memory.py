"""What is left of a session: its summary, and no image or sound."""

import base64
import signal
import socket

import pytest

from attachment_files import png, seeing
from bench.scripted_server import call, say
from edge_helpers import images_in, rig_fixture, speech  # noqa: F401
from harness import wait_for
from memory_helpers import Remembering

SUMMARY = "The user has a cat called Miso."


def all_bytes(*directories):
    return b"".join(
        path.read_bytes() for directory in directories for path in directory.rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("how", ["session_end", "drop", signal.SIGTERM, signal.SIGKILL])
def test_the_summary_goes_to_memory_however_the_session_ends(rig, how):
    memory = Remembering(rig.user)
    settings = {"memory.enabled": True}
    rig.start(**settings).chat("This is the main conversation.")
    rig.server.script = [say("[Happy] What a sweet name! [Surprised]"), say(SUMMARY)]
    device = rig.device().activate()
    rig.ask(device, "My cat is called Miso.")
    if how == "session_end":
        device.end()
    elif how == "drop":
        device.socket.socket.shutdown(socket.SHUT_RDWR)
    else:
        rig.site.stop(how)
        if how == signal.SIGTERM:
            device.expect("ui_control", command="hide_avatar")
        rig.start(**settings)
    wait_for(lambda: not any((rig.data / "edge/sessions").iterdir()))
    assert memory.texts("summary") == [SUMMARY]
    assert "What a sweet name!" in memory.texts("turn")
    asked = str(rig.server.steps[-1])
    assert "Miso" in asked and "main conversation" not in asked
    assert "Happy" not in asked and b"[Happy]" not in all_bytes(rig.data)


def test_sessions_are_in_no_list_and_make_no_directories(rig):
    site = rig.start(workdir="workspace")
    device = rig.device()
    for words in ("The first session.", "The second session."):
        rig.ask(device.activate(), words)
        assert "session" not in str(site.get("/api/conversations"))
        device.end()
    assert [
        directory.name for directory in (rig.user.directory / "workspace").iterdir() if directory.is_dir()
    ] == ["background"]


def test_old_frames_leave_the_context(rig):
    rig.server.routes = seeing()
    device = rig.device().activate()
    for width in range(8, 16):
        device.send("vision_input", png(width, 8))
        rig.ask(device, "What do you see now?")
        shown = images_in(rig.server.steps[-1]["messages"])
        assert shown[-1] == (width, 8) and len(shown) <= 3


@pytest.mark.parametrize("keeps", [False, True])
def test_images_and_audio_are_kept_only_if_the_settings_say_so(rig, keeps):
    rig.server.routes = seeing()
    site = rig.start(workdir="workspace", **{"edge.keep_media": keeps, "memory.enabled": True})
    device = rig.device().activate()
    device.send("vision_input", png())
    rig.ask(device, "What is this?")
    rig.server.script = [call("get_image"), say("A blue square.")]
    stream = site.stream("main")
    site.do("main", "messages", text="Look.")
    device.send(
        "vision_input", png(colour=(0, 0, 200)), request_id=device.expect("media_request")["request_id"]
    )
    stream.until("turn_finished")
    assert images_in(rig.server.steps[-1]["messages"])
    site.stop(signal.SIGKILL)  # so that nothing is tidied away
    if keeps:
        kept = {path.read_bytes() for path in (rig.data / "edge/media").iterdir()}
        assert kept == {png(), png(colour=(0, 0, 200)), speech()}
    else:
        stored = all_bytes(rig.user.home, rig.user.directory)
        assert b"What is this?" in stored
        for signature in (png()[:6], speech()[:12], b"\xff\xd8\xff\xe0\0\x10"):
            assert signature not in stored and base64.b64encode(signature) not in stored
