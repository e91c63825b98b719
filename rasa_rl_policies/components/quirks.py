"""What every policy has to allow for in Rasa."""

from __future__ import annotations

from itertools import compress, count

from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    ActiveLoop,
    Event,
    Restarted,
    SessionStarted,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

_SPECIAL = {ActionReverted, UserUtteranceReverted, ActiveLoop, Restarted, SessionStarted}


def applied_events(tracker: DialogueStateTracker) -> list[Event]:
    """As Rasa's own method, which takes milliseconds over a long conversation."""
    events, applied, start = list(tracker.events), list[Event](), 0
    for at in compress(count(), map(_SPECIAL.__contains__, map(type, events))):
        kind = type(events[at])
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
