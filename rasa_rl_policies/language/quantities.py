"""Numbers and clock times as people write them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.values import format_time, parse_number, parse_time
from rasa_rl_policies.language.keywords import DURATIONS

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL)} | {
    word: 20 + 10 * place for place, word in enumerate(_TENS)
}
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}
_FRACTIONS = {("half", "past"): 30, ("quarter", "past"): 15, ("quarter", "to"): -15, ("half",): 30}
_DAY_PARTS = {"morning": "am", "afternoon": "pm", "evening": "pm", "tonight": "pm"}
_MULTIPLES = {"hundred": 100, "k": 1000, "thousand": 1000, "grand": 1000, "million": 10**6}
_HALF_DAY = 12 * 60
_EARLIEST_LIKELY = 7 * 60  # "at 5" means the afternoon, "at 9" the morning

QUANTITY_WORDS = (
    *NUMBER_WORDS,
    *_MULTIPLES,
    *_NAMED_TIMES,
    *_DAY_PARTS,
    "oclock",
    "am",
    "pm",
    "ish",
)


class Quantity(NamedTuple):
    end: int  # the position after its last word
    number: float | None
    clock: str | None  # "07:30" where the half of the day is known, and "7:30" where it is not


def read_quantity(words: Sequence[str], start: int) -> Quantity | None:
    if words[start] in _NAMED_TIMES:
        return Quantity(start + 1, None, _NAMED_TIMES[words[start]])
    for fraction, minutes in _FRACTIONS.items():
        if tuple(words[start : start + len(fraction)]) == fraction:
            hour, end = _read_number(words, start + len(fraction))
            if hour and hour in range(1, 13):
                whole, rest = divmod(int(hour) * 60 + minutes, 60)
                return _clock(words, end, f"{whole or 12}:{rest:02d}", None)

    number, end = _read_number(words, start)
    if words[start] == "a" and _word(words, end) in _MULTIPLES:
        number = 1
    if number is not None and _word(words, end) in _MULTIPLES:
        return Quantity(end + 1, round(number * _MULTIPLES[words[end]], 6), None)
    written = re.fullmatch(r"([01]?\d|2[0-4])([:.]?)([0-5]\d)", words[start])
    if written and (written[2] or len(words[start]) == 4 or _word(words, end) in ("am", "pm")):
        return _clock(words, start + 1, f"{written[1]}:{written[3]}", number)
    if number is None:
        return None
    if number not in range(1, 25) or _word(words, end) in DURATIONS:
        return Quantity(end, number, None)
    if _word(words, end) in ("thirty", "fifteen"):
        return _clock(words, end + 1, f"{number:.0f}:{NUMBER_WORDS[words[end]]}", None)
    return _clock(words, end, f"{number:.0f}:00", number)


def resolve_clock(clock: str, column: Column) -> str:
    """Settle whether "7:30" is morning or evening, by the column's hours if it has any."""
    minutes = parse_time(clock)
    if minutes is None or not re.fullmatch(r"([1-9]|1[01]):\d\d", clock):
        return clock
    options = [minutes, minutes + _HALF_DAY][:: 1 if minutes >= _EARLIEST_LIKELY else -1]
    low, high = column.bounds or (0, 2 * _HALF_DAY)
    return format_time(next((time for time in options if low <= time <= high), options[0]))


def _word(words: Sequence[str], position: int) -> str:
    return words[position] if position < len(words) else ""


def _read_number(words: Sequence[str], start: int) -> tuple[float | None, int]:
    first, second = _word(words, start), _word(words, start + 1)
    if first in _TENS and second in _SMALL[1:10]:
        return float(NUMBER_WORDS[first] + NUMBER_WORDS[second]), start + 2
    if first in NUMBER_WORDS:
        return float(NUMBER_WORDS[first]), start + 1
    return (parse_number(first) if first[:1].isdigit() else None), start + 1


def _clock(words: Sequence[str], end: int, clock: str, number: float | None) -> Quantity:
    if _word(words, end) in ("oclock", "ish"):
        end, number = end + 1, None
    half = next((_DAY_PARTS[word] for word in words if word in _DAY_PARTS), None)
    if _word(words, end) in ("am", "pm"):
        half, end, number = words[end], end + 1, None
    minutes = parse_time(f"{clock} {half}") if half else None
    if minutes is None:
        return Quantity(end, number, clock)
    # "10:00" alone reads as either half of the day, so a known morning keeps its "am".
    in_doubt = 10 * 60 <= minutes < _HALF_DAY
    return Quantity(end, number, format_time(minutes) + " am" * in_doubt)
