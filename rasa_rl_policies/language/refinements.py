"""Wishes that only make sense beside the search so far: "a later one", "something cheaper".

Each changes `said`, one message's codes, in place. The belief is a batch of one.
"""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, UNSET, Kind
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.message import Message
from rasa_rl_policies.language.ranges import is_money

_A_PENNY = 0.01
_MOVES_A_BOUND = ("later", "at_least", 1), ("earlier", "at_most", -1)


def earlier_or_later(task: Task, belief: Belief, message: Message, said: np.ndarray) -> bool:
    """Moves the search's time bound just past the row on offer, if the message asks for that."""
    assert task.table
    searched = enumerate(task.fields[task.search_part])
    bounds = {f.spec.compare: i for i, f in searched if f.kind is Kind.TIME and f.spec.compare}
    for word, bound, step in _MOVES_A_BOUND:
        if word in message.words and bound in bounds:
            said[list(bounds.values())] = ANY
            said[bounds[bound]] = max(0, task.table.codes[bounds[bound], belief.row[0]] + step)
            return True
    return False


def cheaper(task: Task, belief: Belief, message: Message, said: np.ndarray) -> bool:
    assert task.table
    if not message.has(keywords.WANTS_CHEAPER):
        return False
    for index, column in enumerate(task.fields[task.search_part]):
        price = task.table.codes[index, belief.row[0]]
        if column.spec.compare == "at_most" and is_money(column) and np.isfinite(price):
            said[index] = round(price - _A_PENNY, 2)
            return True
    return False


def drop_crossed_ends(task: Task, belief: Belief, said: np.ndarray) -> None:
    """After "under 200", "over 500" and "any price" replace the whole range."""
    for end in task.other_ends.nonzero()[0]:
        column = task.fields[end]
        pair = [end, task.field_index[column.source]]
        new, held = said[pair], belief.values[0, pair]
        if (new == UNSET).all():
            continue
        ends = np.where(new == UNSET, held, new)
        low, high = ends if column.spec.compare == "at_least" else ends[::-1]
        is_crossed = np.isfinite(ends).all() and low > high
        if is_crossed or new[1] == ANY or np.isnan(new[1]):
            said[pair] = np.where((new == UNSET) & np.isfinite(held), ANY, new)
