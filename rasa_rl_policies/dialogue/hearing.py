"""How a user's turn changes the belief."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import Move, Signal, UserActs
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, look_up, open_fields
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import (
    WILD_GUESS,
    weigh,
    with_check_answered,
    without_wild_guesses,
)
from rasa_rl_policies.dialogue.values import ANY, UNSET

CARRIED_TRUST = 0.75


def hear(task: Task, belief: Belief, acts: UserActs, proposed: np.ndarray | None = None) -> None:
    """Update the belief in place. `proposed` holds values from other tasks, for open fields."""
    acts = with_check_answered(belief, without_wild_guesses(acts))
    _start_over_after_booking(task, belief, acts)
    before = np.copy(belief.values), belief.booking.copy()
    bare = (acts.values == UNSET).all(axis=1)
    # "No" to a lone offer asks for another; after a question it answers the question.
    refuses_offer = (acts.signal == Signal.DENY) & belief.just_offered & (belief.move == Move.WAIT)
    another = (acts.signal == Signal.ANOTHER) | (refuses_offer & bare & ~acts.asks.any(axis=1))

    _take_values(task, belief, acts, bare, another)
    belief.changed = belief.values != before[0]
    changed = belief.changed.any(axis=1)
    unanswered = belief.taken_back & (belief.move == Move.REQUEST)[:, None] & bare[:, None]
    belief.taken_back = (np.isnan(acts.values) | unanswered) & (belief.values == UNSET)
    weigh(belief, acts, before[0])
    if proposed is not None:
        _carry(task, belief, proposed)
    turned_down = _update_offer(task, belief, acts, another)
    _update_booking(task, belief, acts, changed | another)

    new_question = (acts.asks & ~belief.last_asks).any(axis=1)
    moved = changed | (belief.booking != before[1]) | new_question
    moved |= among(belief.move, Move.CHECK, Move.CHOOSE) & ~bare
    moved |= turned_down & ~belief.exhausted
    moved |= among(belief.move, Move.WAIT, Move.BOOKED)  # there was no question to leave unanswered
    belief.stalls = np.where(moved, 0, belief.stalls + 1)
    unasked = belief.changed.sum(axis=1) - (belief.move != Move.WAIT)
    belief.volunteered += np.maximum(unasked, 0)
    belief.turned_down += turned_down
    belief.asks |= acts.asks
    belief.last_asks = np.copy(acts.asks)
    belief.signal = np.where(_had_effect(belief, acts, turned_down), acts.signal, Signal.NONE)
    belief.yeses = belief.yeses * ~changed + (belief.booking == Booking.CONFIRMED)
    belief.invitations[belief.signal == Signal.AFFIRM] = 0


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
    fresh |= among(acts.signal, Signal.START, Signal.ANOTHER) & ~acts.asks.any(axis=1)
    (dialogues,) = (made & fresh).nonzero()
    if len(dialogues):
        previous = belief.row[dialogues]
        belief[dialogues] = Belief.empty(task, len(dialogues))
        belief.row[dialogues] = previous
    again = made & ~fresh & differs.any(axis=1)
    belief.booking[again] = Booking.WANTED
    drop_question(belief, again)


def _take_values(
    task: Task, belief: Belief, acts: UserActs, bare: np.ndarray, another: np.ndarray
) -> None:
    values, said = belief.values, np.copy(acts.values)
    # A booking needs real details, so "any day" leaves the day open.
    np.copyto(said[:, task.detail_part], UNSET, where=said[:, task.detail_part] == ANY)
    no_wish = (acts.signal == Signal.DENY) & bare & (belief.move == Move.REQUEST)
    no_wish &= belief.field < task.search_part.stop
    if no_wish.any():
        said[no_wish, belief.field[no_wish]] = ANY

    given = np.isfinite(said)
    if task.table and task.key_is_separate:
        key = task.key_field
        on_offer = belief.offered & (said[:, key] == task.table.codes[key, belief.row])
        said[on_offer, key] = UNSET
        named = given[:, key] & ~on_offer
        values[named, task.search_part] = UNSET
        new_search = (said != UNSET) & (said != values)
        no_namesake = another & (belief.passed + 1 >= belief.count)
        values[~named & (new_search[:, task.search_part].any(axis=1) | no_namesake), key] = UNSET
    for pair in task.alternatives:
        for field, other in (pair, pair[::-1]):
            replaces = given[:, field] & ~given[:, other]
            if field >= task.detail_part.start:
                values[replaces, other] = UNSET
    np.copyto(values, said, where=said != UNSET)
    np.copyto(values, UNSET, where=np.isnan(values))


def _carry(task: Task, belief: Belief, proposed: np.ndarray) -> None:
    takes = np.isfinite(proposed) & open_fields(task, belief) & ~belief.taken_back
    takes &= (belief.booking != Booking.MADE)[:, None]
    if task.table:  # only a search that is just beginning, and not for a row by name
        begins = (belief.count < 0) & ~np.isfinite(belief.values[:, task.key_field])
        takes[:, task.lookup_part] &= begins[:, None]
    for first, second in task.alternatives:
        takes[:, first] &= ~takes[:, second]
    np.copyto(belief.values, proposed, where=takes)
    belief.carried |= takes
    np.copyto(belief.trust, CARRIED_TRUST, where=takes)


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
    in_the_way = belief.carried[:, task.lookup_part] & (belief.count == 0)[:, None]
    if in_the_way.any():  # a proposal must never be why nothing matches
        for part, nothing in (belief.values, UNSET), (belief.carried, False), (belief.trust, 1):
            part[:, task.lookup_part][in_the_way] = nothing
        look_up(task, belief, in_the_way.any(axis=1), keep, advance & turned_down)
    # The offer lapses when a wish is taken back, and is made again to a user who returns.
    belief.offered &= ~belief.taken_back[:, task.lookup_part].any(axis=1)
    belief.offered &= (acts.signal != Signal.START) | (belief.move != Move.WAIT)
    return turned_down


def _update_booking(task: Task, belief: Belief, acts: UserActs, changed: np.ndarray) -> None:
    if not task.details:
        return
    booking, move, signal = belief.booking, belief.move, acts.signal
    still_open = booking != Booking.MADE
    asked_detail = (move == Move.REQUEST) & (belief.field >= task.detail_part.start)
    asked_booking = asked_detail | among(move, Move.ASK_BOOK, Move.ASK_DETAILS)
    yes = among(signal, Signal.AFFIRM, Signal.BOOK)
    no = (signal == Signal.DENY) & ~changed

    likely = belief.changed & (belief.trust >= WILD_GUESS)
    wanted = (signal == Signal.BOOK) | likely[:, task.detail_part].any(axis=1)
    wanted |= yes & asked_booking
    wanted |= (booking == Booking.DISPUTED) & (changed | yes)
    if not task.table:
        wanted |= (booking == Booking.UNSAID) | (signal == Signal.START)
    booking[still_open & wanted] = Booking.WANTED
    booking[still_open & no & (asked_booking | (booking == Booking.DISPUTED))] = Booking.DECLINED
    read_back = still_open & (move == Move.READ_BACK)
    booking[read_back & no] = Booking.DISPUTED
    booking[read_back & yes & ~changed] = Booking.CONFIRMED
