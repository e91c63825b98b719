"""Adam (Kingma and Ba, 2015), with Keras's constants."""

from __future__ import annotations

import math

import numpy as np

from rasa_rl_policies.agents.network import Weights

_MOMENTUM, _MEMORY, _EPSILON = 0.9, 0.999, 1e-7
# The momentum of a weight that is not in use decays to denormal numbers, which are slow.
_FLUSH_EVERY, _NEGLIGIBLE = 100, 1e-20


class Adam:
    """`weights` are views of one array, so that a step is a few passes over it."""

    def __init__(self, start: Weights) -> None:
        self._flat = np.concatenate(start, axis=None)
        parts = np.split(self._flat, np.cumsum([array.size for array in start]))
        self.weights = [part.reshape(array.shape) for part, array in zip(parts, start)]
        self._work, self._sum, self._squares = np.zeros((3, len(self._flat)), self._flat.dtype)
        self._steps = 0

    def step(self, gradients: Weights, learning_rate: float) -> None:
        self._steps += 1
        work = np.concatenate(gradients, axis=None, out=self._work)
        self._sum *= _MOMENTUM
        self._sum += work
        self._squares *= _MEMORY
        self._squares += np.square(work, out=work)
        np.sqrt(self._squares, out=work)
        work += _EPSILON / math.sqrt(1 - _MEMORY)
        np.divide(self._sum, work, out=work)
        work *= learning_rate * math.sqrt(self._total(_MEMORY)) / self._total(_MOMENTUM)
        self._flat -= work
        if self._steps % _FLUSH_EVERY == 0:
            self._sum *= np.abs(self._sum) > _NEGLIGIBLE

    def _total(self, decay: float) -> float:
        """Of the shares that the steps so far have in a decayed sum."""
        return (1 - decay**self._steps) / (1 - decay)
