"""What the learners see: PyDial's DIP features, or its sorted beliefs for one domain's process.

Both add what the system said last, since a repeat costs the user's patience.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from benchmarks.cambridge.belief import DISCOURSE, METHODS, Belief
from benchmarks.cambridge.domains import DONT_CARE, NAME, NO_VENUE, Domain, meets
from benchmarks.cambridge.system import ACTION_COUNT, GENERAL_ACTS, MOST_SLOTS, SLOT_ACTS
from rasa_rl_policies.agents.slotwise import SlotShape

_BINS = [[float(place == bin) for place in range(5)] for bin in range(5)]
_JOINT_HYPOTHESES = 8
_MOST_REQUESTABLE = 11
_SYSTEM_ACTS = *SLOT_ACTS, "inform", "reqmore"


class View(NamedTuple):
    features: Callable[[Belief], list[float]]
    shape: SlotShape


def dip_view(domain: Domain) -> View:
    empty = Belief(domain)
    width = len(_slot_features(empty, domain.searchable[0]))
    general = len(_dip_features(empty)) - MOST_SLOTS * width
    return View(_dip_features, SlotShape(general, len(GENERAL_ACTS), width, len(SLOT_ACTS)))


def sorted_view(domain: Domain) -> View:
    return View(_sorted_beliefs, SlotShape(len(_sorted_beliefs(Belief(domain))), ACTION_COUNT))


def _dip_features(belief: Belief) -> list[float]:
    domain, accepted = belief.domain, belief.accepted()
    slots = domain.searchable
    features = _context(belief) + _BINS[min(4, len(belief.questions))]
    features += 1 / len(slots), len(slots) / sum(len(domain.values[slot]) for slot in slots)
    for surest in range(1, MOST_SLOTS + 1):
        venues, discriminable = domain.matches(accepted[:surest])
        count = len(venues)
        features += count == 0, count == 1, 2 <= count <= 4, count > 4, discriminable

    joint, nothing = [1.0], 1.0
    for slot in slots:
        if ranked := belief.slots[slot]:
            joint = [product * score for product in joint for _, score in ranked[:2]]
            nothing *= 1 - sum(score for _, score in ranked)
    first, second, third = _best(sorted(joint, reverse=True), 3)
    top = sorted(joint, reverse=True)[:_JOINT_HYPOTHESES]
    spread = _entropy([product / (sum(top) or 1) for product in top])
    features += first, second, third, nothing, spread, first - second
    features += _bin(first - second) + _BINS[min(4, len(accepted))]
    return features + _padded([_slot_features(belief, slot) for slot in slots], MOST_SLOTS)


def _slot_features(belief: Belief, slot: str) -> list[float]:
    scores, size = [score for _, score in belief.slots[slot]], len(belief.domain.values[slot])
    first, second, third = _best(scores, 3)
    return [
        *(1, first, second, third, _entropy(scores), 1 - sum(scores), len(scores) / size),
        *(belief.requested[slot], 1 / size, belief.domain.entropy[slot], math.log2(size) / 8),
        *_bin(first - second),
        *_slot_context(belief, slot),
    ]


def _sorted_beliefs(belief: Belief) -> list[float]:
    domain, by_slot = belief.domain, []
    for slot in domain.searchable:
        scores = [score for _, score in belief.slots[slot]]
        by_slot.append([1 - sum(scores), *_best(scores, 4), *_slot_context(belief, slot)])
    venues, discriminable = domain.matches(belief.accepted())
    flags = [not venues, len(venues) == 1, discriminable, bool(belief.questions)]
    requests = [[score, 1 - score] for score in belief.requested.values()]
    pairs = _padded(requests, _MOST_REQUESTABLE) + flags + [not flag for flag in flags]
    return _context(belief) + pairs + _padded(by_slot, MOST_SLOTS)


def _context(belief: Belief) -> list[float]:
    method, last, venue = dict(belief.method), belief.last_act, belief.venue
    fits = venue is not None and meets(belief.domain.venues[venue], belief.accepted())
    return [
        *(belief.discourse[kind] for kind in DISCOURSE),
        1 - sum(belief.discourse[kind] for kind in DISCOURSE),
        *(method.get(name, 0) for name in METHODS),
        1 - sum(method.values()),
        *(venue is not None, (NAME, NO_VENUE) in last.items, belief.subject != venue),
        *(last.kind == kind for kind in _SYSTEM_ACTS),
        *(fits, belief.alternative_due, belief.repeats / 4),
    ]


def _slot_context(belief: Belief, slot: str) -> list[float]:
    last, ranked = belief.last_act, belief.slots[slot]
    about_it = bool(last.items) and last.items[0][0] == slot
    no_wish = ranked[0][1] if ranked and ranked[0][0] == DONT_CARE else 0
    return [no_wish, *(about_it and last.kind == act for act in SLOT_ACTS)]


def _padded(blocks: list[list[float]], count: int) -> list[float]:
    joined = [feature for block in blocks for feature in block]
    return joined + [0.0] * len(blocks[0]) * (count - len(blocks))


def _best(ranked: Sequence[float], count: int) -> list[float]:
    return [*ranked, *[0.0] * count][:count]


def _bin(share: float) -> list[float]:
    return _BINS[min(4, int(5 * share))]


def _entropy(shares: Sequence[float]) -> float:
    return -sum(share * math.log(share) for share in shares if share > 0)
