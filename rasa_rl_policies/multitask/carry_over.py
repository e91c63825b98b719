"""S2M's carry-over: proposing what the user said for one task to another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET, Kind

Pair = tuple[str, str]  # of slots, each named <task>_<column>


class Link(NamedTuple):
    """One direction of a pair, as indices of tasks and their fields."""

    source: int
    source_field: int
    target: int
    target_field: int


def field_places(tasks: Sequence[Task]) -> dict[str, tuple[int, int]]:
    """By slot."""
    return {
        f"{task.name}_{field.name}": (index, place)
        for index, task in enumerate(tasks)
        for place, field in enumerate(task.fields)
    }


def links_of(tasks: Sequence[Task], pairs: Iterable[Pair]) -> list[Link]:
    """Pairs of different kinds, like a name and free text, have no codes in common."""
    places = field_places(tasks)
    ends = [(places[a], places[b]) for a, b in pairs if a in places and b in places]
    links = [Link(*a, *b) for pair in ends for a, b in (pair, pair[::-1])]
    return [link for link in links if _source(tasks, link).kind is _target(tasks, link).kind]


def translated(tasks: Sequence[Task], link: Link, codes: np.ndarray) -> np.ndarray:
    """The source's codes as the target's. UNSET where the target cannot take the value."""
    source, target = _source(tasks, link), _target(tasks, link)
    if target.kind is Kind.CATEGORY:
        same = [target.parse(choice) for choice in source.choices]
        table = np.array([*(UNSET if code is None else code for code in same), UNSET])
        known = np.isfinite(codes) & (codes < len(same))
        return table[np.where(known, codes, -1).astype(int)]
    low, high = target.bounds or (-np.inf, np.inf)
    return np.where(np.isfinite(codes) & (low <= codes) & (codes <= high), codes, UNSET)


def _source(tasks: Sequence[Task], link: Link) -> Column:
    return tasks[link.source].fields[link.source_field]


def _target(tasks: Sequence[Task], link: Link) -> Column:
    return tasks[link.target].fields[link.target_field]
