"""A reply before it becomes Rasa's predictions."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Reply:
    actions: list[str]
    slots: dict[str, Any] = field(default_factory=dict)
    booking: dict[str, Any] | None = None  # the record of one that it makes, changes or cancels
