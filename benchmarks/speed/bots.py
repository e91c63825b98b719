"""The projects that are timed, and what their users say."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import ROOT
from benchmarks.products import CATEGORIES, COLOURS, TASK, write_products
from benchmarks.speed.generated_stories import FAQS, STORIES_A_TOPIC, write_stories
from benchmarks.training import saved_tasks

_STALLS = list(map("".join, product(["wid", "gad", "spro", "flan", "grom"], "aeiou", "tn")))
_DAYS = "monday", "tuesday", "wednesday", "thursday", "friday"


class Bot(NamedTuple):
    title: str
    folder: Path
    tasks: Path | None
    errand: Callable[[Random], list[str]]  # one user's messages


def example(folder: Path) -> Bot:
    for name in "data", "example_bot":
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "domain.yml", folder)
    return Bot("the example", folder, folder / "example_bot" / "tasks.yml", _evening_out)


def market(folder: Path, tasks: int, rows: int) -> Bot:
    """Each task has a table of its own."""
    (folder / "data").mkdir(parents=True)
    (folder / "domain.yml").write_text('version: "3.1"\n', encoding="utf-8")
    stalls, booked = _STALLS[:tasks], TASK | {"booking": {"days": "number", "time": "time"}}
    for place, stall in enumerate(stalls):
        write_products(folder / f"{stall}.csv", rows, first=place * rows)
    described = {stall: booked | {"table": f"{stall}.csv"} for stall in stalls}
    path = saved_tasks(folder / "tasks.yml", described)
    return Bot(f"{tasks} tasks of {rows:,} rows", folder, path, partial(_purchase, stalls))


def story_bot(folder: Path, stories: int) -> Bot:
    write_stories(folder, stories, held_out=50)
    return Bot(f"{stories} stories", folder, None, partial(_small_talk, stories // STORIES_A_TOPIC))


def _evening_out(chance: Random) -> list[str]:
    area, day = chance.choice(["north", "south", "east", "west", "centre"]), chance.choice(_DAYS)
    return [
        f"I need a {chance.choice(['cheap', 'expensive'])} restaurant in the {area}",
        "any food is fine",
        "what's the phone number?",
        f"book it for {chance.randrange(2, 8)} people on {day} at 19:30",
        "yes",
        f"is there a museum in the {area}?",
        "what's the address?",
    ]


def _purchase(stalls: list[str], chance: Random) -> list[str]:
    return [
        f"I need a {chance.choice(stalls)}",
        f"a {chance.choice(COLOURS)} {chance.choice(CATEGORIES)}",
        f"under {chance.randrange(600, 1900)}",
        "another one",
        "what's the phone number?",
        f"book it for {chance.randrange(2, 8)} days at 15:00",
        "yes",
    ]


def _small_talk(topics: int, chance: Random) -> list[str]:
    """Stops short of the actions that would need a server."""
    messages = []
    for _ in range(2):
        topic, faq = chance.randrange(topics), chance.randrange(FAQS // 2)
        messages += [f"/topic_{topic}", f"/faq_{faq}", chance.choice(["/affirm", "/deny"])]
    return [*messages, f"/topic_{chance.randrange(topics)}"]
