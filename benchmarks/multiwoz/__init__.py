"""MultiWOZ: ConvLab-2's simulated user, and people's sentences."""

from benchmarks.multiwoz.experiments import run
from benchmarks.multiwoz.sessions import session

__all__ = ["run", "session"]
