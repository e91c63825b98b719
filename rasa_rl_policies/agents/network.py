"""The Q-network: a dueling perceptron.

The networks are so small that a framework would spend longer starting up than they spend learning.
So each returns, with its output, the function that carries a loss's slope back to its weights.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

Weights = list[np.ndarray]  # a matrix and a bias for each layer in turn
# How weights give scores. A process is a Gaussian one, and "slotwise" is DIP's way.
Architecture = Literal["plain", "recurrent", "slotwise", "process", "slotwise_process"]
# Turns a network's scores into chances. For Q-values, it best fits public bots' held-out stories.
CHOICE_TEMPERATURE = 0.35
_FEW_ROWS = 10  # as when serving: adding them up is quicker than building a sparse matrix


class Scored(NamedTuple):
    scores: np.ndarray  # (n, actions)
    gradients: Callable[[np.ndarray], Weights]  # given the loss's slope at each score


def initial_weights(
    features: int, hidden: Sequence[int], actions: int, rng: np.random.Generator
) -> Weights:
    """He initialisation. The last layer starts small and has one more output, the state's value."""
    sizes = [features, *hidden, actions + 1]
    weights = []
    for inputs, outputs in pairwise(sizes):
        weights += [rng.normal(0, np.sqrt(2 / inputs), (inputs, outputs)), np.zeros(outputs)]
    weights[-2] *= 0.1
    return [array.astype(np.float32) for array in weights]


class Perceptron:
    """One pass through the layers, with ReLU between them.

    Where few of many features hold, a row may list their places as int32, padded with zeros.
    """

    def __init__(self, weights: Weights, features: np.ndarray) -> None:
        self._weights = weights
        self._inputs = [features]
        if features.dtype == np.int32 and len(features) <= _FEW_ROWS:
            self.output = (weights[0].take(features, axis=0) * (features > 0)[..., None]).sum(1)
        else:
            self._inputs = [_spread(features, len(weights[0]))]
            self.output = self._inputs[0] @ weights[0]
        self.output += weights[1]
        for matrix, bias in zip(weights[2::2], weights[3::2]):
            self._inputs.append(np.maximum(self.output, 0, out=self.output))
            self.output = self.output @ matrix
            self.output += bias

    def backward(self, slope: np.ndarray) -> tuple[Weights, np.ndarray]:
        """The gradients, and the slope at the first layer's output."""
        gradients: Weights = []
        ones = np.ones(len(slope), slope.dtype)
        for layer, inputs in reversed(list(enumerate(self._inputs))):
            gradients[:0] = _spread(inputs, len(self._weights[0])).T @ slope, ones @ slope
            if layer:
                slope = slope @ self._weights[2 * layer].T
                slope *= inputs > 0
        return gradients, slope


def _spread(features: np.ndarray, width: int) -> np.ndarray | csr_matrix:
    if features.dtype != np.int32:
        return features
    held = features > 0
    places, starts = features[held], np.zeros(len(features) + 1, dtype=np.int32)
    held.sum(axis=1).cumsum(out=starts[1:])
    return csr_matrix((np.ones(len(places), np.float32), places, starts), (len(features), width))


def dueling(output: np.ndarray) -> np.ndarray:
    """The first output is the state's value, and the others are the actions' advantages."""
    return output[:, :1] + output[:, 1:]


def before_dueling(slope: np.ndarray) -> np.ndarray:
    return np.concatenate([slope @ np.ones((slope.shape[1], 1), slope.dtype), slope], axis=1)


def q_network(weights: Weights, features: np.ndarray) -> Scored:
    layers = Perceptron(weights, features)
    return Scored(dueling(layers.output), lambda slope: layers.backward(before_dueling(slope))[0])


def q_values(weights: Weights, features: np.ndarray) -> np.ndarray:
    """(n, features) to (n, actions)."""
    return q_network(weights, features).scores


def best_allowed(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    return np.where(allowed, scores, -np.inf).argmax(axis=1)
