"""DIP's Q-network (Papangelis and Stylianou): the same weights score the acts of every slot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rasa_rl_policies.agents.network import NUMPY, Backend, Weights, initial_weights, last_layer

_SUMMARY_WIDTH = 16
_SLOT_LAYER_WIDTH = 24
# Weights are the slots' summariser, their hidden layer and their output layer, then a perceptron.
TRUNK = slice(3, None)


class SlotShape(NamedTuple):
    """Features are the general ones, then those of any number of slots. Actions are laid out alike.

    A slot's first feature is 1, and a place that holds no slot is all zeros.
    """

    general_features: int
    general_acts: int
    slot_features: int = 0
    slot_acts: int = 0

    def split(self, features: Any, backend: Backend = NUMPY) -> tuple[Any, Any]:
        """(n, general features) and (n, slots, slot features)."""
        count, width = features.shape
        slots = (width - self.general_features) // max(self.slot_features, 1)
        by_slot = features[:, self.general_features :]
        shape = count, slots, self.slot_features
        return features[:, : self.general_features], backend.reshape(by_slot, shape)


def initial_slotwise_weights(
    shape: SlotShape, hidden: Sequence[int], rng: np.random.Generator
) -> Weights:
    def matrix(inputs: int, outputs: int, scale: float = 1) -> np.ndarray:
        return rng.normal(0, scale * np.sqrt(2 / inputs), (inputs, outputs)).astype(np.float32)

    inputs = shape.general_features + _SUMMARY_WIDTH
    return [
        matrix(shape.slot_features, _SUMMARY_WIDTH),
        matrix(shape.slot_features, _SLOT_LAYER_WIDTH),
        matrix(_SLOT_LAYER_WIDTH, shape.slot_acts, 0.1),
        *initial_weights(inputs, hidden, shape.general_acts + _SLOT_LAYER_WIDTH, rng),
    ]


def shape_of(weights: Sequence[Any]) -> SlotShape:
    summariser, _, slot_output, first, *_ = weights
    return SlotShape(
        general_features=first.shape[0] - summariser.shape[1],
        general_acts=weights[-1].shape[0] - 1 - slot_output.shape[0],
        slot_features=summariser.shape[0],
        slot_acts=slot_output.shape[1],
    )


def slotwise_q_values(weights: Sequence[Any], features: Any, backend: Backend = NUMPY) -> Any:
    """The perceptron sees a summary of the slots. It scores the general acts, and gives the
    context in which one small layer scores each slot's."""
    summariser, slot_layer, slot_output = weights[: TRUNK.start]
    shape, relu, reshape = shape_of(weights), backend.relu, backend.reshape
    general, slots = shape.split(features, backend)
    count, slot_count, width = slots.shape
    rows = reshape(slots, (-1, width))

    def by_slot(matrix: Any) -> Any:
        return reshape(rows @ matrix, (count, slot_count, matrix.shape[1]))

    summary = relu(backend.largest(by_slot(summariser), 1))
    output = last_layer(weights[TRUNK], backend.concatenate([general, summary], 1), backend)
    first_context = 1 + shape.general_acts
    hidden = relu(by_slot(slot_layer) + output[:, None, first_context:])
    slot_scores = reshape(hidden, (-1, slot_output.shape[0])) @ slot_output
    slot_scores = reshape(slot_scores, (count, slot_count * shape.slot_acts))
    return output[:, :1] + backend.concatenate([output[:, 1:first_context], slot_scores], 1)
