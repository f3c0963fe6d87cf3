"""Wires the benchmark together."""

import argparse
import shutil
import signal
import sys
from pathlib import Path

from . import agents, namespace, results, sandbox, server, summary, tasks
from .errors import BenchError
from .options import CACHE, CHECKOUT, parse
from .runner import Runner


def _agent(options: argparse.Namespace) -> agents.Agent:
    if options.agent == "ours":
        return agents.Ours((options.program or CHECKOUT / "build/local-automata").absolute(), options.set)
    return agents.Pi(CACHE) if options.agent == "pi" else agents.Command(options.command)


def _existing(path: Path, flag: str) -> str:
    if not path.is_file():
        raise BenchError(f"{path} is missing: give {flag}")
    return str(path.absolute())


def _server_command(options: argparse.Namespace) -> list[str]:
    engine = _existing(Path(shutil.which(options.engine) or options.engine), "--engine")
    command = [
        engine,
        "-m",
        _existing(options.model, "--model"),
        *server.OPTIONS,
        "--seed",
        str(options.seed),
    ]
    if options.native_template or options.agent == "pi":
        command += ["--chat-template-file", _existing(options.template, "--template")]
    return [*command, *options.engine_arg]


def _run(options: argparse.Namespace, arguments: list[str]) -> None:
    out = (options.out or CHECKOUT / "build/eval" / (options.name or options.agent or "command")).absolute()
    chosen = tasks.select(options.half, options.only)
    command = _server_command(options)
    sandbox.require()
    agent = _agent(options)
    results.claim(out, {"agent": agent.prepare(), "server": command, "time_limit": options.time_limit})
    done = results.read(out)
    if waiting := [task for task in chosen if task.id not in done]:
        if not options.in_namespace:
            namespace.enter(arguments)  # only now, because installing an agent takes the network
        scratch = namespace.furnish()
        with server.serving(command, out / "server.log") as running:
            Runner(agent, running, out, scratch, options.time_limit).run(waiting)
    print(summary.table([out], options.half))


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    try:
        if options.action == "run":
            _run(options, arguments)
        else:
            print(summary.table(options.folders, options.half))
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes the run.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
