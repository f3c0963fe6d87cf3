"""What the scripted server plays. Each text is numbered, so that it can be found again in a store."""

import itertools
import re

from bench.scripted_server import Json, Reply, ScriptedServer, call_delta, say

NEARLY_FULL = 30000  # tokens, of the scripted server's window


def flaw_in(messages: list[Json]) -> str | None:
    """What a strict chat template would refuse."""
    unanswered: list[str] = []
    last = "assistant"
    for message in messages[1:]:
        role = message["role"]
        if role == "tool":
            if unanswered[:1] != [message["tool_call_id"]]:
                return "a result that belongs to no call"
            unanswered.pop(0)
        elif unanswered:
            return "a call with no result"
        elif role == last:
            return f"two messages of the {role} in a row"
        unanswered += [call["id"] for call in message.get("tool_calls", [])]
        last = role
    return "the model's own message at the end" if last == "assistant" or unanswered else None


class Model:
    """Makes the calls of `plan`, one a step, and then answers."""

    def __init__(self, server: ScriptedServer) -> None:
        self.plan: list[tuple[str, Json]] = []
        self.fills_window = False  # the next reply has the history summarised
        self.summary = ""  # the latest of a conversation
        self.flaws: list[str] = []
        self.messages: list[Json] = []  # of the latest step
        self._numbers = itertools.count(1)
        self._server = server
        server.otherwise = self._reply

    def fresh(self, words: str) -> str:
        return f"{words} {next(self._numbers)} です"

    def _reply(self, body: Json) -> Reply:
        self._server.received.clear()
        messages = body["messages"]
        if flaw := flaw_in(messages):
            self.flaws.append(flaw)
        asked = str(messages[-1]["content"])
        if re.match(r"Conversation of |.* の会話:", asked):
            return say(self.fresh("Note"))
        if "Pause the work and call no tool" in asked:
            self.summary = self.fresh("Summary")
            return say(self.summary)
        if task := re.search(r"The user scheduled this task.*\n\n(.*)", asked):
            return say(task[1])
        self.messages = messages
        reply = say(self.fresh("Step"))
        if self.plan:
            reply = Reply([*reply.deltas, call_delta(*self.plan.pop(0))], "tool_calls")
        if self.fills_window:
            reply.prompt_tokens, self.fills_window = NEARLY_FULL, False
        return reply
