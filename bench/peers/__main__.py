"""Wires the comparison together."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.eval import namespace, peers, process, sandbox, server
from bench.eval.errors import BenchError
from bench.eval.places import CACHE
from bench.eval.suites import Sources
from bench.eval.tasks import ORDERS
from bench.figures import Figure, RunFailed, report

from . import first_token, own_cost, plan, rounds, task_results
from .comparison import Part
from .options import parse
from .rounds import Seat


def _scripted(options: argparse.Namespace, seats: list[Seat], command: list[str]) -> Part:
    samples = own_cost.measure(seats, options.runs, options.steps)
    # Only now, so that it takes no time from an agent.
    with server.serving(command, options.out / "server.log") as counter:
        counter.tokens_when_idle()
        return own_cost.compare(samples, counter.count).noted(
            f"Medians of {options.runs}, with {options.steps} files read in each. "
            f"Tokens are as {options.token_model.stem} reads them, chat template included."
        )


def _first_token(options: argparse.Namespace, seats: list[Seat], command: list[str]) -> Part:
    # No files are read here, so ours can start as it does by default, and pay for its title as opencode does.
    seats = [replace(seats[0], agent=plan.timed_ours(options, titled=True)), *seats[1:]]
    samples = first_token.measure(seats, options.token_runs, command, options.out / "server.log")
    return first_token.compare(samples).noted(
        f"Medians of {options.token_runs}, on {options.token_model.stem} with a window of {peers.WINDOW:,} "
        "tokens, stretched if it was trained for fewer. Its words are dropped."
    )


def _parts(options: argparse.Namespace, arguments: list[str]) -> Iterator[Part]:
    timed = set(options.parts) != {"tasks"}
    command = plan.token_server(options) if timed else []
    chosen = Sources(CACHE).select([ORDERS], options.half, options.only) if "tasks" in options.parts else []
    sandbox.require()
    others = plan.rivals(options)
    batches = plan.batches(options, others) if chosen else []
    for batch in batches:
        batch.waiting(chosen)  # a directory of another run is refused now, and not after the other parts
    scratch = _isolated(options, arguments)
    versions = ", ".join(f"{peer.name} {peer.version}" for peer in others)
    yield Part(f"Beside {versions}; with {others[0].node}. In brackets, a peer's figure over ours.")
    if timed:
        seats = rounds.seat([plan.timed_ours(options), *others], scratch)
        for name, part in (("scripted", _scripted), ("first-token", _first_token)):
            if name in options.parts:
                yield part(options, seats, command)
    if chosen:
        yield task_results.compare(batches, chosen, scratch, options.model.stem)


def _isolated(options: argparse.Namespace, arguments: list[str]) -> Path:
    """Comes last, because installing a peer takes the network."""
    if not options.in_namespace:
        namespace.enter("bench.peers", arguments)
    options.out.mkdir(parents=True, exist_ok=True)
    return namespace.furnish()


def _measure(options: argparse.Namespace, arguments: list[str]) -> list[Figure]:
    targets = []
    try:
        for part in _parts(options, arguments):
            print(part.text, end="\n\n", flush=True)  # at once, since the next part may take an hour
            targets += part.targets
    except BenchError as error:
        raise RunFailed(f"error: {error}") from error
    return targets


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    process.unwind_on_signals()
    try:
        return report(lambda: _measure(options, arguments))
    except KeyboardInterrupt:
        print("Interrupted. With --tasks, the same command resumes that part.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
