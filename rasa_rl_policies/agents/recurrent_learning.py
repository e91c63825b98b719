"""DRQN's updates, over replayed stretches of dialogues (Hausknecht and Stone, 2015)."""

from __future__ import annotations

from collections.abc import Sequence

import tensorflow as tf

from rasa_rl_policies.agents.environment import Demonstrations, Transitions
from rasa_rl_policies.agents.learner import TENSORFLOW
from rasa_rl_policies.agents.network import first_layer, q_values
from rasa_rl_policies.agents.q_learning import QLearner, double_q_target, td_loss
from rasa_rl_policies.agents.recurrent import CELLS, FORGET_BIAS, HEAD, LSTM
from rasa_rl_policies.agents.replay import Stretches


def unrolled(weights: Sequence[tf.Tensor], features: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """From (steps, n, features): Q-values and the LSTM's outputs, both with steps x n rows."""
    steps, count, width = features.shape
    seen = tf.nn.relu(first_layer(weights, tf.reshape(features, (-1, width)), TENSORFLOW))
    blank, no_peephole = tf.zeros((count, CELLS)), tf.zeros(CELLS)
    matrix, bias = weights[LSTM]
    outputs = tf.raw_ops.BlockLSTM(
        seq_len_max=steps,
        x=tf.reshape(seen, (steps, count, -1)),
        cs_prev=blank,
        h_prev=blank,
        w=matrix,
        b=bias,
        wci=no_peephole,
        wcf=no_peephole,
        wco=no_peephole,
        forget_bias=FORGET_BIAS,
        cell_clip=-1,
    ).h
    outputs = tf.reshape(outputs, (-1, CELLS))
    return q_values(weights[HEAD], tf.concat([seen, outputs], 1), TENSORFLOW), outputs


class RecurrentQLearner(QLearner):
    def _losses(
        self, batch: Stretches, shown: Demonstrations | None
    ) -> tuple[tf.Tensor, tf.Tensor | None]:
        count = batch.features.shape[1]
        q, outputs = unrolled(self._online, batch.features)
        target_q, _ = unrolled(self._target, batch.features)
        action, reward, ended, next_allowed, counts = (
            tf.reshape(part[:-1], (-1, *part.shape[2:])) for part in batch[1:]
        )
        steps = Transitions(None, action, reward, ended, None, next_allowed)  # type: ignore[arg-type]
        target = double_q_target(steps, q[count:], target_q[count:], self._gamma)
        loss = td_loss(q[:-count], action, target, tf.cast(counts, tf.float32))
        if shown is None:
            return loss, None
        # A story's choice has to hold whatever the agent remembers, so it borrows some memories.
        seen = tf.nn.relu(first_layer(self._online, shown.features, TENSORFLOW))
        places = tf.range(seen.shape[0]) * 7 % outputs.shape[0]
        borrowed = tf.stop_gradient(tf.gather(outputs, places))
        return loss, q_values(self._online[HEAD], tf.concat([seen, borrowed], 1), TENSORFLOW)
