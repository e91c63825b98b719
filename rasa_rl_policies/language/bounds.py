"""Whether a number or a date is a lower or an upper bound: "under 500", "from 3 to 5 May"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

CURRENCY_SIGNS = frozenset("£$€¥₹")
CURRENCY_WORDS = frozenset(
    "pound pounds quid gbp dollar dollars bucks usd euro euros eur rupees yen".split()
)
_LESS = "(less|fewer|cheaper|lower|shorter|smaller|lighter|earlier|sooner)"
_MORE = "(more|greater|higher|longer|bigger|larger|heavier|later|better)"
_BEFORE = {
    "at_most": re.compile(
        rf"\b((no|not|nothing) ({_MORE} than|over|above|after)|{_LESS} than|at most|under|below|"
        r"up to|max(imum)?( of| is)?|within|before|until|by|budget( of| is)?)$"
    ),
    "at_least": re.compile(
        rf"\b((no|not|nothing) ({_LESS} than|under|below|before)|{_MORE} than|at least|over|above|"
        r"min(imum)?( of| is)?|from|after|since)$"
    ),
}
_AFTER = {
    "at_most": re.compile(rf"(or|and) ({_LESS}|under|below|before)\b|(max|tops|at most)$"),
    "at_least": re.compile(rf"(or|and) ({_MORE}|over|above|up|after)\b|(plus|min|onwards)$"),
}
BOUND_WORDS = CURRENCY_WORDS.union(re.findall(r"[a-z]+", f"{_LESS}{_MORE} maximum minimum"))
_LONGEST_CUE = 4  # words


class Bound(NamedTuple):
    compare: str | None
    first: int  # of the words, with those that say so
    end: int


def bound_around(words: Sequence[str], first: int, end: int) -> Bound:
    """For the value at words `first` to `end`."""
    first -= first > 0 and words[first - 1] in CURRENCY_SIGNS
    before = " ".join(words[max(0, first - _LONGEST_CUE) : first])
    cues = [
        (found[0], compare) for compare, cue in _BEFORE.items() if (found := cue.search(before))
    ]
    if cues:  # "no more than" wins over its "more than"
        cue, compare = max(cues, key=lambda pair: len(pair[0]))
        return Bound(compare, first - len(cue.split()), end)
    for compare, pattern in _AFTER.items():
        if found := pattern.match(" ".join(words[end : end + _LONGEST_CUE])):
            return Bound(compare, first, end + len(found[0].split()))
    return Bound(None, first, end)


def second_of_range(words: Sequence[str], first: int, end: int, has_dash: bool) -> int | None:
    """Where the upper end would stand, if the value at `first` to `end` opens a range."""
    joint = words[end] if end < len(words) else ""
    is_between = "between" in words[max(0, first - 2) : first]
    if joint in ("to", "until") or (joint == "and" and is_between):
        end += 1
    elif not has_dash:
        return None
    end += end < len(words) and words[end] in CURRENCY_SIGNS
    return end if end < len(words) else None
