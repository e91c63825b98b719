"""From an intent and its entities to one task's acts, in the light of what the bot just asked."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from rasa_rl_policies.dialogue.acts import Move, Signal, UserActs
from rasa_rl_policies.dialogue.belief import Belief, open_fields
from rasa_rl_policies.dialogue.columns import Codebook, Column
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, TAKEN_BACK, UNSET, Kind
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.free_text import free_answer
from rasa_rl_policies.language.mentions import (
    AFTER_NO,
    NAMED_COLUMN,
    NAMED_TASK,
    NEGATED,
    NO_PREFERENCE,
    QUESTIONED,
    REFERENCE,
    RETRACTED,
    VALUE,
    Mention,
    Reading,
    Strength,
)
from rasa_rl_policies.language.message import Message
from rasa_rl_policies.language.refinements import cheaper, drop_crossed_ends, earlier_or_later
from rasa_rl_policies.language.tokens import words_of
from rasa_rl_policies.language.value_codes import typical_code, value_code

_SIGNALS = {
    "affirm": Signal.AFFIRM,
    "deny": Signal.DENY,
    "another": Signal.ANOTHER,
    "book": Signal.BOOK,
}


@dataclass
class Understood:
    acts: UserActs
    out_of_range: list[Column] = field(default_factory=list)
    asks_reference: bool = False
    asks_for_options: bool = False
    asks_the_unknown: bool = False  # about the row on offer, but not about any of its columns
    rules_out: bool = False  # a value, which no search can express
    comes_next: str | None = None  # another task that the message asks for

    @property
    def has_content(self) -> bool:
        return bool((self.acts.values != UNSET).any() or self.acts.asks.any())


def asked_fields(task: Task, belief: Belief) -> list[int]:
    """What the task's standing question asks for."""
    if belief.move.item() == Move.ASK_DETAILS:
        still_open = np.flatnonzero(open_fields(task, belief)[0]).tolist()
        return [index for index in still_open if index >= task.detail_part.start]
    asks_one = belief.move.item() in (Move.REQUEST, Move.CHECK, Move.CHOOSE)
    return [int(belief.field[0])] if asks_one else []


def understand(task: Task, belief: Belief, message: Message, codebook: Codebook) -> Understood:
    return _Reader(task, belief, message, codebook).read()


class _Reader:
    def __init__(self, task: Task, belief: Belief, message: Message, codebook: Codebook) -> None:
        self.task, self.belief, self.message, self.codebook = task, belief, message, codebook
        self.asked = asked_fields(task, belief)
        self.result = Understood(task.silence(1))
        self.values, self.asks = self.result.acts.values[0], self.result.acts.asks[0]
        self.signal = _SIGNALS.get(message.act, Signal.NONE)
        self.used: list[Mention] = []
        self.left_something_out = False

    def read(self) -> Understood:
        values = self._mentions(VALUE)
        # Free text and clear values first, so that the others take the fields that remain.
        for mention in sorted(values, key=self._ambiguity):
            if not any(mention.overlaps(other) for other in self.used):
                self._take_value(mention, alone=len(values) == 1)
        self._take_free_answer()
        for mention in self._mentions(NAMED_COLUMN):
            if not any(mention.overlaps(other) for other in self.used):
                self._take_column(mention.readings_for(self.task.name))
        self._take_short_answer()
        self._take_refinement()
        drop_crossed_ends(self.task, self.belief, self.values)
        self._take_open_question()
        signal = self.result.acts.signal[0] = self._checked_signal()
        self.result.acts.sureness[0] = self.message.sureness if signal else 1
        return self.result

    def _mentions(self, kind: str) -> list[Mention]:
        found = (mention for mention in self.message.mentions if mention.kind == kind)
        return [mention for mention in found if self._readings(mention)]

    def _readings(self, mention: Mention) -> list[Reading]:
        readings = mention.readings_for(self.task.name)
        if mention.kind != VALUE:
            return readings
        return [reading for reading in readings if reading.column in self.task.field_index]

    def _ambiguity(self, mention: Mention) -> tuple[bool, int]:
        readings = self._readings(mention)
        is_text = self.task.fields[self.task.field_index[readings[0].column]].kind is Kind.TEXT
        return not is_text, len(readings) > 1

    def _take_value(self, mention: Mention, alone: bool) -> None:
        task, offered = self.task, self.belief.offered[0]
        options = {task.field_index[reading.column]: reading for reading in self._readings(mention)}
        if self._is_just_the_tasks_name(mention, options):
            return
        index = self._choose(options, alone, mention.stance)
        if index is None:
            self.left_something_out = True
            return
        self.used.append(mention)
        column = task.fields[index]
        code = self._encode(column, options[index].value)
        stance = self._stance(mention, index, code)
        if stance == QUESTIONED and (offered or self._names_a_row()):
            if index < task.search_part.stop:
                self.asks[task.field_index[column.source]] = True
            elif index == task.key_field:
                self.values[index] = code
            else:
                self.left_something_out = True
        elif stance == RETRACTED:
            self.values[index] = TAKEN_BACK
        elif stance == NEGATED:
            self._rule_out(index, code)
        else:
            self.values[index] = code
            self.result.acts.confidence[0, index] = mention.confidence
            self.result.acts.rivals[0, index] = self.codebook.encode(column, mention.rival)

    def _stance(self, mention: Mention, index: int, code: float) -> str | None:
        if mention.stance != AFTER_NO:
            return mention.stance
        task, belief = self.task, self.belief
        is_wish = task.table is not None and index < task.search_part.stop
        if task.table and is_wish and belief.offered[0]:
            cell = task.table.fetch(belief.row[0])[task.fields[index].name]
            held = map(task.fields[index].parse, task.fields[index].values_in(cell))
            return NEGATED if code in held else None
        return NEGATED if is_wish and index in self.asked else None

    def _is_just_the_tasks_name(self, mention: Mention, options: dict[int, Reading]) -> bool:
        """A user's "hotel" may well be a guesthouse, unless the type is being discussed."""
        names = self._mentions(NAMED_TASK)
        if not any(name.overlaps(mention) for name in names):
            return False
        # In "somewhere to stay, a hotel please", the task has been named already.
        narrows = any(
            name.end <= mention.start and not any(name.overlaps(v) for v in self._mentions(VALUE))
            for name in names
        )
        narrows &= "the" not in words_of(self.message.text[: mention.start])[-1:]
        return not (
            narrows or self.message.has(keywords.CONTRASTS) or set(options) & set(self.asked)
        )

    def _names_a_row(self) -> bool:
        readings = (r for mention in self._mentions(VALUE) for r in self._readings(mention))
        return any(reading.column == self.task.spec.key for reading in readings)

    def _choose(self, options: dict[int, Reading], alone: bool, stance: str | None) -> int | None:
        free = [index for index in options if self.values[index] == UNSET or stance == NEGATED]
        fields = self.task.fields
        asked = [i for i in free if self.task.field_index[fields[i].source] in self.asked]
        clear = [index for index in free if options[index].strength > Strength.IF_ASKED]
        values = self.belief.values[0]
        same = [i for i in free if self.task.fields[i].parse(options[i].value) == values[i]]
        if stance == NEGATED:
            return next(iter(same or clear), None)
        if asked:
            return asked[0]
        if clear:
            repeated = [index for index in clear if index in same]
            held = [index for index in clear if np.isfinite(values[index])]
            still_open = [index for index in clear if open_fields(self.task, self.belief)[0, index]]
            changing = self.belief.move.item() in (Move.READ_BACK, Move.ASK_CHANGE)
            likeliest = repeated or (not changing and still_open) or held or clear
            # A lone town is more often the destination than the start.
            is_place = self.task.fields[clear[0]].kind is Kind.CATEGORY
            return likeliest[-1 if is_place and alone else 0]
        details = [index for index in free if index >= self.task.detail_part.start]
        numbers = [index for index in details if self.task.fields[index].kind is Kind.NUMBER]
        if self.belief.move.item() != Move.ASK_BOOK and len(details) > 1:
            return None  # "make it 8" may be the people or the hour
        about_booking = self.belief.move.item() in (Move.ASK_BOOK, Move.READ_BACK, Move.ASK_CHANGE)
        about_booking = about_booking or self.task.table is None
        return numbers[0] if about_booking and len(numbers) == 1 else None

    def _encode(self, column: Column, text: str) -> float:
        if not text:
            return typical_code(self.task, column, self.belief.row[0], self.codebook)
        code = value_code(self.task, column, text, self.codebook, bool(self.message.text))
        if code == UNSET:
            self.result.out_of_range.append(column)
        return code

    def _rule_out(self, index: int, code: float) -> None:
        if self.values[index] != UNSET:
            return
        if self.task.fields[index].is_yes_no and index < self.task.search_part.stop:
            self.values[index] = ANY
        elif code == self.belief.values[0, index]:
            self.values[index] = TAKEN_BACK
        elif self.belief.offered[0] and index < self.task.lookup_part.stop:
            self.signal = Signal.ANOTHER
        else:
            self.result.rules_out = True

    def _take_free_answer(self) -> None:
        fields = self.task.fields
        waiting = [i for i in self.asked if fields[i].kind is Kind.TEXT and self.values[i] == UNSET]
        found = free_answer(self.task, self.message, self.used) if waiting else None
        if found:
            self.used.append(found[0])
            self.values[waiting[0]] = self._encode(fields[waiting[0]], found[1])
            self.signal = Signal.NONE

    def _take_column(self, readings: list[Reading]) -> None:
        task, move = self.task, self.belief.move.item()
        name = readings[0].column
        invited = move in (Move.ASK_CHANGE, Move.NO_MATCH) and not self.message.is_question
        changing = invited or self.message.has(keywords.WANTS_CHANGE)
        fields = [task.field_index[r.column] for r in readings if r.column in task.field_index]
        held = [index for index in fields if self.belief.values[0, index] != UNSET]
        if name == REFERENCE and name not in task.column_index:
            self.result.asks_reference = True
        elif any(self.values[index] != UNSET for index in fields):
            return
        elif changing and held:
            self.values[held[0]] = TAKEN_BACK
            self.signal = Signal.NONE
        elif self.message.act == "dont_care" and fields:
            self.values[fields[0]] = ANY
        elif name in task.column_index:
            is_question = (
                self.message.act == "request" or self.belief.offered[0] or self._names_a_row()
            )
            if is_question or not fields:
                self.asks[task.column_index[readings[-1].column if fields else name]] = True

    def _take_short_answer(self) -> None:
        """Takes "I don't mind", and "yes" or "no" to a yes-or-no column."""
        if len(self.asked) != 1 or self.values[self.asked[0]] != UNSET:
            return
        index, message = self.asked[0], self.message
        column, is_detail = self.task.fields[index], index >= self.task.detail_part.start
        ordinals = [message.has(words) for words in keywords.ORDINALS]
        if self.belief.move.item() == Move.CHOOSE and any(ordinals):
            picked = self.belief.values if ordinals[0] else self.belief.rivals
            self.values[index] = picked[0, index]
            self.signal = Signal.NONE
        elif self.belief.move.item() == Move.CHECK and self.signal in (Signal.AFFIRM, Signal.DENY):
            return
        elif column.is_yes_no and (message.says_yes or (is_detail and message.act == "deny")):
            self.values[index] = self.codebook.encode(column, "yes" if message.says_yes else "no")
            self.signal = Signal.NONE
        elif any(mention.kind == NO_PREFERENCE for mention in message.mentions) or (
            message.act == "dont_care" and not self.result.has_content
        ):
            self.values[index] = ANY
            self.signal = Signal.NONE

    def _take_open_question(self) -> None:
        """Takes "what do you have?" before an offer, and "tell me more" about one."""
        message, result = self.message, self.result
        if message.act != "request" or result.has_content or result.asks_reference:
            return
        if not self.belief.offered[0]:
            result.asks_for_options = True
        elif message.has(keywords.WANTS_MORE) or not message.text:
            self.asks[[self.task.column_index[name] for name in self.task.spec.answer]] = True
        else:
            result.asks_the_unknown = True

    def _take_refinement(self) -> None:
        if not self.task.table or not self.belief.offered[0] or self.result.has_content:
            return
        context = self.task, self.belief, self.message, self.values
        if (self.signal != Signal.DENY and earlier_or_later(*context)) or cheaper(*context):
            self.signal = Signal.NONE

    def _checked_signal(self) -> Signal:
        message, signal, move = self.message, self.signal, self.belief.move.item()
        asks = bool(self.asks.any())
        if signal == Signal.NONE and asks and message.opens_with(keywords.YES | keywords.NO):
            signal = Signal.AFFIRM if message.says_yes else Signal.DENY
        shrugs = message.act == "dont_care" and not self.result.has_content
        if shrugs and move == Move.WAIT and self.belief.offered[0]:
            signal = Signal.AFFIRM
        if signal == Signal.ANOTHER and move == Move.NO_MATCH:
            signal = Signal.DENY
        if self.left_something_out and move == Move.READ_BACK and not self.result.has_content:
            signal = Signal.DENY
        would_book = move == Move.READ_BACK or self.task.spec.confirm == "none"
        if would_book and signal in (Signal.AFFIRM, Signal.BOOK):
            read_in_full = not self.left_something_out and not self.result.out_of_range
            return signal if read_in_full and message.is_plain_consent(asks) else Signal.NONE
        return signal
