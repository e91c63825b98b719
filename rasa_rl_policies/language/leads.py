"""The few words that open a reply and show that the user was heard."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, Signal
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.language.descriptions import value_text
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.phrasebook import say, variants
from rasa_rl_policies.language.replies import Phrases
from rasa_rl_policies.language.understanding import Understood


def lead(
    task: Task, belief: Belief, heard: Understood, reply: BotActs, phrases: Phrases, turn: int
) -> str:
    """Empty, or sentences that end in a space."""
    text = _apology(task, belief, heard, reply)
    if heard.comes_next:
        text = say(task, "comes_next", task=heard.comes_next)
    shows_values = reply.proposed.any() or reply.echoed.any()
    is_open = not (text or shows_values or reply.move.item() in (Move.CHECK, Move.CHOOSE))
    if is_open and reply.offer[0]:
        text = _before_offer(task, belief, heard)
    elif is_open and not (reply.no_other[0] or reply.answered.any()):
        text = _before_question(task, belief, heard, reply.move.item(), phrases, turn)
    return f"{text} " if text else ""


def _apology(task: Task, belief: Belief, heard: Understood, reply: BotActs) -> str:
    signal = heard.acts.signal.item()
    if heard.out_of_range:
        return _range_notice(heard.out_of_range[0])
    if signal == Signal.BOOK and not task.details:
        return say(task, "cannot_book")
    if heard.asks_the_unknown:
        return say(task, "do_not_know")
    if heard.rules_out:
        return say(task, "cannot_rule_out")
    goes_on = reply.offer[0] or reply.move.item() not in (Move.WAIT, Move.NO_MATCH, Move.GIVE_UP)
    if signal == Signal.NONE and goes_on and not (heard.has_content or heard.asks_for_options):
        return say(task, "not_caught") + f" {say(task, 'suggestion')}" * int(reply.offer[0])
    return ""


def _before_offer(task: Task, belief: Belief, heard: Understood) -> str:
    if belief.passed[0] and heard.acts.signal.item() in (Signal.ANOTHER, Signal.DENY):
        return say(task, "another")
    by_name = np.isfinite(belief.values[0, task.key_field])
    if by_name or task.required.any() or not belief.changed[0, task.lookup_part].any():
        return ""
    return say(task, "one_match" if belief.count[0] == 1 else "matches", count=belief.count[0])


def _before_question(
    task: Task, belief: Belief, heard: Understood, move: int, phrases: Phrases, turn: int
) -> str:
    signal, count = heard.acts.signal.item(), belief.count[0]
    new_wish = (belief.changed[0] & np.isfinite(belief.values[0]))[task.lookup_part].any()
    if move in (Move.NO_MATCH, Move.BOOKED, Move.GIVE_UP):
        return ""
    if new_wish and belief.offered[0]:
        return say(task, "fits_too", name=phrases.name)
    if new_wish and count > 1 and not task.required.any():
        found = phrases.matches()
        return say(task, "matches" if found[0].isdigit() else "known", count=count, things=found)
    if signal == Signal.DENY and belief.booking.item() == Booking.DECLINED:
        return say(task, "not_booking")
    if signal == Signal.DENY and belief.booking.item() == Booking.DISPUTED:
        return say(task, "no_problem")
    if heard.acts.asks.any():
        return say(task, "tell_later")
    if signal == Signal.AFFIRM and move == Move.WAIT:
        return say(task, "good")
    if move == Move.READ_BACK or heard.asks_for_options:
        return ""
    acknowledgements = variants(task, "acknowledgements")
    return acknowledgements[turn % len(acknowledgements)]


def _range_notice(column: Column) -> str:
    label = wording(column).label
    if column.bounds:
        low, high = (value_text(column, column.format(end)) for end in column.bounds)
        return say(column, "out_of_range", label=label, low=low, high=high)
    return say(column, "unusable", label=label)
