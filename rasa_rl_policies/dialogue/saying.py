"""How the bot's turn changes the belief, and what the user sees of it."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move
from rasa_rl_policies.dialogue.batch import among, one_hot
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, open_fields
from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import least_trusted, unstated_doubts
from rasa_rl_policies.dialogue.values import UNSET


def say(task: Task, belief: Belief, plans: np.ndarray) -> BotActs:
    """Updates the belief in place."""
    offer, move, field = task.plan_offers[plans], task.plan_moves[plans], task.plan_fields[plans]
    belief.offered |= offer
    asked = one_hot(field, len(task.fields))
    asked[:, task.detail_part] |= (
        open_fields(task, belief)[:, task.detail_part] & (move == Move.ASK_DETAILS)[:, None]
    )
    checks, checked = among(move, Move.CHECK, Move.CHOOSE), np.zeros(asked.shape, bool, "F")
    if checks.any():
        field[checks] = least_trusted(belief, checks)
        checked[checks, field[checks]] = True
        asked |= checked & (move == Move.CHOOSE)[:, None]
    echoed = unstated_doubts(belief) & task.plan_echoes[plans][:, None]
    stated = echoed | _stated(task, belief, plans) | (checked & ~asked)
    shows_details = among(move, Move.READ_BACK, Move.BOOKED)
    reply = BotActs(
        move=move,
        asked=asked,
        offer=offer,
        no_other=belief.exhausted,
        answered=belief.asks & belief.offered[:, None],
        row=np.where(belief.offered, belief.row, NO_ROW),
        details=np.where(shows_details[:, None], belief.values[:, task.detail_part], UNSET),
        echoed=echoed,
        proposed=stated & belief.carried & ~belief.stated & ~checked,
        stated=np.where(stated, belief.values, UNSET),
    )
    belief.stated |= stated
    belief.asks &= ~reply.answered
    belief.exhausted = np.zeros(len(plans), bool)
    belief.booking[belief.booking == Booking.CONFIRMED] = Booking.WANTED
    belief.booking[move == Move.BOOKED] = Booking.MADE
    belief.invitations = belief.invitations * ~offer + (move == Move.ASK_BOOK)
    belief.move, belief.field, belief.just_offered = move.copy(), field, offer.copy()
    drop_question(belief, move == Move.GIVE_UP)
    return reply


def _stated(task: Task, belief: Belief, plans: np.ndarray) -> np.ndarray:
    """(n, fields). A carried value is shown as soon as it is put to use, whatever the plan."""
    move = task.plan_moves[plans]
    stated = np.zeros(belief.stated.shape, bool, "F")
    stated[:, task.lookup_part] = (belief.offered | (move == Move.NO_MATCH))[:, None]
    stated[:, task.detail_part] = (move == Move.READ_BACK)[:, None]
    if belief.carried.any():
        proposals = belief.carried & ~belief.stated & (move != Move.GIVE_UP)[:, None]
        asks_detail = (move == Move.ASK_DETAILS) | (
            task.plan_fields[plans] >= task.detail_part.start
        )
        proposals[:, task.detail_part] &= asks_detail[:, None]
        stated |= proposals
    return stated & np.isfinite(belief.values)
