"""All that the bot knows in one conversation, and its snapshot in the tracker."""

from __future__ import annotations

import base64
import hashlib
import json
import logging
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from rasa_rl_policies.components.conversation.stored_belief import (
    EVERYWHERE,
    OF_A_BOOKING,
    StoredBeliefs,
    restored_belief,
    stored_belief,
)
from rasa_rl_policies.dialogue.acts import Move
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, has_subject
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.mistakes import Unreachable
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.dialogue.values import UNSET, Kind
from rasa_rl_policies.language.message import Message
from rasa_rl_policies.language.references import task_meant_by
from rasa_rl_policies.language.replies import Phrases
from rasa_rl_policies.language.understanding import Understood, understand
from rasa_rl_policies.multitask.controller import NO_TASK, Controller, Habits

logger = logging.getLogger(__name__)

SNAPSHOT_VERSION = 3
ONLY = np.array([0])  # serving is a batch of one
_PLAIN_STATE = (
    *("turn", "last_notice", "asked_again"),
    *("bookings_made", "amending", "to_cancel", "awaiting"),
)
_REFERENCE_LENGTH = 8


class Booked(NamedTuple):
    """A booking that stands."""

    task: str
    reference: str
    summary: str
    belief: dict[str, Any]  # as stored


@dataclass
class State:
    task_set: TaskSet
    conversation_id: str
    habits: Habits = field(default_factory=Habits)
    codebook: Codebook = field(default_factory=Codebook)
    turn: int = 0
    last_notice: str | None = None  # the last reply, if it belonged to no task
    asked_again: int = 0  # times since the user last spoke to a task
    spoke_last: bool = True
    out_of_reach: dict[str, Any] = field(default_factory=dict)  # stored beliefs whose table is

    bookings: list[Booked] = field(default_factory=list)  # the latest to be spoken of comes last
    bookings_made: dict[str, int] = field(default_factory=dict)  # by task, changes included
    amending: dict[str, str] = field(default_factory=dict)  # by task, the reference to replace
    to_cancel: str | None = None  # the reference that we have just asked about
    awaiting: dict[str, Any] | None = None  # what a running action is to do: see `Order`

    def __post_init__(self) -> None:
        self.controller = Controller(self.task_set.tasks, 1, self.habits)
        self.controller.beliefs = self._beliefs = StoredBeliefs(self.task_set.tasks, self.codebook)

    @property
    def active(self) -> int:
        return int(self.controller.active[0])

    @property
    def active_name(self) -> str:
        return self.task_set.tasks[self.active].name if self.active != NO_TASK else ""

    @property
    def resume(self) -> int:
        return int(self.controller.resume[0])

    @property
    def task_to_resume(self) -> Task | None:
        return None if self.resume == NO_TASK else self.task_set.tasks[self.resume]

    @property
    def question(self) -> Move | None:
        """The active task's question, while it stands."""
        if self.active == NO_TASK:
            return None
        move = Move(self.controller.belief(self.active).move.item())
        return None if move in (Move.WAIT, Move.BOOKED) else move

    def forget_questions(self) -> None:
        """Someone else has replied since, so a "yes" is no longer meant for us."""
        if self.active != NO_TASK:
            drop_question(self.controller.belief(self.active), EVERYWHERE)
        self.controller.resume[0] = NO_TASK
        self.last_notice, self.to_cancel, self.spoke_last = None, None, False

    def offered_name(self, task: str) -> str | None:
        key = self.task_set.tasks[self.task_set.index[task]].spec.key
        return self._offered_cells(self.task_set.index[task]).get(key or "")

    def recall(self, task: str, column: str, source: str | None) -> str | None:
        """For "the same day": its value in `source`, or else in the latest other task with one."""
        tasks, controller = self.task_set.tasks, self.controller
        for index in sorted(controller.beliefs, key=lambda i: -controller.last_turn[0, i]):
            other = tasks[index]
            if other.name != task and source in (None, other.name):
                place = other.field_index.get(column)
                code = UNSET if place is None else controller.beliefs[index].values[0, place]
                if place is not None and np.isfinite(code):
                    return self.codebook.decode(other.fields[place], code)
                if cell := self._offered_cells(index).get(column):
                    return cell
        return None

    def _offered_cells(self, index: int) -> dict[str, str]:
        table, belief = self.task_set.tasks[index].table, self.controller.beliefs.get(index)
        return table.fetch(belief.row[0]) if table and belief and belief.offered[0] else {}

    def understand(self, index: int, belief: Belief, message: Message) -> Understood:
        """A taxi "from the hotel" starts at the hotel that was offered."""
        task = self.task_set.tasks[index]
        understood = understand(task, belief, message, self.codebook)
        values = understood.acts.values[0]
        for place, column in enumerate(task.fields):
            if column.kind is Kind.TEXT and np.isfinite(values[place]):
                meant = task_meant_by(self.codebook.decode(column, values[place]) or "", message)
                if name := meant and self.offered_name(meant):
                    values[place] = self.codebook.encode(column, name)
        return understood

    def bookings_of(self, task: str) -> list[Booked]:
        return [booked for booked in self.bookings if booked.task == task]

    def reopen(self, booked: Booked) -> None:
        """Its task's belief becomes what it was when that was booked, if the row is still there."""
        index = self.task_set.index[booked.task]
        task = self.task_set.tasks[index]
        self.controller.beliefs[index] = restored_belief(task, booked.belief, self.codebook)
        self.controller.unfinished[0, index] = False
        self.bookings = [*(other for other in self.bookings if other != booked), booked]
        self.amending.pop(booked.task, None)

    def step_back(self, task: str, booking: Booking, move: Move) -> None:
        """From a booking that was not made after all, to the question that now stands."""
        index = self.task_set.index[task]
        self.controller.unfinished[0, index] = True
        if task in self.out_of_reach:
            changes = {"booking": booking.value, "move": move.value, "unfinished": True}
            self.out_of_reach[task] = self.out_of_reach[task] | changes
        elif has_subject(self.task_set.tasks[index], self.controller.belief(index))[0]:
            belief = self.controller.belief(index)
            belief.booking[0], belief.move[0] = booking, move

    def as_booked(self, index: int, reference: str) -> Booked:
        """What the task's belief describes."""
        task, belief = self.task_set.tasks[index], self.controller.belief(index)
        stored = stored_belief(task, belief, self.codebook)
        summary = Phrases(task, belief, self.codebook).booking()
        return Booked(task.name, reference, summary, {name: stored[name] for name in OF_A_BOOKING})

    def booking_key(self, task: str, values: object) -> str:
        """The same for every attempt at one booking, so that a retry cannot book twice."""
        made = self.bookings_made.get(task, 0)
        described = json.dumps([self.conversation_id, made, values], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:32]

    def snapshot(self) -> dict[str, Any]:
        """Names and text only, so that it still holds after tasks and tables have changed."""
        controller, tasks = self.controller, self.task_set.tasks
        beliefs = {
            tasks[index].name: self._beliefs.stored(index)
            | {
                "last_turn": controller.last_turn[0, index].item(),
                "unfinished": controller.unfinished[0, index].item(),
            }
            for index in controller.beliefs
        }
        return {
            "version": SNAPSHOT_VERSION,
            **{name: copy(getattr(self, name)) for name in _PLAIN_STATE},
            "bookings": [booked._asdict() for booked in self.bookings],
            "active": self.active_name or None,
            "resume": self.task_to_resume and self.task_to_resume.name,
            "memories": {name: rows[0].tolist() for name, rows in controller.memories.items()},
            "tasks": beliefs | self.out_of_reach,
        }

    def take_bookings(self, stored: list[dict[str, Any]]) -> None:
        self.bookings = [
            Booked(**entry) for entry in stored if entry["task"] in self.task_set.index
        ]

    def restore(self, written: dict[str, Any]) -> None:
        task_set, controller = self.task_set, self.controller
        snapshot = written if written["version"] > 2 else _from_version_2(written, task_set)
        for name in _PLAIN_STATE:
            setattr(self, name, copy(snapshot[name]))
        self.take_bookings(snapshot["bookings"])
        controller.active[0] = task_set.index.get(snapshot["active"], NO_TASK)
        controller.resume[0] = task_set.index.get(snapshot["resume"], NO_TASK)
        for name, memory in snapshot["memories"].items():
            controller.memories[name] = np.array([memory], dtype=np.float32)
        for name in snapshot["tasks"].keys() & task_set.index.keys():
            index, stored = task_set.index[name], snapshot["tasks"][name]
            controller.last_turn[0, index] = stored["last_turn"]
            controller.unfinished[0, index] = stored["unfinished"]
            if not (task_set.tasks[index].spec.database_env or "references" in snapshot):
                self._beliefs[index] = stored  # its table cannot be out of reach
                continue
            try:
                belief = restored_belief(task_set.tasks[index], stored, self.codebook)
            except Unreachable as error:
                logger.warning(f"Task '{name}': {error}")
                self.out_of_reach[name] = stored
                continue
            controller.beliefs[index] = belief
            reference = snapshot.get("references", {}).get(name)
            if reference and belief.booking.item() == Booking.MADE:
                self.bookings.append(self.as_booked(index, reference))


def reference_from(booking_key: str) -> str:
    return base64.b32encode(bytes.fromhex(booking_key)).decode()[:_REFERENCE_LENGTH]


def _from_version_2(snapshot: dict[str, Any], task_set: TaskSet) -> dict[str, Any]:
    """It, and version 1, counted all tasks' bookings together and kept only their `references`."""
    made = dict.fromkeys(task_set.index, snapshot["bookings_made"])
    added: dict[str, Any] = {"bookings": [], "amending": {}, "to_cancel": None, "awaiting": None}
    return {"memories": {}, **snapshot, **added, "bookings_made": made}
