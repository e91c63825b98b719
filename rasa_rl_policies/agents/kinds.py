"""Training an agent of any kind. The type of its options says which."""

from __future__ import annotations

import numpy as np
from threadpoolctl import threadpool_limits

from rasa_rl_policies.agents.dqn import train_dqn
from rasa_rl_policies.agents.environment import Demonstrations, Environment, Report
from rasa_rl_policies.agents.gaussian_process import prior_weights
from rasa_rl_policies.agents.gp_sarsa import members_of, train_gp_sarsa
from rasa_rl_policies.agents.network import Weights, initial_weights
from rasa_rl_policies.agents.options import (
    AgentOptions,
    DQNOptions,
    GPSarsaOptions,
    NetworkOptions,
    PPOOptions,
)
from rasa_rl_policies.agents.ppo import train_ppo
from rasa_rl_policies.agents.recurrent import initial_recurrent_weights
from rasa_rl_policies.agents.slotwise import initial_slotwise_weights


def train_agent(
    environment: Environment,
    options: AgentOptions,
    rng: np.random.Generator,
    demonstrations: Demonstrations | None = None,
    start: Weights | None = None,
    report: Report = lambda scores, weights: None,
) -> Weights:
    """`start` is a trained agent's weights, to carry on from."""
    weights = start or fresh_weights(environment, options, rng)
    # Threads gain nothing on matrices this small, and their number could change the rounding.
    with threadpool_limits(1, "blas"):
        if isinstance(options, DQNOptions):
            return train_dqn(environment, options, rng, demonstrations, weights, report)
        if isinstance(options, GPSarsaOptions):
            return train_gp_sarsa(environment, options, rng, weights, report)
        assert isinstance(options, PPOOptions)
        if start:  # imitating the teacher again would undo its practice
            options = options.copy(update={"imitation_epochs": 0})
        return train_ppo(environment, options, rng, demonstrations, weights, report)


def fresh_weights(
    environment: Environment, options: AgentOptions, rng: np.random.Generator
) -> Weights:
    if isinstance(options, GPSarsaOptions):
        return prior_weights(environment.shape, len(members_of(environment, options)))
    assert isinstance(options, NetworkOptions)
    if options.architecture == "slotwise":
        return initial_slotwise_weights(environment.shape, options.hidden_layers, rng)
    initial = initial_recurrent_weights if options.architecture == "recurrent" else initial_weights
    return initial(environment.feature_count, options.hidden_layers, environment.action_count, rng)
