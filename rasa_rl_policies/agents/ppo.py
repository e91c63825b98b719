"""PPO with generalised advantage estimation, after imitating a teacher (VMLE)."""

from __future__ import annotations

from functools import partial

import numpy as np

from rasa_rl_policies.agents.environment import (
    Demonstrations,
    Environment,
    Observation,
    Report,
    Steps,
    play,
    sample,
)
from rasa_rl_policies.agents.exploration import softmax_choice
from rasa_rl_policies.agents.network import CHOICE_TEMPERATURE, Weights, initial_weights, q_values
from rasa_rl_policies.agents.options import PPOOptions
from rasa_rl_policies.agents.policy_learning import PolicyLearner, Practised, Taught, log_chances

_ROWS_AT_ONCE = 2000
_LEAST_SPREAD = 0.1  # of the advantages; where nearly all goes right, their spread is only noise


def train_ppo(
    environment: Environment,
    options: PPOOptions,
    rng: np.random.Generator,
    demonstrations: Demonstrations | None,
    start: Weights,
    report: Report,
) -> Weights:
    """Returns the actor, which has a Q-network's shape: its best action has the highest score."""
    size = environment.epoch
    critic = initial_weights(environment.feature_count, options.hidden_layers, 1, rng)
    learner = PolicyLearner(start, critic, options)
    actor, critic = learner.actor, learner.critic
    act = partial(_explore, actor, rng)
    imitating = 0 if options.imitation_only else options.imitation_epochs
    for epoch in range(-imitating, options.epochs):
        is_taught = options.imitation_only or epoch < 0
        steps, scores = play(environment, None if is_taught else act, size.dialogues, rng)

        values = q_values(critic, steps.features)[:, 0]
        gains = advantages(steps, values, options.gamma, options.gae_lambda)
        batch: Taught | Practised = Taught(*steps[:3], values + gains)
        if not is_taught:
            scaled = (gains - gains.mean()) / np.float32(max(gains.std(), _LEAST_SPREAD))
            batch = Practised(*batch[:4], _log_chances_taken(actor, steps), scaled)

        rate = options.learning_rate_at(max(epoch, 0) / options.epochs)
        for _ in range(size.updates):
            shown = demonstrations and sample(demonstrations, size.demonstrations, rng)
            learner.update(sample(batch, options.batch_size, rng), shown, rate)
        del steps, batch  # before the next epoch's are made
        if options.imitation_only:  # the teacher's scores would say nothing of the agent
            scores = play(environment, act, size.dialogues // 4 + 1, rng).scores
        if epoch >= 0:
            report(scores, actor)
    return actor


def advantages(steps: Steps, values: np.ndarray, gamma: float, decay: float) -> np.ndarray:
    """GAE (Schulman and others, 2016), over whole dialogues whose steps lie together in order."""
    assert steps.ended[-1] and steps.reward.shape == values.shape
    gains = steps.reward + gamma * np.where(steps.ended, 0, np.roll(values, -1)) - values
    at = np.flatnonzero(steps.ended)
    while len(at):
        at = at[~steps.ended[at - 1]] - 1
        gains[at] += gamma * decay * gains[at + 1]
    return gains


def _log_chances_taken(actor: Weights, steps: Steps) -> np.ndarray:
    taken = []
    for first in range(0, len(steps.action), _ROWS_AT_ONCE):
        features, allowed, action = (part[first : first + _ROWS_AT_ONCE] for part in steps[:3])
        logs = log_chances(q_values(actor, features), allowed)
        taken.append(logs[np.arange(len(action)), action])
    return np.concatenate(taken)


def _explore(actor: Weights, rng: np.random.Generator, seen: Observation) -> np.ndarray:
    return softmax_choice(q_values(actor, seen.features), seen.allowed, CHOICE_TEMPERATURE, rng)
