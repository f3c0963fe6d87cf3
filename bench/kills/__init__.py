"""Kills the program at random moments, and checks what is left."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tests/program/support"))
