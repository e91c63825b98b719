"""One training run on the movie task, tested greedily on every goal after each epoch."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from benchmarks.movie.environment import MovieData, MovieEnvironment
from benchmarks.movie.user import Noise
from rasa_rl_policies.agents.environment import Scores, play
from rasa_rl_policies.agents.exploration import uniform_choice
from rasa_rl_policies.agents.kinds import train_agent
from rasa_rl_policies.agents.network import Weights, best_allowed
from rasa_rl_policies.agents.options import AgentOptions
from rasa_rl_policies.agents.scoring import valuer
from rasa_rl_policies.dialogue.trust import NBest

_TEST_STREAM = 0x7E57


class Arm(NamedTuple):
    options: AgentOptions
    noise: Noise = Noise()
    n_best: NBest = "top"


class Run(NamedTuple):
    curve: list[float]  # success after each epoch
    cpu_seconds: list[float]  # of training, by then
    success: float
    turns: float


def learn(data: MovieData, arm: Arm, seed: int) -> Run:
    curve, seconds, start = [], [], time.process_time()

    def note(scores: Scores, weights: Weights) -> None:
        nonlocal start
        paused = time.process_time()
        seconds.append(paused - start)
        curve.append(final_scores(data, arm, weights, seed, rounds=1)[0])
        start += time.process_time() - paused

    environment = MovieEnvironment(data, arm.noise, arm.n_best)
    weights = train_agent(environment, arm.options, np.random.default_rng(seed), report=note)
    return Run(curve, seconds, *final_scores(data, arm, weights, seed))


def final_scores(
    data: MovieData, arm: Arm, player: Weights | str, seed: int, rounds: int = 10
) -> tuple[float, float]:
    """Success and the system's turns, over `rounds` of every goal. `player` may name a control."""
    environment = MovieEnvironment(data, arm.noise, arm.n_best, every_goal=True)
    size, rng = rounds * len(data.goals), np.random.default_rng([_TEST_STREAM, seed, rounds])
    if isinstance(player, str):
        controls = {"handcrafted": None, "random": lambda seen: uniform_choice(seen.allowed, rng)}
        play(environment, controls[player], size, rng)
    else:
        values = valuer(player, size, arm.options.architecture)
        play(environment, lambda seen: best_allowed(values(seen), seen.allowed), size, rng)
    return environment.success_rate(), float(np.mean([user.turns for user in environment.users]))
