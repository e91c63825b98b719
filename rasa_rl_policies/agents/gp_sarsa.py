"""GP-SARSA (Engel, Mannor and Meir, 2005), alone or as a committee (Gašić and others, 2015).

Its noise model makes it the same as regression on each step's return, which is how it is solved.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from rasa_rl_policies.agents.environment import (
    Environment,
    Observation,
    Report,
    Scores,
    Steps,
    play,
)
from rasa_rl_policies.agents.gaussian_process import SparseProcess, points_of, posterior, shape_of
from rasa_rl_policies.agents.mixture import Mixture
from rasa_rl_policies.agents.network import Weights, best_allowed
from rasa_rl_policies.agents.options import GPSarsaOptions


class GPSarsaLearner:
    """Updates one member's part of `weights` in place."""

    def __init__(self, weights: Weights, member: int, options: GPSarsaOptions) -> None:
        self._shape, self._gamma = shape_of(weights), options.gamma
        self.processes = [
            SparseProcess(mean, covariance, options.noise, options.dictionary_threshold)
            for means, covariances in (weights[:2], weights[2:])
            for mean, covariance in zip(means[member], covariances[member])
        ]

    def learn(self, steps: Steps) -> None:
        shape, returns = self._shape, _returns(steps, self._gamma)
        general, paired = points_of(shape, steps.features)
        slot, slot_act = np.divmod(steps.action - shape.general_acts, max(shape.slot_acts, 1))
        acts = np.where(slot < 0, steps.action, shape.general_acts + slot_act)
        for act in np.unique(acts):
            at = np.flatnonzero(acts == act)
            points = general[at] if act < shape.general_acts else paired[at, slot[at]]
            self.processes[act].observe(points.astype(float), returns[at])


def members_of(environment: Environment, options: GPSarsaOptions) -> list[Environment]:
    if options.variant != "committee":
        return [environment]
    assert isinstance(environment, Mixture)
    return list(environment.members)


def train_gp_sarsa(
    environment: Environment,
    options: GPSarsaOptions,
    rng: np.random.Generator,
    start: Weights,
    report: Report,
) -> Weights:
    weights, members = [array.copy() for array in start], members_of(environment, options)
    learners = [GPSarsaLearner(weights, member, options) for member in range(len(members))]
    explore = partial(_thompson_choice, weights, options.exploration_scale, rng)
    size = max(1, environment.epoch.dialogues // len(members))
    for _ in range(options.epochs):
        scores = []
        for member, learner in zip(members, learners):
            played = play(member, explore, size, rng)
            learner.learn(played.steps)
            scores.append(played.scores)
        report(Scores(*np.mean(scores, axis=0)), weights)
    return weights


def _thompson_choice(
    weights: Weights, scale: float, rng: np.random.Generator, seen: Observation
) -> np.ndarray:
    mean, variance = posterior(weights, seen.features)
    return best_allowed(rng.normal(mean, scale * np.sqrt(variance)), seen.allowed)


def _returns(steps: Steps, gamma: float) -> np.ndarray:
    returns, later = [], 0.0
    for reward, ended in zip(steps.reward[::-1].tolist(), steps.ended[::-1].tolist()):
        later = reward + (0 if ended else gamma * later)
        returns.append(later)
    return np.array(returns[::-1])
