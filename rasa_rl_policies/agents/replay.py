"""Experience replay."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.agents.environment import Steps, rows_of


class Replay:
    """A ring of steps. Those added before `protect` are never overwritten.

    A step is overwritten before the one that follows it, so it need not hold a copy of that.
    """

    def __init__(self, capacity: int, rare_reward_tilt: float = 0) -> None:
        """A tilt of 0 draws all steps alike, and 1 all whole-numbered rewards alike."""
        self._capacity, self._tilt = capacity, rare_reward_tilt
        self._protected = 0
        self._added = 0  # since `protect`
        self._ages = np.zeros(0, dtype=np.int32)  # each one's step in its dialogue

    def __len__(self) -> int:
        return min(self._protected + self._added, self._capacity)

    def __getitem__(self, places: np.ndarray) -> Steps:
        steps = rows_of(self._store, places)
        return steps._replace(allowed=np.unpackbits(steps.allowed, -1, self._actions).view(bool))

    def add(self, new: Steps) -> None:
        self._actions = new.allowed.shape[1]  # thousands, for one network over many tasks
        new = new._replace(allowed=np.packbits(new.allowed, -1))
        if not len(self._ages):
            self._ages = np.zeros(self._capacity, dtype=np.int32)
            self._store = Steps(*(np.zeros((self._capacity, *p.shape[1:]), p.dtype) for p in new))
        count = len(new.action)
        ring = self._capacity - self._protected
        places = self._protected + (self._added + np.arange(count)) % ring
        for stored, part in zip(self._store, new):
            stored[places] = part
        starts = np.where(np.roll(new.ended, 1), np.arange(count), 0)
        self._ages[places] = np.arange(count) - np.maximum.accumulate(starts)
        self._added += count

    def protect(self, new: Steps) -> None:
        """Start with these dialogues, and keep for good those that fit in half of the ring."""
        self.flush()
        fitting = np.flatnonzero(new.ended[: self._capacity // 2]).max(initial=-1) + 1
        self.add(rows_of(new, np.arange(fitting)))
        self._protected, self._added = fitting, 0
        self.add(rows_of(new, np.arange(fitting, len(new.action))))

    def flush(self) -> None:
        self._protected = self._added = 0

    def draw(self, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
        chances = _tilted(self._store.reward[: len(self)], self._tilt) if self._tilt else None
        return rng.choice(len(self), shape, p=chances)

    def following(self, places: np.ndarray) -> np.ndarray:
        """The next step's place. A dialogue's last step follows itself."""
        after = places + ~self._store.ended[places]
        return np.where(after == self._capacity, self._protected, after)

    def draw_stretches(
        self, updates: int, count: int, length: int, rng: np.random.Generator
    ) -> np.ndarray:
        """(updates, length + 1, count) places. Most stretches start where their dialogue does."""
        starts = np.flatnonzero(self._ages[: len(self)] % length == 0)
        places = [rng.choice(starts, (updates, count))]
        for _ in range(length):
            places.append(self.following(places[-1]))
        return np.stack(places, axis=1)


def _tilted(rewards: np.ndarray, tilt: float) -> np.ndarray:
    kinds = (rewards - rewards.min()).round().astype(int)
    chances = (np.maximum(np.bincount(kinds), 1.0) ** -tilt)[kinds]
    return chances / chances.sum()
