"""From a task's belief and acts to response names, and the phrases that fill them."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, Signal
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.columns import Codebook, Column
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, Kind
from rasa_rl_policies.language.descriptions import answers, describe, value_text
from rasa_rl_policies.language.glossary import noun, wording
from rasa_rl_policies.language.grammar import fill, listing, sentence, with_article
from rasa_rl_policies.language.responses import ANYTHING_ELSE, move_act, response_name, slot_name
from rasa_rl_policies.language.understanding import Understood, asked_fields

_ACKNOWLEDGEMENTS = ("Sure. ", "OK. ", "Got it. ", "Right. ")
_CHOICES_IN_A_HINT = 5
_ALTERNATIVES_SHOWN = 2
_MOST_WISHES_DROPPED = 3


def reply_actions(task: Task, belief: Belief, reply: BotActs, resume: Task | None) -> list[str]:
    """The responses of a reply, for a batch of one. There is always at least one."""
    acts = ["no_other"] * int(reply.no_other[0] and not reply.offer[0])
    acts += ["offer"] * int(reply.offer[0]) + ["answer"] * int(reply.answered.any())
    if reply.move[0] != Move.WAIT:
        acts.append(move_act(task, reply.move[0], belief.field[0]))
    names = [response_name(task, act) for act in acts]
    return [*names, response_name(resume, "resume")] if resume else names or [ANYTHING_ELSE]


class Phrases:
    """The wording of one task's belief, for a batch of one."""

    def __init__(self, task: Task, belief: Belief, codebook: Codebook) -> None:
        self._task, self._belief, self._codebook = task, belief, codebook
        self._values = belief.values[0]
        shows_row = task.table is not None and belief.offered[0]
        self.cells = task.table.fetch(belief.row[0]) if task.table and shows_row else {}
        self._name = self.cells.get(task.spec.key or "", "")

    def column_slots(self) -> dict[str, str | None]:
        """The offered row's cells, or what the user asked for while there is no offer."""
        task = self._task
        values: dict[str, str | None] = {column.name: None for column in task.columns}
        for field, code in zip(task.fields, self._values):
            values[field.name] = self._codebook.decode(field, code)
        values |= {name: cell or None for name, cell in self.cells.items()}
        return {slot_name(task, name): value for name, value in values.items()}

    def reply_slots(self, reply: BotActs, is_one_act: bool) -> dict[str, str]:
        slots = self.question_slots()
        if reply.offer[0]:
            slots["reply_offer"] = self._offer()
            is_a_choice = self._belief.count[0] > 1 or bool(self._task.details)
            slots["reply_hint"] = " How does that sound?" * (is_one_act and is_a_choice)
        if reply.answered.any():
            asked = [column for column, is_ in zip(self._task.columns, reply.answered[0]) if is_]
            slots["reply_answer"] = answers(self._name, [(c, self.cells[c.name]) for c in asked])
        return slots

    def question_slots(self) -> dict[str, str]:
        task, move = self._task, self._belief.move[0]
        slots = {"reply_hint": self._hint()}
        if move == Move.NO_MATCH:
            slots["reply_wish"] = self._wish(self._values)
            options = [self._wish(values) for values in self.alternatives()]
            slots["reply_alternatives"] = (
                f"I do have {listing(options, 'or')}. Would that do?"
                if options
                else self._other_choices() + "What would you like instead?"
            )
        if move == Move.ASK_DETAILS:
            asked = [task.fields[index] for index in asked_fields(task, self._belief)]
            stand_ins = {column.spec.instead_of for column in asked} & {c.name for c in asked}
            labels = [wording(c).label for c in asked if c.spec.instead_of not in stand_ins]
            slots["reply_missing"] = listing([f"the {label}" for label in labels])
        if move in (Move.READ_BACK, Move.BOOKED):
            slots["reply_booking"] = self.booking()
        return slots

    def booking(self) -> str:
        task = self._task
        subject = fill(task.spec.books or self._name or with_article(noun(task)), name=self._name)
        # A train's number alone would not tell the user which journey they agree to.
        journey = [
            (f, self.cells[f.name]) for f in task.fields[task.search_part] if self._is_essential(f)
        ]
        return describe(subject, [*journey, *self._said(self._values, task.detail_part)])

    def alternatives(self) -> list[np.ndarray]:
        """The nearest searches that do find something: those that change the fewest wishes."""
        task, table = self._task, self._task.table
        assert table is not None
        wanted = self._values[task.lookup_part]
        given = np.flatnonzero(np.isfinite(wanted)).tolist()
        given.sort(key=lambda index: (task.required[index], not self._is_unknown(index)))
        for size in range(1, min(len(given), _MOST_WISHES_DROPPED + 1)):
            dropped = list(map(list, combinations(given, size)))
            searches = np.tile(wanted, (len(dropped), 1))
            for search, fields in zip(searches, dropped):
                search[fields] = ANY
            no = np.zeros(len(searches), dtype=bool)
            rows = table.search(searches, np.full(len(searches), NO_ROW), no, no).row
            found = []
            for search, fields, row in zip(searches, dropped, rows):
                if row != NO_ROW:
                    for index in sorted(fields, key=lambda index: table.ordered[index]):
                        search[index] = self._nearest(search, index, row)
                    found.append(search)
            if found:
                return found[:_ALTERNATIVES_SHOWN]
        return []

    def lead(self, reply: BotActs, turn: int, understood: Understood) -> str:
        """What opens the reply: an acknowledgement of the user's message, or an apology."""
        task, belief = self._task, self._belief
        move, count = reply.move[0], belief.count[0]
        new_search = belief.changed[0, task.lookup_part].any()
        signal = understood.acts.signal[0]
        missed = not understood.has_content and (signal == Signal.NONE or belief.stalls[0] > 0)
        missed = missed and signal != Signal.START and belief.signal[0] == Signal.NONE
        if understood.out_of_range:
            return _range_notice(understood.out_of_range[0])
        if move in (Move.NO_MATCH, Move.BOOKED, Move.GIVE_UP) or reply.no_other[0]:
            return (
                "That's the only match. "
                if reply.no_other[0] and reply.offer[0] and count == 1
                else ""
            )
        if missed and (move != Move.WAIT or reply.offer[0]):
            return "Sorry, I didn't catch that. " + "Here's a suggestion. " * int(reply.offer[0])
        if reply.offer[0]:
            if belief.signal[0] in (Signal.ANOTHER, Signal.DENY) and belief.passed[0]:
                return "Here's another. "
            by_name = np.isfinite(self._values[task.key_field])
            if not new_search or by_name or task.required.any():
                return ""
            return "There's one match. " if count == 1 else f"I found {count} matches. "
        if reply.answered.any():
            return ""
        if new_search and belief.offered[0]:
            return f"{self._name} fits that too. "
        if signal == Signal.DENY and belief.booking[0] == Booking.DECLINED and not new_search:
            return "No problem, I won't book it. "
        if signal == Signal.DENY and belief.booking[0] == Booking.DISPUTED:
            return "No problem. "
        wishes = self._said(self._values, task.search_part)
        gave_wish = np.isfinite(self._values[belief.changed[0]]).any()
        if new_search and gave_wish and count > 1 and not task.required.any():
            found = describe(noun(task), wishes, as_wish=True, many=True)
            return (
                f"I found {count} matches. " if found[0].isdigit() else f"I know {count} {found}. "
            )
        if understood.acts.asks.any() and not gave_wish:
            return "I'll tell you as soon as we've picked one. "
        if move == Move.WAIT and belief.signal[0] == Signal.AFFIRM:
            return "Good. "
        return "" if move == Move.READ_BACK else _ACKNOWLEDGEMENTS[turn % len(_ACKNOWLEDGEMENTS)]

    def _is_essential(self, field: Column) -> bool:
        is_required = field.name in self._task.spec.required
        return bool(self.cells.get(field.name)) and (is_required or field.kind is Kind.TIME)

    def _is_unknown(self, index: int) -> bool:
        field = self._task.fields[index]
        return field.kind is Kind.CATEGORY and self._values[index] >= len(field.choices)

    def _nearest(self, search: np.ndarray, index: int, row: int) -> float:
        """The row's value; for a bound, the least that it has to move."""
        table = self._task.table
        assert table is not None
        if table.ordered[index]:
            matches = table.fits(np.tile(search, (table.size, 1)), np.arange(table.size)).all(
                axis=1
            )
            codes = table.codes[index, matches]
            codes = codes[~np.isnan(codes)]
            return float(codes[np.abs(codes - self._values[index]).argmin()]) if len(codes) else ANY
        code = table.codes[index, row]
        return ANY if np.isnan(code) else float(code)

    def _said(self, values: np.ndarray, part: slice) -> list[tuple[Column, str]]:
        pairs = zip(self._task.fields[part], values[part])
        return [(f, self._codebook.decode(f, code) or "") for f, code in pairs if np.isfinite(code)]

    def _wish(self, values: np.ndarray) -> str:
        task = self._task
        wishes = [
            pair for pair in self._said(values, task.lookup_part) if pair[0].name != task.spec.key
        ]
        text = with_article(describe(noun(task), wishes, as_wish=True))
        key = task.fields[task.key_field]
        named = np.isfinite(values[task.key_field])
        return (
            f"{text} called {self._codebook.decode(key, values[task.key_field])}" if named else text
        )

    def _offer(self) -> str:
        task = self._task
        wished = {field.name for field, _ in self._said(self._values, task.search_part)}
        shown = [
            (column, self.cells[column.name])
            for column in task.columns
            if column.name in {*task.mention, *wished} - {task.spec.key} and self.cells[column.name]
        ]
        return with_article(describe(noun(task), shown))

    def _hint(self) -> str:
        """More help each time that a question goes unanswered."""
        task, belief = self._task, self._belief
        if not belief.stalls[0]:
            return ""
        if belief.stalls[0] > 1:
            return ' You can also say "cancel".'
        if belief.move[0] == Move.READ_BACK:
            return " Please say yes, or tell me what to change."
        if belief.move[0] != Move.REQUEST:
            return ""
        field = task.fields[belief.field[0]]
        if field.is_yes_no or not field.choices or field.name == "day":
            return ' For example, "6:30 pm".' if field.kind is Kind.TIME else ""
        return f" {_some_choices(field)}"

    def _other_choices(self) -> str:
        wishes = self._said(self._values, self._task.search_part)
        return "".join(f"{_some_choices(field)} " for field, _ in wishes[:1] if field.choices)


def _some_choices(field: Column) -> str:
    choices = [value_text(field, choice) for choice in field.choices[:_CHOICES_IN_A_HINT]]
    opening = "You could try" if len(field.choices) > _CHOICES_IN_A_HINT else "You can have"
    return f"{opening} {listing(choices, 'or')}."


def _range_notice(column: Column) -> str:
    label = wording(column).label
    if column.bounds:
        low, high = map(column.format, column.bounds)
        return sentence(f"sorry, the {label} has to be between {low} and {high}") + " "
    return f"Sorry, I can't use that as the {label}. "
