"""The restaurants' bookings in SQL. Each call is one transaction, and safe to repeat."""

from __future__ import annotations

import secrets
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy.engine import Connection
from sqlalchemy.exc import IntegrityError

_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"

_schema = sql.MetaData()
bookings = sql.Table(
    "bookings",
    _schema,
    sql.Column("reference", sql.String(8), primary_key=True),
    sql.Column("booking_id", sql.String(32), nullable=False, unique=True),
    sql.Column("sender", sql.String(255), nullable=False),
    sql.Column("restaurant", sql.String(200), nullable=False),
    sql.Column("day", sql.String(20), nullable=False),
    sql.Column("time", sql.String(5), nullable=False),
    sql.Column("people", sql.Integer, nullable=False),
    sql.Column("cancelled", sql.Boolean, nullable=False),
)
# A row for each restaurant. Updating it makes that restaurant's other bookers wait.
_locks = sql.Table("locks", _schema, sql.Column("restaurant", sql.String(200), primary_key=True))


class Table(NamedTuple):
    restaurant: str
    day: str
    time: str
    people: int


class Refusal(Exception):
    """With the reason, for the user to read."""


class Diary:
    def __init__(self, url: str, seats: int) -> None:
        """A restaurant has `seats` for each day and hour."""
        self._engine, self._seats = sql.create_engine(url, pool_pre_ping=True), seats
        _schema.create_all(self._engine)

    def save(self, sender: str, booking_id: str, table: Table, amends: str | None = None) -> str:
        """Returns the reference. A second try with one `booking_id` replaces the first."""
        with suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(_locks.insert().values(restaurant=table.restaurant))
        with self._engine.begin() as connection:
            lock = _locks.update().where(_locks.c.restaurant == table.restaurant)
            connection.execute(lock.values(restaurant=table.restaurant))
            same = bookings.c.reference == amends if amends else bookings.c.booking_id == booking_id
            old = _find(connection, sender, same)
            if amends and (old is None or old.cancelled):
                raise Refusal("that booking no longer stands")
            reference = (
                old.reference if old else "".join(secrets.choice(_LETTERS) for _ in range(8))
            )
            self._check_room(connection, table, reference)
            row = table._asdict() | {"cancelled": False}
            new = {"reference": reference, "booking_id": booking_id, "sender": sender}
            write = bookings.update().where(same) if old else bookings.insert().values(new)
            connection.execute(write.values(row))
        return reference

    def cancel(self, sender: str, reference: str) -> None:
        with self._engine.begin() as connection:
            same = bookings.c.reference == reference
            if _find(connection, sender, same) is None:
                raise Refusal("there is no such booking")
            connection.execute(bookings.update().where(same).values(cancelled=True))

    def _check_room(self, connection: Connection, table: Table, reference: str) -> None:
        taken = sql.select(sql.func.coalesce(sql.func.sum(bookings.c.people), 0)).where(
            bookings.c.restaurant == table.restaurant,
            bookings.c.day == table.day,
            bookings.c.time.startswith(table.time[:2]),
            bookings.c.reference != reference,
            ~bookings.c.cancelled,
        )
        left = self._seats - connection.scalar(taken)
        if table.people > left:
            room = f"only has room for {left}" if left > 0 else "is full"
            raise Refusal(f"{table.restaurant} {room} at that hour")


def _find(connection: Connection, sender: str, condition: Any) -> Any:
    return connection.execute(
        bookings.select().where(condition, bookings.c.sender == sender)
    ).first()
