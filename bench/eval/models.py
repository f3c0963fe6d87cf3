"""The models that scripts/provision gets, and how each is served. A model is known by its file's name."""

from pathlib import Path

from . import smollm3
from .places import CACHE, CHECKOUT

PRESETS = {
    "1.7b": CACHE / "models/SmolLM2-1.7B-Instruct-Q4_0.gguf",
    "3b": CACHE / "models/SmolLM3-3B-Q4_0.gguf",
}


def named(text: str) -> Path:
    return PRESETS.get(text.lower(), Path(text))


def template(model: Path, *, native: bool) -> Path | None:
    """None leaves the model's own. SmolLM2's drops the tools, so it is replaced if calls must be native."""
    if _is(model, "smollm3"):
        return smollm3.template(CACHE)
    return CHECKOUT / "tests/data/smollm2-tools.jinja" if native and _is(model, "smollm2") else None


def flags(model: Path) -> list[str]:
    return ["--reasoning", "off"] if _is(model, "smollm3") else []


def _is(model: Path, family: str) -> bool:
    return family in model.name.lower()
