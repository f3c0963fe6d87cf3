"""Measures the wait for a spoken reply, and what idle devices cost: build/venv/bin/python -m bench.voice"""

import base64
import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench.figures import Figure, RunFailed, count, parser_for, report
from bench.resident import cpu_seconds, resident_mib
from bench.scripted_server import Reply, ScriptedServer, say

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/program/support"))
import harness
from edge_client import Device
from edge_helpers import Rig
from speech_helpers import speech_wav

TRIALS = 21
IDLE_DEVICES = 8
FIVE_SENTENCES = (  # of twelve words each
    "[Happy] It will be sunny and quite warm for most of the morning. "
    "Clouds are coming in from the west an hour after your lunch. "
    "There may be a little rain on your way home this evening. "
    "You had better take the small umbrella along when you go out. "
    "Tomorrow should be warm and dry again, all the way to sunset."
)
# A mid-sized model on a laptop's GPU, with Whisper and Piper beside it.
SECONDS_TO_HEAR = 0.3
SECONDS_TO_READ = 0.15
SECONDS_A_WORD = 0.07
SECONDS_TO_VOICE = 0.15

QUESTION = json.dumps({"event": "audio_input", "data": base64.b64encode(speech_wav(3)).decode()})
SENTENCE = speech_wav(2.5, rate=24000)


def first_and_last_audio(device: Device) -> tuple[float, float]:
    """In seconds, from when the recording is handed to the socket."""
    arrivals = []
    sent = time.perf_counter()
    device.socket.send(QUESTION)
    while True:
        message = device.next()
        if "audio_data" in message:
            arrivals.append(time.perf_counter() - sent)
        if message["event"] in ("agent_response", "error"):
            break
    if not arrivals or "error" in message:
        raise RunFailed(f"A reply was not spoken: {message}")
    device.seen.clear()
    return arrivals[0], arrivals[-1]


def after(seconds: float, answer: object) -> Callable[[object], object]:
    def route(_: object) -> object:
        time.sleep(seconds)
        return answer

    return route


def set_speech(rig: Rig, to_hear: float, to_voice: float) -> None:
    rig.speech.routes[rig.speech.STT] = after(to_hear, {"text": "What will the weather be like?"})
    rig.speech.routes[rig.speech.TTS] = after(to_voice, SENTENCE)


def overhead_figures(rig: Rig) -> list[Figure]:
    """The servers answer at once. Their own time and the client's are counted as ours."""
    set_speech(rig, 0, 0)
    rig.server.otherwise = lambda _: say("[Happy] It will be sunny for most of the morning.")
    figures = []
    for kind, features in (("streaming", ["streaming"]), ("plain", [])):
        device = rig.device().activate(features=features)
        waits = []
        for _ in range(TRIALS):
            time.sleep(0.1)
            waits.append(first_and_last_audio(device)[0] * 1000)
        figures.append(Figure(f"Our share of the wait, {kind}, median", median(waits), "ms", 30))
        figures.append(Figure(f"Our share of the wait, {kind}, worst", max(waits), "ms"))
    return figures


def pace_figures(rig: Rig) -> list[Figure]:
    set_speech(rig, SECONDS_TO_HEAR, SECONDS_TO_VOICE)
    words = [part for word in FIVE_SENTENCES.split() for part in (SECONDS_A_WORD, f" {word}")]
    rig.server.otherwise = lambda _: Reply(
        {"content": part} if isinstance(part, str) else part for part in [SECONDS_TO_READ, *words]
    )
    device = rig.device().activate(features=["streaming"])
    first, last = map(median, zip(*(first_and_last_audio(device) for _ in range(3)), strict=True))
    plain, _ = first_and_last_audio(rig.device().activate())
    return [
        Figure("Five sentences, first audio", first, "s"),
        Figure("Five sentences, last audio", last, "s"),
        Figure("Five sentences, in one WAV", plain, "s"),
        Figure("First audio, share of the whole reply", first / last * 100, "%", 33.3),
    ]


def idle_figures(rig: Rig, seconds: int) -> list[Figure]:
    """One of them has a session, and has had a turn."""
    for _ in range(IDLE_DEVICES - 1):
        rig.standing_by()
    first_and_last_audio(rig.device().activate(features=["streaming"]))
    time.sleep(1)
    assert rig.site is not None
    pid = rig.site.process.pid
    before = cpu_seconds(pid)
    time.sleep(seconds)
    share = (cpu_seconds(pid) - before) / seconds * 100
    return [
        Figure(f"Idle with {IDLE_DEVICES} devices, memory", resident_mib(pid), "MiB"),
        Figure(f"Idle with {IDLE_DEVICES} devices, share of a core", share, "%", 0.1),
    ]


def measure(program: Path, idle_seconds: int) -> list[Figure]:
    harness.PROGRAM = program
    figures = []
    for part in (overhead_figures, pace_figures, lambda rig: idle_figures(rig, idle_seconds)):
        with (
            tempfile.TemporaryDirectory() as top,
            ScriptedServer() as server,
            Rig(harness.User(Path(top).resolve(), server)) as rig,
        ):
            rig.start(tools=["remind", "manage_state"], **{"memory.enabled": True})
            figures += part(rig)
    return figures


def main() -> int:
    parser = parser_for("voice", __doc__)
    parser.add_argument("--idle", type=count, default=30, help="seconds to watch the idle daemon (30)")
    options = parser.parse_args()
    return report(lambda: measure(options.program, options.idle))


if __name__ == "__main__":
    sys.exit(main())
