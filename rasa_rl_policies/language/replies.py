"""From a task's belief and acts to response names, and the phrases that fill them."""

from __future__ import annotations

import json
from functools import partial
from math import isfinite

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move
from rasa_rl_policies.dialogue.alternatives import alternatives
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.columns import Codebook, Column
from rasa_rl_policies.dialogue.tables import ROW_ID
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET, Kind
from rasa_rl_policies.language.descriptions import answers, describe, value_text
from rasa_rl_policies.language.glossary import noun, wording
from rasa_rl_policies.language.grammar import fill
from rasa_rl_policies.language.phrasebook import joined, many, one, say
from rasa_rl_policies.language.responses import ANYTHING_ELSE, move_act, response_name, slot_name
from rasa_rl_policies.language.understanding import asked_fields

_CHOICES_IN_A_HINT = 5
_HAVE_EXAMPLES = Kind.TIME, Kind.DATE


def reply_actions(task: Task, belief: Belief, reply: BotActs, resume: Task | None) -> list[str]:
    """The responses of a reply, for a batch of one. There is always at least one."""
    acts = ["carried"] * int(reply.proposed.any()) + ["echo"] * int(reply.echoed.any())
    acts += ["no_other"] * int(reply.no_other[0] and not reply.offer[0])
    acts += ["offer"] * int(reply.offer[0]) + ["answer"] * int(reply.answered.any())
    if reply.move.item() != Move.WAIT:
        acts.append(move_act(task, reply.move.item(), belief.field[0]))
    names = [response_name(task, act) for act in acts]
    return [*names, response_name(resume, "resume")] if resume else names or [ANYTHING_ELSE]


def needed_to_answer(task: Task, belief: Belief) -> list[Column]:
    """A user who passes over a question to press their own is told all that the search needs,
    the missing part first. For a batch of one."""
    asks_required = belief.move.item() == Move.REQUEST and task.required[belief.field[0]]
    if not (asks_required and belief.last_asks.any() and not belief.changed.any()):
        return []
    paired = {field for pair in task.alternatives for field in pair}
    others = [field for field in np.flatnonzero(task.required) if field not in paired]
    return [task.fields[field] for field in dict.fromkeys([belief.field[0], *others])]


class Phrases:
    """The wording of one task's belief, for a batch of one."""

    def __init__(self, task: Task, belief: Belief, codebook: Codebook) -> None:
        self._task, self._belief, self._codebook = task, belief, codebook
        self._values = belief.values[0]
        shows_row = task.table is not None and belief.offered[0]
        self.cells = task.table.fetch(belief.row[0]) if task.table and shows_row else {}
        self.name = self.cells.get(task.spec.key or "", "")

    def column_slots(self) -> dict[str, str | None]:
        """The offered row's cells, or what the user asked for while there is no offer."""
        task = self._task
        values: dict[str, str | None] = {column.name: None for column in task.columns}
        for field, code in zip(task.fields, self._values.tolist()):
            values[field.name] = self._codebook.decode(field, code)
        values |= {name: cell or None for name, cell in self.cells.items() if name != ROW_ID}
        return {slot_name(task, name): value for name, value in values.items()}

    def reply_slots(self, reply: BotActs, is_one_act: bool) -> dict[str, str]:
        slots = self.question_slots()
        if self.name:  # for a button's payload, where Rasa would not escape the name
            slots["reply_row"] = json.dumps({self._task.spec.key: self.name})
        if reply.offer[0]:
            slots["reply_offer"] = self._offer()
            is_a_choice = self._belief.count[0] > 1 or bool(self._task.details)
            slots["reply_hint"] = f" {say(self._task, 'how_about_it')}" * bool(
                is_one_act and is_a_choice
            )
        if reply.proposed.any():
            slots["reply_carried"] = self._some(reply.proposed[0])
        if reply.echoed.any():
            slots["reply_doubt"] = self._some(reply.echoed[0])
        if reply.answered.any():
            asked = zip(self._task.columns, reply.answered[0])
            cells = [(column, self.cells[column.name]) for column, is_asked in asked if is_asked]
            slots["reply_answer"] = answers(self._task, self.name, cells)
        return slots

    def question_slots(self) -> dict[str, str]:
        task, move = self._task, self._belief.move.item()
        hint = self._hint()
        slots = {"reply_hint": hint and f" {hint}"}
        if move == Move.NO_MATCH:
            slots["reply_wish"] = self._wish(self._values)
            options = [self._wish(values) for values in alternatives(task, self._values)]
            entry = ("no_alternative", "one_alternative", "two_alternatives")[len(options)]
            offered = say(task, entry, **dict(zip(("first", "second"), options)))
            slots["reply_alternatives"] = offered if options else self._other_choices() + offered
        if move == Move.ASK_DETAILS:
            asked = [task.fields[index] for index in asked_fields(task, self._belief)]
            stand_ins = {column.spec.instead_of for column in asked} & {c.name for c in asked}
            missing = [
                say(task, "missing_yes_no" if c.is_yes_no else "missing", label=wording(c).label)
                for c in asked
                if c.spec.instead_of not in stand_ins
            ]
            slots["reply_missing"] = joined(task, missing)
        if move == Move.CHECK:
            slots["reply_doubt"] = self._some(np.arange(len(task.fields)) == self._belief.field[0])
        if move == Move.CHOOSE:
            at = self._belief.field[0]
            field, codes = task.fields[at], (self._values[at], self._belief.rivals[0, at])
            texts = (self._codebook.decode(field, code) or "" for code in codes)
            slots["reply_doubt"] = joined(
                task, [value_text(field, text, True) for text in texts], "or"
            )
        if move in (Move.READ_BACK, Move.BOOKED):
            slots["reply_booking"] = self.booking()
        return slots

    def booking(self) -> str:
        task = self._task
        subject = fill(task.spec.books or self.name or one(task, noun(task)), name=self.name)
        # A train's number alone would not tell the user which journey they agree to.
        journey = [
            (f, self.cells[f.name]) for f in task.fields[task.search_part] if self._is_essential(f)
        ]
        return describe(subject, [*journey, *self._said(self._values, task.detail_part)])

    def matches(self) -> str:
        """In the plural: "cheap Thai restaurants"."""
        wishes = self._said(self._values, self._task.search_part)
        return describe(noun(self._task), wishes, as_wish=True, form=partial(many, self._task))

    def _is_essential(self, field: Column) -> bool:
        is_required = field.name in self._task.spec.required
        is_when = field.kind in (Kind.TIME, Kind.DATE) and not field.spec.is_other_end
        return bool(self.cells.get(field.name)) and (is_required or is_when)

    def _said(self, values: np.ndarray, part: slice) -> list[tuple[Column, str]]:
        pairs = zip(self._task.fields[part], values[part].tolist())
        return [(f, self._codebook.decode(f, code) or "") for f, code in pairs if isfinite(code)]

    def _some(self, fields: np.ndarray) -> str:
        return self._wish(np.where(fields, self._values, UNSET), slice(None))

    def _wish(self, values: np.ndarray, part: slice | None = None) -> str:
        task = self._task
        said = self._said(values, part or task.lookup_part)
        wishes = [pair for pair in said if pair[0].name != task.spec.key]
        text = one(task, describe(noun(task), wishes, as_wish=True))
        key = task.fields[task.key_field]
        named = task.spec.key and np.isfinite(values[task.key_field])
        name = self._codebook.decode(key, values[task.key_field]) if named else None
        return say(task, "called", thing=text, name=name) if name else text

    def _offer(self) -> str:
        task = self._task
        wished = {field.source for field, _ in self._said(self._values, task.search_part)}
        shown = [
            (column, self.cells[column.name])
            for column in task.columns
            if column.name in {*task.mention, *wished} - {task.spec.key} and self.cells[column.name]
        ]
        return one(task, describe(noun(task), shown))

    def _hint(self) -> str:
        """More help each time that a question goes unanswered."""
        task, belief = self._task, self._belief
        needed = needed_to_answer(task, belief)
        if len(needed) > 1 and belief.stalls[0] < 2:
            return say(
                task, "needed", labels=joined(task, [wording(field).label for field in needed])
            )
        if not belief.stalls[0]:
            return ""
        if belief.stalls[0] > 1:
            return say(task, "may_cancel")
        if belief.move.item() in (Move.READ_BACK, Move.NO_MATCH, Move.CHECK):
            return say(task, "say_yes")
        if belief.move.item() != Move.REQUEST:
            return ""
        field = task.fields[belief.field[0]]
        if field.is_yes_no or not field.choices:
            return say(task, f"example_{field.kind.value}") if field.kind in _HAVE_EXAMPLES else ""
        return _some_choices(field)

    def _other_choices(self) -> str:
        wishes = self._said(self._values, self._task.search_part)
        return "".join(f"{_some_choices(field)} " for field, _ in wishes[:1] if field.choices)


def _some_choices(field: Column) -> str:
    choices = [value_text(field, choice) for choice in field.choices[:_CHOICES_IN_A_HINT]]
    return say(field, "choices", choices=joined(field, choices, "or"))
