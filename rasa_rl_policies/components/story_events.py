"""A tracker's events as story turns. Training and serving both read them here."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from itertools import compress, islice
from typing import Any

from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core.constants import (
    ACTION_SESSION_START_NAME,
    ACTION_UNLIKELY_INTENT_NAME,
    RULE_SNIPPET_ACTION_NAME,
    SHOULD_NOT_BE_SET,
)
from rasa.shared.core.domain import USED_ENTITIES_KEY, Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActiveLoop,
    AllSlotsReset,
    Event,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.slots import FloatSlot, Slot

from rasa_rl_policies.components.quirks import kinds_of
from rasa_rl_policies.stories.turns import LISTEN, LOOP, Facts, Message, Step, Turn

_UNSEEN_ACTIONS = {ACTION_SESSION_START_NAME, ACTION_UNLIKELY_INTENT_NAME, RULE_SNIPPET_ACTION_NAME}
_CHANGES = {SlotSet, ActiveLoop, AllSlotsReset}
_CLOSE_SHARE = 0.5  # of the top intent's confidence
_LEAST_CONFIDENCE = 0.1  # below this, a ranking is noise
_FLOAT_STEPS = 20


class EventReader:
    def __init__(
        self, domain: Domain, doubtful_below: float = 0.0, doubts_fallback: bool = False
    ) -> None:
        self.domain = domain
        self._doubtful_below, self._doubts_fallback = doubtful_below, doubts_fallback
        self._slots = {slot.name: copy(slot) for slot in domain.slots if slot.has_features()}
        self._initial = {
            name: facts
            for name, slot in self._slots.items()
            if (facts := _slot_facts(slot, slot.initial_value))
        }

    def read(
        self, events: Iterable[Event], latest: int = 0, stride: int = 1
    ) -> tuple[list[Turn], Facts]:
        """The turns, of which the last may be unfinished, and what holds after them.

        All of them, unless only a number of the `latest` are asked for. The first of those then
        moves on by a `stride` of turns at a time.
        """
        turns: list[tuple[Message | None, list[Step]]] = [(None, [])]
        held = dict(self._initial)
        events = list(events)
        kinds = kinds_of(events)
        messages = (at for at in reversed(range(len(events))) if kinds[at] is UserUttered)
        extra = max(kinds.count(UserUttered) - latest, 0) % stride
        start = next(islice(messages, latest + extra - 1, None), 0) if latest else 0
        for event in compress(events[:start], map(_CHANGES.__contains__, kinds)):
            self._change(held, event)
        facts = _in_order(held)
        for event, kind in zip(events[start:], kinds[start:]):
            if kind is ActionExecuted:
                action = event.action_name or event.action_text
                message, steps = turns[-1]
                if action not in _UNSEEN_ACTIONS and (message or steps or action != LISTEN):
                    steps.append(Step(action, facts))
            elif kind is UserUttered:
                turns.append((self._message(event), []))
            elif kind in _CHANGES and self._change(held, event):
                facts = _in_order(held)
        return [Turn(message, tuple(steps)) for message, steps in turns if message or steps], facts

    def _change(self, held: dict[str, Facts], event: Event) -> bool:
        if isinstance(event, SlotSet) and event.key in self._slots:
            held[event.key] = _slot_facts(self._slots[event.key], event.value)
        elif isinstance(event, ActiveLoop):
            held[LOOP] = () if event.name in (None, SHOULD_NOT_BE_SET) else ((LOOP, event.name),)
        elif isinstance(event, AllSlotsReset):
            held.update({name: self._initial.get(name, ()) for name in self._slots})
        else:
            return False
        return True

    def _message(self, event: UserUttered) -> Message:
        entities = {
            f"{entity['entity']}#{entity[key]}" if key != "entity" else entity[key]
            for entity in event.entities
            for key in ("entity", "role", "group")
            if entity.get(key) and "entity" in entity
        }
        rivals = tuple(self._reading(intent, entities) for intent in self._close_intents(event))
        message = self._reading(event.intent_name or "", entities)
        return message._replace(rivals=rivals) if rivals else message

    def _close_intents(self, event: UserUttered) -> list[str]:
        """The runners-up of a doubtful intent. A confident one has none."""
        intent, confidence = event.intent_name, event.intent.get("confidence")
        is_fallback = intent == DEFAULT_NLU_FALLBACK_INTENT_NAME
        if not is_fallback and (confidence is None or confidence >= self._doubtful_below):
            return []
        ranking = event.parse_data.get("intent_ranking") or ()
        others = {
            entry["name"]: entry["confidence"] for entry in ranking if entry["name"] != intent
        }
        if is_fallback:  # its confidence is only a threshold
            confidence = max(others.values()) if others and self._doubts_fallback else None
        if confidence is None or confidence >= self._doubtful_below:
            return []
        close = max(_CLOSE_SHARE * confidence, _LEAST_CONFIDENCE)
        return [name for name, score in others.items() if score >= close]

    def _reading(self, intent: str, entities: set[str]) -> Message:
        used = self.domain.intent_config(intent).get(USED_ENTITIES_KEY, entities)
        return Message(intent, tuple(sorted(entities.intersection(used))))


class LatestReader:
    """Rasa passes the domain to each prediction, and it is nearly always the same one."""

    def __init__(self, doubtful_below: float = 0.0, doubts_fallback: bool = False) -> None:
        self._settings = doubtful_below, doubts_fallback
        self._reader: EventReader | None = None

    def of(self, domain: Domain) -> EventReader:
        if self._reader is None or self._reader.domain is not domain:
            self._reader = EventReader(domain, *self._settings)
        return self._reader


def _slot_facts(slot: Slot, value: Any) -> Facts:
    if value == SHOULD_NOT_BE_SET:
        return ()
    slot.value = value
    features = slot.as_feature()
    if not any(features):
        return ()
    facts = [f"{place}={number:g}" for place, number in enumerate(features) if number]
    if isinstance(slot, FloatSlot):  # so that a value between two of the stories' is like them
        facts += [f">={step}" for step in range(1, int(features[-1] * _FLOAT_STEPS) + 1)]
    return tuple((slot.name, fact) for fact in facts)


def _in_order(held: dict[str, Facts]) -> Facts:
    names = sorted(held, key=lambda name: (name != LOOP, name))
    return tuple(fact for name in names for fact in held[name])
