"""DIP's updates, which see standardised inputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from rasa_rl_policies.agents.learner import TENSORFLOW
from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.q_learning import QLearner
from rasa_rl_policies.agents.slotwise import TRUNK, shape_of, slotwise_q_values

_LEAST_SPREAD = 0.25  # or a feature that rarely holds would swamp the others when it does


class Standardiser(NamedTuple):
    """Standardising is linear, so it folds into the first layers and a model stores none of it."""

    slots: np.ndarray  # a slot's features times this are standardised
    trunk: np.ndarray  # the same for the perceptron's input, with a last 1 for its bias

    @classmethod
    def fit(cls, weights: Weights, features: np.ndarray) -> Standardiser:
        general, slots = shape_of(weights).split(features)
        unchanged = len(weights[TRUNK][0]) - general.shape[1]
        trunk = np.pad(general, ((0, 0), (0, unchanged + 1)), constant_values=1)
        return cls(_standardising(slots[slots[:, :, 0] == 1], 0), _standardising(trunk, -1))

    def inverse(self) -> Standardiser:
        return Standardiser(*map(np.linalg.inv, self))

    def folded(self, weights: Sequence[Any]) -> list[Any]:
        """Weights that do to raw features what these do to standardised ones."""
        summariser, slot_layer, slot_output, first, bias, *later = weights
        affine = tf.matmul(self.trunk, tf.concat([first, bias[None]], 0))
        slot_layers = (tf.matmul(self.slots, matrix) for matrix in (summariser, slot_layer))
        return [*slot_layers, slot_output, affine[:-1], affine[-1], *later]


def _standardising(rows: np.ndarray, one: int) -> np.ndarray:
    """Column `one` is always 1, and takes the shift. Constant columns are left as they are."""
    spread = rows.std(axis=0)
    scale = np.where(spread > 0, 1 / np.maximum(spread, _LEAST_SPREAD), 1)
    matrix = np.diag(scale)
    matrix[one] -= rows.mean(axis=0) * scale * (spread > 0)
    return matrix.astype(np.float32)


class SlotwiseQLearner(QLearner):
    def __init__(self, weights: Weights, gamma: float, typical_features: np.ndarray) -> None:
        """Constant `typical_features` turn standardising off."""
        self._standardiser = Standardiser.fit(weights, typical_features)
        super().__init__(list(map(np.array, self._standardiser.inverse().folded(weights))), gamma)

    @property
    def weights(self) -> Weights:
        return list(map(np.array, self._standardiser.folded(self._variables)))

    def _q_values(self, variables: Sequence[tf.Variable], features: tf.Tensor) -> tf.Tensor:
        return slotwise_q_values(self._standardiser.folded(variables), features, TENSORFLOW)
