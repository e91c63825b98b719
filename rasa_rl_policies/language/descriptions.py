"""Rows, wishes and bookings in words: "a cheap Thai restaurant in the north"."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import date

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.values import Kind, fold, parse_date
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.grammar import fill, sentence
from rasa_rl_policies.language.phrasebook import Speaker, joined, say, spoken_date

Values = Iterable[tuple[Column, str]]


def value_text(column: Column, value: str, with_unit: bool = False) -> str:
    words = wording(column)
    text = next((said for key, said in words.spoken.items() if fold(key) == fold(value)), value)
    is_a_date = column.kind is Kind.DATE or column.spec.type == "date"
    if is_a_date and (ordinal := parse_date(text)):
        return spoken_date(column, date.fromordinal(int(ordinal)))
    if with_unit and column.ends and value[:1].isdigit() and not column.ends[0][0].isalnum():
        text = column.ends[0][0].strip("-") + text  # the table's currency
    if with_unit and words.units and value[-1:].isdigit():
        return f"{text} {words.units[:2][0 if value == '1' else -1]}"
    return text


def describe(
    noun: str, values: Values, as_wish: bool = False, form: Callable[[str], str] = str
) -> str:
    """Each value's phrase wraps the description so far. One with no {noun} replaces the noun.

    `form` is what to do to that noun, such as making it plural.
    """
    phrases = [(_template(column, value, as_wish), column, value) for column, value in values]
    for template, column, value in phrases:
        if "{noun}" not in template:
            noun = _fill(template, column, value)
    text = form(noun)
    opener, last_and = None, None
    for template, column, value in phrases:
        if "{noun}" in template:
            follows = template.partition("{noun} ")[2].partition(" ")[0]
            joint = None
            if follows == opener == "with":
                text = f"{text[:last_and]},{text[last_and + 4 :]}" if last_and else text
                template, joint = template.replace(" with ", " and ", 1), len(text)
            elif follows.endswith("ing") and (opener or "").endswith("ing"):
                template = template.replace("{noun} ", "{noun} and ", 1)
            opener = follows or opener
            last_and = joint  # where a further "and" would turn this one into a comma
            text = _fill(template, column, value, noun=text)
    return text


def answers(speaker: Speaker, name: str, values: Values) -> str:
    """The answers to a user's questions about the row called `name`."""
    known, unknown = [], []
    for column, value in values:
        words = wording(column)
        if not value:
            unknown.append(words.label)
        elif column.is_yes_no and column.spec.answer is None:
            known.append(words.yes_no_cells[fold(value) != "yes"])
        else:
            known.append(_fill(words.answer, column, value, name=name))
    sentences = [joined(speaker, known)] if known else []
    if unknown:
        sentences.append(
            say(speaker, "unknown_cells", labels=joined(speaker, unknown, "or"), name=name)
        )
    return " ".join(map(sentence, sentences))


def _template(column: Column, value: str, as_wish: bool) -> str:
    words = wording(column)
    if column.is_yes_no and column.spec.phrase is None:
        return words.yes_no_phrases[fold(value) != "yes"]
    return words.wish if as_wish else words.phrase


def _fill(template: str, column: Column, value: str, **parts: str) -> str:
    amount = value_text(column, value, with_unit=True)
    return fill(template, value=value_text(column, value), amount=amount, **parts)
