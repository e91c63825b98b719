"""PPO with generalised advantage estimation, after imitating a teacher (VMLE)."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.special import log_softmax

from rasa_rl_policies.agents.environment import (
    Demonstrations,
    Environment,
    Observation,
    Report,
    Transitions,
    play,
    sample,
)
from rasa_rl_policies.agents.exploration import softmax_choice
from rasa_rl_policies.agents.network import CHOICE_TEMPERATURE, Weights, initial_weights, q_values
from rasa_rl_policies.agents.options import PPOOptions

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
    # TensorFlow takes seconds to load.
    from rasa_rl_policies.agents.policy_learning import PolicyLearner, Practised, Taught

    size = environment.epoch
    critic = initial_weights(environment.feature_count, options.hidden_layers, 1, rng)
    learner = PolicyLearner(start, critic, options)
    imitating = 0 if options.imitation_only else options.imitation_epochs
    for epoch in range(-imitating, options.epochs):
        actor, critic = learner.actor_and_critic
        is_taught = options.imitation_only or epoch < 0
        act = partial(_explore, actor, rng)
        steps, allowed, scores = play(environment, None if is_taught else act, size.dialogues, rng)

        values = q_values(critic, steps.features)[:, 0]
        gains = advantages(steps, values, options.gamma, options.gae_lambda)
        batch: Taught | Practised = Taught(steps.features, allowed, steps.action, values + gains)
        if not is_taught:
            logits = np.where(allowed, q_values(actor, steps.features), -np.inf)
            log_chances = log_softmax(logits / CHOICE_TEMPERATURE, axis=1)
            taken = log_chances[np.arange(len(allowed)), steps.action]
            scaled = (gains - gains.mean()) / np.float32(max(gains.std(), _LEAST_SPREAD))
            batch = Practised(*batch[:4], taken, scaled)

        learner.learn(
            sample(batch, (size.updates, options.batch_size), rng),
            demonstrations and sample(demonstrations, (size.updates, size.demonstrations), rng),
            options.learning_rate_at(max(epoch, 0) / options.epochs),
        )
        if options.imitation_only:  # the teacher's scores would say nothing of the agent
            scores = play(environment, act, size.dialogues // 4 + 1, rng).scores
        if epoch >= 0:
            report(scores, learner.actor_and_critic[0])
    return learner.actor_and_critic[0]


def advantages(steps: Transitions, values: np.ndarray, gamma: float, decay: float) -> np.ndarray:
    """GAE (Schulman and others, 2016), over whole dialogues whose steps lie together in order."""
    assert steps.ended[-1] and steps.reward.shape == values.shape
    gains = steps.reward + gamma * np.where(steps.ended, 0, np.roll(values, -1)) - values
    at = np.flatnonzero(steps.ended)
    while len(at):
        at = at[~steps.ended[at - 1]] - 1
        gains[at] += gamma * decay * gains[at + 1]
    return gains


def _explore(actor: Weights, rng: np.random.Generator, seen: Observation) -> np.ndarray:
    return softmax_choice(q_values(actor, seen.features), seen.allowed, CHOICE_TEMPERATURE, rng)
