"""DIP's Q-network (Papangelis and Stylianou): the same weights score the acts of every slot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.agents.network import (
    Perceptron,
    Scored,
    Weights,
    before_dueling,
    dueling,
    initial_weights,
)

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

    def split(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(n, general features) and (n, slots, slot features)."""
        count, width = features.shape
        slots = (width - self.general_features) // max(self.slot_features, 1)
        by_slot = features[:, self.general_features :]
        shape = count, slots, self.slot_features
        return features[:, : self.general_features], by_slot.reshape(shape)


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


def shape_of(weights: Weights) -> SlotShape:
    summariser, _, slot_output, first, *_ = weights
    return SlotShape(
        general_features=first.shape[0] - summariser.shape[1],
        general_acts=weights[-1].shape[0] - 1 - slot_output.shape[0],
        slot_features=summariser.shape[0],
        slot_acts=slot_output.shape[1],
    )


def slotwise_network(weights: Weights, features: np.ndarray) -> Scored:
    """The perceptron sees a summary of the slots. It scores the general acts, and gives the
    context in which one small layer scores each slot's."""
    summariser, slot_layer, slot_output = weights[: TRUNK.start]
    shape = shape_of(weights)
    general, slots = shape.split(features)
    count, slot_count, width = slots.shape
    rows = slots.transpose(1, 0, 2).reshape(-1, width)  # slot by slot, for quick sums over them

    def by_slot(rows: np.ndarray) -> np.ndarray:
        return rows.reshape(slot_count, count, -1)

    summaries = by_slot(rows @ summariser)
    summary = summaries.max(axis=0, initial=0)
    trunk = Perceptron(weights[TRUNK], np.concatenate([general, summary], axis=1))
    first_context = 1 + shape.general_acts
    hidden = np.maximum(by_slot(rows @ slot_layer) + trunk.output[:, first_context:].copy(), 0)
    hidden = hidden.reshape(len(rows), -1)
    slot_scores = by_slot(hidden @ slot_output).transpose(1, 0, 2).reshape(count, -1)

    def gradients(slope: np.ndarray) -> Weights:
        at_output = before_dueling(slope)
        at_slots = at_output[:, first_context:].reshape(count, slot_count, -1)
        at_slots = at_slots.transpose(1, 0, 2).reshape(len(rows), -1)
        at_hidden = at_slots @ slot_output.T * (hidden > 0)
        at_trunk = np.hstack([at_output[:, :first_context], by_slot(at_hidden).sum(axis=0)])
        of_trunk, at_first = trunk.backward(at_trunk)
        at_summary = at_first @ weights[TRUNK][0][shape.general_features :].T * (summary > 0)
        at_summaries = ((summaries == summary) * at_summary).reshape(len(rows), -1)
        return [rows.T @ at_summaries, rows.T @ at_hidden, hidden.T @ at_slots, *of_trunk]

    return Scored(dueling(np.hstack([trunk.output[:, :first_context], slot_scores])), gradients)


def slotwise_q_values(weights: Weights, features: np.ndarray) -> np.ndarray:
    return slotwise_network(weights, features).scores
