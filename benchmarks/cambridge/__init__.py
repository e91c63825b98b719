"""Papangelis and Stylianou's experiment, with users, noise and a tracker that follow PyDial's."""

from benchmarks.cambridge.experiment import run

__all__ = ["run"]
