"""Story mode against TED, on public bots that each keep their own settings."""

from benchmarks.stories.experiments import run

__all__ = ["run"]
