"""Simulated dialogues behind the agents' environment interface."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.agents.environment import Epoch, Observation
from rasa_rl_policies.agents.handcrafted import handcrafted_plans
from rasa_rl_policies.dialogue.trust import NBest
from rasa_rl_policies.multitask.controller import Habits
from rasa_rl_policies.multitask.layout import Layout
from rasa_rl_policies.simulation.dialogues import Dialogues
from rasa_rl_policies.simulation.users import World

# Many tasks teach one network much the same.
_MOST_PLANS_PRACTISED = 100


class TaskEnvironment:
    """Pays `Users.reward` less a constant: failure costs what success would earn. Values then
    count the turns left, and stay small enough to tell good plans from nearly as good ones."""

    _dialogues: Dialogues

    def __init__(
        self, layout: Layout, world: World, n_best: NBest, members: Sequence[int] = ()
    ) -> None:
        """The dialogues are about these `members` of the layout, or else about all."""
        self._members = members or range(len(layout.tasks))
        self._tasks = [layout.tasks[member] for member in self._members]
        self._layout, self._world = layout, world._replace(rehearsal=True)
        self._habits = Habits(n_best=n_best)
        self.feature_count, self.action_count = layout.feature_count, layout.action_count
        self.shape = layout.shape
        plans = min(sum(task.plain_plan_count for task in layout.tasks), _MOST_PLANS_PRACTISED)
        self.epoch = Epoch(dialogues=100 * plans, updates=20 * plans, demonstrations=32)

    def reset(self, size: int, rng: np.random.Generator) -> Observation:
        self._dialogues = Dialogues(self._tasks, size, rng, self._world, self._habits)
        return self._observe()

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Observation]:
        prompts, before = self._dialogues.prompts, self._dialogues.users.reward
        parts = np.split(actions, np.cumsum([len(prompt.dialogues) for prompt in prompts]))
        members = (self._members[prompt.task] for prompt in prompts)
        self._dialogues.reply(list(map(self._layout.plans, members, parts)))
        acted = np.concatenate([prompt.dialogues for prompt in prompts])
        return (self._dialogues.users.reward - before)[acted], self._observe()

    def teacher_actions(self) -> np.ndarray:
        tasks, actions = self._tasks, [self._layout.actions[member] for member in self._members]
        return np.concatenate(
            [
                actions[prompt.task][handcrafted_plans(tasks[prompt.task], prompt.belief)]
                for prompt in self._dialogues.prompts
            ]
        )

    def success_rate(self) -> float:
        return float(self._dialogues.users.success.mean())

    def _observe(self) -> Observation:
        parts = [
            (prompt.dialogues, *self._layout.observe(self._members[prompt.task], prompt.belief))
            for prompt in self._dialogues.prompts
        ]
        if not parts:
            return Observation(
                np.zeros(0, dtype=int),
                np.zeros((0, self.feature_count), dtype=np.float32),
                np.zeros((0, self.action_count), dtype=bool),
            )
        return Observation(*map(np.concatenate, zip(*parts)))
