"""Stands in for llama-server. What it does is in the "model" file, as JSON after the GGUF mark."""

import json
import os
import signal
import sys
import time
from pathlib import Path

from bench.scripted_server import ScriptedServer, llama_routes, say


def main(arguments):
    def value_of(flag):
        return arguments[arguments.index(flag) + 1]

    model = Path(value_of("--model"))
    plan = json.JSONDecoder().raw_decode(model.read_text().removeprefix("GGUF"))[0]
    if plan.get("ignores_sigterm"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with open(Path.home() / "starts.jsonl", "a") as starts:
        print(json.dumps({"pid": os.getpid(), "arguments": arguments}), file=starts)
    if "crash" in plan:
        sys.exit(plan["crash"])

    server = ScriptedServer(int(value_of("--port")))
    server.routes = dict.fromkeys([*llama_routes(), "/v1/health"], 503)
    server.otherwise = lambda body: say(f"Thinking: {body['chat_template_kwargs']['enable_thinking']}")
    with server:
        while plan.get("loads_until") and not Path(plan["loads_until"]).exists():
            time.sleep(0.02)
        server.routes = llama_routes() | {"/v1/health": {"status": "ok"}}
        time.sleep(120)  # a test that fails leaves it behind no longer than this


if __name__ == "__main__":
    main(sys.argv[1:])
