"""DIP's updates, which see standardised inputs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rasa_rl_policies.agents.network import Scored, Weights
from rasa_rl_policies.agents.options import DQNOptions
from rasa_rl_policies.agents.q_learning import QLearner
from rasa_rl_policies.agents.slotwise import TRUNK, shape_of, slotwise_network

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

    def transposed(self) -> Standardiser:
        """Folding by it carries gradients back."""
        return Standardiser(self.slots.T, self.trunk.T)

    def folded(self, weights: Weights) -> Weights:
        """Weights that do to raw features what these do to standardised ones."""
        summariser, slot_layer, slot_output, first, bias, *later = weights
        affine = self.trunk @ np.vstack([first, bias])
        slot_layers = (self.slots @ matrix for matrix in (summariser, slot_layer))
        return [*slot_layers, slot_output, affine[:-1], affine[-1], *later]


def _standardising(rows: np.ndarray, one: int) -> np.ndarray:
    """Column `one` is always 1, and takes the shift. Constant columns are left as they are."""
    spread = rows.std(axis=0)
    scale = np.where(spread > 0, 1 / np.maximum(spread, _LEAST_SPREAD), 1)
    matrix = np.diag(scale)
    matrix[one] -= rows.mean(axis=0) * scale * (spread > 0)
    return matrix.astype(np.float32)


class SlotwiseQLearner(QLearner):
    def __init__(self, weights: Weights, options: DQNOptions, typical: np.ndarray) -> None:
        """Constant `typical` features turn standardising off."""
        self._standardiser = Standardiser.fit(weights, typical)
        super().__init__(self._standardiser.inverse().folded(weights), options)

    def _online(self) -> Weights:
        return self._standardiser.folded(self._adam.weights)

    def _network(self, weights: Weights, features: np.ndarray) -> Scored:
        scores, gradients = slotwise_network(weights, features)
        return Scored(scores, lambda at: self._standardiser.transposed().folded(gradients(at)))
