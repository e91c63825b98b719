"""DRQN's network: the Q-network with an LSTM beside its first hidden layer."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from rasa_rl_policies.agents.network import NUMPY, Weights, first_layer, initial_weights, q_values

CELLS = 16
MEMORY_WIDTH = 2 * CELLS  # the cells, then their outputs
STRETCH = 10  # the steps that training unrolls it for
FORGET_BIAS = 1.0
# Weights are the first layer's, then the LSTM's, then those of a Q-network over both outputs.
LSTM, HEAD = slice(2, 4), slice(4, None)


def initial_recurrent_weights(
    features: int, hidden: Sequence[int], actions: int, rng: np.random.Generator
) -> Weights:
    first, *rest = hidden or [CELLS]
    gates = rng.normal(0, (first + CELLS) ** -0.5, (first + CELLS, 4 * CELLS))
    return [
        *initial_weights(features, [first], actions, rng)[:2],
        gates.astype(np.float32),
        np.zeros(4 * CELLS, dtype=np.float32),
        *initial_weights(first + CELLS, rest, actions, rng),
    ]


def recurrent_step(
    weights: Weights, features: np.ndarray, memory: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The Q-values, and the memory for the next step. Gates are in TensorFlow's BlockLSTM order."""
    seen = NUMPY.relu(first_layer(weights, features))
    matrix, bias = weights[LSTM]
    gates = np.hstack([seen, memory[:, CELLS:]]) @ matrix + bias
    admit, new, keep, emit = (gates[:, n * CELLS : (n + 1) * CELLS] for n in range(4))
    cells = expit(admit) * np.tanh(new) + expit(keep + FORGET_BIAS) * memory[:, :CELLS]
    output = expit(emit) * np.tanh(cells)
    return q_values(weights[HEAD], np.hstack([seen, output])), np.hstack([cells, output])
