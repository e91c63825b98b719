"""The agents that answer for a set of tasks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rasa_rl_policies.agents.handcrafted import handcrafted_plans
from rasa_rl_policies.agents.network import Weights, best_allowed, q_values
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.layout import Layout


@dataclass(frozen=True, eq=False)
class Network:
    tasks: tuple[str, ...]
    weights: Weights


class Team:
    """A task with no network is played by the handcrafted policy."""

    def __init__(self, task_set: TaskSet, networks: Sequence[Network] = ()) -> None:
        self.task_set = task_set
        self.networks = networks
        self._seats: dict[int, tuple[Weights, Layout, int]] = {}
        for network in networks:
            indices = [task_set.index[name] for name in network.tasks]
            layout = Layout([task_set.tasks[index] for index in indices])
            for member, index in enumerate(indices):
                self._seats[index] = network.weights, layout, member

    def decide(self, task: int, belief: Belief) -> np.ndarray:
        if task not in self._seats:
            return handcrafted_plans(self.task_set.tasks[task], belief)
        weights, layout, member = self._seats[task]
        seen, allowed = layout.observe(member, belief)
        return best_allowed(q_values(weights, seen), allowed) - layout.first_action[member]
