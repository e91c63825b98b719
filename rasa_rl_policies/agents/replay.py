"""Experience replay."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rasa_rl_policies.agents.environment import Transitions


class Stretches(NamedTuple):
    """Runs of steps from dialogues. Each part is (steps, n, ...)."""

    features: np.ndarray
    action: np.ndarray
    reward: np.ndarray
    ended: np.ndarray
    next_allowed: np.ndarray
    counts: np.ndarray  # false past the dialogue's end


class Replay:
    """A ring of transitions. Those added before `protect` are never overwritten."""

    def __init__(self, capacity: int, rare_reward_tilt: float = 0) -> None:
        """A tilt of 0 samples all transitions alike, and 1 all whole-numbered rewards alike."""
        self._capacity, self._tilt = capacity, rare_reward_tilt
        self._store: Transitions | None = None
        self._protected = 0
        self._added = 0  # since `protect`
        self._ages = np.zeros(capacity, dtype=np.int32)  # each one's step in its dialogue

    def __len__(self) -> int:
        return min(self._protected + self._added, self._capacity)

    def add(self, new: Transitions) -> None:
        if self._store is None:
            self._store = Transitions(
                *(np.zeros((self._capacity, *part.shape[1:]), part.dtype) for part in new)
            )
        count = len(new.action)
        ring = self._capacity - self._protected
        places = self._protected + (self._added + np.arange(count)) % ring
        for stored, part in zip(self._store, new):
            stored[places] = part
        starts = np.where(np.roll(new.ended, 1), np.arange(count), 0)
        self._ages[places] = np.arange(count) - np.maximum.accumulate(starts)
        self._added += count

    def protect(self) -> None:
        """Keep what is here for good, up to half of the capacity."""
        held = len(self)
        self._protected = min(held, self._capacity // 2)
        self._added = held - self._protected

    def flush(self) -> None:
        self._protected = self._added = 0

    def sample(self, shape: tuple[int, ...], rng: np.random.Generator) -> Transitions:
        assert self._store is not None, "sampled before anything was added"
        chances = _tilted(self._store.reward[: len(self)], self._tilt) if self._tilt else None
        places = rng.choice(len(self), shape, p=chances)
        return Transitions(*(stored.take(places, axis=0) for stored in self._store))

    def sample_stretches(
        self, updates: int, count: int, length: int, rng: np.random.Generator
    ) -> Stretches:
        """Each has one step more, to value its last. Most start where their dialogue does."""
        assert self._store is not None, "sampled before anything was added"
        ages, store, steps = self._ages[: len(self)], self._store, np.arange(length + 1)[:, None]
        first = rng.choice(np.flatnonzero(ages % length == 0), (updates, 1, count))
        places = (first + steps) % len(self)
        within = np.logical_and.accumulate(ages[places] == ages[first] + steps, axis=1)
        counts = within & (store.ended[places] | np.roll(within, -1, axis=1))
        parts = store.features, store.action, store.reward, store.ended, store.next_allowed
        features, action, reward, ended, allowed = (part.take(places, axis=0) for part in parts)
        return Stretches(features, action, reward, ended, allowed, counts)


def _tilted(rewards: np.ndarray, tilt: float) -> np.ndarray:
    kinds = (rewards - rewards.min()).round().astype(int)
    chances = (np.maximum(np.bincount(kinds), 1.0) ** -tilt)[kinds]
    return chances / chances.sum()
