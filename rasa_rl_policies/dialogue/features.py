"""A belief as an agent sees it. No feature names a value, so all values share one policy."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import Move, Signal
from rasa_rl_policies.dialogue.batch import at_least, one_hot
from rasa_rl_policies.dialogue.belief import Belief, Booking, open_fields
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import has_rival, unstated_doubts

_MATCH_THRESHOLDS = np.array([1, 2, 3, 5, 10, 30])
_SMALL_COUNTS = np.array([1, 2, 3])


def features(task: Task, belief: Belief) -> np.ndarray:
    """(n, features) between 0 and 1. Those that every task has come first."""
    common, by_field = sure_features(task, belief)
    parts = [doubt_features(task, belief), *common, *by_field]
    return np.concatenate(parts, axis=1, dtype=np.float32, casting="unsafe")


def sure_features(task: Task, belief: Belief) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """All but those of doubt, in blocks: the ones that every task has, and the fields' own."""
    still_open = open_fields(task, belief)
    missing = still_open[:, task.detail_part].sum(axis=1)
    search = task.search_part
    surprise = np.where(still_open[:, search], 1 - belief.agreement[:, search], 0)
    common = [
        at_least(belief.count, _MATCH_THRESHOLDS),
        one_hot(belief.booking, len(Booking)),
        one_hot(belief.move, Move.CHECK),
        one_hot(belief.signal, len(Signal)),
        at_least(missing, _SMALL_COUNTS),
        at_least(belief.volunteered, _SMALL_COUNTS),
        at_least(belief.turned_down, _SMALL_COUNTS),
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
    ]
    return common, [still_open, np.isfinite(belief.values), belief.taken_back, surprise]


def doubt_features(task: Task, belief: Belief) -> np.ndarray:
    doubt = 1 - belief.trust
    parts = task.lookup_part, task.detail_part
    return np.array(
        [
            *(doubt[:, part].max(axis=1, initial=0) for part in parts),
            *(belief.carried[:, part].any(axis=1) for part in parts),
            (doubt * unstated_doubts(belief)).max(axis=1),
            np.minimum(doubt.sum(axis=1) / 2, 1),
            has_rival(belief),
            1 - belief.sureness,
            (1 - belief.sureness) * (belief.booking == Booking.CONFIRMED),
            np.minimum(2 * belief.unease, 1),
            belief.move == Move.CHECK,
            belief.move == Move.CHOOSE,
        ]
    ).T


def feature_count(task: Task) -> int:
    return features(task, Belief.empty(task, 1)).shape[1]
