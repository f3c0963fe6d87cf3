"""Wires the benchmark together."""

import argparse
import sys

from . import agents, namespace, peers, process, sandbox, server, summary, tasks
from .batch import Batch
from .errors import BenchError
from .options import CACHE, CHECKOUT, parse


def _agent(options: argparse.Namespace) -> agents.Agent:
    if options.agent == "ours":
        return agents.Ours((options.program or CHECKOUT / "build/local-automata").absolute(), options.set)
    return peers.on_one_node([options.agent], CACHE)[0] if options.agent else agents.Command(options.command)


def _run(options: argparse.Namespace, arguments: list[str]) -> None:
    out = (options.out or CHECKOUT / "build/eval" / (options.name or options.agent or "command")).absolute()
    chosen = tasks.select(options.half, options.only)
    template = options.template if options.native_template or options.agent in peers.KINDS else None
    command = server.command(options.engine, options.model, options.seed, template, options.engine_arg)
    sandbox.require()
    agent = _agent(options)
    batch = Batch(agent, command, out, options.time_limit)
    if waiting := batch.waiting(chosen):
        if not options.in_namespace:
            namespace.enter("bench.eval", arguments)  # only now: installing an agent takes the network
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
