"""What is kept of a dialogue that was played through Rasa."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Counts = dict[str, float]


class Line(NamedTuple):
    """One turn, to read."""

    heard: str
    reply: str
    note: str = ""  # what went wrong in it


@dataclass
class Record:
    number: int  # the same for the same user, whichever model they meet
    counts: Counts
    parts: dict[str, Counts]  # by task, or by kind of deviation
    cause: str | None = None  # of failure
    goal: str = ""
    lines: list[Line] = field(default_factory=list)
    events: list[Any] = field(default_factory=list)  # as a story would have them
