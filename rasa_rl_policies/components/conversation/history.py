"""Reading a tracker's events as turns, back to the last snapshot of our state."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rasa.shared.core.constants import ACTION_LISTEN_NAME, ACTION_UNLIKELY_INTENT_NAME
from rasa.shared.core.events import ActionExecuted, AllSlotsReset, Event, SlotSet, UserUttered

from rasa_rl_policies.components.conversation.state import SNAPSHOT_VERSION

METADATA_KEY = "rasa_rl_policies"


@dataclass
class Turn:
    """A user's message and what followed it. The first turn of a stretch has no message."""

    message: UserUttered | None = None
    actions: list[str] = field(default_factory=list)
    slots: dict[str, Any] = field(default_factory=dict)  # those that others set
    reset: bool = False


class Checkpoint(NamedTuple):
    """The latest snapshot whose reply ran as planned, or is still running."""

    snapshot: dict[str, Any] | None
    remaining: list[str]  # actions of that reply still to run
    began: float  # when the session did
    turns: list[Turn]  # since the snapshot; the first holds what followed its reply


def last_checkpoint(events: Sequence[Event]) -> Checkpoint:
    began = events[0].timestamp if events else 0.0
    for position in reversed(range(len(events))):
        event = events[position]
        stored = event.metadata.get(METADATA_KEY) if isinstance(event, ActionExecuted) else None
        if stored and stored["state"]["version"] <= SNAPSHOT_VERSION:
            turns, planned = split_turns(events[position:]), stored["actions"]
            ran = turns[0].actions
            if ran[: len(planned)] == planned or (len(turns) == 1 and planned[: len(ran)] == ran):
                turns[0].actions = ran[len(planned) :]
                return Checkpoint(stored["state"], planned[len(ran) :], began, turns)
    return Checkpoint(None, [], began, split_turns(events))


def split_turns(events: Sequence[Event]) -> list[Turn]:
    turns = [Turn()]
    for event in events:
        if isinstance(event, UserUttered):
            turns.append(Turn(event))
        elif isinstance(event, ActionExecuted):
            if event.action_name not in (ACTION_LISTEN_NAME, ACTION_UNLIKELY_INTENT_NAME):
                turns[-1].actions.append(event.action_name or event.action_text or "")
        elif isinstance(event, SlotSet) and METADATA_KEY in event.metadata:
            turns[-1].slots.pop(event.key, None)
        elif isinstance(event, SlotSet):
            turns[-1].slots[event.key] = event.value
        elif isinstance(event, AllSlotsReset):
            turns[-1].slots, turns[-1].reset = {}, True
    return turns
