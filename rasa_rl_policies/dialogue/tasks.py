"""A task: its table, what users can say about it, and the plans open to its agent."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, Move, Plan, UserActs
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.columns import Column, detail_column, table_column
from rasa_rl_policies.dialogue.spec import (
    ENGLISH,
    NO_SHARING,
    ColumnSpec,
    IntentNames,
    Phrasebook,
    SharingSpec,
    TaskSpec,
)
from rasa_rl_policies.dialogue.tables import Table
from rasa_rl_policies.dialogue.values import Kind


class Task:
    """`columns` are the table's. `fields` are what a user gives values for: the search
    columns, then the key, then the booking details."""

    def __init__(
        self,
        name: str,
        spec: TaskSpec,
        cells: dict[str, list[str]],
        phrasebook: Phrasebook = ENGLISH,
    ) -> None:
        self.name, self.spec, self.phrasebook = name, spec, phrasebook
        self.intent = spec.intent or name

        searched = list(dict.fromkeys([*spec.search, *filter(None, [spec.key])]))
        self.columns, self.details = (
            [replace(_column(n, spec, cells.get(n, [])), phrasebook=phrasebook) for n in names]
            for names in (table_columns(spec), spec.booking)
        )
        self.fields = self.columns[: len(searched)] + self.details
        self.field_index = {field.name: index for index, field in enumerate(self.fields)}
        self.column_index = {column.name: index for index, column in enumerate(self.columns)}

        self.search_part = slice(0, len(spec.search))
        self.lookup_part = slice(0, len(searched))
        self.detail_part = slice(len(searched), len(self.fields))
        self.key_field = self.field_index[spec.key] if spec.key else NO_FIELD
        self.required = self._flags(spec.required)
        self.other_ends = self._flags([f.name for f in self.fields if f.spec.is_other_end])
        plain = [
            field.name for field in self.fields[self.search_part] if field.name == field.source
        ]
        self.mention = plain if spec.mention is None else spec.mention
        self.shown = np.array([f.source in (*self.mention, spec.key) for f in self.fields])
        self.alternatives = [
            (self.field_index[field.spec.instead_of], index)
            for index, field in enumerate(self.fields)
            if field.spec.instead_of
        ]

        self.cells = {column.name: cells[column.name] for column in self.columns}
        self.table = self._table(self.cells) if self.cells else None
        self.plans = list(self._plans())
        self.plain_plan_count = len(self.plans)  # the rest deal with doubt
        questions = (p for p in self.plans if p.move in (Move.REQUEST, Move.ASK_DETAILS))
        self.plans += [plan._replace(echo=True) for plan in questions if not plan.offer]
        self.plans += [Plan(False, Move.CHECK), Plan(False, Move.CHOOSE)]
        parts = map(np.array, zip(*self.plans))
        self.plan_offers, self.plan_moves, self.plan_fields, self.plan_echoes = parts
        self._endings: dict[tuple[Move, ...], np.ndarray] = {}

    @property
    def key_is_separate(self) -> bool:
        """Whether naming a row is a way of searching that the bot never asks for."""
        return self.key_field >= self.search_part.stop

    def silence(self, size: int) -> UserActs:
        return UserActs.silent(size, len(self.fields), len(self.columns))

    def ending_in(self, *moves: Move) -> np.ndarray:
        """Which plans."""
        if moves not in self._endings:
            self._endings[moves] = among(self.plan_moves, *moves)
        return self._endings[moves]

    def with_table(self, table: Table) -> Task:
        other = copy(self)
        other.table = table
        return other

    def with_rows(self, rows: list[int]) -> Task:
        """The same task, with the same codes, over part of its table."""
        part = copy(self)
        part.cells = {name: [cells[row] for row in rows] for name, cells in self.cells.items()}
        part.table = self._table(part.cells)
        return part

    def _table(self, cells: dict[str, list[str]]) -> Table:
        return Table(cells, self.fields[self.lookup_part], self.spec.answer)

    def _flags(self, names: list[Any]) -> np.ndarray:
        return np.array([field.name in names for field in self.fields], dtype=bool)

    def _plans(self) -> Iterable[Plan]:
        for offer in (False, True) if self.table else (False,):
            yield Plan(offer, Move.WAIT)
            if not self.details:
                continue
            yield Plan(offer, Move.ASK_BOOK)
            for field in range(self.detail_part.start, self.detail_part.stop):
                yield Plan(offer, Move.REQUEST, field)
            if len(self.details) > 1:
                yield Plan(offer, Move.ASK_DETAILS)
            yield Plan(offer, Move.READ_BACK)
        for field in range(self.search_part.stop):
            yield Plan(False, Move.REQUEST, field)
        if self.table:
            yield Plan(False, Move.NO_MATCH)
        if self.details:
            yield Plan(False, Move.BOOKED)
        yield Plan(False, Move.ASK_CHANGE)
        yield Plan(False, Move.GIVE_UP)


@dataclass(frozen=True, eq=False)
class TaskSet:
    tasks: list[Task]
    intents: IntentNames
    sharing: SharingSpec = NO_SHARING  # for training, and not stored
    wording_file: Path | None = None  # for naming its mistakes, and not stored

    @cached_property
    def index(self) -> dict[str, int]:
        return {task.name: index for index, task in enumerate(self.tasks)}

    @property
    def phrasebook(self) -> Phrasebook:
        return self.tasks[0].phrasebook

    @property
    def intent_names(self) -> list[str]:
        return [*self.intents.dict().values(), *(task.intent for task in self.tasks)]

    def as_dict(self) -> dict[str, Any]:
        return {
            "intents": self.intents.dict(),
            "phrasebook": self.phrasebook.dict(),
            "tasks": [
                {"name": task.name, "spec": task.spec.dict(exclude_unset=True), "cells": task.cells}
                for task in self.tasks
            ],
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> TaskSet:
        phrasebook = Phrasebook.parse_obj(stored["phrasebook"])
        tasks = [
            Task(task["name"], TaskSpec.parse_obj(task["spec"]), task["cells"], phrasebook)
            for task in stored["tasks"]
        ]
        return cls(tasks, IntentNames.parse_obj(stored["intents"]))


def table_columns(spec: TaskSpec) -> list[str]:
    names = [*spec.search, spec.key, *spec.answer, *(spec.mention or [])]
    return list(dict.fromkeys(filter(None, names)))


def _column(name: str, task: TaskSpec, cells: list[str]) -> Column:
    spec = task.columns.get(name, ColumnSpec())
    if name in task.booking:
        return detail_column(name, spec, task.booking[name])
    if name in (*task.search, task.key):
        return table_column(name, spec, cells, is_key=name == task.key)
    return Column(name, Kind.TEXT, spec)
