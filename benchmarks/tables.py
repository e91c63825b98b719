"""Results as Markdown, for the docs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tabulate import tabulate

from rasa_rl_policies.comparison.estimates import over_seeds
from rasa_rl_policies.comparison.tables import amount


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n", flush=True)


def mean(by_seed: Sequence[float], places: int = 2) -> str:
    return amount(over_seeds(by_seed), places)


def percent(by_seed: Sequence[float]) -> str:
    return mean([100 * share for share in by_seed], 1)
