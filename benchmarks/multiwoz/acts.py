"""MultiWOZ's four-string acts as our messages, and our replies as its acts. Spelling only."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from rasa.shared.core.events import UserUttered

from rasa_rl_policies.dialogue.acts import BotActs, Move
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.language.mentions import NAMED_COLUMN, NAMED_TASK
from rasa_rl_policies.language.replies import needed_to_answer

Act = Sequence[str]  # intent, domain, slot and value
ANYTHING_ELSE = ["reqmore", "general", "none", "none"]

_SLOTS = {
    "address": "Addr",
    "postcode": "Post",
    "pricerange": "Price",
    "entrance_fee": "Fee",
    "departure": "Depart",
    "destination": "Dest",
    "leaveat": "Leave",
    "arriveby": "Arrive",
    "trainid": "Id",
    "price": "Ticket",
    "duration": "Time",
}


def slot_of(column: str) -> str:
    return _SLOTS.get(column, column.capitalize())


def columns_of(task: Task) -> dict[str, str]:
    """By slot."""
    return {slot_of(column.name): column.name for column in (*task.columns, *task.details)}


def as_message(task_set: TaskSet, acts: Sequence[Act]) -> UserUttered | None:
    """None for a turn that is about no domain."""
    acts = [act for act in acts if act[1].lower() in task_set.index]
    if not acts:
        return None
    task = task_set.tasks[task_set.index[acts[0][1].lower()]]
    columns, intent, entities = columns_of(task), "inform", [(NAMED_TASK, task.name)]
    for kind, _, slot, value in (act for act in acts if act[1] == acts[0][1]):
        column = columns.get(slot)
        if kind == "Request" and column:
            intent, entities = "request", [*entities, (NAMED_COLUMN, column)]
        elif column:
            entities.append((column, str(value)))
            intent = "book" if column in task.spec.booking and value != "dontcare" else intent
        else:
            intent = {"none": task.intent, "NotBook": "deny"}.get(slot, intent)
    named = [{"entity": entity, "value": value} for entity, value in entities]
    return UserUttered(f"/{intent}", {"name": intent, "confidence": 1.0}, named)


def as_acts(task: Task, belief: Belief, reply: BotActs, codebook: Codebook) -> list[list[str]]:
    """For a batch of one, in the order of our responses."""
    acts = dict.fromkeys(_Speller(task, belief, reply, codebook).acts())
    return list(map(list, acts)) or [ANYTHING_ELSE]


class _Speller:
    def __init__(self, task: Task, belief: Belief, reply: BotActs, codebook: Codebook) -> None:
        self.task, self.belief, self.reply, self.codebook = task, belief, reply, codebook
        self.domain, self.is_train = task.name.capitalize(), task.name == "train"
        self.booking = ("OfferBook", "Train") if self.is_train else ("Inform", "Booking")

    def acts(self) -> Iterator[Act]:
        task, reply, values = self.task, self.reply, self.belief.values[0]
        is_sure = np.isfinite(values) & (self.belief.trust[0] == 1)
        move, row = reply.move[0], reply.row[0]
        # Values that the user has given for certain are no news, so an offer does not repeat them.
        if move != Move.NO_MATCH and (reply.offer[0] or not self.belief.offered[0]):
            shown = np.isfinite(reply.stated[0]) & ~is_sure
        else:
            shown = reply.proposed[0] | reply.echoed[0]
        yield from (self._about(field, values[field]) for field in np.flatnonzero(shown))
        if reply.offer[0]:
            given = {field.name for field, sure in zip(task.fields, is_sure) if sure}
            for name in task.spec.key, *(name for name in task.mention if name not in given):
                if name and task.cells[name][row]:
                    yield "Inform", self.domain, slot_of(name), task.cells[name][row]
        for column in (task.columns[place].name for place in np.flatnonzero(reply.answered[0])):
            yield "Inform", self.domain, slot_of(column), task.cells[column][row] or "unknown"
        yield from self._ending(move, values)

    def _ending(self, move: int, values: np.ndarray) -> Iterator[Act]:
        task, field = self.task, self.belief.field[0]
        if move in (Move.REQUEST, Move.ASK_DETAILS):
            asked = [task.fields[place] for place in np.flatnonzero(self.reply.asked[0])]
            for column in needed_to_answer(task, self.belief) or asked:
                in_booking = column in task.details and not self.is_train
                yield "Request", "Booking" if in_booking else self.domain, slot_of(column.name), "?"
        elif move == Move.NO_MATCH:
            yield "NoOffer", self.domain, "none", "none"
        elif move == Move.ASK_BOOK:
            yield *self.booking, "none", "none"
        elif move == Move.READ_BACK:
            yield from (self._about(at, values[at]) for at in range(len(values))[task.detail_part])
        elif move == Move.BOOKED:
            booked = ("OfferBooked", "Train") if self.is_train else ("Book", "Booking")
            yield *booked, "Ref", f"{self.reply.row[0]:08d}"
        elif move == Move.CHECK:
            yield self._about(field, values[field])
        elif move == Move.CHOOSE:
            for code in values[field], self.belief.rivals[0, field]:
                yield "Select", *self._about(field, code)[1:]

    def _about(self, field: int, code: float) -> Act:
        column = self.task.fields[field]
        said = slot_of(column.name), self.codebook.decode(column, code) or "none"
        if column not in self.task.details:
            return "Inform", self.domain, *said
        return *self.booking, *said
