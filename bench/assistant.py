"""Holds short chats with the example assistant on a real model: python3 -m bench.assistant URL

It has its memory, reminders and lists, but no web tools, so that the model reaches nothing but its server.
"""

import json
import re
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from bench.figures import Figure, parser_for, report
from bench.memory_rig import Rig
from bench.scripted_server import Json

HERE = Path(__file__).parent
ASSISTANT: Json = {
    "tools": ["remind", "manage_state"],
    "instructions_file": str(HERE.parent / "examples/assistant/maid.en.md"),
    "temperature": 0.6,
    "tool_mode": "constrained",
    "skills": False,
    "timezone": "UTC",
}


@dataclass
class Chat:
    messages: list[str] = field(default_factory=list)
    required: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    reminders: list[str] = field(default_factory=list)

    def accepts(self, answer: str) -> bool:
        def holds(pattern: str) -> bool:
            return re.search(pattern, answer, re.IGNORECASE) is not None

        return all(map(holds, self.required)) and not any(map(holds, self.forbidden))


def read_chats(half: str) -> list[Chat]:
    _, _, blocks = (HERE / "assistant_chats.txt").read_text().partition("\n\n")
    tuning, held_out = blocks.split("\n\n---\n\n")
    chats = []
    for block in (tuning if half == "tune" else held_out).split("\n\n"):
        chats.append(chat := Chat())
        marked = {"= ": chat.required, "x ": chat.forbidden, "@ ": chat.reminders}
        for line in block.splitlines():
            marked.get(line[:2], chat.messages).append(line[2:] if line[:2] in marked else line)
    return chats


def hold(chat: Chat, rig: Rig) -> tuple[bool, bool]:
    """Whether the answer is right, and whether the reminders are."""
    for number, message in enumerate(chat.messages):
        done = rig.run("-p", message, *(["--continue"] if number else []), may_hit_a_limit=True)
        print(f"> {message}\n{done.stderr}{done.stdout}", file=sys.stderr)
    times = [job["due"][11:16] for job in json.loads(rig.run("remind", "list", "--json").stdout)]
    return chat.accepts(done.stdout), times == chat.reminders


def measure(program: Path, settings: Json, chats: list[Chat]) -> list[Figure]:
    with tempfile.TemporaryDirectory() as top:
        results = [hold(chat, Rig(program, Path(top, str(at)), settings)) for at, chat in enumerate(chats)]
    answers, reminders = map(sum, zip(*results, strict=True))
    return [
        Figure("The question is answered rightly", answers, f"of {len(chats)}"),
        Figure("Just the ordered reminders are set", reminders, f"of {len(chats)}"),
    ]


def main() -> int:
    parser = parser_for("assistant", __doc__)
    parser.add_argument("url", help="base_url of the model's server")
    parser.add_argument("--half", choices=["tune", "report"], default="tune")
    parser.add_argument("--aid-off", action="append", default=[], help="may be given several times")
    options = parser.parse_args()
    settings = ASSISTANT | {"base_url": options.url, "aids_off": options.aid_off}
    return report(lambda: measure(options.program, settings, read_chats(options.half)))


if __name__ == "__main__":
    sys.exit(main())
