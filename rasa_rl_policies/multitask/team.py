"""The agents that answer for a set of tasks."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rasa_rl_policies.agents.handcrafted import TUNED, Thresholds, handcrafted_plans
from rasa_rl_policies.agents.network import Architecture, Weights, best_allowed
from rasa_rl_policies.agents.recurrent import MEMORY_WIDTH, recurrent_step
from rasa_rl_policies.agents.scoring import WITHOUT_MEMORY
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.controller import Habits, Memory
from rasa_rl_policies.multitask.layout import Layout, layout_for


@dataclass(frozen=True, eq=False)
class Network:
    tasks: tuple[str, ...]
    weights: Weights
    architecture: Architecture = "plain"

    @cached_property
    def name(self) -> str:
        """Differs once it is retrained, when what it remembered no longer means anything."""
        return f"{zlib.crc32(self.weights[-1].tobytes()):08x}"

    def suits(self, layout: Layout, architecture: Architecture) -> bool:
        """Whether training could carry on from it."""
        if architecture != self.architecture or architecture in ("process", "slotwise_process"):
            return False
        sizes = len(self.weights[0]), len(self.weights[-1]) - 1
        same_tasks = self.tasks == tuple(task.name for task in layout.tasks)
        same = same_tasks and sizes == (layout.feature_count, layout.action_count)
        return same or architecture == "slotwise"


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
            layout = layout_for(network.architecture, [task_set.tasks[index] for index in indices])
            for member, index in enumerate(indices):
                self._seats[index] = network, layout, member

    def decide(self, task: int, belief: Belief, memory: Memory) -> np.ndarray:
        """A recurrent network's memory moves on by one step."""
        if task not in self._seats:
            return handcrafted_plans(self.task_set.tasks[task], belief, self.thresholds)
        network, layout, member = self._seats[task]
        seen, allowed = layout.observe(member, belief)
        if network.architecture == "recurrent":
            states, at = memory.of(network.name, MEMORY_WIDTH), memory.dialogues
            q, states[at] = recurrent_step(network.weights, seen, states[at])
        else:
            q = WITHOUT_MEMORY[network.architecture](network.weights, seen)
        return layout.plans(member, best_allowed(q, allowed))
