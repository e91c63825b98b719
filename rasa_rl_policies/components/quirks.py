"""What every policy has to allow for in Rasa."""

from __future__ import annotations

from rasa.shared.core.events import (
    ActionReverted,
    ActiveLoop,
    Event,
    Restarted,
    SessionStarted,
    UserUtteranceReverted,
)
from rasa.shared.core.trackers import DialogueStateTracker

_UNDOING = {ActionReverted, UserUtteranceReverted, ActiveLoop, Restarted}


def applied_events(tracker: DialogueStateTracker) -> list[Event]:
    """Rasa's own method takes milliseconds over a long conversation, even with nothing to undo."""
    events = list(tracker.events)
    kinds = list(map(type, reversed(events)))
    if not _UNDOING.isdisjoint(kinds):
        return tracker.applied_events()
    in_session = kinds.index(SessionStarted) if SessionStarted in kinds else len(events)
    return events[len(events) - in_session :]


def form_has_the_turn(tracker: DialogueStateTracker) -> bool:
    return bool(tracker.active_loop_name) and not tracker.is_active_loop_rejected


def fit_for_a_response(text: str) -> str:
    """Rasa sends the raw template where the filled text holds "0["."""
    return text.replace("0[", "0 [")
