"""Rows, wishes and bookings in words: "a cheap Thai restaurant in the north"."""

from __future__ import annotations

from collections.abc import Iterable

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.values import fold
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.grammar import fill, listing, plural, sentence

Values = Iterable[tuple[Column, str]]


def value_text(column: Column, value: str, with_unit: bool = False) -> str:
    words = wording(column)
    text = next((said for key, said in words.spoken.items() if fold(key) == fold(value)), value)
    if with_unit and words.units and value[-1:].isdigit():
        return f"{text} {words.units[:2][0 if value == '1' else -1]}"
    return text


def describe(noun: str, values: Values, as_wish: bool = False, many: bool = False) -> str:
    """Each value's phrase wraps the description so far. One with no {noun} replaces the noun."""
    phrases = [(_template(column, value, as_wish), column, value) for column, value in values]
    for template, column, value in phrases:
        if "{noun}" not in template:
            noun = _fill(template, column, value)
    text = plural(noun) if many else noun
    opener = None
    for template, column, value in phrases:
        if "{noun}" in template:
            follows = template.partition("{noun} ")[2].partition(" ")[0]
            if follows == opener == "with":
                template = template.replace(" with ", " and ", 1)
            elif follows.endswith("ing") and (opener or "").endswith("ing"):
                template = template.replace("{noun} ", "{noun} and ", 1)
            opener = follows or opener
            text = _fill(template, column, value, noun=text)
    return text


def answers(name: str, values: Values) -> str:
    """The answers to a user's questions about the row called `name`."""
    known, unknown = [], []
    for column, value in values:
        words = wording(column)
        if not value:
            unknown.append(words.label)
        elif column.is_yes_no and column.spec.answer is None:
            known.append(f"it {'has' if fold(value) == 'yes' else 'has no'} {words.label}")
        else:
            known.append(_fill(words.answer, column, value, name=name))
    sentences = [listing(known)] if known else []
    if unknown:
        sentences.append(f"I'm afraid I don't have the {listing(unknown, 'or')} for {name}")
    return " ".join(map(sentence, sentences))


def _template(column: Column, value: str, as_wish: bool) -> str:
    words = wording(column)
    if column.is_yes_no and column.spec.phrase is None:
        return f"{{noun}} {'with' if fold(value) == 'yes' else 'without'} {words.label}"
    return words.wish if as_wish else words.phrase


def _fill(template: str, column: Column, value: str, **parts: str) -> str:
    amount = value_text(column, value, with_unit=True)
    return fill(template, value=value_text(column, value), amount=amount, **parts)
