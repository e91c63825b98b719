"""All that the bot knows in one conversation, and its snapshot in the tracker."""

from __future__ import annotations

import base64
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, Move
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, look_up
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.dialogue.values import UNSET
from rasa_rl_policies.multitask.controller import NO_TASK, Controller, Habits

SNAPSHOT_VERSION = 2
ONLY = np.array([0])  # serving is a batch of one
_EVERYWHERE = np.array([True])
_PLAIN_BELIEF = (
    *("booking", "offered", "passed", "move", "just_offered", "invitations"),
    *("signal", "stalls", "volunteered", "turned_down", "unease", "yeses"),
)
_FLAGS_BY_FIELD = ("taken_back", "carried", "stated")
_ADDED_IN_VERSION_2 = dict(unease=0.0, yeses=0, carried=[], stated=[], trust={}, rivals={})  # noqa: C408
_PLAIN_STATE = ("turn", "bookings_made", "references", "last_notice", "asked_again", "awaiting")
_REFERENCE_LENGTH = 8


@dataclass
class State:
    task_set: TaskSet
    conversation_id: str
    habits: Habits = field(default_factory=Habits)
    codebook: Codebook = field(default_factory=Codebook)
    turn: int = 0
    bookings_made: int = 0
    references: dict[str, str] = field(default_factory=dict)  # the latest of each task
    last_notice: str | None = None  # the last reply, if it belonged to no task
    asked_again: int = 0  # times since the user last spoke to a task
    awaiting: str | None = None  # the task whose booking action is running
    spoke_last: bool = True

    def __post_init__(self) -> None:
        self.controller = Controller(self.task_set.tasks, 1, self.habits)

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
    def question(self) -> Move | None:
        """The active task's question, while it stands."""
        if self.active == NO_TASK:
            return None
        move = Move(self.controller.belief(self.active).move[0])
        return None if move in (Move.WAIT, Move.BOOKED) else move

    def forget_questions(self) -> None:
        """Someone else has replied since, so a "yes" is no longer meant for us."""
        if self.active != NO_TASK:
            drop_question(self.controller.belief(self.active), _EVERYWHERE)
        self.controller.resume[0] = NO_TASK
        self.last_notice, self.spoke_last = None, False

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

    def booking_key(self, values: dict[str, str | None]) -> str:
        """The same for every attempt at one booking, so that a retry cannot book twice."""
        described = json.dumps([self.conversation_id, self.bookings_made, values], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:32]

    def snapshot(self) -> dict[str, Any]:
        """Names and text only, so that it still holds after tasks and tables have changed."""
        controller, tasks = self.controller, self.task_set.tasks
        return {
            "version": SNAPSHOT_VERSION,
            **{name: getattr(self, name) for name in _PLAIN_STATE},
            "references": dict(self.references),
            "active": self.active_name or None,
            "resume": tasks[self.resume].name if self.resume != NO_TASK else None,
            "memories": {name: rows[0].tolist() for name, rows in controller.memories.items()},
            "tasks": {
                tasks[index].name: {
                    "last_turn": controller.last_turn[0, index].item(),
                    "unfinished": controller.unfinished[0, index].item(),
                    **_stored_belief(tasks[index], belief, self.codebook),
                }
                for index, belief in controller.beliefs.items()
            },
        }

    @classmethod
    def restore(
        cls, task_set: TaskSet, conversation_id: str, habits: Habits, snapshot: dict[str, Any]
    ) -> State:
        plain = {name: snapshot[name] for name in _PLAIN_STATE}
        state = cls(task_set, conversation_id, habits, **plain)
        state.references = dict(state.references)
        controller = state.controller
        controller.active[0] = task_set.index.get(snapshot["active"], NO_TASK)
        controller.resume[0] = task_set.index.get(snapshot["resume"], NO_TASK)
        for name, memory in snapshot.get("memories", {}).items():
            controller.memories[name] = np.array([memory], dtype=np.float32)
        for name, written in snapshot["tasks"].items():
            if name in task_set.index:
                stored = _ADDED_IN_VERSION_2 | written
                index = task_set.index[name]
                controller.last_turn[0, index] = stored["last_turn"]
                controller.unfinished[0, index] = stored["unfinished"]
                controller.beliefs[index] = _belief(task_set.tasks[index], stored, state.codebook)
        return state


def reference_from(booking_key: str) -> str:
    return base64.b32encode(bytes.fromhex(booking_key)).decode()[:_REFERENCE_LENGTH]


def _stored_belief(task: Task, belief: Belief, codebook: Codebook) -> dict[str, Any]:
    values = {f.name: codebook.decode(f, code) for f, code in zip(task.fields, belief.values[0])}
    row, field_asked = int(belief.row[0]), belief.field[0]
    cells = task.table.fetch(row) if task.table and row != NO_ROW else {}
    identifying = {*task.field_index, *task.mention}
    return {
        **{name: getattr(belief, name)[0].item() for name in _PLAIN_BELIEF},
        "values": {name: value for name, value in values.items() if value is not None},
        "asks": [column.name for column, asked in zip(task.columns, belief.asks[0]) if asked],
        "last_asks": [c.name for c, asked in zip(task.columns, belief.last_asks[0]) if asked],
        **{
            name: [f.name for f, holds in zip(task.fields, getattr(belief, name)[0]) if holds]
            for name in _FLAGS_BY_FIELD
        },
        "trust": {
            f.name: trust for f, trust in zip(task.fields, belief.trust[0].tolist()) if trust < 1
        },
        "rivals": {
            f.name: codebook.decode(f, code)
            for f, code in zip(task.fields, belief.rivals[0])
            if np.isfinite(code)
        },
        "field": task.fields[field_asked].name if field_asked != NO_FIELD else None,
        "position": row,
        "row": {name: cell for name, cell in cells.items() if name in identifying},
    }


def _belief(task: Task, stored: dict[str, Any], codebook: Codebook) -> Belief:
    belief = Belief.empty(task, 1)
    for name in _PLAIN_BELIEF:
        getattr(belief, name)[0] = stored[name]
    belief.values[0] = [codebook.encode(f, stored["values"].get(f.name)) for f in task.fields]
    for name in ("asks", "last_asks"):
        getattr(belief, name)[0] = [column.name in stored[name] for column in task.columns]
    for name in _FLAGS_BY_FIELD:
        getattr(belief, name)[0] = [column.name in stored[name] for column in task.fields]
    belief.trust[0] = [stored["trust"].get(f.name, 1.0) for f in task.fields]
    belief.rivals[0] = [codebook.encode(f, stored["rivals"].get(f.name)) for f in task.fields]
    belief.field[0] = task.field_index.get(stored["field"], NO_FIELD)
    if task.table and stored["row"]:
        belief.row[0] = task.table.locate(stored["row"], stored["position"])
    look_up(task, belief, _EVERYWHERE, keep=_EVERYWHERE, advance=~_EVERYWHERE)
    belief.offered &= belief.row != NO_ROW

    # What was offered or asked has changed since, so the user's next answer cannot be about it.
    row_is_gone = stored["offered"] and not belief.offered[0]
    if row_is_gone and belief.booking[0] == Booking.MADE:
        return Belief.empty(task, 1)
    asked_for_what_is_gone = (
        belief.move[0] in (Move.REQUEST, Move.CHECK, Move.CHOOSE) and belief.field[0] == NO_FIELD
    )
    if (
        row_is_gone
        or asked_for_what_is_gone
        or not stored["values"].keys() <= task.field_index.keys()
    ):
        drop_question(belief, _EVERYWHERE)
    return belief
