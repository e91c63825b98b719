"""DRQN's updates, over replayed stretches of dialogues (Hausknecht and Stone, 2015)."""

from __future__ import annotations

import math

import numpy as np

from rasa_rl_policies.agents.environment import Demonstrations
from rasa_rl_policies.agents.network import Perceptron, Weights, before_dueling, dueling, q_values
from rasa_rl_policies.agents.q_learning import QLearner
from rasa_rl_policies.agents.recurrent import CELLS, HEAD, LSTM, MEMORY_WIDTH, STRETCH, Unrolled
from rasa_rl_policies.agents.replay import Replay

_USUAL_STEPS = 6  # of a stretch, that lie within a dialogue


class RecurrentQLearner(QLearner):
    def _draw(self, replay: Replay, updates: int, rng: np.random.Generator) -> np.ndarray:
        count = math.ceil(self._options.batch_size / _USUAL_STEPS)
        return replay.draw_stretches(updates, count, STRETCH, rng)

    def _gradients(
        self, replay: Replay, places: np.ndarray, shown: Demonstrations | None, target: Weights
    ) -> Weights:
        weights, count, features = self._online(), places.shape[1], replay[places].features
        blank = np.zeros((count, MEMORY_WIDTH), np.float32)
        online, frozen = Unrolled(weights, features, blank), Unrolled(target, features, blank)
        # A stretch's last step only values the one before, and a dialogue's end repeats.
        rows = np.flatnonzero(np.diff(places[:-1], axis=0, prepend=-1))
        next_q = (
            q_values(own[HEAD], unrolled.output[rows + count])
            for own, unrolled in ((weights, online), (target, frozen))
        )
        inputs = online.output[rows]
        if shown:  # its choice has to hold whatever the agent remembers, so it borrows memories
            first = Perceptron(weights[: LSTM.start], shown.features)
            borrowed = inputs[np.arange(len(shown.action)) * 7 % len(inputs), -CELLS:]
            inputs = np.vstack([inputs, np.hstack([np.maximum(first.output, 0), borrowed])])

        head, (now, after) = Perceptron(weights[HEAD], inputs), places.take([rows, rows + count])
        slope = self._slope(dueling(head.output), replay[now], replay[after], next_q, shown)
        of_head, at_head = head.backward(before_dueling(slope))
        at_inputs, at_output = at_head @ weights[HEAD][0].T, np.zeros_like(online.output)
        at_output[rows] = at_inputs[: len(rows)]
        gradients = [*online.backward(at_output), *of_head]
        if shown:
            at_first = at_inputs[len(rows) :, :-CELLS] * (first.output > 0)
            for total, more in zip(gradients, first.backward(at_first)[0]):
                total += more
        return gradients
