"""The updates of imitation and of PPO (Schulman and others, 2017).

Each `_slope` is a mean loss's derivative at the logits.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rasa_rl_policies.agents.adam import Adam
from rasa_rl_policies.agents.environment import Demonstrations
from rasa_rl_policies.agents.network import CHOICE_TEMPERATURE, Weights, q_network
from rasa_rl_policies.agents.options import PPOOptions
from rasa_rl_policies.agents.q_learning import huber_slope

_LEFT_TO_EXPLORE = 0.05  # the chance that imitation leaves to actions that the teacher never takes
_MASKED = np.float32(-1e9)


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


def log_chances(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    # In Fortran order, reducing over a few actions is several times faster.
    logits = np.asfortranarray(np.where(allowed, scores / CHOICE_TEMPERATURE, _MASKED))
    logits -= logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def imitation_slope(logs: np.ndarray, shown: Taught | Demonstrations, spare: float) -> np.ndarray:
    """Of the cross-entropy with the actions, less a `spare` chance that all allowed ones share."""
    slope = np.exp(logs)
    slope -= shown.allowed * (spare / shown.allowed.sum(axis=1, keepdims=True)).astype(logs.dtype)
    slope[np.arange(len(logs)), shown.action] -= 1 - spare
    return slope / len(logs)


def clipped_slope(logs: np.ndarray, batch: Practised, clip_range: float) -> np.ndarray:
    """Nothing is gained by moving an action's chance further than `clip_range`."""
    rows = np.arange(len(logs))
    ratio = np.exp(logs[rows, batch.action] - batch.log_chance)
    pull = ratio * batch.advantage * ((ratio - 1) * np.sign(batch.advantage) < clip_range)
    slope = np.exp(logs) * pull[:, None]
    slope[rows, batch.action] -= pull
    return slope / len(logs)


def entropy_slope(logs: np.ndarray) -> np.ndarray:
    chances = np.exp(logs)
    return chances * ((chances * logs).sum(axis=1, keepdims=True) - logs) / len(logs)


class PolicyLearner:
    """The critic is a network of its own, as its large errors would drown the actor's."""

    def __init__(self, actor: Weights, critic: Weights, options: PPOOptions) -> None:
        self._adam, self._options = Adam([*actor, *critic]), options
        self.actor, self.critic = self._adam.weights[: len(actor)], self._adam.weights[len(actor) :]

    def update(
        self, batch: Taught | Practised, shown: Demonstrations | None, learning_rate: float
    ) -> None:
        options, count = self._options, len(batch.action)
        features = np.concatenate([batch.features, shown.features]) if shown else batch.features
        actor, critic = q_network(self.actor, features), q_network(self.critic, batch.features)
        logs = log_chances(actor.scores[:count], batch.allowed)
        if isinstance(batch, Taught):
            slope = imitation_slope(logs, batch, _LEFT_TO_EXPLORE)
        else:
            slope = clipped_slope(logs, batch, options.clip_range)
            slope -= options.ent_coef * entropy_slope(logs)
        if shown:
            shown_logs = log_chances(actor.scores[count:], shown.allowed)
            slope = np.concatenate([slope, imitation_slope(shown_logs, shown, 0)])
        errors = huber_slope(critic.scores, np.zeros(count, int), batch.value, options.huber_delta)
        gradients = [*actor.gradients(slope / CHOICE_TEMPERATURE), *critic.gradients(errors)]
        self._adam.step(gradients, learning_rate)
