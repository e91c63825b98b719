"""One training run on the movie task, tested greedily on every goal after each epoch."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from benchmarks.movie.environment import MovieData, MovieEnvironment
from benchmarks.movie.user import Noise
from rasa_rl_policies.agents.environment import Scores, play
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import Weights, best_allowed
from rasa_rl_policies.agents.options import AgentOptions
from rasa_rl_policies.agents.recurrent import valuer
from rasa_rl_policies.dialogue.trust import NBest

_TEST_STREAM = 0x7E57
_FINAL_ROUNDS = 10  # of every goal


class Arm(NamedTuple):
    options: AgentOptions
    noise: Noise = Noise()
    n_best: NBest = "top"


class Run(NamedTuple):
    practice: list[float]  # success by epoch, exploration included
    greedy: list[float]
    cpu_seconds: list[float]  # of training, by the end of each epoch
    success: float
    turns: float


def test(
    data: MovieData, arm: Arm, weights: Weights | None, rounds: int, seed: int
) -> tuple[float, float]:
    """Success and the system's turns. With no weights, the handcrafted policy plays."""
    environment, size = (
        MovieEnvironment(data, arm.noise, arm.n_best, True),
        rounds * len(data.goals),
    )
    values = valuer(weights or [], size, arm.options.recurrent)
    act = (lambda seen: best_allowed(values(seen), seen.allowed)) if weights else None
    play(environment, act, size, np.random.default_rng([_TEST_STREAM, seed, rounds]))
    return environment.success_rate(), float(np.mean([user.turns for user in environment.users]))


def learn(data: MovieData, arm: Arm, seed: int) -> Run:
    import tensorflow  # noqa: F401  # loading it is no part of the training time

    epochs: list[tuple[float, float, float]] = []
    start = time.process_time()

    def note(scores: Scores, weights: Weights) -> None:
        nonlocal start
        paused = time.process_time()
        epochs.append((scores.success, test(data, arm, weights, 1, seed)[0], paused - start))
        start += time.process_time() - paused

    environment = MovieEnvironment(data, arm.noise, arm.n_best)
    weights = train_agent(environment, arm.options, np.random.default_rng(seed), report=note)
    practice, greedy, seconds = map(list, zip(*epochs))
    return Run(practice, greedy, seconds, *test(data, arm, weights, _FINAL_ROUNDS, seed))
