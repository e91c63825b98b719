"""How a message stands to what it names: against it, asking about it, or not minding."""

from __future__ import annotations

from rasa_rl_policies.dialogue.values import ANY_TEXT
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.mentions import (
    AFTER_NO,
    NAMED_COLUMN,
    NEGATED,
    NO_PREFERENCE,
    QUESTIONED,
    VALUE,
    Reading,
    Strength,
)
from rasa_rl_policies.language.spans import MarkedMessage, Span


def add_indifference(message: MarkedMessage) -> None:
    for clause in sorted({token.clause for token in message.tokens}):
        inside = [p for p, token in enumerate(message.tokens) if token.clause == clause]
        indifferent = keywords.INDIFFERENT.search(" ".join(message.words[p] for p in inside))
        named = False
        for span in list(message.spans):
            fields = [message.fields.get(reading[:2]) for reading in span.mention.readings]
            is_flag = span.mention.kind == VALUE and all(f and f.column.is_yes_no for f in fields)
            is_column = span.mention.kind == NAMED_COLUMN and not only_labels_a_value(message, span)
            after_any = is_column and message.words[span.first - 1 : span.first] == ["any"]
            if span.first in inside and (after_any or (indifferent and (is_flag or is_column))):
                readings = [
                    Reading(f.task, f.column.name, ANY_TEXT, Strength.IN_TASK) for f in fields if f
                ]
                if readings:
                    span.mention.kind, span.mention.readings, named = VALUE, readings, True
        if indifferent and not named:
            message.add(NO_PREFERENCE, inside[0], inside[-1] + 1, [])


def stance(message: MarkedMessage, span: Span) -> str | None:
    before = message.sentence.clause_before(min(span.first, span.end - 1))
    is_flag = all(reading.value == "yes" for reading in span.mention.readings)
    if keywords.NEGATION.search(before) or (is_flag and keywords.FLAG_NEGATION.search(before)):
        return NEGATED
    if before == "no":
        return AFTER_NO
    asks_for_flag = is_flag and keywords.ASKS_FOR_FLAG.search(before)
    return QUESTIONED if asks_for_flag or keywords.ASKS_ABOUT_OFFER.match(before) else None


def only_labels_a_value(message: MarkedMessage, span: Span) -> bool:
    """In "Thai food" and "arrive by 9", the column's name asks nothing."""
    if span.mention.kind != NAMED_COLUMN:
        return False
    columns = {reading[:2] for reading in span.mention.readings}
    return any(
        other.mention.kind == VALUE
        and message.tokens[min(other.first, other.end - 1)].clause
        == message.tokens[span.first].clause
        and max(other.first - span.end, span.first - other.end) <= 2
        and (
            any(
                (r.task, message.fields[r[:2]].column.source) in columns
                for r in other.mention.readings
                if r.strength > Strength.IF_ASKED
            )
            or any(
                message.sentence.ends_with(span.end, message.fields[r[:2]].cues)
                for r in other.mention.readings
            )
        )
        for other in message.spans
    )
