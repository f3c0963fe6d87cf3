"""The command line, and the help that documents the benchmark."""

import argparse
from pathlib import Path

from bench.eval import models, namespace, peers, server
from bench.eval.options import ENGINE, MODEL_HELP
from bench.eval.places import CACHE, CHECKOUT
from bench.eval.tasks import HALVES
from bench.figures import count, parser_for

PARTS = ("scripted", "first-token", "tasks")
SMALL_MODEL = CACHE / "models/SmolLM2-135M-Instruct-Q8_0.gguf"

ABOUT = """\
Runs ours and other agents in one run, and prints each one's figures with their ratios to ours.
Needs Linux, bubblewrap, util-linux and llama-server; and Node 24.16 with npm, or micromamba to
fetch them. The peers are installed in the cache, and run in a network that has only loopback.

  --scripted      the first request's size, launch time, own time a step and memory
  --first-token   the wait for a real server's first token, cold and on a later turn
  --tasks         the orders of bench.eval; this part resumes where it was stopped

With none of these, all three. The exit status is 1 if a target is missed, and 2 if the figures
could not be had. docs/performance.md has the method.
"""


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = parser_for("peers", ABOUT)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    _add_common(parser)
    _add_timed(parser)
    _add_tasks(parser)
    options = parser.parse_args(arguments)
    options.parts = options.parts or list(PARTS)
    options.out = options.out.absolute()
    return options


def _peers(text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in peers.KINDS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is none of {', '.join(peers.KINDS)}")
    return [name for name in peers.KINDS if name in text.split(",")]


def _add_common(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for part in PARTS:
        add(f"--{part}", dest="parts", action="append_const", const=part, help="run this part")
    add(
        "--peers", type=_peers, default=",".join(peers.KINDS), metavar="NAME,...", help="default: %(default)s"
    )
    add("--out", type=Path, default=CHECKOUT / "build/peers", metavar="DIR", help="default: build/peers")
    add("--engine", type=Path, default=ENGINE, metavar="PATH", help="default: %(default)s")
    add("--engine-arg", action="append", default=[], metavar="ARG", help="as --engine-arg=--flag; repeatable")
    add(namespace.FLAG, action="store_true", help=argparse.SUPPRESS)


def _add_timed(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("scripted and first token").add_argument
    add("--runs", type=count, default=5, help="rounds of the scripted part; default: 5")
    add("--steps", type=count, default=20, help="files read in each; default: 20")
    add("--token-runs", type=count, default=3, metavar="RUNS", help="rounds to the first token; default: 3")
    add(
        "--token-model",
        type=Path,
        default=SMALL_MODEL,
        metavar="PATH",
        help="counts the tokens, and is timed to the first; default: %(default)s",
    )


def _add_tasks(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tasks").add_argument
    add("--model", type=models.named, default="1.7b", metavar="NAME|PATH", help=MODEL_HELP)
    add("--window", type=count, default=server.WINDOW, metavar="TOKENS", help="its window; default: 8192")
    add("--half", choices=HALVES, default="report", help="default: report")
    add("--only", type=lambda text: text.split(","), default=[], metavar="ID,...", help="only these tasks")
    add("--time-limit", type=count, default=150, metavar="SECONDS", help="for each task; default: 150")
