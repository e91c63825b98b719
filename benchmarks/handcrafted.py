"""A search that gives the handcrafted baseline a fair tuning, for each error rate."""

from __future__ import annotations

from argparse import Namespace

from benchmarks import EXAMPLE_TASKS
from rasa_rl_policies.agents.handcrafted import TUNED, Thresholds
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.evaluation.scores import simulate
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.users import World

# What this search found, by error rate.
BEST = {
    0.0: TUNED,
    0.15: Thresholds(0.7, 0.5, 0.0, choose_below=0.3, echo_below=0.7),
    0.3: Thresholds(0.6, 0.3, 0.0, choose_below=0.3, echo_below=0.85),
    0.45: Thresholds(0.7, 0.5, 0.5, choose_below=0.3, echo_below=0.98),
}
DEVELOPMENT_SEED = 1
DIALOGUES = 10_000
CHOICES = {
    "read_again_below": (0.0, 0.7, 0.8, 0.9, 0.95),
    "echo_below": (0.0, 0.5, 0.7, 0.85, 0.98),
    "check_below": (0.0, 0.3, 0.45, 0.6),
    "choose_below": (0.0, 0.3, 0.45, 0.6),
    "ask_above": (0.5, 0.6, 0.7, 0.8, 0.9),
    "ask_above_after_refusal": (0.3, 0.5, 0.6, 0.7),
    "unshown_weight": (0.0, 0.5, 1.0),
}


def run(options: Namespace) -> None:
    for rate, in_use in BEST.items():
        print(f"{rate:.0%} error", f"in use: {in_use}", f"best:   {tuned_for(rate)}", sep="\n")


def tuned_for(error_rate: float) -> Thresholds:
    """One threshold at a time, for the most reward, until none changes."""
    task_set, rewards = load_tasks(EXAMPLE_TASKS), {}

    def reward(thresholds: Thresholds) -> float:
        if thresholds not in rewards:
            decide, world = Team(task_set, thresholds=thresholds).decide, World(error_rate)
            played = simulate(task_set.tasks, decide, DIALOGUES, DEVELOPMENT_SEED, world)
            rewards[thresholds] = float(played.reward.mean())
        return rewards[thresholds]

    best, before = BEST[error_rate], None
    while best != before:
        before = best
        for name, values in CHOICES.items():
            best = max([best, *(best._replace(**{name: value}) for value in values)], key=reward)
    return best
