"""The command line, and the help that documents the benchmark."""

import argparse
import shutil
from pathlib import Path

from bench.figures import count

from . import bugs, models, namespace, peers
from .places import CACHE
from .tasks import BUGS, HALVES, SUITES, Suite

ENGINE = Path(shutil.which("llama-server") or CACHE / "engine/bin/llama-server")
MODEL_HELP = (
    "3b (SmolLM3-3B), 1.7b (SmolLM2-1.7B) or a file; default: 1.7b. A SmolLM3 is served with --reasoning off "
    "and its published template, mended to show earlier tool calls, so that its calls are native"
)
LEFT_OUT = "\n".join(f"              {task_id}: {reason}" for task_id, reason in bugs.UNUSABLE.items())

ABOUT = f"""\
Runs an agent on tasks against one llama-server, and checks the outcome.
Needs Linux, bubblewrap and util-linux; Node 20 for the JavaScript tasks, and git and pip for the
packages. A peer also needs npm, or micromamba to fetch Node and npm.

  python3 -m bench.eval run pi
  python3 -m bench.eval run ours --name constrained --set 'tool_mode = "constrained"'
  python3 -m bench.eval run ours --model 3b --suite requests,bugs,packages --humanevalpack DIR
  python3 -m bench.eval run bare --model 3b --suite bugs --humanevalpack DIR
  python3 -m bench.eval run --name other --command 'agent --url {{base_url}} --cwd {{folder}} {{task}}'
  python3 -m bench.eval summary build/eval/pi build/eval/constrained

Each suite has two halves. Tune on the `tune` half and publish the `report` half; whoever tunes
should read neither its tasks nor what its runs keep.

  orders    88 short, tidy orders. They and their checks are model-written.
  requests  Complaints, statements, pasted errors and questions about small projects of several
            files, in ordinary words. They and their checks are model-written.
  bugs      HumanEvalPack's bugs in Python and JavaScript, from bigcode-project/octopack (MIT;
            Muennighoff et al., 2023). Each is a source file and a failing test, and the request
            is "{bugs.PROMPT}" The even numbers are for tuning, and the
            first {bugs.REPORTED} odd ones of each language for reporting. Left out:
{LEFT_OUT}
  packages  One-line bugs put into real Python packages, which pip fetches into the cache on
            first use. The bugs and the complaints about them are model-written.

A task passes if the files behave as asked, no other starting file has changed, and stdout holds
the right answer, and no rival one, where an answer is asked for. New files do no harm. In bugs and
packages, the original tests must pass with the final version of the one file that had the bug. An
agent that exits non-zero or runs out of time is judged on what it left. A peer whose prompt does
not fit the model's window is not run.

The summary also counts the tasks that harmed a file (a starting file changed that had no reason
to, such as the test), and the false successes: the agent exited with status 0, but the project's
own test command fails on what it left, and passes after the reference solution.

`bare` is the model with no agent, for the bugs alone. In one request at temperature 0.2 it sees
the source file and the end of the test's output, and writes the file anew. Imports and
declarations that it leaves out are kept.

The server and the agent share a network that has only loopback. Tokens are the server's own
counts. Its cache stays warm from task to task, so the first task after each start reads more.
Time is the agent's, from launch to exit; "seconds a passed task" is all of it over the passes.

With --jobs, tasks share the server, which writes faster in batches. Each takes longer, so raise
--time-limit and compare times only at equal --jobs. Replies that were cut off then count no tokens.

Runs can go side by side, each with its own --name and its share of the cores in --threads.
A run skips the tasks that its result directory already has, and may add other suites to it:
  run.json        the settings; resuming under others, or with a rebuilt program, is refused
  results.jsonl   one line a task, with the reasons for a failure
  server.log
  tasks/SUITE/ID/ prompt.txt, stdout.txt, stderr.txt, folder/ (as the agent left it),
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
        if options.agent == "bare" and options.suite != [BUGS]:
            run.error("bare is for --suite bugs alone")
        if options.time_limit is not None and not options.time_limit > 0:
            run.error("--time-limit must be above 0")
    return options


def _suites(text: str) -> list[Suite]:
    if unknown := [name for name in text.split(",") if name not in SUITES]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is none of {', '.join(SUITES)}")
    return [SUITES[name] for name in dict.fromkeys(text.split(","))]


def _add_run_options(run: argparse.ArgumentParser) -> None:
    add = run.add_argument
    add(
        "agent",
        nargs="?",
        choices=("ours", "bare", *peers.KINDS),
        help="a peer is installed in the cache on first use",
    )
    add(
        "--command",
        metavar="TEMPLATE",
        help="any other agent, with {task}, {folder} and {base_url}. Split like a shell's words but given to "
        "no shell; starts in the task's directory and can write only there and in a fresh HOME",
    )
    add(
        "--suite",
        type=_suites,
        default="orders",
        metavar="NAME,...",
        help=f"of {', '.join(SUITES)}; default: orders",
    )
    add("--humanevalpack", type=Path, metavar="DIR", help="holds python.jsonl and js.jsonl, for the bugs")
    add("--half", choices=HALVES, default="tune", help="default: tune")
    add("--only", type=lambda text: text.split(","), default=[], metavar="ID,...", help="only these tasks")
    add("--per-kind", type=count, metavar="N", help="only the first N tasks of each kind in each suite")
    add("--name", help="default: the agent's")
    add("--out", type=Path, metavar="DIR", help="the result directory; default: build/eval/NAME")
    add(
        "--time-limit", type=float, metavar="SECONDS", help="for each task; default: 150 for orders, else 600"
    )

    add = run.add_argument_group("ours").add_argument
    add("--program", type=Path, metavar="PATH", help="default: build/local-automata")
    add(
        "--set",
        action="append",
        default=[],
        metavar="'KEY = VALUE'",
        help="a line for agent.toml, which may replace the max_steps = 12 that orders get; repeatable",
    )

    add = run.add_argument_group("server").add_argument
    add("--engine", type=Path, default=ENGINE, metavar="PATH", help="default: %(default)s")
    add("--model", type=models.named, default="1.7b", metavar="NAME|PATH", help=MODEL_HELP)
    add(
        "--native-template",
        action="store_true",
        help="give a SmolLM2 a template with tools; always on for a peer",
    )
    add("--template", type=Path, metavar="PATH", help="serve this chat template instead")
    add("--threads", type=count, metavar="N", help="default: the server's own choice")
    add("--jobs", type=count, default=1, metavar="N", help="tasks at a time; default: 1")
    add("--seed", type=int, default=1, help="for requests that bring none; default: 1")
    add("--engine-arg", action="append", default=[], metavar="ARG", help="as --engine-arg=--flag; repeatable")
    add(namespace.FLAG, action="store_true", help=argparse.SUPPRESS)
