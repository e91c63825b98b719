"""The rule baseline, which also teaches the learning agents their first dialogues."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, Move, Signal
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import (
    Belief,
    Booking,
    has_subject,
    lacks_required,
    open_fields,
    unseen_details,
)
from rasa_rl_policies.dialogue.masks import allowed_plans
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import has_rival, unstated_doubts


class Thresholds(NamedTuple):
    """From `python -m benchmarks handcrafted`: the first three at no error, the rest at 30%."""

    ask_above: float = 0.7  # the share of matches that differ from the best row in one column
    ask_above_after_refusal: float = 0.5
    unshown_weight: float = 0.5  # of that share, for a column that an offer does not mention
    # Confidences below which a value is checked, is said back in passing, and a yes is not enough.
    check_below: float = 0.0
    choose_below: float = 0.3
    echo_below: float = 0.85
    read_again_below: float = 0.0


TUNED = Thresholds()


def handcrafted_plans(task: Task, belief: Belief, thresholds: Thresholds = TUNED) -> np.ndarray:
    """Ask while the matches differ enough for an offer to be a gamble; then offer and book."""
    still_open = open_fields(task, belief)
    move, field = _booking_move(task, belief, still_open)
    offer = ~belief.offered & (task.table is not None)

    if task.search_part.stop:
        search = task.search_part
        doubt = (1 - belief.agreement[:, search]) * still_open[:, search]
        doubt *= np.where(task.shown[search], 1, thresholds.unshown_weight)
        doubt += (still_open & task.required)[:, search] & lacks_required(task, belief)[:, None]
        threshold = np.where(
            belief.turned_down > 0, thresholds.ask_above_after_refusal, thresholds.ask_above
        )
        threshold = threshold * ((belief.move != Move.REQUEST) | (belief.stalls != 1))
        ask = offer & (doubt.max(axis=1) > threshold)
        move[ask], field[ask], offer[ask] = Move.REQUEST, doubt[ask].argmax(axis=1), False
    nothing = belief.count == 0
    move[nothing], field[nothing], offer[nothing] = Move.NO_MATCH, NO_FIELD, False
    refused = (belief.signal == Signal.DENY) | (
        (belief.move == Move.ASK_CHANGE) & (belief.stalls > 0)
    )
    move[nothing & refused] = Move.ASK_CHANGE
    reopened = belief.taken_back.any(axis=1)
    move[reopened], offer[reopened] = Move.REQUEST, False
    field[reopened] = belief.taken_back[reopened].argmax(axis=1)

    trust = belief.trust.min(axis=1)
    choose = (trust < thresholds.choose_below) & has_rival(belief) & ~reopened
    check = choose | ((trust < thresholds.check_below) & ~reopened)
    check &= ~among(move, Move.READ_BACK, Move.BOOKED, Move.NO_MATCH)  # which show the values
    move[check] = np.where(choose, Move.CHOOSE, Move.CHECK)[check]
    field[check], offer[check] = NO_FIELD, False
    unsure_yes = (belief.sureness < thresholds.read_again_below) & (belief.yeses == 1)
    move[(move == Move.BOOKED) & unsure_yes] = Move.READ_BACK
    echo = (unstated_doubts(belief) & (belief.trust < thresholds.echo_below)).any(axis=1)

    # The closest open plan: the same move matters most, and an offer is the best stand-in.
    same_move = (task.plan_moves[:, None] == move) & (task.plan_fields[:, None] == field)
    same_offer = task.plan_offers[:, None] == (offer | (~belief.offered & ~nothing))
    same_echo = task.plan_echoes[:, None] == (echo & same_move)
    score = 1 + 4 * same_move.view(np.int8) + 2 * same_offer.view(np.int8) + same_echo
    return (score.T * allowed_plans(task, belief)).argmax(axis=1)


def _booking_move(
    task: Task, belief: Belief, still_open: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    move, field = np.full(len(belief), Move.WAIT.value), np.full(len(belief), NO_FIELD)
    if not task.details:
        return move, field
    missing = still_open[:, task.detail_part]
    count = missing.sum(axis=1)
    wanted = belief.booking == Booking.WANTED
    last_detail = wanted & (count == 1)
    nagging = belief.offered & (belief.invitations > 1)
    move[(belief.booking == Booking.UNSAID) & ~nagging] = Move.ASK_BOOK
    move[wanted & (count > 1)] = Move.ASK_DETAILS
    move[last_detail] = Move.REQUEST
    field[last_detail] = task.detail_part.start + missing[last_detail].argmax(axis=1)
    move[wanted & (count == 0)] = Move.READ_BACK
    if task.spec.confirm == "none":
        unseen = unseen_details(task, belief)
        move[wanted & (count == 0) & has_subject(task, belief) & ~unseen] = Move.BOOKED
    move[belief.booking == Booking.DISPUTED] = Move.ASK_CHANGE
    move[belief.booking == Booking.CONFIRMED] = Move.BOOKED
    return move, field
