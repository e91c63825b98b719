"""What simulated users can talk to in task mode: a model inside Rasa, or a control."""

from __future__ import annotations

import asyncio
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary

from rasa.core.actions.action import RemoteAction
from rasa.core.channels.channel import CollectingOutputChannel
from rasa.exceptions import ActionLimitReached
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.events import (
    ActionExecuted,
    BotUttered,
    Event,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_rl_policies.components.conversation.booking import awaited_task, booking_outcome
from rasa_rl_policies.components.conversation.history import split_turns
from rasa_rl_policies.components.conversation.listening import listen
from rasa_rl_policies.components.conversation.replay import Replayer
from rasa_rl_policies.components.conversation.speaking import reply_to
from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.sql.live_table import on_samples
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.evaluation.ensemble import Ensemble
from rasa_rl_policies.language.responses import ACTIVE_TASK, slot_name
from rasa_rl_policies.multitask.controller import Controller
from rasa_rl_policies.simulation.dialogues import Decider

_REFERENCE = "SIMULATED"


class Choice(NamedTuple):
    task: Task
    belief: Belief  # before the reply
    plan: int


class Answer(NamedTuple):
    actions: list[str]
    text: str
    choice: Choice | None  # None for a reply that belongs to no task


class Bot(Protocol):
    def answer(self, state: State, message: UserUttered) -> Answer:
        """Also brings `state`, which stands for the conversation, up to date."""


class RasaBot:
    """The whole ensemble picks each action. No custom action runs: a booking just succeeds."""

    def __init__(self, ensemble: Ensemble, task_set: TaskSet) -> None:
        self._ensemble, self._replayer = ensemble, Replayer(task_set)
        self._trackers = WeakKeyDictionary[Controller, DialogueStateTracker]()  # while in use
        self._booking_actions = {task.name: task.spec.actions for task in task_set.tasks}

    def answer(self, state: State, message: UserUttered) -> Answer:
        if state.controller not in self._trackers:
            sender, slots = state.conversation_id, self._ensemble.domain.slots
            opening = [ActionExecuted(ACTION_LISTEN_NAME)]
            self._trackers[state.controller] = DialogueStateTracker.from_events(
                sender, opening, slots
            )
        tracker = self._trackers[state.controller]
        start = len(tracker.events)
        with on_samples():
            asyncio.run(self._run_turn(tracker, message))
        events = list(tracker.events)[start:]
        turn, choices = split_turns(events)[-1], []
        if not any(isinstance(event, UserUtteranceReverted) for event in events):
            self._replayer.replay(state, turn, lambda *choice: choices.append(Choice(*choice)))
        text = " ".join(event.text or "" for event in events if isinstance(event, BotUttered))
        return Answer(turn.actions, text, next(iter(choices), None))

    async def _run_turn(self, tracker: DialogueStateTracker, message: UserUttered) -> None:
        domain, nlg = self._ensemble.domain, self._ensemble.agent.nlg
        tracker.update(message)
        while True:
            try:
                action, prediction = self._ensemble.next_action(tracker)
            except ActionLimitReached:
                return
            tracker.update_with_events(prediction.events, domain)
            if isinstance(action, RemoteAction):
                events = self._as_if_booked(action.name(), tracker)
            else:
                events = await action.run(CollectingOutputChannel(), nlg, tracker, domain)
            executed = ActionExecuted(
                action.name(),
                hide_rule_turn=prediction.hide_rule_turn,
                metadata=prediction.action_metadata,
            )
            tracker.update_with_events([executed, *events], domain)
            if action.name() == ACTION_LISTEN_NAME:
                return

    def _as_if_booked(self, action: str, tracker: DialogueStateTracker) -> list[Event]:
        active = tracker.get_slot(ACTIVE_TASK)
        books = action in self._booking_actions.get(active, ())
        return [SlotSet(f"{active}_reference", _REFERENCE)] if books else []


class Control:
    """Hears messages as a model does, but needs no training and no ensemble."""

    def __init__(self, decide: Decider) -> None:
        self._decide = decide

    def answer(self, state: State, message: UserUttered) -> Answer:
        tasks, choices = state.task_set.tasks, []

        def decide(task: int, belief: Belief) -> int:
            plan = int(self._decide(task, belief, state.controller.memory(ONLY))[0])
            choices.append(Choice(tasks[task], belief[ONLY], plan))
            return plan

        heard = listen(state, message)
        actions = reply_to(state, heard, decide).actions if heard else []
        if task := awaited_task(state):
            returned = {slot_name(task, "reference"): _REFERENCE}
            actions += booking_outcome(state, returned).actions
        return Answer(actions, ", ".join(actions), next(iter(choices), None))
