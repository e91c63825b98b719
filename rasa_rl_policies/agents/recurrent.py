"""DRQN's network: the Q-network with an LSTM beside its first hidden layer."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.agents.network import Perceptron, Weights, initial_weights, q_values

CELLS = 16
MEMORY_WIDTH = 2 * CELLS  # the cells, then their outputs
STRETCH = 10  # the steps that training unrolls it for
# The gates admit, propose, keep and emit. All but the second are sigmoids: (1 + tanh(x / 2)) / 2.
_SCALE, _SHIFT, _FORGET_BIAS = np.repeat(
    np.array([[0.5, 1, 0.5, 0.5], [0.5, 0, 0.5, 0.5], [0, 0, 1, 0]], np.float32), CELLS, axis=1
)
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


class Unrolled:
    """The first layer and the LSTM, over (steps, n, features). `output` has steps x n rows."""

    def __init__(self, weights: Weights, features: np.ndarray, memory: np.ndarray) -> None:
        steps, count, width = features.shape
        self._first = Perceptron(weights[: LSTM.start], features.reshape(-1, width))
        self._seen = np.maximum(self._first.output, 0)
        matrix, bias = weights[LSTM]
        self._from_seen, self._from_output = matrix[:-CELLS], matrix[-CELLS:]
        # The dialogues run along the last axis, so that each gate is one block of memory.
        sums = (self._seen @ self._from_seen + (bias + _FORGET_BIAS)) * _SCALE
        self._gates = sums.reshape(steps, count, -1).transpose(0, 2, 1).copy()
        self._cells, self._outputs = np.empty((2, steps + 1, CELLS, count), sums.dtype)
        self._cells[0], self._outputs[0] = memory[:, :CELLS].T, memory[:, CELLS:].T
        onward = (self._from_output * _SCALE).T
        for step, gates in enumerate(self._gates):
            np.tanh(gates + onward @ self._outputs[step], out=gates)
            gates *= _SCALE[:, None]
            gates += _SHIFT[:, None]
            admit, new, keep, emit = gates.reshape(4, CELLS, count)
            self._cells[step + 1] = admit * new + keep * self._cells[step]
            self._outputs[step + 1] = emit * np.tanh(self._cells[step + 1])
        self.output = np.concatenate([self._seen, _as_rows(self._outputs[1:])], axis=1)

    @property
    def memory(self) -> np.ndarray:
        return np.concatenate([self._cells[-1], self._outputs[-1]]).T

    def backward(self, slope: np.ndarray) -> Weights:
        steps, _, count = self._gates.shape
        admit, new, keep, emit = np.split(self._gates, 4, axis=1)
        squashed = np.tanh(self._cells[1:])
        output_per_cell = emit * (1 - squashed**2)
        by_gate = [
            new * admit * (1 - admit),
            admit * (1 - new**2),
            self._cells[:-1] * keep * (1 - keep),
            squashed * emit * (1 - emit),
        ]
        at_gates = np.stack(by_gate, axis=1)
        from_head = slope[:, -CELLS:].reshape(steps, count, CELLS).transpose(0, 2, 1)
        at_cells = at_output = np.zeros_like(self._cells[0])
        for step in reversed(range(steps)):
            at_output = at_output + from_head[step]
            at_cells = at_cells + at_output * output_per_cell[step]
            at_gates[step, :-1] *= at_cells
            at_gates[step, -1] *= at_output
            at_cells = at_cells * keep[step]
            at_output = self._from_output @ at_gates[step].reshape(-1, count)
        at_sums = _as_rows(at_gates.reshape(self._gates.shape))
        inputs = np.concatenate([self._seen, _as_rows(self._outputs[:-1])], axis=1)
        at_seen = (slope[:, :-CELLS] + at_sums @ self._from_seen.T) * (self._seen > 0)
        return [*self._first.backward(at_seen)[0], inputs.T @ at_sums, at_sums.sum(axis=0)]


def _as_rows(by_step: np.ndarray) -> np.ndarray:
    return by_step.transpose(0, 2, 1).reshape(-1, by_step.shape[1])


def recurrent_step(
    weights: Weights, features: np.ndarray, memory: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The Q-values, and the memory for the next step."""
    unrolled = Unrolled(weights, features[None], memory)
    return q_values(weights[HEAD], unrolled.output), unrolled.memory


def recurrent_values(weights: Weights, features: np.ndarray) -> np.ndarray:
    """The Q-values at each step of one dialogue."""
    blank = np.zeros((1, MEMORY_WIDTH), np.float32)
    return q_values(weights[HEAD], Unrolled(weights, features[:, None], blank).output)
