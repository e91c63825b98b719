"""The Q-network: a dueling perceptron that runs on NumPy arrays or TensorFlow tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Weights = list[np.ndarray]  # a matrix and a bias for each layer in turn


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


def q_values(
    weights: Sequence[Any], features: Any, relu: Callable[[Any], Any] = lambda x: np.maximum(x, 0)
) -> Any:
    """(n, features) to (n, actions)."""
    hidden = features
    for matrix, bias in zip(weights[:-2:2], weights[1:-2:2]):
        hidden = relu(hidden @ matrix + bias)
    output = hidden @ weights[-2] + weights[-1]
    return output[:, :1] + output[:, 1:]


def best_allowed(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    return np.where(allowed, scores, -np.inf).argmax(axis=1)
