"""How one network serves a group of tasks: DCDA's groups hold one, the centralised DQN's all."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.features import feature_count, features
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.dialogue.tasks import Task


class Layout:
    """The input is the active task's features and which task that is. The output is every
    task's plans in a row, all masked but the active task's."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks
        self.first_action = np.cumsum([0, *(len(task.plans) for task in tasks)])
        self.action_count = int(self.first_action[-1])
        self.feature_count = max(map(feature_count, tasks)) + len(tasks)

    def observe(self, member: int, belief: Belief) -> tuple[np.ndarray, np.ndarray]:
        """The network's input and its mask."""
        task = self.tasks[member]
        own = features(task, belief)
        seen = np.zeros((len(belief), self.feature_count), dtype=np.float32)
        seen[:, : own.shape[1]] = own
        seen[:, member - len(self.tasks)] = 1
        allowed = np.zeros((len(belief), self.action_count), dtype=bool)
        allowed[:, slice(*self.first_action[member : member + 2])] = allowed_plans(task, belief)
        return seen, allowed
