"""Words that point to another task: "the same day", "from the hotel", "and a taxi"."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.dialogue.trust import REFERENCE_TRUST
from rasa_rl_policies.dialogue.values import Kind, fold
from rasa_rl_policies.language.glossary import task_words
from rasa_rl_policies.language.mentions import (
    NAMED_COLUMN,
    NAMED_TASK,
    RETRACTED,
    VALUE,
    Mention,
    Reading,
    Strength,
)
from rasa_rl_policies.language.message import Message

_SAME = re.compile(r"\bsame (\w+ ){0,2}$", re.IGNORECASE)
_AS_THE = re.compile(r" (as|like|of) ((for|at|in|with) )?((the|my|our|that) )?", re.IGNORECASE)
_SAME_AS_A_VALUE = re.compile(
    r"(\w+ )?(the )?same( (?!as )\w+){0,3}( as (the |my |our )?(?P<task>.+))?"
)
_DETERMINER = re.compile(r"^(the|my|our|that) ", re.IGNORECASE)
_AND = re.compile(r"\b(and|also|then|plus|as well as)\b", re.IGNORECASE)

# Given a task and its column, and perhaps the task to take it from: the value there.
Recall = Callable[[str, str, str | None], str | None]


def with_same_resolved(message: Message, task_set: TaskSet, recall: Recall) -> Message:
    """The task after "as the" is only a source, so it names nothing any more."""
    text, mentions = message.text, [_as_value(m, task_set, recall) for m in message.mentions]
    for mention in message.mentions:
        if mention.kind != NAMED_COLUMN or not _SAME.search(text[: mention.start]):
            continue
        names = (name for name in message.mentions if name.kind == NAMED_TASK and name.readings)
        name = next((n for n in names if _AS_THE.fullmatch(text[mention.end : n.start])), None)
        source = name.readings[0].task if name else None
        readings = [
            Reading(task, column, value, Strength.IN_TASK)
            for task, column, *_ in mention.readings
            if (value := recall(task, column, source))
        ]
        mentions = [m for m in mentions if m is not mention and not (name and m.overlaps(name))]
        if readings:
            mentions.append(
                Mention(VALUE, mention.start, mention.end, readings, None, REFERENCE_TRUST)
            )
    return message if mentions == message.mentions else replace(message, mentions=mentions)


def _as_value(mention: Mention, task_set: TaskSet, recall: Recall) -> Mention:
    """Another NLU may give "same area as the hotel" as the area. With none to recall, we ask."""
    same = mention.readings and _SAME_AS_A_VALUE.fullmatch(fold(mention.readings[0].value))
    if not same:
        return mention
    for name, column, value, _ in mention.readings:
        task = task_set.tasks[task_set.index[name]]
        field = task.fields[task.field_index[column]]
        if field.kind is Kind.TEXT or field.parse(value) is not None:
            return mention
    source = next(
        (t.name for t in task_set.tasks if same["task"] in map(fold, task_words(t))), None
    )
    readings = [
        reading._replace(value=recalled)
        for reading in mention.readings
        if (recalled := recall(reading.task, reading.column, source))
    ]
    if not readings:
        return replace(
            mention, stance=RETRACTED, readings=[r._replace(value="") for r in mention.readings]
        )
    return replace(mention, readings=readings, confidence=REFERENCE_TRUST)


def task_meant_by(place: str, message: Message) -> str | None:
    """For free text like "the hotel"."""
    word = _DETERMINER.sub("", place).lower()
    for name in message.mentions:
        if name.kind == NAMED_TASK and message.text[name.start : name.end].lower() == word:
            return name.readings[0].task if word != place.lower() and name.readings else None
    return None


def split_between(message: Message, tasks: list[str]) -> list[tuple[str, Message]]:
    """Each task with its part of "a restaurant and a hotel in the north". Empty if not like it."""
    starts: dict[str, Mention] = {}
    for name in sorted(message.mentions, key=lambda mention: mention.start):
        if name.kind == NAMED_TASK and name.readings and name.readings[0].task in tasks:
            starts.setdefault(name.readings[0].task, name)
    if len(starts) < 2:
        return []
    (first, one), (second, other), *_ = starts.items()
    joints = list(_AND.finditer(message.text, one.end, other.start))
    if not joints:
        return []
    cut = joints[-1].start()
    return [
        (task, replace(message, mentions=[m for m in message.mentions if (m.start > cut) == later]))
        for task, later in ((first, False), (second, True))
    ]
