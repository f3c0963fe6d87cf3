"""The times of one turn, as a scripted server saw it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from bench.scripted_server import SIDE_REQUEST_TOKENS, Json, Received


def is_step(body: Json) -> bool:
    """Whether a request lets the model act. Any other, such as for a title, is a side request."""
    limit: int = body.get("max_tokens") or body.get("max_completion_tokens") or 10**6
    return bool(body.get("tools") or body.get("grammar")) and limit > SIDE_REQUEST_TOKENS


@dataclass(frozen=True)
class Timeline:
    launched: float
    received: list[Received]

    @cached_property
    def steps(self) -> list[Received]:
        return [item for item in self.received if is_step(item.body)]

    @property
    def launch_ms(self) -> float:
        """To the first request of any kind."""
        return (self.received[0].arrived - self.launched) * 1000

    @property
    def step_ms(self) -> float:
        """From the end of one reply to the next request."""
        return median(after.arrived - before.answered for before, after in pairwise(self.steps)) * 1000
