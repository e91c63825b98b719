"""Scoring a policy on simulated users, with 95% intervals."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from rasa_rl_policies.agents.exploration import uniform_choice
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.dialogues import Decider, Dialogues
from rasa_rl_policies.simulation.users import World

Z_95 = 1.96
_BATCH = 25_000
_EVALUATION_STREAM = 0xE7A1  # keeps these users apart from those that any seed trains on


@dataclass
class Outcomes:
    """One entry per dialogue."""

    success: np.ndarray
    turns: np.ndarray
    reward: np.ndarray
    shares_a_value: np.ndarray | None = None  # between the tasks of its goal

    def summary(self) -> dict[str, Any]:
        return {
            "success": float(self.success.mean()),
            "turns": float(self.turns.mean()),
            "reward": float(self.reward.mean()),
            "intervals": {
                "success": wilson_interval(int(self.success.sum()), len(self.success)),
                "turns": mean_interval(self.turns),
                "reward": mean_interval(self.reward),
            },
        }


def simulate(
    tasks: Sequence[Task],
    decide: Decider,
    dialogues: int,
    seed: int,
    world: World | None = None,
    habits: Habits | None = None,
) -> Outcomes:
    """The same seed gives the same users, whichever policy they meet."""
    parts = []
    for _, size, rng in user_batches(dialogues, seed):
        with threadpool_limits(1, "blas"):  # more would only spin between the small products
            played = Dialogues(tasks, size, rng, world, habits).play(decide)
        parts.append((played.success, played.turns, played.reward, played.shares_a_value))
    return Outcomes(*map(np.concatenate, zip(*parts)))


def user_batches(dialogues: int, seed: int) -> Iterator[tuple[int, int, np.random.Generator]]:
    """The number of each batch's first user, its size, and what to draw its users from."""
    for first in range(0, dialogues, _BATCH):
        rng = np.random.default_rng([_EVALUATION_STREAM, seed, first])
        yield first, min(_BATCH, dialogues - first), rng


def random_decider(tasks: Sequence[Task], seed: int) -> Decider:
    """The control that shows how much the masks do by themselves."""
    rng = np.random.default_rng(seed)
    return lambda task, belief, _: uniform_choice(allowed_plans(tasks[task], belief), rng)


def evaluate(team: Team, dialogues: int, seed: int, error_rate: float = 0.0) -> dict[str, Any]:
    """A team's scores beside the two controls', all on the same users."""
    task_set, world = team.task_set, World(error_rate, shared=team.habits.shared)
    own, handcrafted, random = (
        simulate(task_set.tasks, decide, dialogues, seed, world, team.habits)
        for decide in (team.decide, Team(task_set).decide, random_decider(task_set.tasks, seed))
    )
    extra_turns = own.turns - handcrafted.turns
    return {
        "dialogues": dialogues,
        "seed": seed,
        "error_rate": error_rate,
        **own.summary(),
        "turns_over_handcrafted": {
            "mean": float(extra_turns.mean()),
            "interval": mean_interval(extra_turns),
        },
        "controls": {"handcrafted": handcrafted.summary(), "random": random.summary()},
    }


def wilson_interval(successes: float, trials: float) -> tuple[float, float]:
    """Unlike the normal interval, it stays wide at 100%."""
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    half = (
        Z_95
        * math.sqrt(successes * max(trials - successes, 0) / trials + Z_95**2 / 4)
        / (trials + Z_95**2)
    )
    return max(0.0, centre - half), min(1.0, centre + half)


def mean_interval(samples: np.ndarray) -> tuple[float, float]:
    half = Z_95 * samples.std(ddof=len(samples) > 1) / math.sqrt(len(samples))
    return float(samples.mean() - half), float(samples.mean() + half)
