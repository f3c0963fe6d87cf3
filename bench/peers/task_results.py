"""The tasks part: bench.eval for each agent, side by side."""

from pathlib import Path

from bench.eval import summary
from bench.eval.batch import Batch
from bench.eval.rehearsal import DoesNotFit
from bench.eval.tasks import Task

from .comparison import Part
from .rounds import announce


def compare(batches: list[Batch], tasks: list[Task], scratch: Path, model: str) -> Part:
    """One agent after another: taking turns, each would push the others' prompts out of the cache."""
    directories, unfit = [], []
    for batch in batches:
        try:
            if waiting := batch.waiting(tasks):
                announce(f"Tasks: {batch.out.name}")
                batch.run(waiting, scratch, rehearsed=True)
            directories.append(batch.out)
        except DoesNotFit as reason:
            unfit.append(f"{reason}.")
    paragraphs = [f"The orders of bench.eval, on {model}."]
    if directories:
        paragraphs.append(summary.table(directories, tasks[0].half, {task.key for task in tasks}))
    if unfit:
        paragraphs.append("\n".join([*unfit, "That is no failure at the tasks: see --model and --window."]))
    return Part("\n\n".join(paragraphs))
