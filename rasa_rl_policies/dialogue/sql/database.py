"""Reading an SQL table without holding up a worker for long, and without showing its URL."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, TimeoutError
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

import sqlalchemy as sql
from sqlalchemy.engine import Connection, Engine
from sqlalchemy.exc import ArgumentError, NoSuchTableError

from rasa_rl_policies.dialogue.cells import cell_text
from rasa_rl_policies.dialogue.limits import PRACTICE_ROWS
from rasa_rl_policies.dialogue.mistakes import InputError, Unreachable
from rasa_rl_policies.dialogue.spec import TaskSpec
from rasa_rl_policies.dialogue.values import identifier

Result = TypeVar("Result")

PATIENT_TIMEOUT = 120.0  # seconds, for reads that no user waits for
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0


class SqlTable:
    def __init__(self, variable: str, url: str, name: str) -> None:
        self._variable, self._url, self._name = variable, url, name
        self._reflected: sql.Table | None = None
        self._pause, self._retry_at = 0.0, 0.0

    def reflected(self, timeout: float) -> sql.Table:
        if self._reflected is None:
            schema, _, name = self._name.rpartition(".")
            self._reflected = self._run(
                lambda c: sql.Table(name, sql.MetaData(), schema=schema or None, autoload_with=c),
                timeout,
            )
        return self._reflected

    def columns(self, timeout: float) -> dict[str, sql.Column]:
        return {identifier(column.name): column for column in self.reflected(timeout).columns}

    def rows(self, query: Any, timeout: float) -> Sequence[Any]:
        return self._run(lambda connection: connection.execute(query).all(), timeout)

    def _run(self, work: Callable[[Connection], Result], timeout: float) -> Result:
        """Drivers differ in their timeouts, so the work has a thread that we stop waiting for."""
        started = time.monotonic()
        if started < self._retry_at:
            raise Unreachable(self._variable, "it has just failed.")
        outcome: Future[Result] = Future()

        def attempt() -> None:
            try:
                with _engine(self._url).begin() as connection:
                    if connection.dialect.name == "postgresql":  # stop its work when we do
                        connection.exec_driver_sql(f"SET LOCAL statement_timeout = '{timeout}s'")
                    outcome.set_result(work(connection))
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=attempt, daemon=True).start()
        try:
            return outcome.result(timeout)
        except Exception as error:
            # A success does not end the trouble: a database may be slow on some queries only.
            is_recent = started < self._retry_at + _LONGEST_PAUSE
            self._pause = min(max(2 * self._pause * is_recent, _FIRST_PAUSE), _LONGEST_PAUSE)
            self._retry_at, self._reflected = time.monotonic() + self._pause, None
            raise Unreachable(self._variable, self._cause(error, timeout)) from None

    def _cause(self, error: Exception, timeout: float) -> str:
        if isinstance(error, TimeoutError):
            return f"no answer in {timeout:g} s."
        if isinstance(error, NoSuchTableError):
            return f"it has no table '{self._name}'."
        if isinstance(error, ArgumentError | ValueError):  # these quote the URL
            return "that is no URL of a known dialect, such as postgresql://user@host/name."
        return " ".join(str(getattr(error, "orig", error)).split())


def sql_table(spec: TaskSpec) -> SqlTable:
    """One for the whole process, so that a failure makes every conversation pause."""
    return _shared(*_address(spec))


def sample_cells(spec: TaskSpec, names: Collection[str]) -> dict[str, list[str]]:
    """Evenly spaced rows to practise on. Columns that are not asked for stay empty."""
    table = SqlTable(*_address(spec))
    columns, whole = table.columns(PATIENT_TIMEOUT), table.reflected(PATIENT_TIMEOUT)
    wanted = {name: column for name, column in columns.items() if name in names}
    cells: dict[str, list[str]] = {name: [] for name in columns}
    if spec.key not in wanted:
        return cells
    key = wanted[spec.key or ""]
    number = sql.func.row_number().over(order_by=list(whole.primary_key) or key).label("number_")
    numbered = sql.select(number, *wanted.values()).where(key.is_not(None)).subquery()
    ((count,),) = table.rows(sql.select(sql.func.count(key)), PATIENT_TIMEOUT)
    every = max(1, math.ceil(count / PRACTICE_ROWS))
    query = sql.select(numbered).where(numbered.c.number_ % every == 0).order_by("number_")
    for _, *row in table.rows(query, PATIENT_TIMEOUT):
        texts = dict(zip(wanted, map(cell_text, row)))
        for name, text in texts.items() if texts[spec.key or ""] else ():
            cells[name].append(text)
    if not cells[spec.key or ""]:
        raise InputError(f"the table '{spec.table}' has no rows. Add at least one.")
    return cells


def _address(spec: TaskSpec) -> tuple[str, str, str]:
    variable = spec.database_env or ""
    if not os.environ.get(variable):
        raise Unreachable(variable, "that environment variable is not set.")
    return variable, os.environ[variable], spec.table or ""


_shared = cache(SqlTable)


@cache
def _engine(url: str) -> Engine:
    address = sql.engine.make_url(url)
    is_a_file = address.get_backend_name() == "sqlite" and "uri" not in address.query
    if is_a_file and not Path(address.database or "").is_file():  # connecting would create it
        raise FileNotFoundError(f"there is no file '{address.database}'.")
    return sql.create_engine(address, pool_pre_ping=True, hide_parameters=True)
