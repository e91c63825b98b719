"""Composing a reply: the Rasa actions to run, and the slots that fill them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rasa_rl_policies.components.conversation.booking import add_booking, booking_reply
from rasa_rl_policies.components.conversation.heard import Heard, Topic
from rasa_rl_policies.components.conversation.reply import Reply
from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.dialogue.acts import Move, Plan, Signal
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.language import responses
from rasa_rl_policies.language.glossary import title
from rasa_rl_policies.language.leads import lead
from rasa_rl_policies.language.message import UNCLEAR
from rasa_rl_policies.language.phrasebook import say
from rasa_rl_policies.language.replies import Phrases, reply_actions
from rasa_rl_policies.language.responses import LEAD, move_act, response_name, slot_name
from rasa_rl_policies.multitask.controller import NO_TASK

_MOST_REMINDERS = 2


def reply_to(state: State, heard: Heard, decide: Callable[[int, Belief], int]) -> Reply:
    if heard.topic != Topic.TURN:
        return side_reply(state, heard)
    belief = take_turn(state, heard)
    return task_reply(
        state, heard, belief, _checked(state, heard, belief, decide(heard.task, belief))
    )


def _checked(state: State, heard: Heard, belief: Belief, plan: int) -> int:
    """Agents never practise changing a booking. That asks what to change, and always reads back."""
    task, booking = state.task_set.tasks[heard.task], belief.booking.item()
    if heard.booked and booking == Booking.DISPUTED and not belief.taken_back.any():
        return task.plans.index(Plan(False, Move.ASK_CHANGE))
    replaces = task.name in state.amending and task.plan_moves[plan] == Move.BOOKED
    if replaces and booking != Booking.CONFIRMED:
        return task.plans.index(Plan(False, Move.READ_BACK))
    return plan


def take_turn(state: State, heard: Heard) -> Belief:
    """Let the controller hear a task's turn. The belief goes to an agent, then to `task_reply`."""
    assert heard.understood is not None
    if heard.booked:  # to the agent, a change is a no to the read-back
        state.amending[heard.booked.task] = heard.booked.reference
        state.step_back(heard.booked.task, Booking.WANTED, Move.READ_BACK)
        state.controller.active[0] = heard.task
        heard.understood.acts.signal[0], heard.understood.acts.sureness[0] = Signal.DENY, 1
    if heard.also:
        state.controller.hear_for_later(heard.also[0], ONLY, heard.also[1])
    return state.controller.hear(heard.task, ONLY, heard.understood.acts)


def task_reply(state: State, heard: Heard, belief: Belief, plan: int) -> Reply:
    assert heard.understood is not None
    task = state.task_set.tasks[heard.task]
    returning = belief.signal.item() == Signal.START and state.resume == heard.task
    acts = state.controller.say(heard.task, ONLY, belief, np.array([plan]))
    phrases = Phrases(task, belief, state.codebook)
    opening = lead(task, belief, heard.understood, acts, phrases, state.turn)
    actions = reply_actions(task, belief, acts, state.task_to_resume)
    values = phrases.column_slots()
    reply = Reply(actions, values | phrases.reply_slots(acts, len(actions) == 1))
    reply.slots[LEAD] = _back_to(task) if returning else opening
    if belief.move.item() in (Move.READ_BACK, Move.BOOKED):
        add_booking(state, heard.task, values, reply)
    elif belief.booking.item() == Booking.DECLINED or acts.move.item() == Move.GIVE_UP:
        state.amending.pop(task.name, None)
    _start_turn(state, reply.actions[-1] if reply.actions[-1] == responses.ANYTHING_ELSE else None)
    return reply


def side_reply(state: State, heard: Heard) -> Reply:
    """A reply that no agent has to choose."""
    controller = state.controller
    if heard.topic == Topic.NO_TASK:
        notice = _notice(state, heard.message.act)
        controller.resume[0] = NO_TASK
        _start_turn(state, notice)
        return Reply([notice])

    if heard.booked:
        state.forget_questions()
        _start_turn(state, None)
        return booking_reply(state, heard)

    task = state.task_set.tasks[heard.task]
    state.forget_questions()
    state.amending.pop(task.name, None)
    controller.cancel(heard.task, ONLY)
    cleared = dict.fromkeys(responses.task_slots(task))
    cleared.pop(slot_name(task, "reference"), None)
    resume = state.task_to_resume
    closing = response_name(resume, "resume") if resume else responses.ANYTHING_ELSE
    _start_turn(state, None if resume else responses.ANYTHING_ELSE)
    return Reply([response_name(task, "cancelled"), closing], cleared)


def reminder(state: State) -> Reply | None:
    """After the project has answered an FAQ: our question again, or an unfinished task."""
    if state.asked_again >= _MOST_REMINDERS or state.out_of_reach:
        return None
    state.to_cancel = None
    state.asked_again += 1
    if state.question:
        task, belief = state.task_set.tasks[state.active], state.controller.belief(state.active)
        slots = Phrases(task, belief, state.codebook).question_slots()
        action = response_name(task, move_act(task, state.question, belief.field[0]))
        return Reply([action], slots | {LEAD: _back_to(task)})
    state.last_notice = None
    state.controller.offer_to_resume(ONLY)
    resume = state.task_to_resume
    return Reply([response_name(resume, "resume")]) if resume else None


def _start_turn(state: State, notice: str | None) -> None:
    state.turn += 1
    state.last_notice, state.asked_again, state.spoke_last, state.to_cancel = notice, 0, True, None


def _back_to(task: Task) -> str:
    return f"{say(task, 'back_to', task=title(task))} "


def _notice(state: State, act: str) -> str:
    """Never the same one twice running."""
    notice = {
        "deny": responses.ALL_DONE,
        "cancel": responses.ALL_DONE,
        UNCLEAR: responses.NOT_UNDERSTOOD,
    }.get(act, responses.WHICH_TASK)
    return responses.TASK_HELP if notice == state.last_notice else notice
