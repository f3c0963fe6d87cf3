"""The command line, and the help that documents the benchmark."""

import argparse
import os
import shutil
from pathlib import Path

from . import namespace, peers
from .tasks import HALVES

CHECKOUT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "local-automata"
TEMPLATE = CHECKOUT / "tests/data/smollm2-tools.jinja"
ENGINE = Path(shutil.which("llama-server") or CACHE / "engine/bin/llama-server")
MODEL = CACHE / "models/SmolLM2-1.7B-Instruct-Q4_0.gguf"

ABOUT = """\
Runs an agent on small tasks against one llama-server, and checks the outcome.
Needs Linux, bubblewrap and util-linux; a peer also needs Node and npm, or micromamba to fetch them.

  python3 -m bench.eval run pi
  python3 -m bench.eval run ours --name constrained --set 'tool_mode = "constrained"'
  python3 -m bench.eval run --name other --command 'agent --url {base_url} --cwd {folder} {task}'
  python3 -m bench.eval summary build/eval/pi build/eval/constrained

The 88 tasks and their checks are model-written. Tune on the `tune` half and publish the `report`
half; whoever tunes should read neither its tasks nor what its runs keep.

A task passes if the files behave as asked, no other starting file has changed, and stdout holds
the right answer, and no rival one, where an answer is asked for. New files do no harm. An agent
that exits non-zero or runs out of time is judged on what it left. A peer whose prompt does not fit
the model's window is not run.

The server and the agent share a network that has only loopback. Tokens are the server's own
counts. Its cache stays warm from task to task, so the first task after each start reads more.
Time is the agent's, from launch to exit; "seconds a passed task" is all of it over the passes.

A run skips the tasks that its result directory already has:
  run.json        the settings; resuming under others, or with a rebuilt program, is refused
  results.jsonl   one line a task, with the reasons for a failure
  server.log
  tasks/ID/       prompt.txt, stdout.txt, stderr.txt, folder/ (as the agent left it),
                  transcript.txt (the conversation), requests.jsonl (each request in full)
"""


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench.eval", description=ABOUT, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    actions = parser.add_subparsers(dest="action", required=True)
    run = actions.add_parser("run", help="run an agent, or resume its run")
    _add_run_options(run)
    summary = actions.add_parser("summary", help="compare result directories, with ratios against the first")
    summary.add_argument("directories", nargs="+", type=Path, metavar="DIR")
    summary.add_argument("--half", choices=HALVES, help="count only this half")
    options = parser.parse_args(arguments)
    if options.action == "run":
        if (options.agent is None) == (options.command is None):
            run.error("give either an agent or --command")
        if options.agent != "ours" and (options.set or options.program):
            run.error("--set and --program are for ours")
        if not options.time_limit > 0:
            run.error("--time-limit must be above 0")
    return options


def _add_run_options(run: argparse.ArgumentParser) -> None:
    add = run.add_argument
    add(
        "agent",
        nargs="?",
        choices=("ours", *peers.KINDS),
        help="a peer is installed in the cache on first use",
    )
    add(
        "--command",
        metavar="TEMPLATE",
        help="any other agent, with {task}, {folder} and {base_url}. Split like a shell's words but given to "
        "no shell; starts in the task's directory and can write only there and in a fresh HOME",
    )
    add("--half", choices=HALVES, default="tune", help="default: tune")
    add("--only", type=lambda text: text.split(","), default=[], metavar="ID,...", help="only these tasks")
    add("--name", help="default: the agent's")
    add("--out", type=Path, metavar="DIR", help="the result directory; default: build/eval/NAME")
    add("--time-limit", type=float, default=150.0, metavar="SECONDS", help="for each task; default: 150")

    add = run.add_argument_group("ours").add_argument
    add("--program", type=Path, metavar="PATH", help="default: build/local-automata")
    add(
        "--set",
        action="append",
        default=[],
        metavar="'KEY = VALUE'",
        help="a line for agent.toml, after base_url and max_steps = 12, which it may replace; repeatable",
    )

    add = run.add_argument_group("server").add_argument
    add("--engine", type=Path, default=ENGINE, metavar="PATH", help="default: %(default)s")
    add("--model", type=Path, default=MODEL, metavar="PATH", help="default: %(default)s")
    add("--native-template", action="store_true", help="serve the template with tools; always on for a peer")
    add("--template", type=Path, default=TEMPLATE, metavar="PATH", help="that template; default: %(default)s")
    add("--seed", type=int, default=1, help="for requests that bring none; default: 1")
    add("--engine-arg", action="append", default=[], metavar="ARG", help="as --engine-arg=--flag; repeatable")
    add(namespace.FLAG, action="store_true", help=argparse.SUPPRESS)
