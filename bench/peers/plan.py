"""Turns the options into agents and server commands. Whatever is missing shows here, before any is timed."""

import argparse

from bench.eval import models, peers, server
from bench.eval.agents import Ours, Player
from bench.eval.batch import Batch
from bench.eval.places import CACHE

SEED = 1


def rivals(options: argparse.Namespace) -> list[peers.Peer]:
    chosen = peers.on_one_node(options.peers, CACHE)
    for peer in chosen:
        peer.prepare()
    return chosen


def timed_ours(options: argparse.Namespace, *, titled: bool = False) -> Player:
    return Ours(options.program, [f"max_steps = {options.steps + 5}"], titled)


def token_server(options: argparse.Namespace) -> list[str]:
    """With room for every prompt. llama-server would cut the window to what the model was trained for."""
    extra = ["--override-kv", f"llama.context_length=int:{peers.WINDOW}", *options.engine_arg]
    model = server.existing(options.token_model, "--token-model")
    template = models.template(model, native=True)
    return server.command(options.engine, model, SEED, template, extra, peers.WINDOW)


def batches(options: argparse.Namespace, others: list[peers.Peer]) -> list[Batch]:
    def batch(agent: Player, native: bool) -> Batch:
        template = models.template(options.model, native=native)
        command = server.command(
            options.engine, options.model, SEED, template, options.engine_arg, options.window
        )
        return Batch(agent, command, options.out / agent.name, options.time_limit, primed=True)

    # Only the peers cannot work without native calls.
    return [batch(Ours(options.program, []), False), *(batch(peer, True) for peer in others)]
