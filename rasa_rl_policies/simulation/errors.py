"""How the NLU mishears users: the errors, and N-best lists that give some of them away."""

from __future__ import annotations

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.acts import Signal, UserActs
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET
from rasa_rl_policies.simulation.chance import Luck, pick_one
from rasa_rl_policies.simulation.goals import detail_values

# A confidence is a uniform draw to one of these powers: means of 0.86 and 0.57. A wrong
# hypothesis outscores a right one about one time in five.
_RIGHT_POWER, _WRONG_POWER = 1 / 6, 3 / 4
_TRUTH_COMES_SECOND = 0.5
_POOL_SIZE = 64
_POOL_ROW = _POOL_SIZE + 1  # the last value is followed by the first


class ErrorMix(NamedTuple):
    """The weight of each kind of error, among those that a message can have."""

    intent: float = 0.25
    task: float = 0.05
    value: float = 0.35
    slot: float = 0.15
    dropped: float = 0.2


INTENT_ERRORS = ErrorMix(value=0, slot=0, dropped=0)
SLOT_ERRORS = ErrorMix(intent=0, task=0)


def mishear(
    task: Task, acts: UserActs, rate: np.ndarray, mix: ErrorMix, luck: Luck
) -> tuple[UserActs, np.ndarray]:
    """What is heard, and where it goes to the wrong task. `rate` is each message's chance of
    an error in its top hypothesis. With a rate of 0, every confidence is 1."""
    size, heard = len(acts), acts[np.arange(len(acts))]
    said = np.isfinite(acts.values)
    has_value, has_slot = said.any(axis=1), said.any(axis=1) | acts.asks.any(axis=1)
    anyhow = np.ones(size, dtype=bool)
    possible = anyhow, anyhow, has_value, has_slot, has_slot
    weights = np.array(list(accumulate(map(np.multiply, possible, mix))))
    kind = (luck.random(size) * weights[-1] >= weights).sum(axis=0)
    kind[luck.random(size) >= rate] = len(mix)
    wrong_intent, wrong_task, wrong_value, wrong_slot, dropped = (
        kind == np.arange(len(mix))[:, None]
    )

    shift = 1 + (luck.random(size) * (len(Signal) - 1)).astype(int)
    heard.signal = (acts.signal + shift * wrong_intent) % len(Signal)

    fields = len(task.fields)
    victim = pick_one(np.column_stack([said, acts.asks & ~wrong_value[:, None]]), luck)
    value_hit, ask_hit = victim[:, :fields], victim[:, fields:]
    lost = (wrong_slot | dropped)[:, None]
    np.copyto(heard.values, UNSET, where=value_hit & lost)
    heard.asks &= ~(ask_hit & lost)
    heard.asks |= pick_one(~acts.asks, luck) & (wrong_slot & ask_hit.any(axis=1))[:, None]
    unsaid = (acts.values == UNSET) & (np.arange(fields) != task.key_field)
    false = pick_one(unsaid, luck) & (wrong_slot & value_hit.any(axis=1))[:, None]
    false |= value_hit & wrong_value[:, None]
    others = other_values(task, acts.values, luck)
    np.copyto(heard.values, others, where=false)

    noisy = rate > 0
    heard.sureness = _confidence(wrong_intent | wrong_task, noisy, luck)
    heard.confidence *= _confidence(false, noisy[:, None] & (said | false), luck)
    draw = luck.random(said.shape)
    np.copyto(heard.rivals, acts.values, where=false & (draw < _TRUTH_COMES_SECOND))
    np.copyto(
        heard.rivals, others, where=said & ~false & (draw > heard.confidence) & noisy[:, None]
    )
    return heard, wrong_task


def other_values(task: Task, values: np.ndarray, luck: Luck) -> np.ndarray:
    """(n, fields): a value of each field that is not the one given, where there is another."""
    pools, sizes = _pools(task)
    places = (luck.random(values.shape) * sizes).astype(int) + np.arange(0, pools.size, _POOL_ROW)
    return pools.take(places.T + (pools.take(places.T) == values.T)).T


@lru_cache(maxsize=256)
def _pools(task: Task) -> tuple[np.ndarray, np.ndarray]:
    rng, pools = np.random.default_rng(0), []
    for place, field in enumerate(task.fields):
        if task.table and place < task.lookup_part.stop:
            known = task.table.distinct(place)
        else:
            known = np.unique(detail_values(field, _POOL_SIZE, rng))
        pools.append(rng.permutation(known)[:_POOL_SIZE])
    return np.array([np.resize(p, _POOL_ROW) for p in pools]), np.array([len(p) for p in pools])


def _confidence(wrong: np.ndarray, noisy: np.ndarray, luck: Luck) -> np.ndarray:
    draws = luck.random(wrong.shape if wrong.ndim > 1 else len(wrong))
    powers = np.where(wrong, _WRONG_POWER, _RIGHT_POWER)
    return np.power(draws, powers, out=np.ones_like(draws), where=noisy)
