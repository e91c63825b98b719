"""The Q-network: a dueling perceptron that runs on NumPy arrays or TensorFlow tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

Weights = list[np.ndarray]  # a matrix and a bias for each layer in turn
# How weights give scores. A process is a Gaussian one, and "slotwise" is DIP's way.
Architecture = Literal["plain", "recurrent", "slotwise", "process", "slotwise_process"]
# Turns a network's scores into chances. For Q-values, it best fits public bots' held-out stories.
CHOICE_TEMPERATURE = 0.35


class Backend(NamedTuple):
    relu: Callable[[Any], Any]
    sum_rows: Callable[[Any, Any], Any]  # of a matrix, at each row of places, leaving out place 0
    reshape: Callable[[Any, Any], Any]
    concatenate: Callable[[Any, int], Any]
    largest: Callable[[Any, int], Any]  # along an axis


NUMPY = Backend(
    relu=lambda x: np.maximum(x, 0),
    sum_rows=lambda matrix, places: np.einsum("nkh,nk->nh", matrix[places], places > 0),
    reshape=np.reshape,
    concatenate=np.concatenate,
    largest=np.max,
)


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


def first_layer(weights: Sequence[Any], features: Any, backend: Backend = NUMPY) -> Any:
    """Where few of many features hold, a row may list their places as int32, padded with zeros."""
    if features.dtype == np.int32:
        return backend.sum_rows(weights[0], features) + weights[1]
    return features @ weights[0] + weights[1]


def last_layer(weights: Sequence[Any], features: Any, backend: Backend = NUMPY) -> Any:
    output = first_layer(weights, features, backend)
    for matrix, bias in zip(weights[2::2], weights[3::2]):
        output = backend.relu(output) @ matrix + bias
    return output


def q_values(weights: Sequence[Any], features: Any, backend: Backend = NUMPY) -> Any:
    """(n, features) to (n, actions)."""
    output = last_layer(weights, features, backend)
    return output[:, :1] + output[:, 1:]


def best_allowed(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    return np.where(allowed, scores, -np.inf).argmax(axis=1)
