"""The comparison with other agents. Stand-ins play them, ours and llama-server."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bench.eval import peers, sandbox, stage
from bench.eval.agents import Job, Ours
from bench.eval.errors import BenchError
from bench.eval.node import Node
from bench.eval.places import CHECKOUT
from bench.eval.server import serving
from bench.peers import first_token, rounds, tree
from bench.peers.comparison import Row
from bench.peers.first_token import Sample, Wait
from bench.scripted_server import ScriptedServer

# Ours or pi, by its arguments. A file named for it and a fault, such as agent.forgets, gives it that fault.
AGENT = """
import json, os, pathlib, socket, sys, tomllib, urllib.request
if sys.argv[1] == "-p":  # asked as Node
    sys.exit(print("24.16.0", sys.argv[0]))
home, has = pathlib.Path.home(), lambda fault: os.path.exists(f"{sys.argv[0]}.{fault}")
if sys.argv[1] == "--config":
    url, prompt = tomllib.loads(pathlib.Path(sys.argv[2]).read_text())["base_url"], "word " * 100
else:
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    url = json.loads((home / ".pi/agent/models.json").read_text())["providers"]["local"]["baseUrl"]
    prompt = "word " * 8000
resumes = "--continue" in sys.argv and not has("forgets")
messages = json.loads((home / "talk").read_text()) if resumes else [{"content": prompt}]
messages.append({"content": sys.argv[-1]})
while True:
    body = {"messages": messages, "tools": ["read"], "stream": True}
    events = urllib.request.urlopen(url + "/chat/completions", json.dumps(body).encode()).read().splitlines()
    reply = json.loads(events[0].removeprefix(b"data:"))["choices"][0]["delta"]
    if "tool_calls" not in reply or has("quits"):
        break
    path = json.loads(reply["tool_calls"][0]["function"]["arguments"])["path"]
    messages.append({"content": "Denied." if has("refuses") else pathlib.Path(path).read_text()})
(home / "talk").write_text(json.dumps([*messages, reply]))
print("" if has("mute") else reply.get("content"))
sys.exit(has("fails"))
"""

# A token is a word, and the last prompt stays in its cache.
ENGINE = """
import http.server, json, os, sys
flag, cached = lambda name: int(sys.argv[sys.argv.index(name) + 1]), []
class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, text):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(text.encode())
    def do_GET(self):
        names = "prompt_tokens_total tokens_predicted_total requests_processing requests_deferred".split()
        props = json.dumps({"default_generation_settings": {"n_ctx": flag("-c")}})
        self.answer("".join(f"llamacpp:{name} 0\\n" for name in names) if self.path == "/metrics" else props)
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "grammar" in body and body.get("ignore_eos"):
            return self.send_error(500, "Unexpected empty grammar stack")
        words = (body.get("content") or " ".join(item["content"] for item in body["messages"])).split()
        reply = {"prompt": " ".join(words), "tokens": words, "choices": [{"delta": {"content": "5544"}}]}
        if self.path.endswith("/completions"):
            read = len(words) - len(os.path.commonprefix([cached, words]))
            reply["timings"], cached[:] = {"prompt_n": read, "predicted_n": body.get("max_tokens")}, words
        self.answer(json.dumps(reply))
http.server.HTTPServer(("127.0.0.1", flag("--port")), Handler).serve_forever()
"""


def script(path: Path, source: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}{source}")
    path.chmod(0o755)
    return path


def skip_without_namespaces() -> None:
    probe = ["unshare", "--user", "--map-root-user", "--net", "--mount", "true"]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True, check=False).returncode:
        pytest.skip("this system does not let unshare make a network namespace")
    try:
        sandbox.require()
    except BenchError as error:
        pytest.skip(str(error))


def compare(top: Path, *flags: str) -> tuple[int, str, str]:
    """The whole command, with pi already in the cache. Runs of spaces in its output become one."""
    skip_without_namespaces()
    agent, engine = script(top / "bin/node", AGENT), script(top / "engine", ENGINE)
    pi = peers.Pi
    script(top / f"local-automata/peers/pi-{pi.version}/node_modules" / pi.package / pi.entry, "")
    paths = {"program": agent, "engine": engine, "model": engine, "token-model": engine, "out": top / "out"}
    argv = [sys.executable, "-m", "bench.peers", "--peers=pi", "--half=tune", "--only=lookup-port"]
    argv += [f"--{flag}={path}" for flag, path in paths.items()]
    env = os.environ | {"XDG_CACHE_HOME": str(top), "PATH": f"{agent.parent}:{os.environ['PATH']}"}
    done = subprocess.run([*argv, *flags], cwd=CHECKOUT, env=env, capture_output=True, text=True, check=False)
    return done.returncode, " ".join(done.stdout.split()), done.stderr


def test_one_command_prints_every_part(tmp_path: Path) -> None:
    status, text, progress = compare(tmp_path, "--runs=1", "--steps=2", "--token-runs=1")
    assert status == 1, progress  # a stand-in takes as much memory as its twin
    assert "| First request, tokens | 109 | 8,009 (73.48x) |" in text
    assert "at least 7 times missed" in text
    assert text.count("at least") == 6
    cold, later = text.split("Later turn: from launch")
    assert "| tokens read | 109 | 8,009 (73.48x) |" in cold
    assert "| tokens read | 9 | 9 (1.00x) |" in later
    assert "| Passed | 1/1 (100%) | |" in text
    assert "pi was not run: its prompt of 8,009 tokens does not fit the model's window of 8,192" in text
    assert not (tmp_path / "out/pi/results.jsonl").exists()


def test_the_tasks_resume_but_not_under_other_settings(tmp_path: Path) -> None:
    flags = ("--tasks", "--window=16384")
    assert "| Passed | 1/1 (100%) | 1/1 (100%) |" in compare(tmp_path, *flags)[1]
    status, text, _ = compare(tmp_path, *flags, "--only=lookup-port,rename-file")
    assert (status, text.count("[1/1] FAIL rename-file"), "lookup-port" in text) == (0, 2, False)
    assert "| Passed | 1/2 (50%) | 1/2 (50%) |" in text
    assert "| Passed | 1/1 (100%) | 1/1 (100%) |" in compare(tmp_path, *flags)[1]
    status, text, error = compare(tmp_path)
    assert (status, text, "differs in server" in error) == (2, "", True)


def test_a_side_request_is_read_whole_though_its_grammar_would_end_it_sooner(tmp_path: Path) -> None:
    request = {"messages": [{"content": "Is it so?"}], "grammar": 'root ::= "yes" | "no"'}
    with serving([str(script(tmp_path / "engine", ENGINE)), "-c", "512"], tmp_path / "log") as running:
        running.tokens_when_idle()
        assert running.complete(request, 8) == {"prompt_n": 3, "predicted_n": 8}


def test_a_missing_model_is_named_before_anything_runs(tmp_path: Path) -> None:
    status, text, error = compare(tmp_path, "--token-model=/no/model")
    assert (status, text, error) == (2, "", "error: /no/model is missing: give --token-model\n")


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("quits", "took 1 steps, not 3"),
        ("refuses", "did not send what is in file0.py"),
        ("mute", "did not print the answer"),
        ("fails", "exited with status 1"),
        ("forgets", "forgot the turn before"),
    ],
)
def test_a_turn_that_strays_gives_no_figures(fault: str, complaint: str, tmp_path: Path) -> None:
    agent = Ours(script(tmp_path / "agent", AGENT), [])
    with ScriptedServer() as server:
        job = rounds.Seat(agent, tmp_path).new_job(server)
        files = stage.lay_out(job.directory, 2)
        stage.play(agent, job, server)
        (tmp_path / f"agent.{fault}").touch()
        with pytest.raises(BenchError, match=complaint):
            stage.play(agent, replace(job, continued=True), server, files)


def test_each_round_starts_one_agent_further_on(tmp_path: Path) -> None:
    node = Node(Path("node"), (24,), tmp_path)
    seats = [rounds.Seat(kind(node), tmp_path) for kind in (peers.Pi, peers.Opencode, peers.QwenCode)]
    clock = iter(range(9))
    taken = rounds.take("", seats, 3, lambda _: next(clock))
    assert taken == {"pi": [0, 5, 7], "opencode": [1, 3, 8], "qwen-code": [2, 4, 6]}


@pytest.mark.parametrize(("pi", "missed"), [(39, [True]), (40, [False]), (None, [])])
def test_a_target_is_a_ratio_of_medians(pi: int | None, missed: list[bool]) -> None:
    row = Row.of("", 0, {"ours": [1, 2, 900]} | ({"pi": [0, pi, 50]} if pi else {}), float)
    assert [figure.missed for figure in row.target("", "pi", 20)] == missed


def test_the_first_token_is_judged_against_the_best_peer() -> None:
    samples = {
        "ours": [Sample(Wait(10, 10, 1), Wait(2, 2, 1))],
        "pi": [Sample(Wait(20, 19, 1), Wait(5, 1, 1))],
        "opencode": [Sample(Wait(5, 3, 1), Wait(4, 3, 1))],
    }
    assert [
        (figure.label, figure.value, figure.missed) for figure in first_token.compare(samples).targets
    ] == [
        ("Cold, opencode's over ours", 0.5, True),
        ("Later turn, opencode's over ours", 2, False),
        ("Later, no launch, pi's over ours", 0.5, True),
    ]


@pytest.mark.parametrize(("highest", "expected"), [(25, 40), (70, 70)])
def test_memory_is_of_the_whole_tree(highest: int, expected: int, tmp_path: Path) -> None:
    # By pid, the parent and the session: the agent, a child, a grandchild that left, an orphan, a stranger.
    family = {10: (1, 10), 11: (10, 10), 12: (11, 12), 13: (1, 10), 14: (1, 14)}
    for pid, (parent, session) in family.items():
        directory = tmp_path / str(pid)
        directory.mkdir()
        (directory / "stat").write_text(f"{pid} (a) b) S {parent} {session} {session} 0")
        (directory / "status").write_text(f"VmHWM:\t{(highest if pid == 12 else 20) * 1024} kB\n")
        (directory / "smaps_rollup").write_text("Rss: 20480 kB\nPss: 10240 kB\nSwapPss: 7 kB\n")
    assert tree.members(10, tmp_path) == {10, 11, 12, 13}
    assert tree.peak_mib(10, tmp_path) == expected


@pytest.mark.parametrize("name", peers.KINDS)
def test_every_peer_is_given_the_server_the_task_and_a_later_turn(name: str, tmp_path: Path) -> None:
    peer = peers.KINDS[name](Node(Path("node"), (24,), tmp_path))
    (tmp_path / f"peers/{name}-{peer.version}").mkdir(parents=True)  # as if installed
    job = Job("it's a task", tmp_path / "project", tmp_path / "home", "URL")
    assert '"URL"' in json.dumps(peer.settings(job))
    assert peer.launch(job).argv[-1] == job.task
    new = Job(job.task, job.directory, job.home, job.base_url)
    assert peer.launch(replace(job, continued=True)) != peer.launch(new)
