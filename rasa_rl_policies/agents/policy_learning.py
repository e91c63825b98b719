"""The losses of imitation and of PPO (Schulman and others, 2017)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from rasa_rl_policies.agents.environment import Demonstrations
from rasa_rl_policies.agents.learner import MASKED, TENSORFLOW, Learner, of_action, value_errors
from rasa_rl_policies.agents.network import CHOICE_TEMPERATURE, Weights, q_values
from rasa_rl_policies.agents.options import PPOOptions

_LEFT_TO_EXPLORE = 0.05  # the chance that imitation leaves to actions that the teacher never takes


class Taught(NamedTuple):
    features: np.ndarray
    allowed: np.ndarray
    action: np.ndarray
    value: np.ndarray  # the critic's target


class Practised(NamedTuple):
    features: np.ndarray
    allowed: np.ndarray
    action: np.ndarray
    value: np.ndarray
    log_chance: np.ndarray  # of the action, when it was taken
    advantage: np.ndarray


def clipped_loss(ratio: tf.Tensor, advantage: tf.Tensor, clip_range: float) -> tf.Tensor:
    """Nothing is gained by moving an action's chance further than `clip_range`."""
    clipped = tf.clip_by_value(ratio, 1 - clip_range, 1 + clip_range)
    return -tf.reduce_mean(tf.minimum(ratio * advantage, clipped * advantage))


class PolicyLearner(Learner):
    """The critic is a network of its own, as its large errors would drown the actor's."""

    def __init__(self, actor: Weights, critic: Weights, options: PPOOptions) -> None:
        super().__init__([*actor, *critic])
        self._options, self._split = options, len(actor)

    @property
    def actor_and_critic(self) -> tuple[Weights, Weights]:
        weights = self.weights
        return weights[: self._split], weights[self._split :]

    def _loss(self, batch: Taught | Practised, shown: Demonstrations | None) -> tf.Tensor:
        value = q_values(self._variables[self._split :], batch.features, TENSORFLOW)[:, 0]
        loss = tf.reduce_mean(value_errors(value, batch.value))
        log_chances = self._log_chances(batch)
        if isinstance(batch, Taught):
            allowed = tf.cast(batch.allowed, tf.float32)
            evenly = allowed / tf.reduce_sum(allowed, axis=1, keepdims=True)
            wanted = tf.one_hot(batch.action, allowed.shape[1])
            wanted += _LEFT_TO_EXPLORE * (evenly - wanted)
            loss -= tf.reduce_mean(tf.reduce_sum(wanted * log_chances, axis=1))
        else:
            ratio = tf.exp(of_action(log_chances, batch.action) - batch.log_chance)
            entropy = -tf.reduce_sum(tf.exp(log_chances) * log_chances, axis=1)
            loss += clipped_loss(ratio, batch.advantage, self._options.clip_range)
            loss -= self._options.ent_coef * tf.reduce_mean(entropy)
        if shown is not None:
            loss -= tf.reduce_mean(of_action(self._log_chances(shown), shown.action))
        return loss

    def _log_chances(self, batch: Taught | Practised | Demonstrations) -> tf.Tensor:
        scores = q_values(self._variables[: self._split], batch.features, TENSORFLOW)
        return tf.nn.log_softmax(tf.where(batch.allowed, scores / CHOICE_TEMPERATURE, MASKED))
