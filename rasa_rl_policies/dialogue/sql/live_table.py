"""An SQL table, as one turn of one conversation sees it."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import sqlalchemy as sql

from rasa_rl_policies.dialogue.cells import cell_text, respelt
from rasa_rl_policies.dialogue.columns import Codebook, Column
from rasa_rl_policies.dialogue.mistakes import Unreachable
from rasa_rl_policies.dialogue.sql.database import sql_table
from rasa_rl_policies.dialogue.sql.vocabulary import (
    MOST_VALUES,
    lower_text,
    spellings,
    stored_column,
)
from rasa_rl_policies.dialogue.tables import NO_ROW, ROW_ID, Found, Table
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.dialogue.values import UNSET, Kind

_ROWS_FETCHED = 200  # of a search's matches. They are all that a user can page through.
_COMPARISONS = {None: operator.eq, "at_least": operator.ge, "at_most": operator.le}
_on_samples = ContextVar("on_samples", default=False)


@contextmanager
def on_samples() -> Iterator[None]:
    """Within it, a model's own rows stand in for the database, as simulated users know those."""
    token = _on_samples.set(True)
    try:
        yield
    finally:
        _on_samples.reset(token)


def with_live_tables(task_set: TaskSet, codebook: Codebook) -> TaskSet:
    if _on_samples.get():
        return task_set
    tasks = [
        task.with_table(LiveTable(task, codebook)) if task.spec.database_env else task
        for task in task_set.tasks
    ]
    return task_set if tasks == task_set.tasks else replace(task_set, tasks=tasks)


class LiveTable(Table):
    """Holds the rows that its queries have fetched, and chooses among them as any table does.

    Every lookup may raise `Unreachable`.
    """

    def __init__(self, task: Task, codebook: Codebook) -> None:
        self._task, self._codebook = task, codebook
        self._searched = task.fields[task.lookup_part]
        self._rows: dict[tuple[str, ...], None] = {}
        self._counts: dict[bytes, int] = {}
        self._hold([])

    def locate(self, cells: dict[str, str], position: int) -> int:
        task, wanted = self._task, np.full(len(self._searched), UNSET)
        identity = self._identity()
        if identity is not None and cells.get(ROW_ID):
            is_whole = isinstance(identity.type, sql.Integer) and cells[ROW_ID].isdecimal()
            same = lower_text(identity) == cells[ROW_ID].lower()
            self._fetch([identity == int(cells[ROW_ID]) if is_whole else same], [])
        else:
            key = task.fields[task.key_field]
            wanted[task.key_field] = self._codebook.encode(key, cells.get(key.name, ""))
            self._load(wanted)
        return super().locate(cells, NO_ROW)

    def fits(self, wanted: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return super().fits(wanted, rows) if self.size else np.isinf(wanted)

    def matching_rows(self, wanted: np.ndarray) -> np.ndarray:
        self._load(wanted)
        return super().matching_rows(wanted)

    def count(self, wanted: np.ndarray) -> np.ndarray:
        return np.array([self._load(search) for search in wanted])

    def search(
        self, wanted: np.ndarray, current: np.ndarray, keep: np.ndarray, advance: np.ndarray
    ) -> Found:
        count = self.count(wanted)
        found = super().search(wanted, current, keep, advance)
        return found._replace(count=np.maximum(count, found.count) * (found.row != NO_ROW))

    def _load(self, wanted: np.ndarray) -> int:
        """Fetches the closest matches, and counts them all."""
        wanted = np.where(np.isfinite(wanted), wanted, UNSET)
        if wanted.tobytes() not in self._counts:
            wishes = [(f, code) for f, code in zip(self._searched, wanted) if code != UNSET]
            parts = [self._condition(field, float(code)) for field, code in wishes]
            key = stored_column(self._task, self._task.fields[self._task.key_field])
            conditions = [key.is_not(None), *(condition for condition, _ in parts)]
            count = self._fetch(conditions, [order for _, order in parts if order is not None])
            if count == _ROWS_FETCHED:
                ((count,),) = self._query(sql.select(sql.func.count()).where(*conditions))
            self._counts[wanted.tobytes()] = count
        return self._counts[wanted.tobytes()]

    def _condition(self, field: Column, code: float) -> tuple[Any, Any]:
        """And for a bound, the order that puts the closest first."""
        column, bound = stored_column(self._task, field), field.spec.compare
        compare, direction = _COMPARISONS[bound], sql.desc if bound == "at_most" else sql.asc
        if field.kind is Kind.NUMBER and isinstance(column.type, sql.Integer | sql.Numeric):
            return compare(column, code), direction(column) if bound else None
        if field.kind is Kind.DATE and isinstance(column.type, sql.Date):
            day = date.fromordinal(int(code))
            return compare(column, day), direction(column) if bound else None

        # Whatever else is stored is judged value by value, as a file's cells are.
        known = spellings(self._task, field)
        if known is None and (field.is_quantity or field.spec.type == "list"):
            problem = f"'{field.source}' holds over {MOST_VALUES:,} different texts to compare."
            raise Unreachable(self._task.spec.database_env or "", problem)
        if known is None:
            text = self._codebook.decode(field, code)
            return lower_text(column) == sql.func.lower(text), None
        fitting = {
            stored: own
            for stored, cell in known.items()
            for value in field.values_in(cell)
            if (own := self._code(field, value)) is not None and compare(own, code)
        }
        order = direction(sql.case(fitting, value=column)) if bound and fitting else None
        return column.in_([list(v) if isinstance(v, tuple) else v for v in fitting]), order

    def _fetch(self, conditions: list[Any], orders: list[Any]) -> int:
        columns, identity = self._task.columns, self._identity()
        query = sql.select(
            *(stored_column(self._task, c).label(f"c{n}") for n, c in enumerate(columns)),
            sql.null() if identity is None else identity,
        )
        found = self._query(query.where(*conditions).order_by(*orders).limit(_ROWS_FETCHED))
        rows = [
            (*(respelt(cell_text(v), c.spec) for c, v in zip(columns, row)), cell_text(row[-1]))
            for row in found
        ]
        self._hold([row for row in rows if row[self._task.key_field]])
        return len(found)

    def _hold(self, rows: list[tuple[str, ...]]) -> None:
        self._rows |= dict.fromkeys(rows)
        names = [*(column.name for column in self._task.columns), ROW_ID]
        held = list(self._rows)
        cells = {name: [row[place] for row in held] for place, name in enumerate(names)}
        super().__init__(cells, self._searched, (), self._code)
        self.codes = np.pad(self.codes, ((0, 0), (0, 1)), constant_values=np.nan)  # for NO_ROW
        # The order of offers must not depend on which query came first.
        order = sorted(range(len(held)), key=lambda n: (held[n].count(""), held[n][::-1]))
        self.places = np.argsort(order)

    def _code(self, field: Column, text: str) -> float | None:
        code = self._codebook.encode(field, text)
        return code if np.isfinite(code) else None

    def _identity(self) -> sql.Column | None:
        keys = list(sql_table(self._task.spec).reflected(self._task.spec.timeout).primary_key)
        return keys[0] if len(keys) == 1 else None

    def _query(self, query: Any) -> Any:
        return sql_table(self._task.spec).rows(query, self._task.spec.timeout)
