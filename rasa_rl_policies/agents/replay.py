"""Experience replay."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.agents.environment import Transitions


class Replay:
    """A ring of transitions. Those added before `protect` are never overwritten."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._store: Transitions | None = None
        self._protected = 0
        self._added = 0  # since `protect`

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
        places = rng.integers(len(self), size=shape)
        return Transitions(*(stored.take(places, axis=0) for stored in self._store))
