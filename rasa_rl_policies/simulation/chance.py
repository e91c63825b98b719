"""Random choices for a batch of users."""

from __future__ import annotations

from typing import Protocol

import numpy as np

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = ((30, np.uint64(0xBF58476D1CE4E5B9)), (27, np.uint64(0x94D049BB133111EB)))


class Draws(Protocol):
    def random(self, size: int | tuple[int, ...]) -> np.ndarray: ...


class Luck:
    """Uniform draws that depend on each user's own seed, and not on who else is in the batch.

    Two policies thus meet the very same users, and their difference shows in few dialogues.
    """

    def __init__(self, seeds: np.ndarray) -> None:
        self._seeds = _mix(seeds.copy())
        self._drawn = 0

    def random(self, size: int | tuple[int, ...]) -> np.ndarray:
        """`size` starts with the number of users."""
        each = size[1] if isinstance(size, tuple) else 1
        steps = np.arange(self._drawn + 1, self._drawn + 1 + each, dtype=np.uint64) * _GOLDEN
        self._drawn += each
        bits = _mix(self._seeds[:, None] + steps) >> np.uint64(11)
        return (bits.view(np.int64) * 2.0**-53).reshape(size)


def _mix(state: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser, in place."""
    for shift, multiplier in _MIXERS:
        state ^= state >> np.uint64(shift)
        state *= multiplier
    return state


def pick_one(options: np.ndarray, draws: Draws) -> np.ndarray:
    """Keep one true entry of each row, at random."""
    return pick_some(options, np.ones(len(options), dtype=int), draws)


def pick_some(options: np.ndarray, limit: np.ndarray, draws: Draws) -> np.ndarray:
    """Keep at most `limit` true entries of each row, at random."""
    order = draws.random(options.shape)
    picked = options & (limit > 0)[:, None]
    crowded = np.flatnonzero(picked.sum(axis=1) > np.maximum(limit, 0))
    if len(crowded):
        ranks = (order[crowded] + ~options[crowded]).argsort(axis=1).argsort(axis=1)
        picked[crowded] = ranks < limit[crowded, None]
    return picked
