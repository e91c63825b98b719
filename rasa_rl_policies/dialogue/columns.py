"""A table column or a booking detail, and the coding of its values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rasa_rl_policies.dialogue.cells import list_items, respelt
from rasa_rl_policies.dialogue.spec import ENGLISH, ColumnSpec, Phrasebook
from rasa_rl_policies.dialogue.values import (
    ANY,
    ANY_TEXT,
    UNSET,
    Kind,
    fold,
    format_date,
    format_number,
    format_time,
    parse_date,
    parse_number,
    parse_time,
)

_PARSERS = {Kind.NUMBER: parse_number, Kind.TIME: parse_time, Kind.DATE: parse_date}
_FORMATS = {Kind.NUMBER: format_number, Kind.TIME: format_time, Kind.DATE: format_date}


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    spec: ColumnSpec
    choices: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()  # a quantity's lowest and highest cells
    phrasebook: Phrasebook = ENGLISH

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {fold(choice): code for code, choice in enumerate(self.choices)}

    @cached_property
    def is_quantity(self) -> bool:
        return self.kind in _PARSERS

    @property
    def source(self) -> str:
        """The table's column that it reads."""
        return (self.spec.is_other_end and self.spec.instead_of) or self.name

    @cached_property
    def is_yes_no(self) -> bool:
        return 0 < len(self.choices) <= 2 and set(self._codes) <= {"yes", "no"}

    @cached_property
    def bounds(self) -> tuple[float, float] | None:
        return self._parsed_pair(self.spec.between)

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        return self._parsed_pair(self.ends)

    def parse(self, text: str) -> float | None:
        """The code of a value that the column knows."""
        if self.is_quantity:
            return _PARSERS[self.kind](text)
        return self._codes.get(fold(respelt(text, self.spec) if self.is_yes_no else text))

    def format(self, code: float) -> str:
        return _FORMATS[self.kind](code) if self.is_quantity else self.choices[int(code)]

    def values_in(self, cell: str) -> list[str]:
        return list_items(cell) if self.spec.type == "list" else [cell] * bool(cell)

    def _parsed_pair(self, texts: Sequence[str] | None) -> tuple[float, float] | None:
        if not texts:
            return None
        low, high = map(self.parse, texts)
        return None if low is None or high is None else (low, high)


def table_column(name: str, spec: ColumnSpec, cells: list[str], is_key: bool) -> Column:
    """One that users search by."""
    values = [cell for cell in dict.fromkeys(cells) if cell]
    kind = Kind.DATE if spec.type == "date" else Kind.CATEGORY
    if spec.type is None and not is_key:
        if all(parse_number(value) is not None and _is_plain(value, spec) for value in values):
            kind = Kind.NUMBER
        elif all(parse_time(value) is not None for value in values):
            kind = Kind.TIME
    if kind in _PARSERS:
        ordered = sorted(values, key=lambda value: _PARSERS[kind](value) or 0)
        return Column(name, kind, spec, ends=(*ordered[:1], *ordered[-1:]))
    if spec.type == "list":
        values = [item for value in values for item in list_items(value)]
    return Column(name, kind, spec, _spellings(values + ["yes", "no"] * (spec.type == "yes_no")))


def detail_column(name: str, spec: ColumnSpec, declared: str | list[str]) -> Column:
    if isinstance(declared, list):
        return Column(name, Kind.CATEGORY, spec, _spellings(declared))
    return Column(name, Kind(declared), spec)


def _is_plain(number: str, spec: ColumnSpec) -> bool:
    """'7pm' is a time, and '007' and '4k' are labels unless the column is compared."""
    if number[-1].isalpha() and parse_time(number) is not None:
        return False
    padded = number[0] == "0" and number[1:2].isdigit()
    return spec.compare is not None or (number[-1].isdigit() and not padded)


def _spellings(values: list[str]) -> tuple[str, ...]:
    """The first spelling of each value."""
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(fold(value), value)
    return tuple(first.values())


class Codebook:
    """Codes for one conversation, whose user may name values that no table holds."""

    def __init__(self, new_values: Sequence[str] = ()) -> None:
        self._new_values = list(new_values)
        self._places = {fold(text): place for place, text in enumerate(new_values)}

    def encode(self, column: Column, text: str | None) -> float:
        if text is None:
            return UNSET
        code = column.parse(text)
        if code is not None:
            return code
        if text == ANY_TEXT:
            return ANY
        if column.is_quantity:
            return UNSET
        place = self._places.setdefault(fold(text), len(self._new_values))
        if place == len(self._new_values):
            self._new_values.append(text)
        return len(column.choices) + place

    def decode(self, column: Column, code: float) -> str | None:
        if code == UNSET:
            return None
        if code == ANY:
            return ANY_TEXT
        if column.is_quantity or code < len(column.choices):
            return column.format(code)
        return self._new_values[int(code) - len(column.choices)]
