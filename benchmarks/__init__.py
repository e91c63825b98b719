"""Experiments behind the figures in the docs. Run them with `python -m benchmarks NAME`."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE_TASKS = ROOT / "example_bot" / "tasks.yml"
SEEDS = (101, 102, 103)  # nothing was tuned on these
TEN_SEEDS = range(SEEDS[0], SEEDS[0] + 10)


def data_folder(data: Path, name: str) -> Path:
    """The folder itself, or the one of this name within it."""
    return data / name if (data / name).is_dir() else data
