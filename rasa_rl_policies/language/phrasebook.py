"""The bot's own words: a project's phrasebook first, then english.yml."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from rasa_rl_policies.dialogue.files.task_checks import PLACEHOLDER, Problem
from rasa_rl_policies.dialogue.files.text_files import read_yaml
from rasa_rl_policies.dialogue.mistakes import mistake, suggest
from rasa_rl_policies.dialogue.spec import IntentNames, Phrasebook
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.language import grammar
from rasa_rl_policies.language.tokens import words_of

_IN_A_FIXED_ORDER = ("phrase_", "cell_", "weekdays", "months")
_OF_A_TASK = ("word", "words", "a_word", "thing", "name", "detail", "searched")
_ALSO_KNOWN = {("say", "plural"): ("noun",)} | {
    ("examples", entry): _OF_A_TASK
    for entry in ("task", "task_with_booking", "about_name", *IntentNames.__fields__)
}


class Speaker(Protocol):
    """A set of tasks, a task or a column."""

    @property
    def phrasebook(self) -> Phrasebook: ...


@cache
def packaged(name: str) -> Any:
    return read_yaml(Path(__file__).with_name(name))


def variants(speaker: Speaker, entry: str, **parts: object) -> list[str]:
    """Placeholders that are not among `parts` stay."""
    texts = _listed(speaker.phrasebook.say.get(entry, packaged("english.yml")[entry]))
    filling = {name: str(part) for name, part in parts.items()}
    return [grammar.fill(text, **filling) for text in texts]


def say(speaker: Speaker, entry: str, **parts: object) -> str:
    return variants(speaker, entry, **parts)[0]


def one(speaker: Speaker, thing: str) -> str:
    return say(speaker, "a", article=grammar.article(thing), thing=thing)


def many(speaker: Speaker, noun: str) -> str:
    return say(speaker, "plural", plural=grammar.plural(noun), noun=noun)


def joined(speaker: Speaker, items: Sequence[str], conjunction: str = "and") -> str:
    return grammar.listing(items, say(speaker, conjunction))


def spoken_date(speaker: Speaker, day: date) -> str:
    weekday = variants(speaker, "weekdays")[day.weekday()]
    month = variants(speaker, "months")[day.month - 1]
    return say(speaker, "date", weekday=weekday, day=day.day, month=month, year=day.year)


def heard_as(speaker: Speaker) -> dict[str, str]:
    """The English word that each of a project's own counts as."""
    heard = speaker.phrasebook.hear.items()
    return {words_of(word)[0]: english for english, words in heard for word in words}


def example_templates(speaker: Speaker) -> dict[str, list[str]]:
    return packaged("examples.yml") | speaker.phrasebook.examples


def check_phrasebook(task_set: TaskSet) -> None:
    for keys, problem in _problems(task_set.phrasebook):
        raise mistake(task_set.wording_file, keys, problem)


def _problems(own: Phrasebook) -> Iterator[Problem]:
    for section, file in ("say", "english.yml"), ("examples", "examples.yml"):
        english = packaged(file)
        for entry, written in getattr(own, section).items():
            if entry not in english:
                yield [section, entry], f"there is no such entry. {suggest(entry, english)}"
            ours, theirs = _listed(english[entry]), _listed(written)
            known = {*PLACEHOLDER.findall(" ".join(ours)), *_ALSO_KNOWN.get((section, entry), ())}
            if entry.startswith(_IN_A_FIXED_ORDER) and len(theirs) != len(ours):
                yield [section, entry], f"give {len(ours)}, in the order of: {', '.join(ours)}."
            if section == "say" and not theirs:
                yield [section, entry], 'is an empty list. To say nothing, write "".'
            for text in theirs:
                if {"{", "}"} & set(grammar.fill(text, **dict.fromkeys(known, ""))):
                    allowed = ", ".join(f"{{{name}}}" for name in sorted(known)) or "none"
                    yield [section, entry], f"has an unknown placeholder. It takes: {allowed}."
    for english_word, words in own.hear.items():
        for word in english_word, *words:
            if len(words_of(word)) != 1:
                yield ["hear", english_word], f"'{word}' is not one word."


def _listed(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts
