"""Counts what a real llama-server reads over 21 steps in three turns, against what was new.

Each turn is a new process with --continue. The requests pass through the scripted server, which narrows the
grammar to `echo` until a turn's last step, so that even a tiny model goes on. The prompts are not touched.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from bench.scripted_server import Json, Reply, ScriptedServer, llama_routes, say

TURNS = ["Write a.py that prints 1, and try it.", "Now b.py, which prints 2.", "Look over both files."]
STEPS = 7
TARGET = 1.1


def forward(url: str, body: Json, timings: list[Json]) -> Reply:
    may_answer = len(timings) % STEPS == STEPS - 1
    root = (
        '"Answer: " answer' if may_answer else '"Thought: " thought "\\nAction: run_command echo " [a-z]{1,9}'
    )
    grammar = re.sub(
        r"^root ::= .*?(?=\nthought ::=)", lambda _: f"root ::= {root}", body["grammar"], flags=re.S
    )
    body = body | {"stream": False, "stream_options": None, "grammar": grammar, "max_tokens": 80}
    request = urllib.request.Request(f"{url}/chat/completions", json.dumps(body).encode())
    with urllib.request.urlopen(request) as response:
        completion = json.load(response)
    timings.append(completion["timings"])
    return say(completion["choices"][0]["message"]["content"])


def converse(program: Path, url: str) -> list[Json]:
    timings: list[Json] = []
    with tempfile.TemporaryDirectory() as top, ScriptedServer() as relay:
        relay.routes = llama_routes(8192, tools=False)
        relay.otherwise = lambda body: forward(url, body, timings)
        config = Path(top, "settings.toml")
        config.write_text(f'base_url = "{relay.url}"\naids_off = ["loop_guard", "nudges"]\n')
        Path(top, "project").mkdir()
        env = os.environ | {"XDG_DATA_HOME": f"{top}/data", "XDG_CONFIG_HOME": f"{top}/config"}
        for number, task in enumerate(TURNS):
            command = [program, "--config", config, "-C", f"{top}/project", "-p", task]
            resume = ["--continue"] if number else []
            subprocess.run([*map(str, command), *resume], env=env, input=b"", capture_output=True, check=True)
    return timings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="base_url of a llama-server that has just been started")
    parser.add_argument("--program", type=Path, default=Path("build/local-automata"))
    options = parser.parse_args()
    timings = converse(options.program.resolve(), options.url)

    read = sum(step["prompt_n"] for step in timings)
    last = timings[-1]
    new = last["cache_n"] + last["prompt_n"] - sum(step["predicted_n"] for step in timings[:-1])
    verdict = "met" if read <= TARGET * new else "missed"
    print(
        f"{len(timings)} steps: {read} tokens read, {new} new: {read / new:.2f} (target {TARGET}, {verdict})"
    )
    return 0 if verdict == "met" else 1


if __name__ == "__main__":
    sys.exit(main())
