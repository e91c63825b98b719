"""The few words that open a reply and show that the user was heard."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, Signal
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.replies import Phrases
from rasa_rl_policies.language.understanding import Understood

_ACKNOWLEDGEMENTS = ("Sure.", "OK.", "Got it.", "Right.")


def lead(
    task: Task, belief: Belief, heard: Understood, reply: BotActs, phrases: Phrases, turn: int
) -> str:
    """Empty, or sentences that end in a space."""
    text = _apology(task, belief, heard, reply)
    if heard.comes_next:
        text = f"We'll come to the {heard.comes_next} next."
    shows_values = reply.proposed.any() or reply.echoed.any()
    is_open = not (text or shows_values or reply.move[0] in (Move.CHECK, Move.CHOOSE))
    if is_open and reply.offer[0]:
        text = _before_offer(task, belief, heard)
    elif is_open and not (reply.no_other[0] or reply.answered.any()):
        text = _before_question(task, belief, heard, reply.move[0], phrases, turn)
    return f"{text} " if text else ""


def _apology(task: Task, belief: Belief, heard: Understood, reply: BotActs) -> str:
    signal = heard.acts.signal[0]
    if heard.out_of_range:
        return _range_notice(heard.out_of_range[0])
    if signal == Signal.BOOK and not task.details:
        return "I'm afraid I can't book that."
    if heard.asks_the_unknown:
        return "I'm afraid I don't know that."
    if heard.rules_out:
        return "I can only search by what you do want."
    goes_on = reply.offer[0] or reply.move[0] not in (Move.WAIT, Move.NO_MATCH, Move.GIVE_UP)
    if signal == Signal.NONE and goes_on and not (heard.has_content or heard.asks_for_options):
        return "Sorry, I didn't catch that." + " Here's a suggestion." * int(reply.offer[0])
    return ""


def _before_offer(task: Task, belief: Belief, heard: Understood) -> str:
    if belief.passed[0] and heard.acts.signal[0] in (Signal.ANOTHER, Signal.DENY):
        return "Here's another."
    by_name = np.isfinite(belief.values[0, task.key_field])
    if by_name or task.required.any() or not belief.changed[0, task.lookup_part].any():
        return ""
    return "There's one match." if belief.count[0] == 1 else f"I found {belief.count[0]} matches."


def _before_question(
    task: Task, belief: Belief, heard: Understood, move: int, phrases: Phrases, turn: int
) -> str:
    signal, count = heard.acts.signal[0], belief.count[0]
    new_wish = (belief.changed[0] & np.isfinite(belief.values[0]))[task.lookup_part].any()
    if move in (Move.NO_MATCH, Move.BOOKED, Move.GIVE_UP):
        return ""
    if new_wish and belief.offered[0]:
        return f"{phrases.name} fits that too."
    if new_wish and count > 1 and not task.required.any():
        found = phrases.matches()
        return f"I found {count} matches." if found[0].isdigit() else f"I know {count} {found}."
    if signal == Signal.DENY and belief.booking[0] == Booking.DECLINED:
        return "No problem, I won't book it."
    if signal == Signal.DENY and belief.booking[0] == Booking.DISPUTED:
        return "No problem."
    if heard.acts.asks.any():
        return "I'll tell you as soon as we've picked one."
    if signal == Signal.AFFIRM and move == Move.WAIT:
        return "Good."
    if move == Move.READ_BACK or heard.asks_for_options:
        return ""
    return _ACKNOWLEDGEMENTS[turn % len(_ACKNOWLEDGEMENTS)]


def _range_notice(column: Column) -> str:
    label = wording(column).label
    if column.bounds:
        low, high = map(column.format, column.bounds)
        return f"Sorry, the {label} has to be between {low} and {high}."
    return f"Sorry, I can't use that as the {label}."
