"""Double Q-learning's updates. Each `_slope` is a loss's derivative at the Q-values."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rasa_rl_policies.agents.adam import Adam
from rasa_rl_policies.agents.environment import Demonstrations, Steps
from rasa_rl_policies.agents.network import Scored, Weights, best_allowed, q_network
from rasa_rl_policies.agents.options import DQNOptions
from rasa_rl_policies.agents.replay import Replay

_DEMONSTRATION_MARGIN = 0.5
_TEACHER_MARGIN = 0.3


def double_q_target(
    now: Steps, after: Steps, next_online: np.ndarray, next_target: np.ndarray, gamma: float
) -> np.ndarray:
    """The online network picks the next action, and the target network values it."""
    best = best_allowed(next_online, after.allowed)
    return now.reward + gamma * next_target[np.arange(len(best)), best] * ~now.ended


def huber_slope(
    q: np.ndarray, action: np.ndarray, target: np.ndarray, huber_delta: float
) -> np.ndarray:
    """Of the mean loss. Errors past `huber_delta` count as no more than that."""
    slope, rows = np.zeros_like(q), np.arange(len(q))
    slope[rows, action] = (q[rows, action] - target).clip(-huber_delta, huber_delta) / len(q)
    return slope


def margin_slope(
    q: np.ndarray, allowed: np.ndarray, action: np.ndarray, margin: float | np.ndarray
) -> np.ndarray:
    """Zero once each action leads every other allowed one by `margin` (DQfD)."""
    slope, rows, handicapped = np.zeros_like(q), np.arange(len(q)), q.copy()
    handicapped[rows, action] -= margin
    slope[rows, best_allowed(handicapped, allowed)] = 1 / len(q)
    slope[rows, action] -= 1 / len(q)
    return slope


class QLearner:
    def __init__(self, weights: Weights, options: DQNOptions) -> None:
        self._adam, self._options = Adam(weights), options

    @property
    def weights(self) -> Weights:
        return [array.copy() for array in self._online()]

    def learn(
        self,
        replay: Replay,
        shown: list[Demonstrations | None],
        learning_rate: float,
        rng: np.random.Generator,
    ) -> None:
        """One update for each of `shown`. The target network is the one that they start from."""
        target = self.weights
        for places, lesson in zip(self._draw(replay, len(shown), rng), shown):
            self._adam.step(self._gradients(replay, places, lesson, target), learning_rate)

    def _draw(self, replay: Replay, updates: int, rng: np.random.Generator) -> np.ndarray:
        return replay.draw((updates, self._options.batch_size), rng)

    def _gradients(
        self, replay: Replay, places: np.ndarray, shown: Demonstrations | None, target: Weights
    ) -> Weights:
        now, after, online = replay[places], replay[replay.following(places)], self._online()
        next_q = (self._network(weights, after.features).scores for weights in (online, target))
        features = np.concatenate([now.features, shown.features]) if shown else now.features
        q, gradients = self._network(online, features)
        return gradients(self._slope(q, now, after, next_q, shown))

    def _slope(
        self,
        q: np.ndarray,
        now: Steps,
        after: Steps,
        next_q: Iterable[np.ndarray],
        shown: Demonstrations | None,
    ) -> np.ndarray:
        """`q` has a row for each of the steps, and then one for each demonstration.

        `next_q` holds the online network's values at the steps `after`, then the target's.
        """
        options, (next_online, next_target) = self._options, next_q
        q, shown_q = q[: len(now.action)], q[len(now.action) :]
        target = double_q_target(now, after, next_online, next_target, options.gamma)
        slope = huber_slope(q, now.action, target, options.huber_delta)
        if options.heeds_teacher:
            advised = margin_slope(q, now.allowed, now.advice, _TEACHER_MARGIN)
            slope += options.teacher_weight * advised
        if not shown:
            return slope
        rivals = np.maximum(shown.allowed.sum(axis=1, dtype=np.float32) - 1, 1)
        margin = _DEMONSTRATION_MARGIN + options.crowd_margin * np.log(rivals)
        taught = margin_slope(shown_q, shown.allowed, shown.action, margin)
        return np.concatenate([slope, taught])

    def _online(self) -> Weights:
        return self._adam.weights

    def _network(self, weights: Weights, features: np.ndarray) -> Scored:
        return q_network(weights, features)
