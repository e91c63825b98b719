"""The four tables of venues, and the acts that speak of them."""

from __future__ import annotations

import json
import math
from collections import Counter
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import data_folder
from rasa_rl_policies.dialogue.files.table_files import read_table
from rasa_rl_policies.dialogue.files.text_files import read_text

NAME = "name"
DONT_CARE = "dontcare"
NO_VENUE = "none"
UNKNOWN = "not available"
_GOAL_SLOTS = 3
_GOAL_MATCHES = 2, 3

Items = tuple[tuple[str, str], ...]  # (slot, value); either is empty where it is left out
Venue = dict[str, str]


class Act(NamedTuple):
    kind: str
    items: Items = ()


class Matches(NamedTuple):
    venues: list[Venue]
    discriminable: bool  # they differ in a slot that the constraints leave open


class Domain:
    def __init__(self, name: str, slots: dict[str, Any], venues: list[Venue]) -> None:
        self.name, self.venues = name, {venue[NAME]: venue for venue in venues}
        self.values: dict[str, list[str]] = slots["values"] | {NAME: list(self.venues)}
        self.entropy = {slot: _entropy(venues, slot) for slot in slots["searchable"]}
        # A committee lines up the slots of different domains in this order.
        self.searchable: list[str] = sorted(
            self.entropy, key=lambda slot: -self.entropy[slot] / len(self.values[slot])
        )
        self.requestable: list[str] = slots["requestable"]
        self.answers = [slot for slot in self.requestable if slot not in self.values]
        self._matches: dict[Items, Matches] = {}
        self.goals = self._goals()

    def matches(self, constraints: Items) -> Matches:
        if constraints not in self._matches:
            venues = [venue for venue in self.venues.values() if meets(venue, constraints)]
            left_open = set(self.searchable) - {slot for slot, _ in constraints}
            differ = any(len({venue[slot] for venue in venues}) > 1 for slot in left_open)
            self._matches[constraints] = Matches(venues, differ)
        return self._matches[constraints]

    def _goals(self) -> dict[Items, float]:
        """Each possible one, with the weight that drawing until a goal suits would give it."""
        goals = {}
        for slots in combinations(self.searchable, min(_GOAL_SLOTS, len(self.searchable))):
            options = [
                [(slot, value) for value in (*self.values[slot], DONT_CARE)] for slot in slots
            ]
            for goal in product(*options):
                if len(self.matches(goal).venues) in _GOAL_MATCHES:
                    goals[goal] = 1 / math.prod(map(len, options))
        return goals


def meets(venue: Venue, constraints: Items) -> bool:
    return all(value in (DONT_CARE, venue[slot]) for slot, value in constraints)


def read_domains(data: Path) -> list[Domain]:
    folder, domains = data_folder(data, "cambridge"), []
    for name, slots in json.loads(read_text(folder / "slots.json")).items():
        cells = read_table(folder / f"{name}.csv", slots["requestable"])
        domains.append(Domain(name, slots, [dict(zip(cells, row)) for row in zip(*cells.values())]))
    return domains


def _entropy(venues: list[Venue], slot: str) -> float:
    counts = Counter(venue[slot] for venue in venues if venue[slot] != UNKNOWN)
    return -sum(n / counts.total() * math.log(n / counts.total()) for n in counts.values())
