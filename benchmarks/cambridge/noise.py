"""N-best lists with the errors and scores of PyDial's benchmark (Casanueva and others, 2017)."""

from __future__ import annotations

import math
from functools import cache
from random import Random
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from benchmarks.cambridge.domains import DONT_CARE, Act, Domain, Items

Hypotheses = list[tuple[Act, float]]  # the rest of the score is a null act's

_WITH_ITEMS = "inform", "request", "confirm", "deny"
_MAY_HAVE_ITEMS = "hello", "affirm", "negate", "reqalts"
_KINDS = (*_WITH_ITEMS, *_MAY_HAVE_ITEMS, "thankyou", "ack", "reqmore", "repeat", "null")
_WRONG_KIND, _WRONG_SLOTS = 0.2, 0.3  # the other errors change one value
_NEIGHBOURS = 6
_LATER_VARIANCES = (0.005,) * 4


class ListShape(NamedTuple):
    lengths: tuple[float, ...]  # weights of 1 to 5
    true_ranks: tuple[float, ...]  # weights of 2 to 5, when the top entry is wrong
    means: tuple[float, ...]  # of the six scores
    variances: tuple[float, ...]  # of the first two


# By error rate: when the top entry is right, and when it is wrong.
_SHAPES = {
    0.15: (
        ListShape(
            (0.264, 0.215, 0.138, 0.099, 0.080),
            (),
            (0.871, 0.103, 0.045, 0.032, 0.027, 0.049),
            (0.029, 0.010),
        ),
        ListShape(
            (0.300, 0.068, 0.085, 0.072, 0.079),
            (0.179, 0.063, 0.027, 0.017),
            (0.757, 0.179, 0.077, 0.048, 0.037, 0.065),
            (0.052, 0.014),
        ),
    ),
    0.3: (
        ListShape(
            (0.147, 0.430, 0.212, 0.147, 0.048),
            (),
            (0.905, 0.101, 0.017, 0.008, 0.005, 0.010),
            (0.016, 0.013),
        ),
        ListShape(
            (0.351, 0.388, 0.158, 0.071, 0.020),
            (0.116, 0.027, 0.007, 0.002),
            (0.871, 0.164, 0.065, 0.043, 0.030, 0.054),
            (0.029, 0.020),
        ),
    ),
}


def hypotheses(act: Act, domain: Domain, error_rate: float, chance: Random) -> Hypotheses:
    if not error_rate:
        return [(act, 1.0)]
    wrong = chance.random() < error_rate
    shape = _SHAPES[min(error_rate, 0.3)][wrong]
    (length,) = chance.choices(range(1, 6), shape.lengths)
    true_place = chance.choices(range(1, 5), shape.true_ranks)[0] if wrong else 0
    acts: list[Act] = []
    while len(acts) < length:
        heard = act if len(acts) == true_place else _confused(act, domain, chance)
        if len(acts) == true_place or (heard != act and heard not in acts):
            acts.append(heard)
    scores = [
        min(max(chance.gauss(mean, math.sqrt(variance)), 0.01), 0.99)
        for mean, variance in zip(shape.means, shape.variances + _LATER_VARIANCES)
    ]
    return [(heard, score / sum(scores)) for heard, score in zip(acts, scores)]


def _confused(act: Act, domain: Domain, chance: Random) -> Act:
    draw = chance.random()
    valued = [place for place, (slot, value) in enumerate(act.items) if slot and value]
    if draw < _WRONG_KIND or not act.items:
        kind = _near(act.kind, _KINDS, chance)
        items = act.items if kind in _WITH_ITEMS + _MAY_HAVE_ITEMS else ()
        if kind in _WITH_ITEMS and not items:
            items = (("", ""),)
        return Act(kind, _fitted(kind, items, domain, chance))
    if draw < _WRONG_KIND + _WRONG_SLOTS or not valued:
        slots = tuple(domain.requestable if act.kind == "request" else domain.values)
        items = tuple((_near(slot, slots, chance), "") for slot, _ in act.items)
        return Act(act.kind, _fitted(act.kind, items, domain, chance))
    place = chance.choice(valued)
    slot, value = act.items[place]
    item = slot, _near(value, (*domain.values[slot], DONT_CARE), chance)
    return Act(act.kind, (*act.items[:place], item, *act.items[place + 1 :]))


def _fitted(kind: str, items: Items, domain: Domain, chance: Random) -> Items:
    """A request has slots alone, and any other act has values for slots that take them."""
    if kind == "request":
        return tuple((slot or chance.choice(domain.requestable), "") for slot, _ in items)
    fitted = []
    for slot, value in items:
        if not value:
            slot = slot if slot in domain.values else chance.choice(list(domain.values))
            value = chance.choice([*domain.values[slot], DONT_CARE])
        fitted.append((slot, value))
    return tuple(fitted)


def _near(word: str, words: tuple[str, ...], chance: Random) -> str:
    return chance.choices(*_neighbours(word, words))[0]


@cache
def _neighbours(word: str, words: tuple[str, ...]) -> tuple[list[str], list[float]]:
    ranked = sorted((Levenshtein.distance(word, other), other) for other in words if other != word)
    distances, nearest = zip(*ranked[:_NEIGHBOURS])
    total = sum(1 / distance for distance in distances)
    return list(nearest), [1 / distance / total + 0.15 for distance in distances]
