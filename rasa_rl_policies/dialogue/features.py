"""A belief as an agent sees it. No feature names a value, so all values share one policy."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import Move, Signal
from rasa_rl_policies.dialogue.belief import Belief, Booking, open_fields
from rasa_rl_policies.dialogue.tasks import Task

_MATCH_THRESHOLDS = np.array([1, 2, 3, 5, 10, 30])
_SMALL_COUNTS = np.array([1, 2, 3])


def features(task: Task, belief: Belief) -> np.ndarray:
    """(n, features) between 0 and 1. Those that every task has come first."""
    still_open = open_fields(task, belief)
    missing = still_open[:, task.detail_part].sum(axis=1)
    search = task.search_part
    surprise = np.where(still_open[:, search], 1 - belief.agreement[:, search], 0)
    parts = [
        belief.count[:, None] >= _MATCH_THRESHOLDS,
        belief.booking[:, None] == np.arange(len(Booking)),
        belief.move[:, None] == np.arange(len(Move)),
        belief.signal[:, None] == np.arange(len(Signal)),
        missing[:, None] >= _SMALL_COUNTS,
        belief.volunteered[:, None] >= _SMALL_COUNTS,
        belief.turned_down[:, None] >= _SMALL_COUNTS,
        np.array(
            [
                belief.offered,
                belief.just_offered,
                belief.exhausted,
                belief.passed > 0,
                belief.stalls > 0,
                belief.invitations > 1,
                belief.asks.any(axis=1),
                belief.changed[:, task.lookup_part].any(axis=1),
            ]
        ).T,
        still_open,
        np.isfinite(belief.values),
        belief.taken_back,
        surprise,
    ]
    return np.concatenate(parts, axis=1, dtype=np.float32, casting="unsafe")


def feature_count(task: Task) -> int:
    return features(task, Belief.empty(task, 1)).shape[1]
