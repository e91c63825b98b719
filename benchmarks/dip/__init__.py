"""DIP in task mode, beside the other policies."""

from benchmarks.dip.experiments import run

__all__ = ["run"]
