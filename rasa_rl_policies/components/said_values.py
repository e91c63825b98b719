"""The slot values in a conversation that may be carried to another form."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rasa.shared.core.constants import ACTION_DEACTIVATE_LOOP_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActiveLoop, AllSlotsReset, Event, SlotSet

CARRIED_KEY = "carried_over"


def said_values(events: Iterable[Event], domain: Domain) -> dict[str, Any]:
    """By slot, the latest last. A finished form's values outlast a reset; a cancelled one's go."""
    held: dict[str, Any] = {}
    finished: dict[str, Any] = {}
    carried: set[str] = set()
    required: list[str] = []  # by the active form
    for event in events:
        if isinstance(event, SlotSet):
            if CARRIED_KEY in event.metadata:
                carried.add(event.key)
            elif (
                held.get(event.key) != event.value
            ):  # a form sets its slots again as it checks them
                carried.discard(event.key)
            held.pop(event.key, None)
            held |= {event.key: event.value} if event.value is not None else {}
        elif isinstance(event, AllSlotsReset):
            held = {}
        elif isinstance(event, ActiveLoop):
            if event.name is None and held.keys() >= set(required):
                finished |= {slot: held[slot] for slot in required if slot not in carried}
            elif event.name is None:
                held = {slot: value for slot, value in held.items() if slot not in required}
            required = domain.required_slots_for_form(event.name) if event.name else []
        elif isinstance(event, ActionExecuted) and event.action_name == ACTION_DEACTIVATE_LOOP_NAME:
            held = {slot: value for slot, value in held.items() if slot not in required}
    said = {slot: value for slot, value in held.items() if slot not in carried}
    return {slot: value for slot, value in finished.items() if slot not in said} | said
