"""Rasa's TED in an agent's seat: it sees the belief as slots, and its actions are the plans."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from rasa.core.policies.ted_policy import TEDPolicy
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, Event, SlotSet, UserUttered
from rasa.shared.core.slots import Slot
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_rl_policies.agents.network import best_allowed
from rasa_rl_policies.dialogue.acts import Plan
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.features import sure_features
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.language.responses import move_act
from rasa_rl_policies.multitask.controller import Habits, Memory
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.training.lessons import Lesson

_BELIEF = "belief"
_TASK, _PLAN, _FEATURES = 0, 1, slice(2, None)  # of a turn's row; tasks count from 1


class _Numbers(Slot):
    type_name = "rasa_rl_policies_numbers"

    def __init__(self, name: str, width: int) -> None:
        super().__init__(name, mappings=[])
        self._width = width

    def _feature_dimensionality(self) -> int:
        return self._width

    def _as_feature(self) -> list[float]:
        return self.value or []


class TEDTeam(Team):
    """Slots and actions that mean the same in two tasks are shared, so that stories carry over."""

    def __init__(self, task_set: TaskSet, habits: Habits, ted: TEDPolicy) -> None:
        super().__init__(task_set, habits=habits)
        self._ted, tasks = ted, task_set.tasks
        self._actions = [[_action(task, plan) for plan in task.plans] for task in tasks]
        names = [_feature_names(task) for task in tasks]
        slots = sorted({name for own in names for name in own})
        self._places = [_FEATURES.start + np.searchsorted(slots, own) for own in names]
        self._width = _FEATURES.start + len(slots)
        # TED counts a turn as two states: before the action, and before the listen.
        self._turns_kept = (ted.featurizer.max_history + 1) // 2
        self._name = f"ted {zlib.crc32(repr((slots, self._actions, self._turns_kept)).encode())}"
        actions = sorted({action for own in self._actions for action in own})
        intents = [task.name for task in tasks]
        self._domain = Domain(intents, [], [_Numbers(_BELIEF, len(slots))], {}, actions, {}, {})

    def learn(self, lessons: Sequence[Lesson]) -> None:
        trackers = []
        for _, story in groupby(lessons, key=lambda lesson: lesson.story):
            events: list[Event] = []
            for _, task, belief, plan in story:
                turn = self._turns(self.task_set.index[task.name], belief)[0]
                turn[_PLAN] = plan
                events += self._events(turn)
            trackers.append(self._tracker(events))
        self._ted.train(trackers, self._domain)

    def decide(self, task: int, belief: Belief, memory: Memory) -> np.ndarray:
        """TED's likeliest plan among those that are open. Stories cannot show those for doubt."""
        own = self.task_set.tasks[task]
        states = memory.of(self._name, self._turns_kept * self._width)
        allowed = allowed_plans(own, belief) & (np.arange(len(own.plans)) < own.plain_plan_count)
        outputs = [self._domain.index_for_action(action) for action in self._actions[task]]
        plans = []
        for dialogue, now, open_plans in zip(memory.dialogues, self._turns(task, belief), allowed):
            turns = np.vstack([states[dialogue].reshape(-1, self._width)[1:], now])
            events = [event for turn in turns if turn[_TASK] for event in self._events(turn)]
            bid = self._ted.predict_action_probabilities(self._tracker(events[:-1]), self._domain)
            plans.append(best_allowed(np.array([bid.probabilities])[:, outputs], open_plans)[0])
            turns[-1, _PLAN] = plans[-1]
            states[dialogue] = turns.ravel()
        return np.array(plans)

    def _turns(self, task: int, belief: Belief) -> np.ndarray:
        common, by_field = sure_features(self.task_set.tasks[task], belief)
        turns = np.zeros((len(belief), self._width), dtype=np.float32)
        turns[:, _TASK], turns[:, self._places[task]] = task + 1, np.hstack([*common, *by_field])
        return turns

    def _events(self, turn: np.ndarray) -> list[Event]:
        task, listen = int(turn[_TASK]) - 1, ActionExecuted(ACTION_LISTEN_NAME)
        listen.unpredictable = True  # a plan is a whole reply, so TED need not learn when to stop
        return [
            listen,
            UserUttered(intent={"name": self.task_set.tasks[task].name}),
            SlotSet(_BELIEF, turn[_FEATURES].tolist()),
            ActionExecuted(self._actions[task][int(turn[_PLAN])]),
        ]

    def _tracker(self, events: list[Event]) -> DialogueStateTracker:
        return DialogueStateTracker.from_events("story", events, self._domain.slots)


def _action(task: Task, plan: Plan) -> str:
    return "echo " * plan.echo + "offer " * plan.offer + move_act(task, plan.move, plan.field)


def _feature_names(task: Task) -> list[str]:
    common, by_field = sure_features(task, Belief.empty(task, 1))
    return [str(place) for place in range(np.hstack(common).shape[1])] + [
        f"{field.name} {kind}"
        for kind, block in enumerate(by_field)
        for field in task.fields[: block.shape[1]]
    ]
