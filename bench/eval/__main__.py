"""Wires the benchmark together."""

import argparse
import sys

from . import agents, models, namespace, peers, process, sandbox, server, suites, summary
from .batch import Batch
from .errors import BenchError
from .options import parse
from .places import CACHE, CHECKOUT
from .tasks import Task


def _agent(options: argparse.Namespace) -> agents.Agent:
    if options.agent == "ours":
        return agents.Ours((options.program or CHECKOUT / "build/local-automata").absolute(), options.set)
    if options.agent == "bare":
        return agents.Bare()
    return peers.on_one_node([options.agent], CACHE)[0] if options.agent else agents.Command(options.command)


def _tasks(options: argparse.Namespace) -> list[Task]:
    chosen = suites.Sources(CACHE, options.humanevalpack).select(options.suite, options.half, options.only)
    return suites.first_of_each_kind(chosen, options.per_kind) if options.per_kind else chosen


def _server_command(options: argparse.Namespace) -> list[str]:
    native = options.native_template or options.agent in peers.KINDS
    template = options.template or models.template(options.model, native=native)
    threads = ["--threads", str(options.threads)] if options.threads else []
    extra = [*threads, *server.slots(options.jobs), *options.engine_arg]
    return server.command(options.engine, options.model, options.seed, template, extra)


def _run(options: argparse.Namespace, arguments: list[str]) -> None:
    out = (options.out or CHECKOUT / "build/eval" / (options.name or options.agent or "command")).absolute()
    command = _server_command(options)
    chosen = _tasks(options)
    sandbox.require(chosen)
    agent = _agent(options)
    batch = Batch(agent, command, out, options.time_limit, jobs=options.jobs)
    if waiting := batch.waiting(chosen):
        if not options.in_namespace:
            namespace.enter("bench.eval", arguments)  # only now: filling the cache takes the network
        batch.run(waiting, namespace.furnish(), rehearsed=isinstance(agent, peers.Peer))
    print(summary.table([out], options.half))


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    process.unwind_on_signals()
    try:
        if options.action == "run":
            _run(options, arguments)
        else:
            print(summary.table(options.directories, options.half))
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the run.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
