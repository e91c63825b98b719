"""How one network serves a group of tasks: DCDA's groups hold one, the centralised DQN's all."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.agents.network import Architecture
from rasa_rl_policies.agents.slotwise import SlotShape
from rasa_rl_policies.dialogue.acts import NO_FIELD, Move, Plan
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.features import feature_count, features
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.dialogue.slot_features import SlotFeatures
from rasa_rl_policies.dialogue.tasks import Task

DOMAIN_INDEPENDENT: tuple[Architecture, ...] = ("slotwise", "slotwise_process")

_AFTER_AN_OFFER = Move.WAIT, Move.ASK_BOOK, Move.ASK_DETAILS, Move.READ_BACK
_GENERAL_ACTS = [
    *(Plan(False, move) for move in Move if move != Move.REQUEST),
    *(Plan(True, move) for move in _AFTER_AN_OFFER),
    Plan(False, Move.ASK_DETAILS, echo=True),
]
_SLOT_ACTS = [
    Plan(False, Move.REQUEST),
    Plan(True, Move.REQUEST),
    Plan(False, Move.REQUEST, echo=True),
]


class Layout:
    """The input is the active task's features and which task that is. The output is every
    task's plans in a row, all masked but the active task's."""

    def __init__(self, tasks: Sequence[Task], places: np.ndarray | None = None) -> None:
        """`places` moves each of those outputs, so that tasks can share some."""
        self.tasks = tasks
        *firsts, total = np.cumsum([len(task.plans) for task in tasks])
        places = np.arange(total) if places is None else places
        self.actions = np.split(places, firsts)  # by member, each plan's
        self.action_count = int(places.max()) + 1
        self.feature_count = max(map(feature_count, tasks)) + len(tasks)
        self.shape = SlotShape(self.feature_count, self.action_count)

    def observe(self, member: int, belief: Belief) -> tuple[np.ndarray, np.ndarray]:
        """The network's input and its mask."""
        seen = np.zeros((len(belief), self.feature_count), dtype=np.float32)
        self._describe(member, belief, seen)
        allowed = np.zeros((len(belief), self.action_count), dtype=bool)
        allowed[:, self.actions[member]] = allowed_plans(self.tasks[member], belief)
        return seen, allowed

    def plans(self, member: int, actions: np.ndarray) -> np.ndarray:
        plan_of = np.zeros(self.action_count, dtype=int)
        plan_of[self.actions[member]] = np.arange(len(self.actions[member]))
        return plan_of[actions]

    def _describe(self, member: int, belief: Belief, seen: np.ndarray) -> None:
        own = features(self.tasks[member], belief)
        seen[:, : own.shape[1]] = own
        seen[:, member - len(self.tasks)] = 1


class SlotLayout(Layout):
    """DIP's. Nothing says which task is active, and the output is the (slot, act) pairs."""

    def __init__(self, tasks: Sequence[Task], least_slots: int = 0) -> None:
        self.tasks, self._features = tasks, [SlotFeatures(task) for task in tasks]
        self.slots = max(least_slots, *(len(task.fields) for task in tasks))
        self.actions = [np.array([_action(plan) for plan in task.plans]) for task in tasks]
        general, slots = self._features[0](Belief.empty(tasks[0], 1))
        shape = SlotShape(general.shape[1], len(_GENERAL_ACTS), slots.shape[2], len(_SLOT_ACTS))
        self.shape = shape
        self.feature_count = shape.general_features + self.slots * shape.slot_features
        self.action_count = shape.general_acts + self.slots * shape.slot_acts

    def _describe(self, member: int, belief: Belief, seen: np.ndarray) -> None:
        general, slots = self._features[member](belief)
        start, width = general.shape[1], slots.shape[1] * slots.shape[2]
        seen[:, :start], seen[:, start : start + width] = general, slots.reshape(-1, width)


def _action(plan: Plan) -> int:
    if plan.field == NO_FIELD:
        return _GENERAL_ACTS.index(plan)
    act = _SLOT_ACTS.index(plan._replace(field=NO_FIELD))
    return len(_GENERAL_ACTS) + plan.field * len(_SLOT_ACTS) + act


def layout_for(architecture: Architecture, tasks: Sequence[Task]) -> Layout:
    return SlotLayout(tasks) if architecture in DOMAIN_INDEPENDENT else Layout(tasks)
