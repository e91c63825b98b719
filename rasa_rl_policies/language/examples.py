"""NLU examples for the tasks' intents, made from templates and the tables' own values."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.files.task_checks import PLACEHOLDER
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.dialogue.values import Kind, fold, format_time
from rasa_rl_policies.language.descriptions import describe, value_text
from rasa_rl_policies.language.glossary import noun, task_words, title, wording
from rasa_rl_policies.language.grammar import fill
from rasa_rl_policies.language.phrasebook import example_templates, many, one

_ROUNDS_PER_TASK = 2
_VALUES_PER_FIELD = 10
_FILLS_PER_SHARED_TEMPLATE = 4
_PLACES = ("the station", "my office", "home", "the market", "Park Street")


def generated_examples(task_set: TaskSet) -> dict[str, str]:
    """Each text with its intent. A text that two intents would share goes to the first."""
    examples: dict[str, tuple[str, str]] = {}
    for intent, text in _examples(task_set):
        examples.setdefault(fold(text), (text, intent))
    return dict(examples.values())


def _examples(task_set: TaskSet) -> Iterator[tuple[str, str]]:
    templates, intents = example_templates(task_set), task_set.intents
    for task in task_set.tasks:
        yield from ((task.intent, text) for text in task.spec.examples)
    for act, intent in intents.dict().items():
        rng = random.Random(act)
        for template in templates[act]:
            for _ in range(_FILLS_PER_SHARED_TEMPLATE if "{" in template else 1):
                yield from _filled(intent, template, rng.choice(task_set.tasks), rng)
    for task in task_set.tasks:
        rng = random.Random(task.name)
        own = templates["task"] + templates["task_with_booking"] * bool(task.details)
        for template in own * _ROUNDS_PER_TASK:
            yield from _filled(task.intent, template, task, rng)
        for word in task_words(task):
            yield task.intent, word
            yield task.intent, f"{rng.choice(templates['openings'] or [''])} {word}".strip()
        yield from _column_examples(task, intents.inform, intents.request, rng)


def _column_examples(
    task: Task, inform: str, request: str, rng: random.Random
) -> Iterator[tuple[str, str]]:
    templates = example_templates(task)
    for field in task.fields:
        words = wording(field)
        if field.name == task.spec.key and task.key_is_separate:
            for template in templates["about_name"]:
                yield from _filled(inform, template, task, rng)
            continue
        synonyms = [
            s
            for value, group in words.synonyms.items()
            if field.parse(value) is not None
            for s in group
        ]
        for value in [_some_value(task, field, rng) for _ in range(_VALUES_PER_FIELD)]:
            phrase = describe("", [(field, value)], as_wish=True).strip()
            shown = words.label if field.is_yes_no else value_text(field, value, with_unit=True)
            yield (
                inform,
                fill(rng.choice(templates["value"] or ["{value}"]), value=shown, phrase=phrase),
            )
        for value in rng.sample(field.choices, min(len(field.choices), _VALUES_PER_FIELD)):
            yield inform, wording(field).label if field.is_yes_no else value
        if field.kind is Kind.DATE:
            yield from ((inform, text) for text in templates["dates"])
        if field.kind is Kind.NUMBER and field.spec.compare:
            for template in templates["bounds"]:
                amount = value_text(field, _some_value(task, field, rng), with_unit=True)
                yield inform, fill(template, value=amount, column=words.label)
        for synonym in synonyms:
            yield (
                inform,
                fill(rng.choice(templates["value"] or ["{value}"]), value=synonym, phrase=synonym),
            )
    for column in (column for column in task.columns if not column.spec.is_other_end):
        asked_often = column.name in task.spec.answer
        kind = "yes_no_question" if column.is_yes_no else "question"
        for template in (
            templates[kind] if asked_often or column.is_yes_no else templates[kind][2:5]
        ):
            word = rng.choice([wording(column).label, rng.choice(wording(column).words)])
            other = wording(rng.choice(task.columns)).label
            yield request, fill(template, column=word, other_column=other)


def _filled(
    intent: str, template: str, task: Task, rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Nothing where the task lacks what the template needs."""
    word = rng.choice([title(task), noun(task)])
    searched = task.fields[task.search_part]
    makers: dict[str, Callable[[], str | None]] = {
        "word": lambda: word,
        "words": lambda: many(task, word),
        "a_word": lambda: one(task, word),
        "thing": lambda: _some_thing(task, word, rng),
        "name": lambda: rng.choice(task.cells[task.spec.key]) if task.spec.key else None,
        "detail": lambda: wording(rng.choice(task.details)).label if task.details else None,
        "searched": lambda: wording(rng.choice(searched)).label if searched else None,
    }
    parts = {name: makers[name]() or "" for name in PLACEHOLDER.findall(template)}
    if all(parts.values()):
        yield intent, fill(template, **parts)


def _some_thing(task: Task, word: str, rng: random.Random) -> str:
    fields = task.fields[task.search_part] or task.details
    chosen = [field for field in fields if rng.random() < 2 / len(fields)]
    values = [(field, _some_value(task, field, rng)) for field in chosen]
    return one(task, describe(word, values, as_wish=True))


def _some_value(task: Task, field: Column, rng: random.Random) -> str:
    if field.is_yes_no:
        return "yes"
    if field.choices:
        return rng.choice(field.choices)
    if field.kind is Kind.TIME:
        return rng.choice([format_time(15 * rng.randrange(28, 92)), f"{rng.randint(1, 11)}pm"])
    if field.name in task.cells:
        return rng.choice(list(filter(None, task.cells[field.name])))
    if field.kind is Kind.DATE:
        return f"2030-{rng.randint(1, 12):02d}-{rng.randint(1, 28):02d}"
    return str(rng.randint(1, 8)) if field.kind is Kind.NUMBER else rng.choice(_PLACES)
