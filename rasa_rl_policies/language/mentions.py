"""What a stretch of a message may mean, and its form as a Rasa entity."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

from rasa_rl_policies.dialogue.tasks import TaskSet

VALUE = "value"
NAMED_TASK = "named_task"
NAMED_COLUMN = "named_column"
NO_PREFERENCE = "no_preference"
SHARED_ENTITIES = (NAMED_TASK, NAMED_COLUMN, NO_PREFERENCE)
REFERENCE = "reference"  # asked for like a column, though it belongs to a booking

NEGATED = "negated"  # "not Italian"
AFTER_NO = "after_no"  # "no Italian": ruled out, or a correction that lacks its comma
RETRACTED = "retracted"  # an entity whose value is null: "ask me for this again"
QUESTIONED = "questioned"  # "is it Italian?"


class Strength(IntEnum):
    IF_ASKED = 0  # a bare "4": a value only where the bot is waiting for one
    IN_TASK = 1  # "to Paris": a value once the task is known
    FIRM = 2  # "Italian": enough to tell the task


class Reading(NamedTuple):
    task: str
    column: str = ""
    value: str = ""
    strength: int = Strength.FIRM


@dataclass
class Mention:
    kind: str
    start: int
    end: int
    readings: list[Reading]
    stance: str | None = None
    confidence: float = 1.0
    rival: str | None = None  # a less likely value for the same words

    def readings_for(self, task: str) -> list[Reading]:
        return [reading for reading in self.readings if reading.task == task]

    @property
    def proper_name(self) -> str | None:
        """A name from a table, as the table spells it."""
        names = (r.value for r in self.readings if r.strength == Strength.FIRM)
        return next((name for name in names if name[:1].isupper()), None)

    def overlaps(self, other: Mention) -> bool:
        return self.start < other.end and other.start < self.end

    def as_entity(self) -> dict[str, Any]:
        """The likeliest reading names the entity; the controller picks among all of them."""
        best = max(self.readings, key=lambda reading: reading.strength, default=Reading(""))
        name, value = {
            VALUE: (best.column, best.value),
            NAMED_TASK: (NAMED_TASK, best.task),
            NAMED_COLUMN: (NAMED_COLUMN, best.column),
            NO_PREFERENCE: (NO_PREFERENCE, True),
        }[self.kind]
        return {
            "entity": name,
            "value": value,
            "start": self.start,
            "end": self.end,
            "readings": [[*reading[:3], int(reading.strength)] for reading in self.readings],
            "stance": self.stance,
            "confidence_entity": self.confidence,
        }


def all_entities(task_set: TaskSet) -> list[str]:
    fields = [field.name for task in task_set.tasks for field in task.fields]
    return list(dict.fromkeys([*fields, *SHARED_ENTITIES]))


def mentions_from_entities(entities: list[dict[str, Any]], task_set: TaskSet) -> list[Mention]:
    """Entities from stories, buttons and other extractors are read by their names alone."""
    spotted = [_spotted(entity, task_set) for entity in entities if "readings" in entity]
    by_place: dict[object, list[dict[str, Any]]] = {}
    for number, entity in enumerate(entity for entity in entities if "readings" not in entity):
        competes = "confidence_entity" in entity and entity.get("end")
        place = (entity["entity"], entity.get("start"), entity["end"]) if competes else number
        by_place.setdefault(place, []).append(entity)
    others = []
    for found in by_place.values():
        best, *rest = sorted(found, key=_confidence, reverse=True)
        rival = next((str(e["value"]) for e in rest if e["value"] != best["value"]), None)
        others.append(replace(_by_name(best, task_set), confidence=_confidence(best), rival=rival))
    return spotted + [
        mention
        for mention in others
        if (mention.readings or mention.kind == NO_PREFERENCE)
        and not any(mention.overlaps(ours) for ours in spotted)
    ]


def _confidence(entity: dict[str, Any]) -> float:
    return float(entity.get("confidence_entity", 1.0))


def _kind(entity: dict[str, Any]) -> str:
    return entity["entity"] if entity["entity"] in SHARED_ENTITIES else VALUE


def _spotted(entity: dict[str, Any], task_set: TaskSet) -> Mention:
    readings = [Reading(*reading) for reading in entity["readings"] if reading[0] in task_set.index]
    span = entity["start"], entity["end"]
    return Mention(_kind(entity), *span, readings, entity["stance"], _confidence(entity))


def _by_name(entity: dict[str, Any], task_set: TaskSet) -> Mention:
    kind, name, raw = _kind(entity), entity["entity"], entity.get("value")
    value = {"True": "yes", "False": "no", "None": ""}.get(str(raw), str(raw))
    stance = RETRACTED if raw is None else None
    readings = []
    for task in task_set.tasks:
        if kind == VALUE and name in task.field_index:
            readings.append(Reading(task.name, name, value))
        elif kind == NAMED_TASK and value == task.name:
            readings.append(Reading(task.name))
        elif kind == NAMED_COLUMN and value in (*task.column_index, *task.field_index):
            readings.append(Reading(task.name, value))
    # Rasa gives all the entities of a payload one span, though they do not overlap.
    in_text = entity.get("extractor") != "RegexMessageHandler"
    start, end = ((in_text and entity.get(edge)) or 0 for edge in ("start", "end"))
    return Mention(kind, start, end, readings, stance)


def best_by_task(scores: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return dict(sorted(scores))  # a task's last is its highest
