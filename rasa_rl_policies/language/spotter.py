"""Finding tasks, columns and values in a message. It knows the tables, not the conversation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.dialogue.values import ANY_TEXT, Kind
from rasa_rl_policies.language import keywords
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
from rasa_rl_policies.language.numbers import bounds_at, plain_readings
from rasa_rl_policies.language.phrasebook import heard_as
from rasa_rl_policies.language.quantities import read_quantity
from rasa_rl_policies.language.ranges import dates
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
            if bounds := bounds_at(self.sentence, fields, position, quantity):
                self.spans = [s for s in self.spans if not quantity.end <= s.first < bounds[-1].end]
                for found in bounds:
                    self._add(VALUE, *found)
                position = previous_end = bounds[-1].end
                continue
            end, readings = plain_readings(self.sentence, fields, position, quantity, previous_end)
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
