"""The example's agents under misunderstanding, and what carrying values between tasks saves."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks import EXAMPLE_TASKS, ROOT, SEEDS
from benchmarks.handcrafted import BEST
from benchmarks.tables import print_table
from benchmarks.training import trained_team
from rasa_rl_policies.evaluation.scores import Outcomes, mean_interval, random_decider, simulate
from rasa_rl_policies.evaluation.tables import score_table
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.errors import INTENT_ERRORS, SLOT_ERRORS, ErrorMix
from rasa_rl_policies.simulation.users import World

DIALOGUES = 2000
DCDA = {"name": "rasa_rl_policies.DCDAPolicy", "slot_sharing": True}
SYSTEMS: dict[str, dict[str, Any]] = {
    "DQN": {},
    "DRQN": {"agent": "drqn"},
    "DQN, top only": {"n_best": "top"},
    "DRQN, top only": {"agent": "drqn", "n_best": "top"},
}
MIXES = {"All": ErrorMix(), "Intent": INTENT_ERRORS, "Slot": SLOT_ERRORS}
SHARING_DIALOGUES = 10 * DIALOGUES  # only about a tenth of goals turn out to share a value


def run(options: Namespace) -> None:
    teams = {}
    for system, settings in SYSTEMS.items():
        teams[system] = [_trained(DCDA | settings | {"random_seed": seed}) for seed in SEEDS]
        if system == "DQN":
            _against_controls(teams[system])
            _sharing(teams[system])
    _recurrence(teams)


def _trained(policy: dict[str, Any]) -> Team:
    with TemporaryDirectory() as folder:
        return trained_team(ROOT, Path(folder), EXAMPLE_TASKS, policy)


def _against_controls(teams: Sequence[Team]) -> None:
    task_set, habits = teams[0].task_set, teams[0].habits
    for rate, thresholds in BEST.items():
        world = World(rate, shared=habits.shared)
        rules = [Team(task_set, (), habits, thresholds)] * len(SEEDS)
        random = [
            simulate(task_set.tasks, random_decider(task_set.tasks, s), DIALOGUES, s, world, habits)
            for s in SEEDS
        ]
        rows = {
            "DQN": _play(teams, world),
            "Handcrafted": _play(rules, world),
            "Random": _pooled(random),
        }
        table = score_table({name: played.summary() for name, played in rows.items()})
        gain = _mean(rows["DQN"].reward - rows["Handcrafted"].reward)
        paired = f"DQN's gain in reward, user by user: {gain}"
        print(f"{rate:.0%} error, {thresholds}", table, paired, "", sep="\n", flush=True)


def _sharing(teams: Sequence[Team]) -> None:
    plain = [Team(team.task_set, team.networks, Habits()) for team in teams]
    rows = []
    for goals, shared in ("Share a value", teams[0].habits.shared), ("Share nothing", ()):
        off, on = (_play(each, World(shared=shared), SHARING_DIALOGUES) for each in (plain, teams))
        among = off.shares_a_value if shared else np.ones_like(off.success)
        assert among is not None
        turns = f"{off.turns[among].mean():.2f}", f"{on.turns[among].mean():.2f}"
        success = f"{off.success[among].mean():.2%}", f"{on.success[among].mean():.2%}"
        rows.append([goals, among.sum(), *turns, _mean((on.turns - off.turns)[among]), *success])
    headers = ["Goals", "Dialogues", "Turns", "With S2M", "Difference", "Success", "With S2M"]
    print_table(headers, rows)


def _recurrence(teams: dict[str, list[Team]]) -> None:
    rows = []
    for kind, mix in MIXES.items():
        for rate in (0.0, 0.3) if kind == "All" else (0.1, 0.2, 0.3, 0.4, 0.5):
            world = World(rate, mix, teams["DQN"][0].habits.shared)
            played = [_play(each, world) for each in teams.values()]
            gains = (_mean(drqn.reward - dqn.reward) for dqn, drqn in (played[:2], played[2:]))
            rows.append([kind, f"{rate:.0%}", *(f"{p.success.mean():.1%}" for p in played), *gains])
    headers = ["Errors", "Rate", *teams, "DRQN's gain in reward", "The same, top only"]
    print_table(headers, rows)


def _play(teams: Sequence[Team], world: World, dialogues: int = DIALOGUES) -> Outcomes:
    return _pooled(
        [
            simulate(team.task_set.tasks, team.decide, dialogues, seed, world, team.habits)
            for team, seed in zip(teams, SEEDS)
        ]
    )


def _pooled(runs: Sequence[Outcomes]) -> Outcomes:
    return Outcomes(*map(np.concatenate, zip(*(vars(played).values() for played in runs))))


def _mean(samples: np.ndarray) -> str:
    return f"{samples.mean():+.2f} ± {mean_interval(samples)[1] - samples.mean():.2f}"
