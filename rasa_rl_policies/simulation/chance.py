"""Random choices for a batch of users."""

from __future__ import annotations

from functools import cache

import numpy as np

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = tuple(
    (np.array(shift, np.uint64), np.array(multiplier, np.uint64))
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
)
_SPARE_BITS = np.array(11, np.uint64)  # a float has 53
_ALL = slice(None)


class Luck:
    """Uniform draws that depend on each user's own seed, and not on who else is in the batch.

    Two policies thus meet the very same users, and their difference shows in few dialogues.
    """

    def __init__(self, seeds: np.ndarray) -> None:
        self._seeds = _mix(seeds.copy())
        self._drawn = 0

    def random(self, size: int | tuple[int, ...]) -> np.ndarray:
        """`size` starts with the number of users."""
        return self.only(size[1], _ALL) if isinstance(size, tuple) else self.only(1, _ALL)[:, 0]

    def only(self, each: int, users: np.ndarray | slice) -> np.ndarray:
        """(users, each). The others' draws are skipped."""
        seeds, first = self._seeds[users], self._drawn + 1
        self._drawn += each
        if not len(seeds):
            return np.zeros((0, each))
        bits = _mix(_steps(first, each) + seeds)
        bits >>= _SPARE_BITS
        return (bits.view(np.int64) * 2.0**-53).T


@cache
def _steps(first: int, count: int) -> np.ndarray:
    return np.arange(first, first + count, dtype=np.uint64)[:, None] * _GOLDEN


Draws = Luck | np.random.Generator


def _mix(state: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser, in place."""
    for shift, multiplier in _MIXERS:
        state ^= state >> shift
        state *= multiplier
    return state


def pick_one(options: np.ndarray, draws: Draws) -> np.ndarray:
    """Keep one true entry of each row, at random."""
    return pick_some(options, np.ones(len(options), dtype=np.int16), draws)


def pick_some(options: np.ndarray, limit: np.ndarray, draws: Draws) -> np.ndarray:
    """Keep at most `limit` true entries of each row, at random."""
    picked = options & (limit > 0)[:, None]
    (crowded,) = (picked.sum(axis=1, dtype=np.int16) > np.maximum(limit, 0)).nonzero()
    if isinstance(draws, Luck):
        order = draws.only(options.shape[1], crowded)
    else:
        order = draws.random(options.shape)[crowded]
    if len(crowded):
        ranks = (order + ~options[crowded]).argsort(axis=1).argsort(axis=1)
        picked[crowded] = ranks < limit[crowded, None]
    return picked
