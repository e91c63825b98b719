"""What every policy has to allow for in Rasa."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import compress, count

from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    ActiveLoop,
    AllSlotsReset,
    Event,
    Restarted,
    SessionStarted,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

_SPECIAL = {ActionReverted, UserUtteranceReverted, ActiveLoop, Restarted, SessionStarted}
_KINDS = *_SPECIAL, ActionExecuted, UserUttered, SlotSet, AllSlotsReset, Event


def kinds_of(events: Iterable[Event]) -> list[type]:
    """`isinstance` is slow on Rasa's abstract events, and `rasa test` logs subclasses of them."""
    return list(map(_kind, map(type, events)))


@cache
def _kind(exact: type) -> type:
    return next(kind for kind in _KINDS if issubclass(exact, kind))


def applied_events(tracker: DialogueStateTracker) -> list[Event]:
    """As Rasa's own method, which takes milliseconds over a long conversation."""
    events, applied, start = list(tracker.events), list[Event](), 0
    kinds = kinds_of(events)
    for at in compress(count(), map(_SPECIAL.__contains__, kinds)):
        kind = kinds[at]
        if kind is ActiveLoop:
            return tracker.applied_events()
        applied += events[start:at]
        start = at + 1
        if kind in (Restarted, SessionStarted):
            applied = []
        for undone in [UserUttered] * (kind is UserUtteranceReverted) + [ActionExecuted]:
            while applied and not isinstance(applied.pop(), undone):
                pass
    return applied + events[start:]


def form_has_the_turn(tracker: DialogueStateTracker) -> bool:
    return bool(tracker.active_loop_name) and not tracker.is_active_loop_rejected


def fit_for_a_response(text: str) -> str:
    """Rasa sends the raw template where the filled text holds "0["."""
    return text.replace("0[", "0 [")
