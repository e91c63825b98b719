"""The bookings that a tracker store's conversations record, each as it now stands."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path

import sqlalchemy as sql
from rasa.core.tracker_store import (
    InMemoryTrackerStore,
    RedisTrackerStore,
    SQLTrackerStore,
    TrackerStore,
    create_engine_kwargs,
)
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, Event
from rasa.shared.exceptions import RasaException
from rasa.utils.endpoints import EndpointConfig, read_endpoint_config
from redis import RedisError

from rasa_rl_policies.components.conversation.history import METADATA_KEY
from rasa_rl_policies.dialogue.files.text_files import read_bytes
from rasa_rl_policies.dialogue.mistakes import mistake

Row = dict[str, str | None]
_ADDRESS = ("dialect", "port", "db", "username", "password", "query")


def recorded_bookings(endpoints: Path) -> list[Row]:
    """Oldest first. A change rewrites its booking's row, and a cancellation marks it."""
    rows: dict[tuple[str, str, str], Row] = {}
    for sender, event in sorted(_booking_events(endpoints), key=lambda pair: pair[1].timestamp):
        record = event.metadata[METADATA_KEY]["booking"]
        task, reference = record["task"], record["reference"]
        when = datetime.fromtimestamp(event.timestamp, timezone.utc).isoformat(" ", "seconds")
        before = rows.pop((sender, task, record.get("amends", reference)), {"booked_at": when})
        status = record.get("status", "booked")  # records before version 3 have none
        known = {"reference": reference, "task": task, "status": status, "sender": sender}
        rows[sender, task, reference] = (
            known | before | known | {"updated_at": when} | record["slots"]
        )
    return sorted(rows.values(), key=lambda row: row["booked_at"] or "")


def _booking_events(endpoints: Path) -> Iterator[tuple[str, Event]]:
    read_bytes(endpoints)  # Rasa would only log that it is missing
    try:
        config = read_endpoint_config(str(endpoints), "tracker_store")
        is_sql = config and (config.type or "").lower() == "sql"
        events = _from_sql(config) if is_sql else asyncio.run(_from_any_store(endpoints, config))
    except (RasaException, sql.exc.SQLAlchemyError, RedisError, FileNotFoundError) as error:
        cause = " ".join(str(getattr(error, "orig", error)).split())
        raise mistake(endpoints, ["tracker_store"], f"cannot be read: {cause}") from None
    for sender, event in events:
        if isinstance(event, ActionExecuted) and "booking" in event.metadata.get(METADATA_KEY, ()):
            yield sender, event


def _from_sql(config: EndpointConfig) -> list[tuple[str, Event]]:
    """Rasa's own store would read every event, and wait for ever for a database that is down."""
    address = {name: config.kwargs[name] for name in _ADDRESS if name in config.kwargs}
    url = sql.engine.make_url(SQLTrackerStore.get_db_url(host=config.url, **address))
    if url.get_backend_name() == "sqlite" and not Path(url.database).is_file():
        raise FileNotFoundError(f"there is no file '{url.database}', so nobody has talked yet.")
    events = SQLTrackerStore.SQLEvent
    query = sql.select(events.sender_id, events.data).where(
        events.type_name == ActionExecuted.type_name, events.data.contains('"booking": {')
    )
    engine = sql.create_engine(url, **create_engine_kwargs(url))
    with engine.connect() as connection:
        found = connection.execute(query.order_by(events.id)).all()
    return [(sender, Event.from_parameters(json.loads(data))) for sender, data in found]


async def _from_any_store(
    endpoints: Path, config: EndpointConfig | None
) -> list[tuple[str, Event]]:
    store = TrackerStore.create(config, Domain.empty())
    if isinstance(store, InMemoryTrackerStore):
        raise mistake(endpoints, ["tracker_store"], "names no store, so no conversations are kept.")
    senders = await store.keys()
    if isinstance(store, RedisTrackerStore):  # which gives its own keys, not the senders
        senders = [key.removeprefix(store.key_prefix) for key in senders]
    trackers = [await store.retrieve_full_tracker(sender) for sender in senders]
    return [
        (tracker.sender_id, event) for tracker in filter(None, trackers) for event in tracker.events
    ]
