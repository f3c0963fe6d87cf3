"""Turns recorded bytes into requests and replies that can be read."""

import json
from pathlib import Path
from typing import Any

from .proxy import Exchange, without_continue


def write(exchanges: list[Exchange], directory: Path) -> list[dict[str, Any]]:
    records = [decode(exchange) for exchange in exchanges]
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (directory / "requests.jsonl").write_text(lines, encoding="utf-8", errors="replace")
    (directory / "transcript.txt").write_text(_render(records), encoding="utf-8", errors="replace")
    return records


def decode(exchange: Exchange) -> dict[str, Any]:
    route, request = _split(bytes(exchange.request))
    status, reply = _split(bytes(without_continue(exchange.reply)))
    events = [_parse(line[5:]) for line in reply.split("\n") if line.startswith("data:")]
    events = events or [_parse(reply.lstrip(":\n"))]  # colons are the server's keep-alives
    return {
        "route": route,
        "status": status,
        "request": _parse(request),
        "reply": _join(events) or events[-1],
    }


def _split(message: bytes) -> tuple[str, str]:
    """The first line and the body of an HTTP message, which may have been cut anywhere."""
    head, _, body = message.partition(b"\r\n\r\n")
    if b"transfer-encoding: chunked" in head.lower():
        rest, body = body, b""
        while b"\r\n" in rest:
            digits, _, rest = rest.partition(b"\r\n")
            size = int(digits.partition(b";")[0] or b"0", 16)
            body, rest = body + rest[:size], rest[size + 2 :]
    return head.partition(b"\r\n")[0].decode(errors="replace"), body.decode(errors="replace")


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _join(events: list[Any]) -> dict[str, Any]:
    """One reply from the events of a completion; empty for anything else."""
    reply: dict[str, Any] = {}
    for event in events:
        if not isinstance(event, dict):
            continue
        reply |= {key: event[key] for key in ("timings", "error") if key in event}
        for choice in event.get("choices") or []:
            part = choice.get("delta") or choice.get("message") or {"content": choice.get("text")}
            for key in ("reasoning_content", "content"):
                if part.get(key):
                    reply[key] = reply.get(key, "") + part[key]
            for call in part.get("tool_calls") or []:
                calls, function = reply.setdefault("calls", []), call.get("function", {})
                if function.get("name") or not calls:
                    calls.append({"name": function.get("name"), "arguments": ""})
                calls[-1]["arguments"] += function.get("arguments", "")
            reply["finish_reason"] = choice.get("finish_reason") or reply.get("finish_reason")
    return reply


def _render(records: list[dict[str, Any]]) -> str:
    """Each request shows only the messages that follow what it shares with the one before."""
    out: list[str] = []
    before: list[Any] = []
    for number, record in enumerate(records, 1):
        request, reply = record["request"], record["reply"]
        out.append(f"===== {number}. {record['route']} -> {record['status'] or 'no reply'}")
        if not isinstance(request, dict):
            continue
        messages = request.get("messages") or [{"role": "request", "content": request.get("prompt", request)}]
        pairs = list(zip(before, messages, strict=False))
        shared = next((index for index, (old, new) in enumerate(pairs) if old != new), len(pairs))
        out += [f"--- {message.get('role')}\n{_text(message)}" for message in messages[shared:]]
        before = messages
        if not isinstance(reply, dict):
            reply = {"content": reply}
        timings = reply.get("timings", {})
        figures = [
            f"{key}={timings[key]}" for key in ("cache_n", "prompt_n", "predicted_n") if key in timings
        ]
        out.append(" ".join([f">>> reply finish={reply.get('finish_reason')}", *figures]))
        out.append(_text(reply))
    return "\n".join(out) + "\n"


def _text(message: dict[str, Any]) -> str:
    keys = ("reasoning_content", "content", "tool_calls", "calls", "error")
    parts = [message[key] for key in keys if message.get(key)]
    return "\n".join(
        part if isinstance(part, str) else json.dumps(part, ensure_ascii=False) for part in parts
    )
