"""The agents that answer for a set of tasks."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rasa_rl_policies.agents.handcrafted import TUNED, Thresholds, handcrafted_plans
from rasa_rl_policies.agents.network import Weights, best_allowed, q_values
from rasa_rl_policies.agents.recurrent import MEMORY_WIDTH, recurrent_step
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.controller import Habits, Memory
from rasa_rl_policies.multitask.layout import Layout


@dataclass(frozen=True, eq=False)
class Network:
    tasks: tuple[str, ...]
    weights: Weights
    recurrent: bool = False

    @cached_property
    def name(self) -> str:
        """Differs once it is retrained, when what it remembered no longer means anything."""
        return f"{zlib.crc32(self.weights[-1].tobytes()):08x}"


class Team:
    """A task with no network is played by the handcrafted policy."""

    def __init__(
        self,
        task_set: TaskSet,
        networks: Sequence[Network] = (),
        habits: Habits | None = None,
        thresholds: Thresholds = TUNED,
    ) -> None:
        self.task_set, self.networks = task_set, networks
        self.habits, self.thresholds = habits or Habits(), thresholds
        self._seats: dict[int, tuple[Network, Layout, int]] = {}
        for network in networks:
            indices = [task_set.index[name] for name in network.tasks]
            layout = Layout([task_set.tasks[index] for index in indices])
            for member, index in enumerate(indices):
                self._seats[index] = network, layout, member

    def decide(self, task: int, belief: Belief, memory: Memory) -> np.ndarray:
        """A recurrent network's memory moves on by one step."""
        if task not in self._seats:
            return handcrafted_plans(self.task_set.tasks[task], belief, self.thresholds)
        network, layout, member = self._seats[task]
        seen, allowed = layout.observe(member, belief)
        if network.recurrent:
            states, at = memory.of(network.name, MEMORY_WIDTH), memory.dialogues
            q, states[at] = recurrent_step(network.weights, seen, states[at])
        else:
            q = q_values(network.weights, seen)
        return best_allowed(q, allowed) - layout.first_action[member]
