"""Double Q-learning's losses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from rasa_rl_policies.agents.environment import Demonstrations, Transitions
from rasa_rl_policies.agents.learner import MASKED, TENSORFLOW, Learner, of_action, value_errors
from rasa_rl_policies.agents.network import Weights, q_values

_DEMONSTRATION_MARGIN = 0.5


def double_q_target(
    batch: Transitions, next_online: tf.Tensor, next_target: tf.Tensor, gamma: float
) -> tf.Tensor:
    """The online network picks the next action, and the target network values it."""
    best = tf.argmax(tf.where(batch.next_allowed, next_online, MASKED), axis=1)
    onward = tf.gather(next_target, best, batch_dims=1)
    return batch.reward + gamma * tf.where(batch.ended, 0.0, onward)


def td_loss(q: tf.Tensor, action: tf.Tensor, target: tf.Tensor, weight: tf.Tensor) -> tf.Tensor:
    each = value_errors(of_action(q, action), target)
    return tf.reduce_sum(weight * each) / tf.maximum(tf.reduce_sum(weight), 1)


def margin_loss(q: tf.Tensor, shown: Demonstrations, margin: float) -> tf.Tensor:
    """Zero once each demonstrated action leads every other allowed one by `margin` (DQfD)."""
    is_shown = tf.one_hot(shown.action, q.shape[1])
    rival = tf.reduce_max(tf.where(shown.allowed, q + margin * (1 - is_shown), MASKED), axis=1)
    return tf.reduce_mean(rival - of_action(q, shown.action))


class QLearner(Learner):
    """The target network is refreshed after each block."""

    def __init__(self, weights: Weights, gamma: float) -> None:
        super().__init__(weights)
        self._gamma = gamma
        self._online, self._target = self._variables, [tf.Variable(array) for array in weights]

    def _block(self, batches: Any, shown: Demonstrations | None) -> None:
        super()._block(batches, shown)
        for target, online in zip(self._target, self._online):
            target.assign(online)

    def _loss(self, batch: Any, shown: Demonstrations | None) -> tf.Tensor:
        loss, shown_q = self._losses(batch, shown)
        return loss if shown is None else loss + margin_loss(shown_q, shown, _DEMONSTRATION_MARGIN)

    def _losses(
        self, batch: Any, shown: Demonstrations | None
    ) -> tuple[tf.Tensor, tf.Tensor | None]:
        """The temporal-difference loss, and the Q-values of the demonstrations."""
        target = double_q_target(
            batch,
            self._q_values(self._online, batch.next_features),
            self._q_values(self._target, batch.next_features),
            self._gamma,
        )
        q = self._q_values(self._online, batch.features)
        shown_q = None if shown is None else self._q_values(self._online, shown.features)
        return td_loss(q, batch.action, target, tf.ones_like(target)), shown_q

    def _q_values(self, variables: Sequence[tf.Variable], features: tf.Tensor) -> tf.Tensor:
        return q_values(variables, features, TENSORFLOW)
