"""Giving each cell one spelling, whatever program saved it."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import date, datetime, time
from typing import Any

from dateutil import parser

from rasa_rl_policies.dialogue.mistakes import InputError
from rasa_rl_policies.dialogue.spec import ColumnSpec
from rasa_rl_policies.dialogue.values import format_number

_UNKNOWN = ("?", "-", "n/a", "nan", "null", "#n/a", "#div/0!", "#ref!", "#value!", "#name?")
_PLAIN_YES, _PLAIN_NO = {"yes", "y", "true"}, {"no", "n", "false"}
YES = _PLAIN_YES | {"1", "1.0", "x", "✓", "✔", "t", "ja", "oui", "si", "sí", "sim"}
NO = _PLAIN_NO | {"0", "0.0", "✗", "✘", "f", "nein", "non", "não", "nee"}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)"
    rf"|{_DAY}[ -]{_MONTH},?[ -](?:\d{{4}}|\d\d)|{_MONTH} {_DAY},? \d{{4}})"
    r"(?:[ t]0?0:00(?::00)?)?",
    re.IGNORECASE,
)
_WITH_DECIMAL_COMMA = re.compile(r"\D{0,2}(?:\d{1,3}(?:[. ]\d{3})+|\d+)(?P<decimals>,\d+)?\D*")
_LIST_SEPARATOR = re.compile(r"[,;|]")


def cell_text(value: Any) -> str:
    """Of whatever a file or a database holds. An unknown value is empty."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if isinstance(value, datetime):
        value = value.date() if value.time() == time() else value.isoformat(" ", "minutes")
    elif isinstance(value, time):
        value = value.strftime("%H:%M")
    elif isinstance(value, float):
        value = format_number(value)
    text = "" if value is None else " ".join(str(value).split())
    return "" if text.lower() in _UNKNOWN else text


def list_items(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, _LIST_SEPARATOR.split(cell))))


def settled(spec: ColumnSpec, values: Collection[str], searched: bool) -> ColumnSpec:
    """The spec, with what a column's different `values` show about their type and spelling."""
    found: dict[str, str] = {}
    values = [value for value in values if not _is_unknown(value, spec)]
    lower = {value.lower() for value in values}
    if spec.type == "yes_no" and (odd := lower - YES - NO):
        raise InputError(f"'{min(odd)}' is neither yes nor no.")
    if spec.type == "date" and (odd := {v for v in values if not _DATE.fullmatch(v)}):
        raise InputError(f"'{min(odd)}' is not a date. Write it as 2027-03-25.")
    if not values or spec.type not in (None, "date"):
        return spec
    if lower <= _PLAIN_YES | _PLAIN_NO and lower & _PLAIN_YES:
        found["type"] = "yes_no"
    elif all(map(_DATE.fullmatch, values)):
        found = _date_settings(spec, values, searched)
    elif searched and spec.decimal is None and _has_decimal_commas(values):
        found["decimal"] = ","
    return spec.copy(update=found)


def respelt(cell: str, spec: ColumnSpec) -> str:
    """A cell that does not suit its column stays as it is, and so matches no wish."""
    if _is_unknown(cell, spec):
        return ""
    if spec.type == "yes_no":
        return "yes" if cell.lower() in YES else "no" if cell.lower() in NO else cell
    if spec.type == "date":
        day = _date(cell, spec.date_order)
        return day.isoformat() if day else cell
    if spec.type == "list":
        return ", ".join(list_items(cell))
    if spec.decimal == ",":
        return re.sub(r"(?<=\d)[. ](?=\d{3})", "", cell).replace(",", ".")
    return cell


def _is_unknown(cell: str, spec: ColumnSpec) -> bool:
    return any(cell.lower() == word.lower() for word in spec.unknown)


def _has_decimal_commas(values: Collection[str]) -> bool:
    """'1,299' alone is taken for a thousands comma."""
    found = list(map(_WITH_DECIMAL_COMMA.fullmatch, values))
    return all(found) and any(f and f["decimals"] and len(f["decimals"]) in (2, 3) for f in found)


def _date(cell: str, order: str | None) -> date | None:
    found = _DATE.fullmatch(cell)
    if not found:
        return None
    if found["first"] and int(found["first" if order == "mdy" else "second"]) > 12:
        return None  # the parser would swap them
    try:
        return parser.parse(cell, dayfirst=bool(found["first"]) and order != "mdy").date()
    except ValueError:
        return None


def _date_settings(spec: ColumnSpec, values: Collection[str], searched: bool) -> dict[str, str]:
    orders = [spec.date_order] if spec.date_order else ["dmy", "mdy"]
    readings = {order: [_date(value, order) for value in values] for order in orders}
    possible = [order for order in orders if all(readings[order])]
    if len(possible) == 2 and readings["dmy"] == readings["mdy"]:
        return {"type": "date"}
    if len(possible) == 1:
        return {"type": "date", "date_order": possible[0]}
    if not (searched or spec.type):
        return {}  # it is only ever shown, and its readers know how it is meant
    if not possible:
        odd = next(value for value, day in zip(values, readings[orders[0]]) if not day)
        raise InputError(f"'{odd}' is not a date like the others. Write them as 2027-03-25.")
    odd = next(v for v, first, second in zip(values, *readings.values()) if first != second)
    raise InputError(f"'{odd}' may put the day or month first. Add 'date_order: dmy' or 'mdy'.")
