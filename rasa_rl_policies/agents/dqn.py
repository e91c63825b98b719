"""DQN-DM and DRPO-DM (Nishimoto, 2023): warm up on a teacher, then practise and replay."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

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
from rasa_rl_policies.agents.recurrent import STRETCH
from rasa_rl_policies.agents.replay import Replay
from rasa_rl_policies.agents.scoring import valuer

if TYPE_CHECKING:
    from rasa_rl_policies.agents.q_learning import QLearner

_USUAL_STEPS = 6  # of a stretch, that lie within a dialogue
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
    size, recurrent = environment.epoch, options.architecture == "recurrent"
    tilt = options.rare_reward_tilt if isinstance(options, DIPOptions) else 0
    weights, learner, replay = start, None, Replay(options.replay_size, tilt)
    if options.warm_up_dialogues:
        replay.add(play(environment, None, options.warm_up_dialogues, rng).steps)
        replay.protect()

    block = min(options.target_update_interval, size.updates)
    stretches = math.ceil(options.batch_size / _USUAL_STEPS)
    best_success = _FIRST_FLUSH_SUCCESS
    for epoch in range(options.epochs):
        progress = epoch / options.epochs
        values = valuer(weights, size.dialogues, options.architecture)
        explore = partial(_explore, values, options, progress / _COOLING_SHARE, rng)
        practice, _, scores = play(environment, explore, size.dialogues, rng)
        if options.flush_replay and scores.success > best_success:
            best_success = scores.success
            replay.flush()
        replay.add(practice)

        learner = learner or _learner(start, options, practice.features)
        learning_rate = options.learning_rate_at(progress)
        for _ in range(math.ceil(size.updates / block)):
            batches = (
                replay.sample_stretches(block, stretches, STRETCH, rng)
                if recurrent
                else replay.sample((block, options.batch_size), rng)
            )
            shown = demonstrations and sample(demonstrations, (block, size.demonstrations), rng)
            learner.learn(batches, shown, learning_rate)
        weights = learner.weights
        report(scores, weights)
    return weights


def _learner(start: Weights, options: DQNOptions, typical_features: np.ndarray) -> QLearner:
    # TensorFlow takes seconds to load.
    from rasa_rl_policies.agents.q_learning import QLearner
    from rasa_rl_policies.agents.recurrent_learning import RecurrentQLearner
    from rasa_rl_policies.agents.slotwise_learning import SlotwiseQLearner

    if isinstance(options, DIPOptions):
        typical = typical_features if options.standardise_inputs else np.ones_like(typical_features)
        return SlotwiseQLearner(start, options.gamma, typical)
    recurrent = options.architecture == "recurrent"
    return (RecurrentQLearner if recurrent else QLearner)(start, options.gamma)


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
