"""What the bot believes about one task, and how each side's turn changes it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, BotActs, Move, Signal, UserActs
from rasa_rl_policies.dialogue.batch import Batch, among
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, UNSET


class Booking(IntEnum):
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

    @classmethod
    def empty(cls, task: Task, size: int) -> Belief:
        def full(value: float, *shape: int) -> np.ndarray:
            return np.full((size, *shape), value)

        fields, columns = len(task.fields), len(task.columns)
        return cls(
            values=full(UNSET, fields),
            asks=full(False, columns),
            booking=full(Booking.UNSAID.value),
            count=full(-1),
            row=full(NO_ROW),
            agreement=full(0.0, task.lookup_part.stop),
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
        )


def open_fields(task: Task, belief: Belief) -> np.ndarray:
    """(n, fields): not given, and not made needless by a value for its alternative."""
    still_open = belief.values == UNSET
    given = np.isfinite(belief.values)
    for first, second in task.alternatives:
        still_open[:, first] &= ~given[:, second]
        still_open[:, second] &= ~given[:, first]
    return still_open


def has_subject(task: Task, belief: Belief) -> np.ndarray:
    """Whether the user knows what a booking would be for."""
    return belief.offered if task.table else np.ones(len(belief), dtype=bool)


def is_unfinished(task: Task, belief: Belief) -> np.ndarray:
    booking_under_way = among(belief.booking, Booking.WANTED, Booking.DISPUTED, Booking.CONFIRMED)
    return booking_under_way | ~has_subject(task, belief)


def hear(task: Task, belief: Belief, acts: UserActs) -> None:
    """Update the belief in place with a user's turn."""
    _start_over_after_booking(task, belief, acts)
    before = belief.values.copy(), belief.booking.copy()
    bare = (acts.values == UNSET).all(axis=1)
    # "No" to a lone offer asks for another; after a question it answers the question.
    refuses_offer = (acts.signal == Signal.DENY) & belief.just_offered & (belief.move == Move.WAIT)
    another = (acts.signal == Signal.ANOTHER) | (refuses_offer & bare & ~acts.asks.any(axis=1))

    _take_values(task, belief, acts, bare, another)
    belief.changed = belief.values != before[0]
    unanswered = belief.taken_back & (belief.move == Move.REQUEST)[:, None] & bare[:, None]
    belief.taken_back = (np.isnan(acts.values) | unanswered) & (belief.values == UNSET)
    turned_down = _update_offer(task, belief, acts, another)
    _update_booking(task, belief, acts, another)

    new_question = (acts.asks & ~belief.last_asks).any(axis=1)
    moved = belief.changed.any(axis=1) | (belief.booking != before[1]) | new_question
    moved |= turned_down & ~belief.exhausted
    moved |= among(belief.move, Move.WAIT, Move.BOOKED)  # there was no question to leave unanswered
    belief.stalls = np.where(moved, 0, belief.stalls + 1)
    unasked = belief.changed.sum(axis=1) - (belief.move != Move.WAIT)
    belief.volunteered += np.maximum(unasked, 0)
    belief.turned_down += turned_down
    belief.asks |= acts.asks
    belief.last_asks = acts.asks.copy()
    belief.signal = np.where(_had_effect(belief, acts, turned_down), acts.signal, Signal.NONE)
    belief.invitations[belief.signal == Signal.AFFIRM] = 0


def say(task: Task, belief: Belief, plans: np.ndarray) -> BotActs:
    """Update the belief in place with the bot's turn, and return what the user sees."""
    offer, move, field = task.plan_offers[plans], task.plan_moves[plans], task.plan_fields[plans]
    belief.offered |= offer
    asked = np.arange(len(task.fields)) == field[:, None]
    asked[:, task.detail_part] |= (
        open_fields(task, belief)[:, task.detail_part] & (move == Move.ASK_DETAILS)[:, None]
    )
    shows_details = among(move, Move.READ_BACK, Move.BOOKED)
    reply = BotActs(
        move=move,
        asked=asked,
        offer=offer,
        no_other=belief.exhausted,
        answered=belief.asks & belief.offered[:, None],
        row=np.where(belief.offered, belief.row, NO_ROW),
        details=np.where(shows_details[:, None], belief.values[:, task.detail_part], UNSET),
    )
    belief.asks &= ~reply.answered
    belief.exhausted = np.zeros_like(belief.exhausted)
    belief.booking[belief.booking == Booking.CONFIRMED] = Booking.WANTED
    belief.booking[move == Move.BOOKED] = Booking.MADE
    belief.invitations = belief.invitations * ~offer + (move == Move.ASK_BOOK)
    belief.move, belief.field, belief.just_offered = move.copy(), field, offer.copy()
    drop_question(belief, move == Move.GIVE_UP)
    return reply


def drop_question(belief: Belief, where: np.ndarray) -> None:
    """The talk has moved on, so a later "yes" no longer answers the task's last question."""
    belief.move[where] = Move.WAIT
    belief.field[where] = NO_FIELD
    belief.just_offered[where] = False
    belief.stalls[where] = 0


def look_up(
    task: Task, belief: Belief, where: np.ndarray, keep: np.ndarray, advance: np.ndarray
) -> None:
    """Search again for the dialogues `where`; see `Table.search` for `keep` and `advance`."""
    dialogues = np.flatnonzero(where)
    if task.table is None or not len(dialogues):
        return
    current = belief.row[dialogues]
    wanted = belief.values[dialogues, task.lookup_part]
    found = task.table.search(wanted, current, keep[dialogues], advance[dialogues])
    belief.offered[dialogues] &= found.row == current
    belief.count[dialogues], belief.row[dialogues], belief.agreement[dialogues] = found


def _had_effect(belief: Belief, acts: UserActs, turned_down: np.ndarray) -> np.ndarray:
    """A signal that means nothing here, like "yes" to "which day?", is as good as none."""
    unprompted = belief.move == Move.WAIT
    return (
        turned_down
        | ((acts.signal == Signal.START) & unprompted)
        | ((acts.signal == Signal.AFFIRM) & unprompted & belief.offered)
        | ((acts.signal == Signal.DENY) & (belief.move == Move.NO_MATCH) & (belief.stalls > 0))
    )


def _start_over_after_booking(task: Task, belief: Belief, acts: UserActs) -> None:
    """A finished booking is never edited: a new wish begins a new search or booking."""
    made = belief.booking == Booking.MADE
    if not made.any():
        return
    said = acts.values != UNSET
    differs = said & (acts.values != belief.values)
    if task.table:
        differs[:, task.lookup_part] &= ~task.table.fits(
            acts.values[:, task.lookup_part], belief.row
        )
    fresh = differs[:, task.lookup_part if task.table else task.detail_part].any(axis=1)
    fresh |= among(acts.signal, Signal.START, Signal.ANOTHER)
    dialogues = np.flatnonzero(made & fresh)
    previous = belief.row[dialogues]
    belief[dialogues] = Belief.empty(task, len(dialogues))
    belief.row[dialogues] = previous
    again = made & ~fresh & differs.any(axis=1)
    belief.booking[again] = Booking.WANTED
    drop_question(belief, again)


def _take_values(
    task: Task, belief: Belief, acts: UserActs, bare: np.ndarray, another: np.ndarray
) -> None:
    values, said = belief.values, acts.values.copy()
    # A booking needs real details, so "any day" leaves the day open.
    said[:, task.detail_part][said[:, task.detail_part] == ANY] = UNSET
    no_wish = (acts.signal == Signal.DENY) & bare & (belief.move == Move.REQUEST)
    no_wish &= belief.field < task.search_part.stop
    said[no_wish, belief.field[no_wish]] = ANY

    given = np.isfinite(said)
    if task.table and task.key_is_separate:
        key = task.key_field
        on_offer = belief.offered & (said[:, key] == task.table.codes[key, belief.row])
        said[on_offer, key] = UNSET
        named = given[:, key] & ~on_offer
        values[named, task.search_part] = UNSET
        new_search = (said != UNSET) & (said != values)
        values[~named & (new_search[:, task.search_part].any(axis=1) | another), key] = UNSET
    for pair in task.alternatives:
        for field, other in (pair, pair[::-1]):
            replaces = given[:, field] & ~given[:, other]
            if field >= task.detail_part.start:
                values[replaces, other] = UNSET
    np.copyto(values, said, where=said != UNSET)
    values[np.isnan(values)] = UNSET


def _update_offer(task: Task, belief: Belief, acts: UserActs, another: np.ndarray) -> np.ndarray:
    """Returns where the user turned down the row on offer without changing the search."""
    if task.table is None:
        return np.zeros_like(another)
    changed = belief.changed[:, task.lookup_part]
    new_search = changed.any(axis=1) | (belief.count < 0)
    advance = another & belief.offered
    turned_down = advance & ~new_search
    belief.passed = np.where(new_search, 0, belief.passed + turned_down)
    belief.exhausted = turned_down & (belief.passed >= belief.count)
    belief.passed[belief.exhausted] = 0
    advance &= ~belief.exhausted
    # A new bound makes another row the closest.
    keep = ~advance & ~changed[:, task.table.ordered].any(axis=1) & (belief.count >= 0)
    look_up(task, belief, new_search | advance, keep, advance & turned_down)
    # The offer lapses when a wish is taken back, and is made again to a user who returns.
    belief.offered &= ~belief.taken_back[:, task.lookup_part].any(axis=1)
    belief.offered &= (acts.signal != Signal.START) | (belief.move != Move.WAIT)
    return turned_down


def _update_booking(task: Task, belief: Belief, acts: UserActs, another: np.ndarray) -> None:
    if not task.details:
        return
    booking, move, signal = belief.booking, belief.move, acts.signal
    still_open = booking != Booking.MADE
    changed = belief.changed.any(axis=1) | another
    asked_detail = (move == Move.REQUEST) & (belief.field >= task.detail_part.start)
    asked_booking = asked_detail | among(move, Move.ASK_BOOK, Move.ASK_DETAILS)
    yes = among(signal, Signal.AFFIRM, Signal.BOOK)
    no = (signal == Signal.DENY) & ~changed

    wanted = (signal == Signal.BOOK) | belief.changed[:, task.detail_part].any(axis=1)
    wanted |= yes & asked_booking
    wanted |= (booking == Booking.DISPUTED) & (changed | yes)
    if not task.table:
        wanted |= (booking == Booking.UNSAID) | (signal == Signal.START)
    booking[still_open & wanted] = Booking.WANTED
    booking[still_open & no & (asked_booking | (booking == Booking.DISPUTED))] = Booking.DECLINED
    read_back = still_open & (move == Move.READ_BACK)
    booking[read_back & no] = Booking.DISPUTED
    booking[read_back & yes & ~changed] = Booking.CONFIRMED
