"""Sparse Gaussian processes over (belief, act), and Bayesian committees of them.

The kernel is the product of two beliefs' features where the acts are the same, and 0 elsewhere.
Being linear, it makes a dictionary a subspace and the posterior a Gaussian over weights.

A committee's weights are the means and covariances for general acts, then those for slot acts,
each with a first axis for the members. A lone process is a committee of one.
"""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.slotwise import SlotShape

_LEAST = 1e-7  # of a variance or a precision


class SparseProcess:
    """One act's. `mean` and `covariance` are updated in place."""

    def __init__(
        self, mean: np.ndarray, covariance: np.ndarray, noise: float, threshold: float
    ) -> None:
        self._mean, self._covariance = mean, covariance
        self._noise, self._threshold = noise, threshold
        self._precision = np.linalg.inv(covariance.astype(float))
        self._evidence = self._precision @ mean
        self.dictionary = np.zeros((0, len(mean)))  # an orthonormal basis of the points admitted

    def observe(self, points: np.ndarray, values: np.ndarray) -> None:
        """A point joins the dictionary if more than `threshold` of its kernel lies outside it."""
        outside = points - points @ self.dictionary.T @ self.dictionary
        while (novel := (outside**2).sum(axis=1) > self._threshold).any():
            direction = outside[novel.argmax()] / np.linalg.norm(outside[novel.argmax()])
            self.dictionary = np.vstack([self.dictionary, direction])
            outside -= np.outer(outside @ direction, direction)
        within = points - outside
        self._precision += within.T @ within / self._noise**2
        self._evidence += within.T @ values / self._noise**2
        covariance = np.linalg.inv(self._precision)
        self._covariance[:], self._mean[:] = covariance, covariance @ self._evidence


def prior_weights(shape: SlotShape, members: int) -> Weights:
    weights = []
    paired = shape.general_features + shape.slot_features
    for acts, width in (shape.general_acts, shape.general_features), (shape.slot_acts, paired):
        weights += [np.zeros((members, acts, width)), np.tile(np.eye(width), (members, acts, 1, 1))]
    return [array.astype(np.float32) for array in weights]


def shape_of(weights: Weights) -> SlotShape:
    (_, general_acts, general), (_, slot_acts, paired) = weights[0].shape, weights[2].shape
    return SlotShape(general, general_acts, paired - general, slot_acts)


def points_of(shape: SlotShape, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What general acts see, and (n, slots, features) for slot acts: that and the slot's own."""
    general, slots = shape.split(features)
    repeated = np.broadcast_to(general[:, None], (*slots.shape[:2], general.shape[1]))
    return general, np.concatenate([repeated, slots], axis=2)


def process_means(weights: Weights, features: np.ndarray) -> np.ndarray:
    """A lone process needs no variances for these."""
    if len(weights[0]) > 1:
        return posterior(weights, features)[0]
    general, paired = points_of(shape_of(weights), features)
    by_slot = paired @ weights[2][0].T
    return np.hstack([general @ weights[0][0].T, by_slot.reshape(len(features), -1)])


def posterior(weights: Weights, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each action's mean and variance, both (n, actions)."""
    general, paired = points_of(shape_of(weights), features)
    parts = (
        _committee(weights[0], weights[1], general),
        _committee(weights[2], weights[3], paired.reshape(-1, paired.shape[2])),
    )
    means, variances = (
        np.hstack([part.reshape(len(features), -1) for part in pair]) for pair in zip(*parts)
    )
    return means, variances


def _committee(
    means: np.ndarray, covariances: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Tresp's rule: precisions add, with the prior counted once. A member that has never tried
    an act still has the prior, so it drops out."""
    variances = np.einsum("mand,nd->man", points @ covariances, points)
    precisions = 1 / np.maximum(variances, _LEAST)
    prior = 1 / np.maximum((points**2).sum(axis=1), _LEAST)
    variance = 1 / np.maximum(precisions.sum(axis=0) - (len(means) - 1) * prior, _LEAST)
    return (variance * (means @ points.T * precisions).sum(axis=0)).T, variance.T
