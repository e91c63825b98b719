"""Time and memory through the interfaces that users call, beside TED and ConvLab-2."""

from benchmarks.speed.experiments import run

__all__ = ["run"]
