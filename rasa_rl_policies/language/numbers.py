"""Which fields a number or a time of day in a message may be for."""

from __future__ import annotations

from rasa_rl_policies.dialogue.values import Kind, format_number
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.bounds import CURRENCY_SIGNS
from rasa_rl_policies.language.mentions import Reading, Strength, best_by_task
from rasa_rl_policies.language.quantities import Quantity, resolve_clock
from rasa_rl_policies.language.ranges import Found, bounded_numbers
from rasa_rl_policies.language.sentence import Field, Sentence


def bounds_at(
    sentence: Sentence, fields: list[Field], position: int, quantity: Quantity
) -> list[Found]:
    """Not where the number is surely a time, or counts what is not compared: "3 nights"."""
    units = [unit for field in fields if not field.column.spec.compare for unit in field.units]
    own = [unit for field in fields if field.column.spec.compare for unit in field.units]
    starts_with = sentence.starts_with
    if starts_with(quantity.end, units) > starts_with(quantity.end, own):
        return []
    bounds = bounded_numbers(sentence, fields, position)
    if not (bounds and all(found.readings for found in bounds)):
        return []
    # Other tasks may read the same number in their own way, as the time in "after 9".
    by_place = {field.place: field for field in fields}
    tasks = {reading.task for reading in bounds[0].readings}
    _, others = plain_readings(sentence, fields, position, quantity, 0)
    bounds[0].readings.extend(
        reading
        for reading in others
        if reading.task not in tasks or not by_place[reading[:2]].column.ends
        if reading.task not in tasks or reading.strength > Strength.IF_ASKED
    )
    is_a_time = any(
        by_place[r[:2]].column.kind is Kind.TIME and r.strength > Strength.IF_ASKED
        for r in others
        if r.task in tasks
    )
    return [] if is_a_time else bounds


def plain_readings(
    sentence: Sentence, fields: list[Field], first: int, quantity: Quantity, previous_end: int
) -> tuple[int, list[Reading]]:
    def reading(field: Field, strength: int) -> Reading:
        if field.column.kind is Kind.TIME:
            value = resolve_clock(quantity.clock or "", field.column)
        else:
            value = format_number(quantity.number or 0)
        return Reading(field.task, field.column.name, value, strength)

    kinds = {Kind.NUMBER: quantity.number is not None, Kind.TIME: quantity.clock is not None}
    fields = [field for field in fields if kinds.get(field.column.kind)]
    fields = [field for field in fields if not field.column.spec.is_other_end]
    units = [sentence.starts_with(quantity.end, field.units) for field in fields]
    if any(units):
        readings = [reading(f, Strength.FIRM) for f, unit in zip(fields, units) if unit]
        return quantity.end + max(units), readings

    is_money = first > 0 and sentence.words[first - 1] in CURRENCY_SIGNS
    surely_time = quantity.clock is not None and (
        quantity.number is None
        or (first > 0 and sentence.words[first - 1] in keywords.BEFORE_A_TIME)
    )
    leaves_by = surely_time and keywords.LEAVING_BY.search(sentence.clause_before(first))
    skips_a_word = is_money or bool(leaves_by)
    closeness = [
        _cue_closeness(sentence, field, first - skips_a_word, previous_end if surely_time else None)
        for field in fields
    ]
    closest = best_by_task(zip((field.task for field in fields), closeness))
    readings = []
    for field, close in zip(fields, closeness):
        is_time = field.column.kind is Kind.TIME
        counts_things = bool(field.units) and (is_money or surely_time)
        if close == closest[field.task] and not counts_things and not (is_money and is_time):
            clear = close > (0, 0) or (surely_time if is_time else is_money)
            readings.append(reading(field, Strength.IN_TASK if clear else Strength.IF_ASKED))
    return quantity.end, readings


def _cue_closeness(
    sentence: Sentence, field: Field, position: int, back_to: int | None
) -> tuple[int, int]:
    """Ranks the field's nearest cue. A time's may stand further off: "arrive in X at 9"."""
    if position and sentence.words[position - 1] in keywords.BEFORE_ITS_VALUE:
        length = sentence.ends_with(position - 1, field.names + field.units)
        if length:
            return position, length
    reaches_back = back_to is not None and field.column.kind is Kind.TIME
    for end in range(position, (back_to or 0) if reaches_back else position - 1, -1):
        cues = field.cues if end == position else [c for c in field.cues if len(c[0]) > 4]
        length = sentence.ends_with(end, cues + (field.names if end == position else []))
        if length:
            return end, length
    return 0, 0
