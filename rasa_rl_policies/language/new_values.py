"""Values that no table holds, found by the words around them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress, count

from rasa_rl_policies.dialogue.values import Kind
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.lexicon import Phrase
from rasa_rl_policies.language.mentions import (
    NAMED_TASK,
    VALUE,
    Reading,
    Strength,
)
from rasa_rl_policies.language.sentence import Field
from rasa_rl_policies.language.spans import MarkedMessage, Span
from rasa_rl_policies.language.tokens import COMMON_WORDS

_LONGEST_NEW_VALUE = 2  # words, before the name of its column


def add_new_values(message: MarkedMessage) -> None:
    """Free text after its cue, and values that no table holds: "to Paris", "Welsh food"."""
    # "Paris" is a place that we do not know, even if it is one letter from "parks".
    strange = [
        word not in COMMON_WORDS and not message.lexicon.knows_apart_from_names(token.word)
        for token, word in zip(message.tokens, message.words)
    ]
    found = []
    for field in message.fields.values():
        if field.column.kind is Kind.TEXT:
            found += [(field, *span) for span in _cued_texts(message, field)]
        elif field.column.kind is Kind.CATEGORY and any(strange) and not field.column.is_yes_no:
            found += [(field, *span) for span in _unknown_values(message, field, strange)]
    for field, first, end in found:
        value = message.text[message.tokens[first].start : message.tokens[end - 1].end]
        known = message.value_at(end - 1)
        name = known.mention.proper_name if known and known.end == end else None
        if known and name and message.words[first : known.first] in ([], ["the"]):
            first, value = known.first, name
        message.add(
            VALUE, first, end, [Reading(field.task, field.column.name, value, Strength.IN_TASK)]
        )


def _after_cues(message: MarkedMessage, field: Field) -> Iterator[int]:
    for position in range(1, len(message.words)) if field.cues else ():
        length = message.sentence.ends_with(position, field.cues)
        before = message.words[max(0, position - length - 1) : position - length]
        if length and not (
            message.words[position - 1] == "to" and set(before) & keywords.TAKES_AN_INFINITIVE
        ):
            yield position


def _cued_texts(message: MarkedMessage, field: Field) -> Iterator[tuple[int, int]]:
    for first in _after_cues(message, field):
        texts = [f for f in message.fields.values() if f.task == field.task]
        cues = [cue for other in texts if other.column.kind is Kind.TEXT for cue in other.cues]
        end = first
        while (
            end < len(message.words) and message.tokens[end].clause == message.tokens[first].clause
        ):
            value = message.value_at(end)
            if value and _is_time(message, value):
                break
            if not value and (
                message.words[end] in keywords.ENDS_A_PLACE
                or message.sentence.starts_with(end, cues)
            ):
                break
            end = value.end if value else end + 1
        opener = message.words[first]
        if end > first and (
            opener not in COMMON_WORDS - keywords.OPENS_A_PLACE or message.value_at(first)
        ):
            yield first, end


def _is_time(message: MarkedMessage, span: Span) -> bool:
    return any(
        message.fields[reading[:2]].column.kind is Kind.TIME
        and reading.strength > Strength.IF_ASKED
        and (span.end == len(message.words) or message.lexicon.knows(message.words[span.end]))
        for reading in span.mention.readings
    )


def _unknown_values(
    message: MarkedMessage, field: Field, strange: list[bool]
) -> Iterator[tuple[int, int]]:
    unknown = [
        is_strange
        and not any(
            span.first <= position < span.end and span.mention.readings_for(field.task)
            for span in message.spans
        )
        for position, is_strange in enumerate(strange)
    ] + [False]
    for first in _after_cues(message, field):
        first += message.words[first] == "the"
        if unknown[first]:
            yield first, unknown.index(False, first)
    if wording(field.column).phrase.startswith("{value} "):
        for position in compress(count(), unknown):
            labels = field.names
            is_cuisine = keywords.NATIONALITY.fullmatch(message.tokens[position].word)
            if is_cuisine and ("cuisine",) in labels:
                labels = [*labels, *_task_words_at(message, position + 1, field.task)]
            if message.sentence.starts_with(position + 1, labels):
                first = position
                while first and unknown[first - 1] and position - first < _LONGEST_NEW_VALUE - 1:
                    first -= 1
                yield first, position + 1


def _task_words_at(message: MarkedMessage, position: int, task: str) -> list[Phrase]:
    return [
        tuple(message.words[span.first : span.end])
        for span in message.spans
        if span.first == position
        and span.mention.kind == NAMED_TASK
        and span.mention.readings_for(task)
    ]
