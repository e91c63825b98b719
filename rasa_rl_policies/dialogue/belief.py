"""What the bot believes about one task."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, Move, Signal
from rasa_rl_policies.dialogue.batch import Batch, Code, among
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET


class Booking(Code):
    UNSAID = 0
    WANTED = 1
    DECLINED = 2
    DISPUTED = 3  # the user said no to the read-back, and not yet why
    CONFIRMED = 4  # lasts only for the reply to the user's yes
    MADE = 5


@dataclass
class Belief(Batch):
    values: np.ndarray  # (n, fields) what the user said
    asks: np.ndarray  # (n, columns) questions still to answer
    booking: np.ndarray  # (n,)

    count: np.ndarray  # (n,) rows that match; -1 before the first lookup
    row: np.ndarray  # (n,) the row on offer, or the one to offer next
    agreement: np.ndarray  # (n, lookup fields) share of the matches with that row's value
    offered: np.ndarray  # (n,) whether the user has seen `row`
    passed: np.ndarray  # (n,) rows turned down since the search last changed
    exhausted: np.ndarray  # (n,) the user has just turned down the last one

    move: np.ndarray  # (n,) how the bot's last reply ended
    field: np.ndarray  # (n,) what that reply requested
    just_offered: np.ndarray  # (n,) whether it made an offer
    invitations: np.ndarray  # (n,) to book this row, since the user last showed interest

    signal: np.ndarray  # (n,) of the user's last message, where no other field shows its effect
    changed: np.ndarray  # (n, fields) by that message
    taken_back: np.ndarray  # (n, fields) that it asked to change, without saying to what
    last_asks: np.ndarray  # (n, columns) asked in that message
    stalls: np.ndarray  # (n,) messages in a row that changed nothing
    volunteered: np.ndarray  # (n,) values given unasked so far
    turned_down: np.ndarray  # (n,) offers refused without a reason so far

    trust: np.ndarray  # (n, fields) in each value
    rivals: np.ndarray  # (n, fields) the value that competes with it, or UNSET
    carried: np.ndarray  # (n, fields) proposed from another task, and not said for this one
    stated: np.ndarray  # (n, fields) the user has been shown the value
    sureness: np.ndarray  # (n,) confidence in the last message's signal
    unease: np.ndarray  # (n,) a running mean of how unsure the messages have been
    yeses: np.ndarray  # (n,) to the read-back as it stands

    @classmethod
    def empty(cls, task: Task, size: int) -> Belief:
        shape = len(task.fields), len(task.columns), task.lookup_part.stop
        return cls._blank(*shape)[np.zeros(size, dtype=int)]

    @classmethod
    @cache
    def _blank(cls, fields: int, columns: int, searched: int) -> Belief:
        def full(value: float, *shape: int) -> np.ndarray:
            return np.full((1, *shape), value)

        return cls(
            values=full(UNSET, fields),
            asks=full(False, columns),
            booking=full(Booking.UNSAID.value),
            count=full(-1),
            row=full(NO_ROW),
            agreement=full(0.0, searched),
            offered=full(False),
            passed=full(0),
            exhausted=full(False),
            move=full(Move.WAIT.value),
            field=full(NO_FIELD),
            just_offered=full(False),
            invitations=full(0),
            signal=full(Signal.NONE.value),
            changed=full(False, fields),
            taken_back=full(False, fields),
            last_asks=full(False, columns),
            stalls=full(0),
            volunteered=full(0),
            turned_down=full(0),
            trust=full(1.0, fields),
            rivals=full(UNSET, fields),
            carried=full(False, fields),
            stated=full(False, fields),
            sureness=full(1.0),
            unease=full(0.0),
            yeses=full(0),
        )


def open_fields(task: Task, belief: Belief) -> np.ndarray:
    """(n, fields): not given, and not made needless by a value for its alternative.

    A range is asked for once, so its other end is never open.
    """
    still_open = belief.values == UNSET
    if not task.alternatives:
        return still_open
    lacking = ~np.isfinite(belief.values)
    for first, second in task.alternatives:
        still_open[:, first] &= lacking[:, second]
        still_open[:, second] &= lacking[:, first]
    return still_open & ~task.other_ends


def lacks_required(task: Task, belief: Belief) -> np.ndarray:
    """Whether any offer would be a guess. A row that is asked for by name needs nothing more."""
    lacking = (open_fields(task, belief) & task.required).any(axis=1)
    return lacking & ~np.isfinite(belief.values[:, task.key_field])


def unseen_details(task: Task, belief: Belief) -> np.ndarray:
    """Whether a booking would hold a carried value that the user has not been shown."""
    return (belief.carried & ~belief.stated)[:, task.detail_part].any(axis=1)


def has_subject(task: Task, belief: Belief) -> np.ndarray:
    """Whether the user knows what a booking would be for."""
    return belief.offered if task.table else np.ones(len(belief), dtype=bool)


def is_unfinished(task: Task, belief: Belief) -> np.ndarray:
    booking_under_way = among(belief.booking, Booking.WANTED, Booking.DISPUTED, Booking.CONFIRMED)
    return booking_under_way | ~has_subject(task, belief)


def drop_question(belief: Belief, where: np.ndarray) -> None:
    """The talk has moved on, so a later "yes" no longer answers the task's last question."""
    if not where.any():
        return
    belief.move[where] = Move.WAIT
    belief.field[where] = NO_FIELD
    belief.just_offered[where] = False
    belief.stalls[where] = 0


def look_up(
    task: Task, belief: Belief, where: np.ndarray, keep: np.ndarray, advance: np.ndarray
) -> None:
    """Search again for the dialogues `where`; see `Table.search` for `keep` and `advance`."""
    (dialogues,) = where.nonzero()
    if task.table is None or not len(dialogues):
        return
    current = belief.row[dialogues]
    wanted = belief.values[dialogues, task.lookup_part]
    found = task.table.search(wanted, current, keep[dialogues], advance[dialogues])
    belief.offered[dialogues] &= found.row == current
    belief.count[dialogues], belief.row[dialogues], belief.agreement[dialogues] = found
