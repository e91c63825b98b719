"""Blocks of Adam updates, compiled by TensorFlow. Only training imports this module."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import tensorflow as tf

from rasa_rl_policies.agents.environment import Demonstrations
from rasa_rl_policies.agents.network import Backend, Weights

MASKED = -1e9
_HUBER_DELTA = 20.0  # wide, so that values stay means and a rare failure still counts


def _sum_rows(matrix: tf.Variable, places: tf.Tensor) -> tf.Tensor:
    held = tf.where(places > 0)
    ones = tf.SparseTensor(
        tf.stack([held[:, 0], tf.cast(tf.gather_nd(places, held), tf.int64)], axis=1),
        tf.ones_like(held[:, 0], tf.float32),
        (places.shape[0], matrix.shape[0]),
    )
    return tf.sparse.sparse_dense_matmul(ones, matrix)


TENSORFLOW = Backend(tf.nn.relu, _sum_rows, tf.reshape, tf.concat, tf.reduce_max)


def of_action(scores: tf.Tensor, action: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(scores * tf.one_hot(action, scores.shape[1]), axis=1)


def value_errors(value: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    return tf.keras.losses.huber(tf.stop_gradient(target)[:, None], value[:, None], _HUBER_DELTA)


class Learner(ABC):
    def __init__(self, weights: Weights) -> None:
        self._variables = [tf.Variable(array) for array in weights]
        self._learning_rate = tf.Variable(0.0)
        self._optimizer = tf.keras.optimizers.legacy.Adam(self._learning_rate)
        self._compiled_block = tf.function(self._block, autograph=False)

    @property
    def weights(self) -> Weights:
        return [variable.numpy() for variable in self._variables]

    def learn(self, batches: Any, shown: Demonstrations | None, learning_rate: float) -> None:
        """One update for each entry of the first axis."""
        self._learning_rate.assign(np.float32(learning_rate))
        self._compiled_block(batches, shown)

    @abstractmethod
    def _loss(self, batch: Any, shown: Demonstrations | None) -> tf.Tensor: ...

    def _block(self, batches: Any, shown: Demonstrations | None) -> None:
        def update(index: tf.Tensor) -> tuple[tf.Tensor]:
            parts = tf.nest.map_structure(lambda a: a if a is None else a[index], (batches, shown))
            with tf.GradientTape() as tape:
                loss = self._loss(*parts)
            gradients = tape.gradient(loss, self._variables)
            self._optimizer.apply_gradients(zip(gradients, self._variables))
            return (index + 1,)

        updates = batches.action.shape[0]
        tf.while_loop(lambda index: index < updates, update, (0,), parallel_iterations=1)
