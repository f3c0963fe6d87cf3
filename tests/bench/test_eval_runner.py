"""The whole runner, with stand-ins for llama-server and for the agent."""

import json
import signal
import subprocess
import sys
import time
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest
from made_up_bugs import write_pack

from bench.eval import agents, results, smollm3, summary, transcript
from bench.eval.places import CHECKOUT
from bench.eval.proxy import Exchange
from bench.eval.results import Result

ENGINE = """
import http.server, json, os, pathlib, sys
open(sys.argv[0] + ".pid", "w").write(str(os.getpid()))
calls = 0
class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self, text):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(text.encode())
    def do_GET(self):
        figures = dict(prompt_tokens_total=100 * calls, tokens_predicted_total=7 * calls,
                       requests_processing=0, requests_deferred=0)
        self.answer("".join(f"llamacpp:{name} {value}\\n" for name, value in figures.items()))
    def do_POST(self):
        global calls
        calls += 1
        self.rfile.read(int(self.headers["Content-Length"]))
        reply = pathlib.Path(sys.argv[0] + ".reply")
        content = reply.read_text() if reply.exists() else "Port 5544."
        timings = {"prompt_n": 90, "predicted_n": 6}
        self.answer(json.dumps({"choices": [{"message": {"content": content}}], "timings": timings}))
http.server.HTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
"""

AGENT = """
import json, socket, sys, time, tomllib, urllib.request
if sys.argv[1] == "--config":
    url = tomllib.load(open(sys.argv[2], "rb"))["base_url"]
else:
    url = sys.argv[1]
print([name for _, name in socket.if_nameindex()], file=sys.stderr, flush=True)
if "Priya" in sys.argv[-1]:
    time.sleep(60)
body = json.dumps({"messages": [{"role": "user", "content": sys.argv[-1]}]}).encode()
print(json.load(urllib.request.urlopen(url + "/chat/completions", body))["choices"][0]["message"]["content"])
sys.exit(3)
"""


@pytest.fixture
def command(tmp_path: Path) -> list[str]:
    for name, source in (("engine", ENGINE), ("agent", AGENT)):
        (tmp_path / name).write_text(f"#!{sys.executable}{source}")
        (tmp_path / name).chmod(0o755)
    engine, out = str(tmp_path / "engine"), str(tmp_path / "out")
    return [sys.executable, "-m", "bench.eval", "run", "--engine", engine, "--model", engine, "--out", out]


def run(*argv: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(argv, cwd=CHECKOUT, capture_output=True, text=True, timeout=30, check=False)


def engine_is_running(tmp_path: Path) -> bool:
    return Path("/proc", (tmp_path / "engine.pid").read_text()).exists()


def test_a_run_resumes_after_a_torn_line(command: list[str], tmp_path: Path) -> None:
    command += ["ours", "--program", str(tmp_path / "agent")]
    out = tmp_path / "out"
    assert run(*command, "--only", "lookup-port").stderr == ""
    with (out / "results.jsonl").open("a") as file:
        file.write('{"id": "rename-fi')

    resumed = run(*command, "--only", "lookup-port,rename-file")
    assert "[1/1] FAIL rename-file" in resumed.stdout
    figures = [(r.id, r.passed, r.prefilled, r.generated, r.status) for r in results.read(out).values()]
    assert figures == [("lookup-port", True, 100, 7, 3), ("rename-file", False, 100, 7, 3)]
    assert "Port 5544." in (out / "tasks/orders/lookup-port/transcript.txt").read_text()
    assert "eth" not in (out / "tasks/orders/lookup-port/stderr.txt").read_text()
    assert [path.name for path in (out / "tasks/orders/lookup-port/folder").iterdir()] == ["services.json"]
    assert not engine_is_running(tmp_path)
    assert "differs in agent" in run(*command, "--set", "planning = true").stderr


def test_a_slow_command_is_stopped_and_the_run_goes_on(command: list[str], tmp_path: Path) -> None:
    template = f"{tmp_path / 'agent'} {{base_url}} {{task}}"
    done = run(*command, "--command", template, "--time-limit", "2", "--only", "lookup-extension,lookup-ja")
    assert done.returncode == 0, done.stderr
    assert [result.status for result in results.read(tmp_path / "out").values()] == [None, 3]
    record = json.loads((tmp_path / "out/tasks/orders/lookup-ja/requests.jsonl").read_bytes())
    assert record["request"]["messages"][0]["content"].startswith("app.conf の")


def test_a_slow_task_does_not_hold_up_another_job(command: list[str], tmp_path: Path) -> None:
    command += ["ours", "--program", str(tmp_path / "agent"), "--jobs", "2", "--time-limit", "3"]
    assert run(*command, "--only", "lookup-extension,lookup-ja").stderr == ""
    ends = [(r.id, r.status, r.prefilled, r.generated) for r in results.read(tmp_path / "out").values()]
    assert ends == [("lookup-ja", 3, 90, 6), ("lookup-extension", None, 0, 0)]


@pytest.mark.parametrize(
    ("number", "jobs"), [(signal.SIGINT, "1"), (signal.SIGTERM, "1"), (signal.SIGTERM, "2")]
)
def test_a_signal_stops_the_server_and_records_nothing(
    number: int, jobs: str, command: list[str], tmp_path: Path
) -> None:
    command += ["ours", "--program", str(tmp_path / "agent"), "--only", "lookup-extension", "--jobs", jobs]
    begun = tmp_path / "out/tasks/orders/lookup-extension/stderr.txt"
    # A shell's background job ignores SIGINT, and so would the runner that it starts.
    with subprocess.Popen(["env", "--default-signal=INT", *command], cwd=CHECKOUT) as runner:
        while runner.poll() is None and not (begun.exists() and begun.stat().st_size):
            time.sleep(0.02)
        runner.send_signal(number)
        assert runner.wait(10) == 130
    assert not engine_is_running(tmp_path)
    assert not results.read(tmp_path / "out")


def test_a_dead_server_is_not_the_agents_failure(command: list[str], tmp_path: Path) -> None:
    done = run(*command, "--command", "true", "--engine", "false")
    assert (done.returncode, "the server exited" in done.stderr) == (1, True)
    assert not results.read(tmp_path / "out")


def test_suites_share_a_directory_and_each_has_its_table(command: list[str], tmp_path: Path) -> None:
    script = "sh -c 'echo 5544; for file in test_*.py; do [ ! -f $file ] || echo >> $file; done'"
    command += ["--command", script, "--humanevalpack", str(write_pack(tmp_path))]
    assert run(*command, "--only", "lookup-port").stderr == ""
    done = run(*command, "--suite", "orders,bugs", "--only", "lookup-port,py-0,js-0")
    assert "[2/2] FAIL js-0" in done.stdout
    facts = {key: (r.passed, r.harmed, r.false_success) for key, r in results.read(tmp_path / "out").items()}
    assert facts == {
        "orders/lookup-port": (True, [], False),
        "bugs/py-0": (False, ["test_double.py"], True),
        "bugs/js-0": (False, [], True),
    }
    orders, bugs = " ".join(done.stdout.split()).split("| Bugs: tune |")
    assert "| Passed | 1/1 (100%) | | lookup | 1/1 | | Harmed a file | 0 | | False success | 0 |" in orders
    assert "| python | 0/1 | | javascript | 0/1 | | Harmed a file | 1 | | False success | 2 |" in bugs


def test_the_bare_model_gets_one_request_a_bug(command: list[str], tmp_path: Path) -> None:
    (tmp_path / "engine.reply").write_text("Here:\n```python\ndef double(n):\n    return add(n, n)\n```")
    command += ["bare", "--humanevalpack", str(write_pack(tmp_path))]
    assert "--suite bugs alone" in run(*command).stderr
    assert run(*command, "--suite", "bugs", "--per-kind", "1").stderr == ""
    figures = [(r.id, r.passed, r.generated, r.status) for r in results.read(tmp_path / "out").values()]
    assert figures == [("py-0", True, 7, 0), ("js-0", False, 7, 0)]
    for task_id in ("py-0", "js-0"):
        request = json.loads((tmp_path / f"out/tasks/bugs/{task_id}/requests.jsonl").read_bytes())["request"]
        assert request["temperature"] == 0.2
        assert all(part in request["messages"][0]["content"] for part in ("add(n, 2)", "double(3) =="))


def test_runs_go_side_by_side_but_not_into_one_directory(command: list[str], tmp_path: Path) -> None:
    slow = [*command, "ours", "--program", str(tmp_path / "agent"), "--only", "lookup-extension"]
    begun = tmp_path / "out/tasks/orders/lookup-extension/stderr.txt"
    with subprocess.Popen(slow, cwd=CHECKOUT) as first:
        try:
            while first.poll() is None and not (begun.exists() and begun.stat().st_size):
                time.sleep(0.02)
            assert "another run is using" in run(*slow).stderr
            beside = run(*slow, "--only", "lookup-port", "--out", str(tmp_path / "other"))
            assert ("pass lookup-port" in beside.stdout, first.poll()) == (True, None)
        finally:
            first.terminate()


def test_the_3b_model_gets_the_mended_template_from_the_hub(command: list[str], tmp_path: Path) -> None:
    model, published = tmp_path / "local-automata/models/SmolLM3-3B-Q4_0.gguf", tmp_path / smollm3.PUBLISHED
    for path in (model, published):
        path.parent.mkdir(parents=True)
        path.write_text("another template")
    command = ["env", f"XDG_CACHE_HOME={tmp_path}", f"HF_ENDPOINT={tmp_path.as_uri()}", *command]
    command += ["--command", "true", "--only", "lookup-port", "--model", "3b", "--threads", "1"]
    assert "template has changed" in run(*command).stderr
    published.write_text(f"before {smollm3.ANCHOR} after")
    assert run(*command).stderr == ""
    served = json.loads((tmp_path / "out/run.json").read_bytes())["server"]
    flags = dict(pairwise(served))
    assert (flags["-m"], flags["--reasoning"], flags["--threads"]) == (str(model), "off", "1")
    assert Path(flags["--chat-template-file"]).read_text() == f"before {smollm3.WITH_CALLS} after"


def test_a_task_reaches_a_command_as_one_untouched_word(tmp_path: Path) -> None:
    job = agents.Job("it's $HOME; {folder}", tmp_path, tmp_path, "URL")
    assert agents.Command("echo --url={base_url} {task} {}").command(job)[-3:] == [
        "--url=URL",
        job.task,
        "{}",
    ]


@pytest.mark.parametrize(
    ("lines", "of_suite", "steps"), [([], 12, 12), ([], None, None), (["max_steps = 4"], 12, 4)]
)
def test_set_lines_may_replace_the_step_limit(
    lines: list[str], of_suite: int | None, steps: int | None, tmp_path: Path
) -> None:
    job = agents.Job("task", tmp_path / "project", tmp_path, "URL", max_steps=of_suite)
    argv = agents.Ours(Path("program"), lines).command(job)
    assert tomllib.loads(Path(argv[2]).read_text()).get("max_steps") == steps


def test_a_stream_cut_anywhere_is_still_read() -> None:
    events = [b'data: {"choices": [{"delta": {"content": "%s"}}]}\n\n' % word for word in (b"one ", b"two")]
    reply = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    reply += b"".join(b"%x\r\n%s\r\n" % (len(event), event) for event in events) + b"0\r\n\r\n"
    records = [transcript.decode(Exchange(reply=bytearray(reply[:end]))) for end in range(len(reply) + 1)]
    assert records[-1]["reply"]["content"] == "one two"


def test_the_summary_compares_shared_tasks_with_the_first_run(tmp_path: Path) -> None:
    runs = {"slow": ([True, False], 50), "quick": ([True, True, False], 10)}
    for name, (verdicts, seconds) in runs.items():
        results.claim(tmp_path / name, {})
        for number, passed in enumerate(verdicts):
            results.append(
                tmp_path / name,
                Result(str(number), "orders", "tune", "fix", passed, [], seconds, 9, 1, 0, [], False),
            )
    text = " ".join(summary.table([tmp_path / name for name in runs]).split())
    assert "| Passed | 1/2 (50%) | 2/2 (100%) |" in text
    assert "| Seconds a passed task | 100.0 | 10.0 (0.10x) |" in text
    assert text.endswith("not every run has them: 1.")
