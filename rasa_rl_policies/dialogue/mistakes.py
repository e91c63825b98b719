"""Errors in what a builder wrote, told as the file, the key and the likely fix."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, Extra, ValidationError

SettingsType = TypeVar("SettingsType", bound="Settings")


class InputError(ValueError):
    """A file or option that cannot be used as it is."""


class Unreachable(InputError):
    """The database is down or slow, or is being left alone because it just was."""

    def __init__(self, variable: str, cause: str) -> None:
        super().__init__(f"the database in {variable} cannot be read: {cause}")


def mistake(source: object, keys: Sequence[object], problem: str) -> InputError:
    where = [str(source), ".".join(map(str, keys))]
    return InputError(": ".join([*filter(None, where), problem]))


def suggest(wrong: object, choices: Iterable[str]) -> str:
    options = {choice.lower(): choice for choice in choices}
    for close in get_close_matches(str(wrong).lower(), options, n=1):
        return f"Did you mean '{options[close]}'?"
    return f"Choose from: {', '.join(options.values())}."


class Settings(BaseModel):
    """A mapping that a builder writes. Unknown keys are mistakes."""

    class Config:
        extra = Extra.forbid
        allow_mutation = False
        min_anystr_length = 1

    @classmethod
    def read(
        cls: type[SettingsType], raw: Any, source: object, keys: Sequence[object] = ()
    ) -> SettingsType:
        if not isinstance(raw, dict):
            raise mistake(
                source, keys, f"expected keys with values, such as '{next(iter(cls.__fields__))}:'."
            )
        try:
            return cls.parse_obj({str(key): value for key, value in raw.items()})
        except ValidationError as invalid:
            # A misspelt key also leaves a key missing; the misspelling is the cause.
            error = min(invalid.errors(), key=lambda found: found["type"] != "value_error.extra")
            path = [key for key in error["loc"] if key != "__key__"]
            raise mistake(source, [*keys, *path], cls._explain(dict(error))) from None

    @classmethod
    def _explain(cls, error: dict[str, Any]) -> str:
        kind, path = error["type"], error["loc"]
        if kind == "value_error.extra":
            owner: Any = cls
            for key in path[:-1]:
                if key in owner.__fields__:
                    owner = owner.__fields__[key].type_
            return f"unknown key. {suggest(path[-1], owner.__fields__)}"
        if kind == "value_error.const":
            given = error["ctx"]["given"]
            return f"'{given}' is not allowed. {suggest(given, error['ctx']['permitted'])}"
        message = error["msg"].replace("ensure this value is", "make it")
        return _FIXES.get(kind, message if message.endswith("?") else f"{message}.")


_FIXES = {
    "value_error.missing": "this key is required. Add it.",
    "type_error.none.not_allowed": "has no value. Give it one, or remove the key.",
    "type_error.list": "expected a list. Write it as [first, second].",
    "type_error.dict": "expected keys with values. Write one 'key: value' a line.",
    "type_error.str": "expected text. Put it in quotes.",
    "type_error.integer": "expected a whole number, such as 10.",
    "type_error.float": "expected a number, such as 0.5.",
    "type_error.bool": "expected true or false.",
}
