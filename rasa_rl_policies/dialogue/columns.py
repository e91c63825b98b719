"""A table column or a booking detail, and the coding of its values."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rasa_rl_policies.dialogue.spec import ColumnSpec
from rasa_rl_policies.dialogue.values import (
    ANY,
    ANY_TEXT,
    UNSET,
    Kind,
    fold,
    format_number,
    format_time,
    parse_number,
    parse_time,
)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    spec: ColumnSpec
    choices: tuple[str, ...] = ()

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {fold(choice): code for code, choice in enumerate(self.choices)}

    @cached_property
    def is_yes_no(self) -> bool:
        return bool(self.choices) and set(self._codes) <= {"yes", "no"}

    @cached_property
    def bounds(self) -> tuple[float, float] | None:
        if not self.spec.between:
            return None
        low, high = (self.parse(end) for end in self.spec.between)
        return None if low is None or high is None else (low, high)

    def parse(self, text: str) -> float | None:
        """The code of a value that the column knows."""
        if self.kind is Kind.NUMBER:
            return parse_number(text)
        if self.kind is Kind.TIME:
            return parse_time(text)
        return self._codes.get(fold(text))

    def format(self, code: float) -> str:
        if self.kind is Kind.NUMBER:
            return format_number(code)
        if self.kind is Kind.TIME:
            return format_time(code)
        return self.choices[int(code)]


class Codebook:
    """Codes for one conversation, whose user may name values that no table holds."""

    def __init__(self, new_values: Iterable[str] = ()) -> None:
        self._new_values = list(new_values)

    def encode(self, column: Column, text: str | None) -> float:
        if text is None:
            return UNSET
        code = column.parse(text)
        if code is not None:
            return code
        if text == ANY_TEXT:
            return ANY
        if column.kind in (Kind.NUMBER, Kind.TIME):
            return UNSET
        known = [fold(value) for value in self._new_values]
        if fold(text) not in known:
            self._new_values.append(text)
            known.append(fold(text))
        return len(column.choices) + known.index(fold(text))

    def decode(self, column: Column, code: float) -> str | None:
        if code == UNSET:
            return None
        if code == ANY:
            return ANY_TEXT
        if column.kind in (Kind.NUMBER, Kind.TIME) or code < len(column.choices):
            return column.format(code)
        return self._new_values[int(code) - len(column.choices)]
