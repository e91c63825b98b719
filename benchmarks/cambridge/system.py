"""The summary actions, their masks, and PyDial's hand-crafted choice among them."""

from __future__ import annotations

from benchmarks.cambridge.belief import Belief
from benchmarks.cambridge.domains import DONT_CARE, NAME, NO_VENUE, UNKNOWN, Act

GENERAL_ACTS = INFORM, BY_NAME, ALTERNATIVE, ANYTHING_ELSE = range(4)
SLOT_ACTS = "request", "confirm", "select"
MOST_SLOTS = 5
ACTION_COUNT = len(GENERAL_ACTS) + MOST_SLOTS * len(SLOT_ACTS)

_SURE, _FAIRLY_SURE, _POSSIBLE, _CLEAR_LEAD = 0.8, 0.6, 0.3, 0.2
_ENOUGH_ACCEPTED = 4


def spoken(belief: Belief, action: int) -> Act:
    domain = belief.domain
    if action >= len(GENERAL_ACTS):
        place, act = divmod(action - len(GENERAL_ACTS), len(SLOT_ACTS))
        slot = domain.searchable[place]
        values = [value for value, _ in belief.slots[slot][:act]] or [""]
        return Act(SLOT_ACTS[act], tuple((slot, value) for value in values))
    if action == ANYTHING_ELSE:
        return Act("reqmore")
    if action == BY_NAME:
        venue = domain.venues[belief.subject or ""]
        return Act("inform", tuple((slot, venue[slot]) for slot in (NAME, *belief.questions)))

    constraints = tuple(sorted(belief.accepted()))
    venues = domain.matches(constraints).venues
    if action == ALTERNATIVE:
        venues = [venue for venue in venues if venue[NAME] not in belief.offered]
    if not venues:
        return Act("inform", ((NAME, NO_VENUE), *(c for c in constraints if c[1] != DONT_CARE)))
    venue = next((venue for venue in venues if venue[NAME] == belief.venue), venues[0])
    shown = NAME, *(slot for slot, _ in constraints)
    return Act("inform", tuple((slot, venue[slot]) for slot in shown if venue[slot] != UNKNOWN))


def allowed_actions(belief: Belief, strict: bool) -> list[bool]:
    """PyDial's masks are the `strict` ones. The others forbid only the impossible, as ours do."""
    offered = belief.venue is not None
    allowed = [True, belief.subject is not None, offered, offered]
    if strict:
        allowed[INFORM] = belief.top_method in (None, "byconstraints") and _narrowed_down(belief)
        allowed[BY_NAME] &= belief.top_method == "byname"
        allowed[ALTERNATIVE] &= belief.alternative_due
    for slot in belief.domain.searchable:
        allowed += [True, len(belief.slots[slot]) > 0, len(belief.slots[slot]) > 1]
    return allowed + [False] * (ACTION_COUNT - len(allowed))


def handcrafted_action(belief: Belief) -> int:
    method = dict(belief.method)
    if method.get("byalternatives", 0) > 0.5 and belief.venue:
        return ALTERNATIVE
    if method.get("byname", 0) > 0.5 and belief.subject:
        return BY_NAME
    if max(belief.discourse["thankyou"], belief.discourse["ack"]) > 0.5 and belief.venue:
        return ANYTHING_ELSE

    scores = [
        [*(score for _, score in belief.slots[slot][:2]), 0, 0] for slot in belief.domain.searchable
    ]
    for place, (best, second, *_) in enumerate(scores):
        if _POSSIBLE < best < _SURE:
            torn = best <= _FAIRLY_SURE and best - second < _CLEAR_LEAD
            return _slot_action(place, "select" if torn else "confirm")
    unsure = [place for place, (best, *_) in enumerate(scores) if best < _SURE]
    if unsure and not _narrowed_down(belief):
        return _slot_action(unsure[0], "request")
    return BY_NAME if belief.venue and belief.questions else INFORM


def _narrowed_down(belief: Belief) -> bool:
    accepted = belief.accepted()
    return len(accepted) >= _ENOUGH_ACCEPTED or not belief.domain.matches(accepted).discriminable


def _slot_action(place: int, act: str) -> int:
    return len(GENERAL_ACTS) + place * len(SLOT_ACTS) + SLOT_ACTS.index(act)
