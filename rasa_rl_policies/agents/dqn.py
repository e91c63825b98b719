"""DQN-DM and DRPO-DM (Nishimoto, 2023): warm up on a teacher, then practise and replay."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from rasa_rl_policies.agents.environment import (
    Demonstrations,
    Environment,
    Observation,
    Report,
    play,
    sample,
)
from rasa_rl_policies.agents.exploration import (
    epsilon_greedy_choice,
    falling,
    softmax_choice,
)
from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.options import DIPOptions, DQNOptions
from rasa_rl_policies.agents.q_learning import QLearner
from rasa_rl_policies.agents.recurrent_learning import RecurrentQLearner
from rasa_rl_policies.agents.replay import Replay
from rasa_rl_policies.agents.scoring import valuer
from rasa_rl_policies.agents.slotwise_learning import SlotwiseQLearner
from rasa_rl_policies.dialogue.batch import one_hot

_TEACHERS_LEAD = 2.0  # in reward
_COOLING_SHARE = 0.6  # of the epochs; exploration stays at its lowest after that
_FIRST_FLUSH_SUCCESS = 0.3  # Li, Chen and Li (2017)


def train_dqn(
    environment: Environment,
    options: DQNOptions,
    rng: np.random.Generator,
    demonstrations: Demonstrations | None,
    start: Weights,
    report: Report,
) -> Weights:
    size = environment.epoch
    tilt = options.rare_reward_tilt if isinstance(options, DIPOptions) else 0
    weights, learner, replay = start, None, Replay(options.replay_size, tilt)
    block = min(options.target_update_interval, size.updates)

    if options.warm_up_dialogues:
        replay.protect(play(environment, None, options.warm_up_dialogues, rng).steps)
    best_success = _FIRST_FLUSH_SUCCESS
    for epoch in range(options.epochs):
        values = valuer(weights, size.dialogues, options.architecture)
        if options.heeds_teacher and not learner:
            values = partial(_teachers_values, environment)
        explore = partial(_explore, values, options, epoch / options.epochs / _COOLING_SHARE, rng)
        practice, scores = play(environment, explore, size.dialogues, rng, options.heeds_teacher)
        if options.flush_replay and scores.success > best_success:
            best_success = scores.success
            replay.flush()
        replay.add(practice)

        learner = learner or _learner(start, options, practice.features)
        del practice  # before the next epoch's is made
        for done in range(0, size.updates, block):
            shown = [
                demonstrations and sample(demonstrations, size.demonstrations, rng)
                for _ in range(block)
            ]
            progress = (epoch + done / size.updates) / options.epochs
            learner.learn(replay, shown, options.learning_rate_at(progress), rng)
        weights = learner.weights
        report(scores, weights)
    return weights


def _teachers_values(environment: Environment, seen: Observation) -> np.ndarray:
    """What to explore around, before the network has learned anything."""
    return _TEACHERS_LEAD * one_hot(environment.teacher_actions(), environment.action_count)


def _learner(start: Weights, options: DQNOptions, typical_features: np.ndarray) -> QLearner:
    if isinstance(options, DIPOptions):
        typical = typical_features if options.standardise_inputs else np.ones_like(typical_features)
        return SlotwiseQLearner(start, options, typical)
    return (RecurrentQLearner if options.architecture == "recurrent" else QLearner)(start, options)


def _explore(
    values: Callable[[Observation], np.ndarray],
    options: DQNOptions,
    progress: float,
    rng: np.random.Generator,
    seen: Observation,
) -> np.ndarray:
    q = values(seen)
    if options.exploration == "softmax":
        temperature = falling(options.temperature_start, options.temperature_end, progress)
        return softmax_choice(q, seen.allowed, temperature, rng)
    epsilon = falling(options.epsilon_start, options.epsilon_end, progress)
    return epsilon_greedy_choice(q, seen.allowed, epsilon, rng)
