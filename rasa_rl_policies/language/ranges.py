"""The readings of numbers for compared columns, and of dates: which column, and which end."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.values import Kind, format_number
from rasa_rl_policies.language.bounds import (
    CURRENCY_SIGNS,
    CURRENCY_WORDS,
    Bound,
    bound_around,
    second_of_range,
)
from rasa_rl_policies.language.dates import Days, read_days
from rasa_rl_policies.language.mentions import Reading, Strength, best_by_task
from rasa_rl_policies.language.quantities import read_quantity
from rasa_rl_policies.language.sentence import Field, Sentence

_NAMED, _PRICED, _BOUNDED = 3, 2, 1  # how clearly a value belongs to a column
_BETWEEN_NAME_AND_VALUE = frozenset("of is a an be should between around about on in".split())
_MONEY = re.compile(r"price|cost|fare|fee|rent|salary|pay|wage|rate|budget|amount")
_PAST = "past"  # no date, so the bot says that it cannot use it


class Found(NamedTuple):
    first: int
    end: int
    readings: list[Reading]


def bounded_numbers(sentence: Sentence, fields: list[Field], first: int) -> list[Found]:
    """One for a number, and two for a range. Empty where nothing says that it is a bound."""
    fields = [f for f in fields if f.column.kind is Kind.NUMBER and f.column.spec.compare]
    words, low = sentence.words, read_quantity(sentence.words, first)
    if not fields or not low or low.number is None:
        return []
    units = [*(unit for field in fields for unit in field.units), *zip(CURRENCY_WORDS)]
    low_end = low.end + sentence.starts_with(low.end, units)
    second = second_of_range(
        words, first, low_end, sentence.gap_before(low_end) in ("-", "\N{EN DASH}")
    )
    high = read_quantity(words, second) if second else None
    last = high.end if high and high.number is not None else low.end
    end = last + sentence.starts_with(last, units)
    bound = bound_around(words, first, end)
    if second and high and high.number is not None:
        in_thousands = words[high.end - 1] == "k" and low.number * 1000 <= high.number
        numbers = sorted([low.number * (1000 if in_thousands else 1), high.number])
        ends = [Bound("at_least", bound.first, low_end), Bound("at_most", low_end, end)]
    else:
        has_plus = sentence.gap_before(low.end) == "+"
        numbers, ends = [low.number], [bound._replace(compare="at_least") if has_plus else bound]
    has_currency = not (CURRENCY_SIGNS | CURRENCY_WORDS).isdisjoint(words[bound.first : end + 1])

    def clarity(field: Field) -> float:
        if sentence.starts_with(last, field.units) or _is_named(sentence, field, bound):
            return _NAMED
        if end > last and not has_currency:  # another column's unit
            return 0
        lowest, highest = field.column.extent or (0, 0)
        likely = 0.5 * (lowest / 2 <= numbers[-1] <= 2 * highest)
        if has_currency:
            return (_PRICED if is_money(field.column) else _BOUNDED) + likely
        return _BOUNDED + likely if ends[0].compare else 0

    clear = {field.place: clarity(field) for field in fields}
    if not any(clear.values()):
        return []
    return [
        Found(part.first, part.end, _readings(fields, clear, part.compare, format_number(number)))
        for number, part in zip(numbers, ends)
    ]


def dates(sentence: Sentence, fields: list[Field], today: date) -> Iterator[Found]:
    fields = [field for field in fields if field.column.kind is Kind.DATE]
    position, opens_a_range = 0, None
    while fields and position < len(sentence.words):
        before = sentence.plain_words[position - 1] if position else ""
        text = sentence.text_from(position)
        days = {f.place: read_days(text, before, today, f.column) for f in fields}
        said = next((found.said for found in days.values() if found), None)
        if said is None:
            position += 1
            continue
        end = position + len(re.split(r"[ /-]", said))
        bound = bound_around(sentence.words, position, end)
        if opens_a_range == position:
            bound = bound._replace(compare="at_most")
        opens_a_range = second_of_range(sentence.words, position, end, has_dash=False)
        if opens_a_range and before == "between":
            bound = bound._replace(compare="at_least")
        yield from _date_ends(sentence, fields, days, bound, today)
        position = bound.end


def _date_ends(
    sentence: Sentence,
    fields: list[Field],
    days: dict[tuple[str, str], Days | None],
    bound: Bound,
    today: date,
) -> Iterator[Found]:
    """A whole month or week is both ends of a range, and a single day is not."""
    cue = sentence.words[bound.first]
    clear = {f.place: _NAMED if _is_named(sentence, f, bound) else _BOUNDED for f in fields}
    by_end: dict[str | None, list[Reading]] = {}
    for field in fields:
        own, compare = days[field.place], field.column.spec.compare
        if own is None:
            continue
        is_period = own.first != own.last
        wanted = bound.compare or (compare if is_period else None)
        day = own.last if wanted == "at_most" else own.first
        if cue in ("after", "before") and compare:
            day = own.last + timedelta(1) if cue == "after" else own.first - timedelta(1)
        is_detail = not field.column.ends
        if not (is_period and not compare):
            value = _PAST if is_detail and day < today else day.isoformat()
            readings = _readings([field], clear, wanted if compare else None, value)
            by_end.setdefault(wanted if is_period else None, []).extend(readings)
    # Two ends on the same words would count as one value, so the second takes none.
    for place, readings in enumerate(filter(None, by_end.values())):
        yield Found(bound.end if place else bound.first, bound.end, readings)


def _readings(
    fields: list[Field], clear: Mapping[tuple[str, str], float], compare: str | None, value: str
) -> list[Reading]:
    """For the clearest columns of each task."""
    clearest = best_by_task((task, score) for (task, _), score in clear.items())
    readings = []
    for field in fields:
        spec, own = field.column.spec, clear[field.place]
        is_this_end = spec.compare == compare if compare else not spec.is_other_end
        if is_this_end and own and own == clearest[field.task]:
            strength = Strength.FIRM if own == _NAMED else Strength.IN_TASK
            readings.append(Reading(*field.place, value, strength))
    return readings


def _is_named(sentence: Sentence, field: Field, bound: Bound) -> bool:
    start = bound.first
    while not sentence.ends_with(start, field.names + field.cues):
        if not start or sentence.words[start - 1] not in _BETWEEN_NAME_AND_VALUE:
            inside = range(bound.first, bound.end)
            follows = sentence.starts_with(bound.end, field.names)
            named_next = follows and not _opens_a_value(sentence, bound.end + follows)
            return bool(named_next or any(sentence.starts_with(n, field.names) for n in inside))
        start -= 1
    return True


def _opens_a_value(sentence: Sentence, position: int) -> bool:
    """In "under 500 rating over 4", the name belongs to the second number."""
    following = sentence.words[position : position + 3]
    return any(word[0].isdigit() for word in following) and following[0] not in ("and", "with")


def is_money(column: Column) -> bool:
    return bool(_MONEY.search(column.source) or CURRENCY_SIGNS & set("".join(column.ends)))
