"""Story mode against TED, on public bots that each keep their own settings."""

from argparse import Namespace


def run(options: Namespace) -> None:
    from benchmarks.stories.experiments import run_all  # a timed job must not load all this

    run_all(options)
