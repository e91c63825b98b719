"""Means and ratios with 95% intervals, over users and training seeds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from rasa_rl_policies.evaluation.records import Counts
from rasa_rl_policies.evaluation.scores import Z_95, wilson_interval

Estimate = dict[str, Any]  # "mean", and its "interval" where there is one


class Metric(NamedTuple):
    label: str
    fraction: Callable[[Counts], tuple[float, float]]  # what a dialogue adds above and below
    is_share: bool = True


METRICS = {
    "success": Metric("Success", lambda c: (c["success"], 1)),
    "completion": Metric("Completion", lambda c: (c["completion"], 1)),
    "booking_rate": Metric("Booking rate", lambda c: (c["bookings_right"], c["bookings_wanted"])),
    "precision": Metric("Precision", lambda c: (c["facts_right"], c["facts_given"])),
    "recall": Metric("Recall", lambda c: (c["facts_right"], c["facts_wanted"])),
    "f1": Metric("F1", lambda c: (c["facts_right"], (c["facts_given"] + c["facts_wanted"]) / 2)),
    "turns": Metric("Turns", lambda c: (c["turns"], 1), is_share=False),
    "reward": Metric("Reward", lambda c: (c["reward"], 1), is_share=False),
}
STORY_METRICS = ("success", "turns", "reward")


def ratio(
    by_seed: Sequence[Sequence[tuple[float, float]]], is_share: bool, same_users: bool
) -> Estimate | None:
    """The variance is that between users or that between seeds, whichever is larger. Where all
    seeds have the `same_users`, each counts once."""
    seeds = [np.array(fractions, dtype=float) for fractions in by_seed if len(fractions)]
    above, below = np.concatenate(seeds).sum(axis=0) if seeds else (0, 0)
    if not below:
        return None
    mean, repeats = float(above / below), len(seeds) if same_users else 1
    errors = [fractions @ [1, -mean] / below for fractions in seeds]
    variance = max(
        repeats * _variance_of_sum(np.concatenate(errors)),
        _variance_of_sum(np.array([error.sum() for error in errors])),
    )
    if not is_share:
        return _around(mean, Z_95 * math.sqrt(variance))
    trials = below / repeats
    if variance:  # as many independent trials as would vary this much (Korn and Graubard, 1998)
        trials = min(trials, mean * (1 - mean) / variance)
    return {"mean": mean, "interval": wilson_interval(mean * trials, trials)}


def over_seeds(values: Sequence[float]) -> Estimate:
    mean = float(np.mean(values))
    if len(values) < 2:
        return {"mean": mean, "interval": None}
    return _around(mean, stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def _variance_of_sum(centred: np.ndarray) -> float:
    return float(centred @ centred) * len(centred) / max(len(centred) - 1, 1)


def _around(mean: float, half: float) -> Estimate:
    return {"mean": mean, "interval": (mean - half, mean + half)}
