"""Finding tasks, columns and values in a message. It knows the tables, not the conversation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.dialogue.values import ANY_TEXT, Kind, format_number
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.bounds import CURRENCY_SIGNS
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.lexicon import Lexicon, Phrase
from rasa_rl_policies.language.mentions import (
    AFTER_NO,
    NAMED_COLUMN,
    NAMED_TASK,
    NEGATED,
    NO_PREFERENCE,
    QUESTIONED,
    VALUE,
    Mention,
    Reading,
    Strength,
)
from rasa_rl_policies.language.phrasebook import heard_as
from rasa_rl_policies.language.quantities import Quantity, read_quantity, resolve_clock
from rasa_rl_policies.language.ranges import Found, bounded_numbers, dates
from rasa_rl_policies.language.sentence import Field, Sentence
from rasa_rl_policies.language.tokens import COMMON_WORDS, tokenize, words_of

MAX_MESSAGE_LENGTH = 1000  # characters read; the rest of a longer message is ignored
_MISSPELT_CONFIDENCE = 0.75
_LONGEST_NEW_VALUE = 2  # words, before the name of its column


class _Span(NamedTuple):
    first: int
    end: int
    mention: Mention


class Spotter:
    def __init__(self, task_set: TaskSet) -> None:
        self.task_set, self.lexicon = task_set, Lexicon(task_set)
        self.heard_as = heard_as(task_set)
        self.fields: dict[tuple[str, str], Field] = {}
        for task in task_set.tasks:
            for column in task.fields:
                words = wording(column)
                cues = [*words.cues, *(("called", "named") if column.name == task.spec.key else ())]
                phrases = (
                    [tuple(self.in_english(words_of(text))) for text in texts]
                    for texts in (cues, words.units, words.words)
                )
                self.fields[task.name, column.name] = Field(task.name, column, *phrases)

    def in_english(self, words: Iterable[str]) -> list[str]:
        return [self.heard_as.get(word, word) for word in words]

    def spot(self, text: str, today: date, lexicon: Lexicon | None = None) -> list[Mention]:
        """`lexicon` is one that knows more values than the spotter's own."""
        return _Message(self, lexicon or self.lexicon, text[:MAX_MESSAGE_LENGTH], today).mentions()


class _Message:
    def __init__(self, spotter: Spotter, lexicon: Lexicon, text: str, today: date) -> None:
        self.lexicon, self.fields, self.text, self.today = lexicon, spotter.fields, text, today
        self.tokens = tokenize(text)
        plain = [lexicon.correct(token.word) for token in self.tokens]
        self.misspelt = {n for n, token in enumerate(self.tokens) if token.word != plain[n]}
        words = [
            keywords.WEEK[(today.weekday() + keywords.DAYS_AHEAD[word]) % 7]
            if word in keywords.DAYS_AHEAD and lexicon.knows(keywords.WEEK[0])
            else word
            for word in plain
        ]
        self.known_phrases = list(lexicon.matches(words))
        self.words = spotter.in_english(words)
        self.sentence = Sentence(text, self.tokens, self.words, spotter.in_english(plain))
        self.spans: list[_Span] = []

    def mentions(self) -> list[Mention]:
        self._add_known_phrases()
        self._add_quantities()
        self._add_new_values()
        self._add_indifference()
        self.spans.sort(key=lambda span: span.first)
        for span in self.spans:
            if span.mention.kind == VALUE:
                span.mention.stance = self._stance(span)
        return [span.mention for span in self.spans if not self._only_labels_a_value(span)]

    def _add(self, kind: str, first: int, end: int, readings: list[Reading]) -> None:
        for span in self.spans:
            if (span.first, span.end, span.mention.kind) == (first, end, kind):
                span.mention.readings += readings
                return
        stop = self.tokens[end - 1].end
        mention = Mention(kind, self.tokens[first].start if first < end else stop, stop, readings)
        if self.misspelt.intersection(range(first, end)):
            mention.confidence = _MISSPELT_CONFIDENCE
        self.spans.append(_Span(first, end, mention))

    def _value_at(self, position: int) -> _Span | None:
        values = (span for span in self.spans if span.mention.kind == VALUE)
        return next((span for span in values if span.first <= position < span.end), None)

    def _add_known_phrases(self) -> None:
        for first, end, meanings in self.known_phrases:
            if self._is_part_of_a_nationality(first, end):
                continue
            for kind, readings in meanings.items():
                found = self._by_cue(first, end, readings) if kind == VALUE else list(readings)
                self._add(kind, first, end, found)

    def _is_part_of_a_nationality(self, first: int, end: int) -> bool:
        """A wish for "north Indian" is none for the north."""
        if end == len(self.words) or self.words[first - 1 : first] == ["the"]:
            return False
        is_compass = keywords.COMPASS.fullmatch(" ".join(self.words[first:end]))
        is_adjacent = self.tokens[end].clause == self.tokens[first].clause
        return bool(is_compass and is_adjacent and keywords.NATIONALITY.fullmatch(self.words[end]))

    def _by_cue(self, first: int, end: int, readings: list[Reading]) -> list[Reading]:
        """Where a value fits several columns of a task, "from" or "to" says which."""
        first -= self.words[first - 1 : first] == ["the"]
        name_end = first - (first > 0 and self.words[first - 1] in keywords.BEFORE_ITS_VALUE)
        cued = [
            reading._replace(strength=Strength.FIRM)
            for reading in readings
            for field in [self.fields[reading[:2]]]
            if self.sentence.ends_with(first, field.cues)
            or self.sentence.ends_with(name_end, field.names)
            or self.sentence.starts_with(end, field.names)
        ]
        return cued + [r for r in readings if all(r.task != other.task for other in cued)]

    def _add_quantities(self) -> None:
        fields, in_dates = list(self.fields.values()), set[int]()
        for found in dates(self.sentence, fields, self.today):
            self._add(VALUE, *found)
            in_dates.update(range(found.first, found.end))
        position = previous_end = 0
        while position < len(self.words):
            inside = self._value_at(position)
            quantity = read_quantity(self.sentence.plain_words, position)
            if (
                quantity is None
                or position in in_dates
                or (inside and inside.end - inside.first > 1)
            ):
                position += 1
                continue
            if bounds := self._bounds(position, quantity, fields):
                for found in bounds:
                    self._add(VALUE, *found)
                position = previous_end = bounds[-1].end
                continue
            end, readings = self._quantity_readings(position, quantity, previous_end)
            # "One" is mostly a pronoun, as in "a cheap one".
            is_pronoun = self.words[position] == "one" and not set(
                self.words[:position]
            ) <= keywords.FILLERS | {"only"}
            readings = [r for r in readings if r.strength > Strength.IF_ASKED or not is_pronoun]
            if readings:
                self.spans = [s for s in self.spans if not quantity.end <= s.first < end]
                self._add(VALUE, position, end, readings)
                previous_end = end
            position = end

    def _bounds(self, position: int, quantity: Quantity, fields: list[Field]) -> list[Found]:
        """Not where the number is surely a time, or counts what is not compared: "3 nights"."""
        units = [unit for field in fields if not field.column.spec.compare for unit in field.units]
        own = [unit for field in fields if field.column.spec.compare for unit in field.units]
        starts_with = self.sentence.starts_with
        if starts_with(quantity.end, units) > starts_with(quantity.end, own):
            return []
        bounds = bounded_numbers(self.sentence, fields, position)
        if not (bounds and all(found.readings for found in bounds)):
            return []
        # Other tasks may read the same number in their own way, as the time in "after 9".
        tasks = {reading.task for reading in bounds[0].readings}
        _, others = self._quantity_readings(position, quantity, 0)
        bounds[0].readings.extend(
            reading
            for reading in others
            if reading.task not in tasks or not self.fields[reading[:2]].column.ends
            if reading.task not in tasks or reading.strength > Strength.IF_ASKED
        )
        is_a_time = any(
            self.fields[r[:2]].column.kind is Kind.TIME and r.strength > Strength.IF_ASKED
            for r in others
            if r.task in tasks
        )
        inside = range(quantity.end, bounds[-1].end)
        self.spans = [span for span in self.spans if is_a_time or span.first not in inside]
        return [] if is_a_time else bounds

    def _quantity_readings(
        self, first: int, quantity: Quantity, previous_end: int
    ) -> tuple[int, list[Reading]]:
        def reading(field: Field, strength: int) -> Reading:
            if field.column.kind is Kind.TIME:
                value = resolve_clock(quantity.clock or "", field.column)
            else:
                value = format_number(quantity.number or 0)
            return Reading(field.task, field.column.name, value, strength)

        kinds = {Kind.NUMBER: quantity.number is not None, Kind.TIME: quantity.clock is not None}
        fields = [field for field in self.fields.values() if kinds.get(field.column.kind)]
        fields = [field for field in fields if not field.column.spec.is_other_end]
        units = [self.sentence.starts_with(quantity.end, field.units) for field in fields]
        if any(units):
            readings = [reading(f, Strength.FIRM) for f, unit in zip(fields, units) if unit]
            return quantity.end + max(units), readings

        is_money = first > 0 and self.words[first - 1] in CURRENCY_SIGNS
        surely_time = quantity.clock is not None and (
            quantity.number is None
            or (first > 0 and self.words[first - 1] in keywords.BEFORE_A_TIME)
        )
        leaves_by = surely_time and keywords.LEAVING_BY.search(self.sentence.clause_before(first))
        skips_a_word = is_money or bool(leaves_by)
        closeness = [
            self._cue_closeness(field, first - skips_a_word, previous_end if surely_time else None)
            for field in fields
        ]
        readings = []
        for field, close in zip(fields, closeness):
            rivals = (c for other, c in zip(fields, closeness) if other.task == field.task)
            is_time = field.column.kind is Kind.TIME
            counts_things = bool(field.units) and (is_money or surely_time)
            if close == max(rivals) and not counts_things and not (is_money and is_time):
                clear = close > (0, 0) or (surely_time if is_time else is_money)
                readings.append(reading(field, Strength.IN_TASK if clear else Strength.IF_ASKED))
        return quantity.end, readings

    def _cue_closeness(self, field: Field, position: int, back_to: int | None) -> tuple[int, int]:
        """Ranks the field's nearest cue. A time's may stand further off: "arrive in X at 9"."""
        if position and self.words[position - 1] in keywords.BEFORE_ITS_VALUE:
            length = self.sentence.ends_with(position - 1, field.names + field.units)
            if length:
                return position, length
        reaches_back = back_to is not None and field.column.kind is Kind.TIME
        for end in range(position, (back_to or 0) if reaches_back else position - 1, -1):
            cues = field.cues if end == position else [c for c in field.cues if len(c[0]) > 4]
            length = self.sentence.ends_with(end, cues + (field.names if end == position else []))
            if length:
                return end, length
        return 0, 0

    def _add_new_values(self) -> None:
        """Free text after its cue, and values that no table holds: "to Paris", "Welsh food"."""
        found = []
        for field in self.fields.values():
            if field.column.kind is Kind.TEXT:
                found += [(field, *span) for span in self._cued_texts(field)]
            elif field.column.kind is Kind.CATEGORY and not field.column.is_yes_no:
                found += [(field, *span) for span in self._unknown_values(field)]
        for field, first, end in found:
            value = self.text[self.tokens[first].start : self.tokens[end - 1].end]
            known = self._value_at(end - 1)
            name = known.mention.proper_name if known and known.end == end else None
            if known and name and self.words[first : known.first] in ([], ["the"]):
                first, value = known.first, name
            self._add(
                VALUE, first, end, [Reading(field.task, field.column.name, value, Strength.IN_TASK)]
            )

    def _after_cues(self, field: Field) -> Iterator[int]:
        for position in range(1, len(self.words)):
            length = self.sentence.ends_with(position, field.cues)
            before = self.words[max(0, position - length - 1) : position - length]
            if length and not (
                self.words[position - 1] == "to" and set(before) & keywords.TAKES_AN_INFINITIVE
            ):
                yield position

    def _cued_texts(self, field: Field) -> Iterator[tuple[int, int]]:
        texts = [f for f in self.fields.values() if f.task == field.task]
        cues = [cue for other in texts if other.column.kind is Kind.TEXT for cue in other.cues]
        for first in self._after_cues(field):
            end = first
            while end < len(self.words) and self.tokens[end].clause == self.tokens[first].clause:
                value = self._value_at(end)
                if value and self._is_time(value):
                    break
                if not value and (
                    self.words[end] in keywords.ENDS_A_PLACE or self.sentence.starts_with(end, cues)
                ):
                    break
                end = value.end if value else end + 1
            opener = self.words[first]
            if end > first and (
                opener not in COMMON_WORDS - keywords.OPENS_A_PLACE or self._value_at(first)
            ):
                yield first, end

    def _is_time(self, span: _Span) -> bool:
        return any(
            self.fields[reading[:2]].column.kind is Kind.TIME
            and reading.strength > Strength.IF_ASKED
            and (span.end == len(self.words) or self.lexicon.knows(self.words[span.end]))
            for reading in span.mention.readings
        )

    def _unknown_values(self, field: Field) -> Iterator[tuple[int, int]]:
        # "Paris" is a place that we do not know, even if it is one letter from "parks".
        unknown = [
            not self.lexicon.knows_apart_from_names(token.word)
            and word not in COMMON_WORDS
            and not any(
                span.first <= position < span.end and span.mention.readings_for(field.task)
                for span in self.spans
            )
            for position, (token, word) in enumerate(zip(self.tokens, self.words))
        ] + [False]
        for first in self._after_cues(field):
            first += self.words[first] == "the"
            if unknown[first]:
                yield first, unknown.index(False, first)
        if wording(field.column).phrase.startswith("{value} "):
            for position in range(len(self.words)):
                labels = field.names
                is_cuisine = keywords.NATIONALITY.fullmatch(self.tokens[position].word)
                if is_cuisine and ("cuisine",) in labels:
                    labels = [*labels, *self._task_words_at(position + 1, field.task)]
                if unknown[position] and self.sentence.starts_with(position + 1, labels):
                    first = position
                    while (
                        first and unknown[first - 1] and position - first < _LONGEST_NEW_VALUE - 1
                    ):
                        first -= 1
                    yield first, position + 1

    def _task_words_at(self, position: int, task: str) -> list[Phrase]:
        return [
            tuple(self.words[span.first : span.end])
            for span in self.spans
            if span.first == position
            and span.mention.kind == NAMED_TASK
            and span.mention.readings_for(task)
        ]

    def _add_indifference(self) -> None:
        for clause in sorted({token.clause for token in self.tokens}):
            inside = [p for p, token in enumerate(self.tokens) if token.clause == clause]
            indifferent = keywords.INDIFFERENT.search(" ".join(self.words[p] for p in inside))
            named = False
            for span in list(self.spans):
                fields = [self.fields.get(reading[:2]) for reading in span.mention.readings]
                is_flag = span.mention.kind == VALUE and all(
                    f and f.column.is_yes_no for f in fields
                )
                is_column = span.mention.kind == NAMED_COLUMN and not self._only_labels_a_value(
                    span
                )
                after_any = is_column and self.words[span.first - 1 : span.first] == ["any"]
                if span.first in inside and (after_any or (indifferent and (is_flag or is_column))):
                    readings = [
                        Reading(f.task, f.column.name, ANY_TEXT, Strength.IN_TASK)
                        for f in fields
                        if f
                    ]
                    if readings:
                        span.mention.kind, span.mention.readings, named = VALUE, readings, True
            if indifferent and not named:
                self._add(NO_PREFERENCE, inside[0], inside[-1] + 1, [])

    def _stance(self, span: _Span) -> str | None:
        before = self.sentence.clause_before(min(span.first, span.end - 1))
        is_flag = all(reading.value == "yes" for reading in span.mention.readings)
        if keywords.NEGATION.search(before) or (is_flag and keywords.FLAG_NEGATION.search(before)):
            return NEGATED
        if before == "no":
            return AFTER_NO
        asks_for_flag = is_flag and keywords.ASKS_FOR_FLAG.search(before)
        return QUESTIONED if asks_for_flag or keywords.ASKS_ABOUT_OFFER.match(before) else None

    def _only_labels_a_value(self, span: _Span) -> bool:
        """In "Thai food" and "arrive by 9", the column's name asks nothing."""
        if span.mention.kind != NAMED_COLUMN:
            return False
        columns = {reading[:2] for reading in span.mention.readings}
        return any(
            other.mention.kind == VALUE
            and self.tokens[min(other.first, other.end - 1)].clause
            == self.tokens[span.first].clause
            and max(other.first - span.end, span.first - other.end) <= 2
            and (
                any(
                    (r.task, self.fields[r[:2]].column.source) in columns
                    for r in other.mention.readings
                    if r.strength > Strength.IF_ASKED
                )
                or any(
                    self.sentence.ends_with(span.end, self.fields[r[:2]].cues)
                    for r in other.mention.readings
                )
            )
            for other in self.spans
        )
