"""Which plans are open. Only the impossible and the unsafe are closed; the rest is learned."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rasa_rl_policies.dialogue.acts import Move
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import (
    Belief,
    Booking,
    has_subject,
    lacks_required,
    open_fields,
    unseen_details,
)
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import TRUSTED, has_rival, unstated_doubts

MAX_STALLS = 3


def allowed_plans(task: Task, belief: Belief) -> np.ndarray:
    """(n, plans). Every dialogue has at least one."""
    plans, dialogues, _ = zip(*_rules(task, belief))
    return np.array(dialogues).T.astype(np.float32) @ np.array(plans).astype(np.float32) == 0


def why_forbidden(task: Task, belief: Belief, plan: int) -> str | None:
    """The reason that a plan is closed to a batch of one."""
    reasons = (why for plans, closed, why in _rules(task, belief) if plans[plan] and closed[0])
    return next(reasons, None)


def _rules(task: Task, belief: Belief) -> Iterator[tuple[np.ndarray, np.ndarray, str]]:
    """Yields which plans are closed, in which dialogues, and why."""
    offers, ending = task.plan_offers, task.ending_in
    yield offers, belief.count == 0, "no row of the table matches what the user asked for"
    guessing = lacks_required(task, belief) if task.required.any() else np.zeros(len(belief), bool)
    yield offers, guessing, "a required column has no value yet"
    yield ending(Move.NO_MATCH), belief.count > 0, "the table has rows that match"

    asks_detail = ending(Move.ASK_DETAILS) | (task.plan_fields >= task.detail_part.start)
    if task.details:
        missing = open_fields(task, belief)[:, task.detail_part].sum(axis=1)
        commits = ending(Move.READ_BACK, Move.BOOKED)
        about_row = commits | ending(Move.ASK_BOOK)
        yield about_row & ~offers, ~has_subject(task, belief), "nothing has been offered yet"
        yield commits, missing > 0, "a booking detail is missing"
        yield ending(Move.ASK_DETAILS), missing < 2, "fewer than two details are missing"
        yield about_row | asks_detail, belief.booking == Booking.MADE, "it is booked already"
        if not task.spec.invite:
            yield ending(Move.ASK_BOOK), np.ones_like(guessing), "the task has 'invite: false'"
        agreed = belief.booking == Booking.CONFIRMED
        if task.spec.confirm == "none":
            agreed |= (belief.booking == Booking.WANTED) & ~unseen_details(task, belief)
        yield ending(Move.BOOKED), ~agreed, "the user has not agreed to a read-back"
        twice = (belief.booking == Booking.CONFIRMED) & (belief.yeses > 1)
        yield ending(Move.READ_BACK), twice, "the user has agreed to it twice"

    for field in task.other_ends.nonzero()[0]:
        yield task.plan_fields == field, ~belief.taken_back[:, field], "a range is asked for once"

    assumed = np.copy(belief.carried)
    for first, second in task.alternatives:
        assumed[:, first] = assumed[:, second] = assumed[:, first] | assumed[:, second]
    for field in assumed.any(axis=0).nonzero()[0]:
        yield task.plan_fields == field, assumed[:, field], "a value was carried over for it"

    checks = ending(Move.CHECK, Move.CHOOSE)
    certain = belief.trust.min(axis=1) >= TRUSTED
    yield checks | task.plan_echoes, certain, "no value is in doubt"
    if not certain.all():
        yield checks, belief.booking == Booking.MADE, "it is booked already"
        yield ending(Move.CHOOSE), ~has_rival(belief), "no other value competes"
        yield task.plan_echoes, ~unstated_doubts(belief).any(axis=1), "no new value is in doubt"

    # A loop is unsafe too: first try an offer in place of the question, then let go.
    asking = belief.move != Move.WAIT
    stuck = asking & (belief.stalls >= MAX_STALLS)
    could_offer = (belief.count > 0) & ~belief.offered & ~guessing
    going_round = asking & (belief.stalls == MAX_STALLS - 1) & could_offer
    yield ~offers, going_round, "the question went unanswered twice, so an offer is due"
    waiting = (belief.stalls > 0) & ~among(belief.move, Move.WAIT, Move.ASK_BOOK, Move.BOOKED)
    waiting &= among(belief.booking, Booking.WANTED, Booking.DISPUTED)
    yield ending(Move.WAIT), waiting, "a question about the booking is still unanswered"
    yield ~ending(Move.GIVE_UP), stuck, "the dialogue is going round in circles"
    yield ending(Move.GIVE_UP), ~stuck, "the dialogue is not stuck"
