"""Dates as people say them: "next Friday", "3rd of May", "in two weeks", "in June"."""

from __future__ import annotations

import re
from calendar import monthrange
from datetime import date, datetime, timedelta
from typing import NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta, weekday

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.language.keywords import DAYS_AHEAD, WEEK
from rasa_rl_policies.language.quantities import NUMBER_WORDS

_MONTHS = (
    "january february march april may june july august september october november december"
).split()
DATE_WORDS = (*_MONTHS, *WEEK, "weeks", "month", "months", "weekend", "fortnight")

_MONTH = "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)])
_WEEKDAY = "|".join([*WEEK, "tues", "thurs", "mon", "tue", "wed", "thu", "fri"])
_DAY = r"\d\d?(?: (?:st|nd|rd|th))?"
_YEAR = r"(?: (?P<year>20\d\d))?"
_ENDS = r"(?= |$)"
_WITH_A_MONTH = re.compile(
    rf"(?:(?:{_WEEKDAY}) )?(?:the )?(?P<date>{_DAY} (?:of )?(?:{_MONTH})(?! i )|"
    rf"(?:{_MONTH}) (?:the )?{_DAY}(?! [ap]m)){_YEAR}{_ENDS}"
)
_IN_FIGURES = re.compile(
    rf"(?P<date>(?P<year>\d{{4}}(?=-\d\d?-))?(?(year)-\d\d?-\d\d?|"
    rf"\d\d?(?:/\d\d?(?:/(?P<late_year>\d{{2,4}}))?|\.\d\d?\.(?P<dotted_year>\d{{4}})))){_ENDS}"
)
_DAY_ALONE = re.compile(rf"(?:(?:{_WEEKDAY}) )?the (\d\d?) (?:st|nd|rd|th){_ENDS}")
_A_WEEKDAY = re.compile(rf"(this |next )?({_WEEKDAY})( next week)?{_ENDS}")
_AHEAD = re.compile(rf"in (\d\d?|an?|{'|'.join(NUMBER_WORDS)}) (day|week|month)s?{_ENDS}")
_NEAR = re.compile(rf"(?:the )?(day after )?({'|'.join(DAYS_AHEAD)}){_ENDS}")
_A_PERIOD = re.compile(rf"(this|next) (week|weekend|month){_ENDS}")
_A_MONTH = re.compile(rf"(?P<date>{_MONTH}){_YEAR}{_ENDS}")
_LEADS_TO_A_MONTH = ("in", "during", "after", "before", "from", "by", "until", "and", "to", "for")


class Days(NamedTuple):
    said: str  # the start of the text that names them
    first: date
    last: date


def read_days(text: str, word_before: str, today: date, column: Column) -> Days | None:
    """At the start of `text`, whose words are folded and one space apart."""
    if found := _WITH_A_MONTH.match(text) or _IN_FIGURES.match(text):
        day = _parsed(found, today, column)
        return Days(found[0], day, day) if day else None
    if found := _A_MONTH.match(text):
        is_clear = word_before in _LEADS_TO_A_MONTH or (found[0] == text and not word_before)
        day = _parsed(found, today, column, whole_month=True) if is_clear else None
        return _month_of(found[0], day) if day else None
    if found := _A_PERIOD.match(text):
        ahead = int(found[1] == "next")
        if found[2] == "month":
            return _month_of(found[0], today + relativedelta(months=ahead))
        sunday = today + relativedelta(weeks=ahead, weekday=weekday(6))
        first = sunday - timedelta(6 if found[2] == "week" else 1)
        return Days(found[0], max(first, today), sunday)
    said, step = _step_from_today(text, today)
    return Days(said, today + step, today + step) if said else None


def _step_from_today(text: str, today: date) -> tuple[str, relativedelta]:
    if found := _DAY_ALONE.match(text):
        steps = (relativedelta(months=ahead, day=int(found[1])) for ahead in range(3))
        for step in steps:
            if (today + step).day == int(found[1]) and today + step >= today:
                return found[0], step
    elif found := _A_WEEKDAY.match(text):
        named = weekday([name[:3] for name in WEEK].index(found[2][:3]))
        skipped = 7 - today.weekday() if found[3] else int(found[1] == "next ")
        return found[0], relativedelta(days=skipped, weekday=named)
    elif found := _AHEAD.match(text):
        count = int(found[1]) if found[1].isdigit() else NUMBER_WORDS.get(found[1], 1)
        return found[0], relativedelta(**{f"{found[2]}s": count})
    elif found := _NEAR.match(text):
        return found[0], relativedelta(days=DAYS_AHEAD[found[2]] + bool(found[1]))
    return "", relativedelta()


def _parsed(
    found: re.Match[str], today: date, column: Column, whole_month: bool = False
) -> date | None:
    """With no year it is the next such day, unless only another year's is in the table's time."""
    years = [year for name, year in found.groupdict().items() if "year" in name and year]
    written = re.sub(r" (st|nd|rd|th)\b|\b(the|of) ", "", found["date"])
    written += "".join(f" {year}" for year in years if year not in written)
    day_first = column.spec.date_order != "mdy" and not re.match(r"\d{4}", written)
    try:
        default = datetime(today.year, 1, 31 if whole_month else 1)
        day = parser.parse(written, default=default, dayfirst=day_first).date()
    except (ValueError, OverflowError):
        return None
    if years:
        return day
    day += relativedelta(years=int(day < today))
    if not column.extent:
        return day
    low, high = (date.fromordinal(int(end)) for end in column.extent)
    others = (day + relativedelta(year=year) for year in range(low.year, high.year + 1))
    within = [
        other
        for other in (day, *sorted(others, key=lambda other: abs(other - day)))
        if low <= other and (other.replace(day=1) if whole_month else other) <= high
    ]
    return within[0] if within else day


def _month_of(said: str, day: date) -> Days:
    return Days(said, day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))
