"""Concurrent bookings over REST, with Rasa killed and started again midway."""

from __future__ import annotations

import asyncio
import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp
import sqlalchemy as sql

from benchmarks import EXAMPLE_TASKS, ROOT
from benchmarks.servers import Server, free_port, postgres, redis
from benchmarks.tables import print_table
from benchmarks.training import described_tasks, saved_tasks, train
from example_bot.diary import Table, bookings
from rasa_rl_policies.dialogue.files.task_file import load_tasks

CONVERSATIONS = 200
WORKERS = 2
ACTIONS = {
    "action": "action_save_table",
    "change_action": "action_save_table",
    "cancel_action": "action_cancel_table",
}
_MOST_MESSAGES = 12


def run(options: Namespace) -> None:
    with TemporaryDirectory() as folder:
        project = Path(folder)
        tasks = described_tasks(EXAMPLE_TASKS, EXAMPLE_TASKS.parent)
        tasks["restaurant"] |= ACTIONS
        saved = saved_tasks(project / "tasks.yml", tasks)
        model = train(ROOT, project, saved, {"name": "rasa_rl_policies.DCDAPolicy"}, part="")
        print_table(["Of the conversations", ""], survive_a_kill(model, CONVERSATIONS).items())


def survive_a_kill(model: Path, conversations: int) -> dict[str, int]:
    """Each user books a table of their own, and says their last message again if no reply comes."""
    (restaurant, *_) = load_tasks(EXAMPLE_TASKS).tasks
    names, days = restaurant.cells["name"], restaurant.details[1].choices
    wishes = {
        f"user{n}": Table(names[n % len(names)], days[n % 7], f"{12 + n % 9}:30", 2 + n % 5)
        for n in range(conversations)
    }
    with _served(model) as (rasa, database_url, endpoints):
        crowd = _Crowd(rasa, wishes)
        told = asyncio.run(crowd.book())
        with sql.create_engine(database_url).connect() as connection:
            rows = connection.execute(bookings.select()).all()
        from rasa_rl_policies.components.recorded_bookings import recorded_bookings

        recorded = {(row["sender"], row["reference"]) for row in recorded_bookings(endpoints)}
    stored = {(row.sender, row.reference) for row in rows}
    wrong = [r for r in rows if wishes[r.sender] != (r.restaurant, r.day, r.time, r.people)]
    return {
        "Booked": len(set(told.items()) & stored & recorded),
        "Lost": len(set(told.items()) - (stored & recorded)),
        "Doubled": max(len(rows), len(recorded)) - len({row.sender for row in rows}),
        "Crossed": len(wrong) + crowd.wrong_read_backs,
        "Cut off by the kill": len(crowd.cut_off),
        "Cut off at their yes": sum(message == "yes" for message in crowd.cut_off.values()),
    }


@contextmanager
def _served(model: Path) -> Iterator[tuple[Server, str, Path]]:
    with postgres() as database, redis() as locks:
        action_port, port, endpoints = free_port(), free_port(), model.with_name("endpoints.yml")
        store = {"dialect": "postgresql", "db": "postgres", "username": "postgres"}
        addresses = {
            "tracker_store": {"type": "SQL", "url": "127.0.0.1", "port": database.port, **store},
            "lock_store": {"type": "redis", "url": "127.0.0.1", "port": locks.port},
            "action_endpoint": {"url": f"http://127.0.0.1:{action_port}/webhook"},
        }
        endpoints.write_text(json.dumps(addresses), encoding="utf-8")
        settings = {
            "BOOKINGS_URL": database.url,
            "SEATS_PER_SITTING": "1000",
            "SANIC_HOST": "127.0.0.1",
            "SANIC_WORKERS": str(WORKERS),
            "RASA_TELEMETRY_ENABLED": "false",
        }
        actions = "rasa_sdk", "--actions", "example_bot.actions", "--port", action_port
        serve = "rasa", "run", "-m", model, "--endpoints", endpoints, "-i", "127.0.0.1", "-p", port
        python, where = (sys.executable, "-m"), {"cwd": ROOT, "env": os.environ | settings}
        with (
            Server([*python, *actions], action_port, **where),
            Server([*python, *serve, "--credentials", "credentials.yml"], port, **where) as rasa,
        ):
            yield rasa, database.url, endpoints


class _Crowd:
    def __init__(self, rasa: Server, wishes: dict[str, Table]) -> None:
        self._rasa, self._wishes, self._told = rasa, wishes, dict[str, str]()
        self.wrong_read_backs, self.cut_off = 0, dict[str, str]()

    async def book(self) -> dict[str, str]:
        """Returns the reference that each user was told."""
        self._enough_booked = asyncio.Event()
        connector = aiohttp.TCPConnector(limit=0, force_close=True)
        async with aiohttp.ClientSession(connector=connector) as self._session:
            restart = asyncio.create_task(self._restart())
            await asyncio.gather(*map(self._converse, self._wishes))
            restart.cancel()
        return self._told

    async def _restart(self) -> None:
        await self._enough_booked.wait()
        self._rasa.kill()
        await asyncio.to_thread(self._rasa.start)

    async def _converse(self, user: str) -> None:
        wish = self._wishes[user]
        details = f"for {wish.people} people on {wish.day} at {wish.time}"
        await self._say(user, f"tell me about {wish.restaurant}")
        await self._say(user, "what's the phone number?")
        reply = await self._say(user, f"book it {details}")
        for _ in range(_MOST_MESSAGES):
            if found := re.search(r"reference (?:is )?([A-Z0-9]{8})", reply):
                self._told[user] = found[1]
                if 4 * len(self._told) >= len(self._wishes):
                    self._enough_booked.set()
                return
            if "Shall I go ahead" in reply or "try again" in reply:
                read_back = f"{wish.restaurant} {details}"
                self.wrong_read_backs += "go ahead" in reply and read_back not in reply
                reply = await self._say(user, "yes")
            else:
                reply = await self._say(
                    user, "what's my reference?" if user in self.cut_off else "book it"
                )

    async def _say(self, user: str, message: str) -> str:
        url = f"http://127.0.0.1:{self._rasa.port}/webhooks/rest/webhook"
        while True:
            with suppress(aiohttp.ClientError):
                async with self._session.post(
                    url, json={"sender": user, "message": message}
                ) as got:
                    replies: list[dict[str, Any]] = await got.json()
                return " ".join(reply["text"] for reply in replies)
            self.cut_off.setdefault(user, message)
            await asyncio.sleep(0.5)
