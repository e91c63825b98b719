"""What every policy has to allow for in Rasa."""

from __future__ import annotations

from rasa.shared.core.trackers import DialogueStateTracker


def form_has_the_turn(tracker: DialogueStateTracker) -> bool:
    return bool(tracker.active_loop_name) and not tracker.is_active_loop_rejected


def fit_for_a_response(text: str) -> str:
    """Rasa sends the raw template where the filled text holds "0["."""
    return text.replace("0[", "0 [")
