"""Double Q-learning updates, in TensorFlow. Only training imports this module."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf

from rasa_rl_policies.agents.environment import Demonstrations, Transitions
from rasa_rl_policies.agents.network import Backend, Weights, q_values
from rasa_rl_policies.agents.options import DQNOptions

_HUBER_DELTA = 20.0  # wide, so that values stay means and a rare failure still counts
_DEMONSTRATION_MARGIN = 0.5
_DEMONSTRATION_WEIGHT = 1.0
_MASKED = -1e9


def _sum_rows(matrix: tf.Variable, places: tf.Tensor) -> tf.Tensor:
    held = tf.where(places > 0)
    ones = tf.SparseTensor(
        tf.stack([held[:, 0], tf.cast(tf.gather_nd(places, held), tf.int64)], axis=1),
        tf.ones_like(held[:, 0], tf.float32),
        (places.shape[0], matrix.shape[0]),
    )
    return tf.sparse.sparse_dense_matmul(ones, matrix)


TENSORFLOW = Backend(tf.nn.relu, _sum_rows)


def double_q_target(
    batch: Transitions, next_online: tf.Tensor, next_target: tf.Tensor, gamma: float
) -> tf.Tensor:
    """The online network picks the next action, and the target network values it."""
    best = tf.argmax(tf.where(batch.next_allowed, next_online, _MASKED), axis=1)
    onward = tf.gather(next_target, best, batch_dims=1)
    return batch.reward + gamma * tf.where(batch.ended, 0.0, onward)


def td_loss(q: tf.Tensor, action: tf.Tensor, target: tf.Tensor, weight: tf.Tensor) -> tf.Tensor:
    taken = tf.reduce_sum(q * tf.one_hot(action, q.shape[1]), axis=1)
    each = tf.keras.losses.huber(tf.stop_gradient(target)[:, None], taken[:, None], _HUBER_DELTA)
    return tf.reduce_sum(weight * each) / tf.maximum(tf.reduce_sum(weight), 1)


def margin_loss(q: tf.Tensor, shown: Demonstrations, margin: float) -> tf.Tensor:
    """Zero once each demonstrated action leads every other allowed one by `margin` (DQfD)."""
    is_shown = tf.one_hot(shown.action, q.shape[1])
    rival = tf.reduce_max(tf.where(shown.allowed, q + margin * (1 - is_shown), _MASKED), axis=1)
    return tf.reduce_mean(rival - tf.reduce_sum(q * is_shown, axis=1))


class QLearner:
    def __init__(self, weights: Weights, options: DQNOptions) -> None:
        self._options = options
        self._online = [tf.Variable(array) for array in weights]
        self._target = [tf.Variable(array) for array in weights]
        self._learning_rate = tf.Variable(options.learning_rate)
        self._optimizer = tf.keras.optimizers.legacy.Adam(self._learning_rate)
        self._compiled_block = tf.function(self._block, autograph=False)

    @property
    def weights(self) -> Weights:
        return [variable.numpy() for variable in self._online]

    def learn(self, batches: Any, shown: Demonstrations | None, learning_rate: float) -> None:
        """One update for each entry of the first axis, then a refresh of the target network."""
        self._learning_rate.assign(np.float32(learning_rate))
        self._compiled_block(batches, shown)

    def _block(self, batches: Any, shown: Demonstrations | None) -> None:
        def update(index: tf.Tensor) -> tuple[tf.Tensor]:
            self._update(
                *tf.nest.map_structure(lambda a: a if a is None else a[index], (batches, shown))
            )
            return (index + 1,)

        updates = batches.action.shape[0]
        tf.while_loop(lambda index: index < updates, update, (0,), parallel_iterations=1)
        for target, online in zip(self._target, self._online):
            target.assign(online)

    def _update(self, batch: Any, shown: Demonstrations | None) -> None:
        with tf.GradientTape() as tape:
            loss, shown_q = self._losses(batch, shown)
            if shown is not None:
                loss += _DEMONSTRATION_WEIGHT * margin_loss(shown_q, shown, _DEMONSTRATION_MARGIN)
        self._optimizer.apply_gradients(zip(tape.gradient(loss, self._online), self._online))

    def _losses(
        self, batch: Any, shown: Demonstrations | None
    ) -> tuple[tf.Tensor, tf.Tensor | None]:
        """The temporal-difference loss, and the Q-values of the demonstrations."""
        target = double_q_target(
            batch,
            q_values(self._online, batch.next_features, TENSORFLOW),
            q_values(self._target, batch.next_features, TENSORFLOW),
            self._options.gamma,
        )
        q = q_values(self._online, batch.features, TENSORFLOW)
        shown_q = None if shown is None else q_values(self._online, shown.features, TENSORFLOW)
        return td_loss(q, batch.action, target, tf.ones_like(target)), shown_q
