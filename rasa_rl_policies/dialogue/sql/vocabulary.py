"""The values that an SQL table's columns hold now."""

from __future__ import annotations

import time
from collections.abc import Collection
from contextlib import suppress
from threading import Thread
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import sqlalchemy as sql

from rasa_rl_policies.dialogue.cells import cell_text, respelt
from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.mistakes import Unreachable
from rasa_rl_policies.dialogue.sql.database import PATIENT_TIMEOUT, sql_table
from rasa_rl_policies.dialogue.tasks import Task

MOST_VALUES = 10_000  # of a column. Past that, values are looked for word for word.
_CHEAP = 0.05  # seconds. Values that come this quickly are read anew each time.
_KEPT_FOR = 50  # times as long as they took to read

Spellings = dict[Any, str]  # what the database holds, and that as a cell


class _Reading(NamedTuple):
    spellings: Spellings | None
    took: float
    at: float


_readings: WeakKeyDictionary[Column, _Reading] = WeakKeyDictionary()


def spellings(task: Task, field: Column) -> Spellings | None:
    """None where there are too many. Costly ones are renewed while the old ones serve."""
    last = _readings.get(field)
    if last is None or last.took < _CHEAP:
        return _read(task, field, task.spec.timeout)
    if time.monotonic() > last.at + _KEPT_FOR * last.took:
        _readings[field] = last._replace(at=time.monotonic())
        Thread(target=_renew, args=(task, field), daemon=True).start()
    return last.spellings


def values_that_are(task: Task, field: Column, phrases: Collection[str]) -> list[str]:
    """`phrases` are in lower case."""
    if not phrases:
        return []
    column = stored_column(task, field)
    query = sql.select(column).where(lower_text(column).in_(phrases)).distinct()
    return list(_as_cells(sql_table(task.spec).rows(query, task.spec.timeout), field).values())


def stored_column(task: Task, column: Column) -> sql.Column:
    found = sql_table(task.spec).columns(task.spec.timeout).get(column.source)
    if found is None:
        raise Unreachable(
            task.spec.database_env or "", f"it has lost the column '{column.source}'."
        )
    return found


def lower_text(column: sql.Column) -> Any:
    is_text = isinstance(column.type, sql.String) and not isinstance(column.type, sql.Enum)
    return sql.func.lower(column if is_text else sql.cast(column, sql.String))


def _renew(task: Task, field: Column) -> None:
    with suppress(Unreachable):  # the next lookup will say so
        _read(task, field, PATIENT_TIMEOUT)


def _read(task: Task, field: Column, timeout: float) -> Spellings | None:
    query = sql.select(stored_column(task, field)).limit(MOST_VALUES + 1)
    start = time.monotonic()
    # Names seldom repeat, and without DISTINCT the database can stop at the limit.
    query = query if field.name == task.spec.key else query.distinct()
    rows = sql_table(task.spec).rows(query, timeout)
    found = _as_cells(rows, field) if len(rows) <= MOST_VALUES else None
    took = time.monotonic() - start
    _readings[field] = _Reading(found, max(took, _CHEAP * (found is None)), start)
    return found


def _as_cells(rows: Any, field: Column) -> Spellings:
    held = (tuple(value) if isinstance(value, list) else value for (value,) in rows)
    return {value: respelt(cell_text(value), field.spec) for value in held}
