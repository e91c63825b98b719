"""Composing a reply: the Rasa actions to run, and the slots that fill them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rasa_rl_policies.components.listening import Heard, Topic
from rasa_rl_policies.components.state import ONLY, State, reference_from
from rasa_rl_policies.dialogue.acts import Move, Signal
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.language import responses
from rasa_rl_policies.language.glossary import title
from rasa_rl_policies.language.grammar import sentence
from rasa_rl_policies.language.leads import lead
from rasa_rl_policies.language.message import UNCLEAR
from rasa_rl_policies.language.replies import Phrases, reply_actions
from rasa_rl_policies.language.responses import LEAD, move_act, response_name, slot_name
from rasa_rl_policies.multitask.controller import NO_TASK

_MOST_REMINDERS = 2


@dataclass
class Reply:
    actions: list[str]
    slots: dict[str, Any] = field(default_factory=dict)
    booking: dict[str, Any] | None = None  # the record of one that this reply makes


def reply_to(state: State, heard: Heard, decide: Callable[[int, Belief], int]) -> Reply:
    if heard.topic != Topic.TURN:
        return side_reply(state, heard)
    belief = take_turn(state, heard)
    return task_reply(state, heard, belief, decide(heard.task, belief))


def take_turn(state: State, heard: Heard) -> Belief:
    """Let the controller hear a task's turn. The belief goes to an agent, then to `task_reply`."""
    assert heard.understood is not None
    if heard.also:
        state.controller.hear_for_later(heard.also[0], ONLY, heard.also[1])
    return state.controller.hear(heard.task, ONLY, heard.understood.acts)


def task_reply(state: State, heard: Heard, belief: Belief, plan: int) -> Reply:
    assert heard.understood is not None
    task = state.task_set.tasks[heard.task]
    returning = belief.signal[0] == Signal.START and state.resume == heard.task
    acts = state.controller.say(heard.task, ONLY, belief, np.array([plan]))
    phrases = Phrases(task, belief, state.codebook)
    opening = lead(task, belief, heard.understood, acts, phrases, state.turn)
    actions = reply_actions(task, belief, acts, _task_to_resume(state))
    values = phrases.column_slots()
    reply = Reply(actions, values | phrases.reply_slots(acts, len(actions) == 1))
    reply.slots[LEAD] = f"Back to the {title(task)}. " if returning else opening
    if task.details:
        _add_booking(state, task, belief, values, reply)
    _start_turn(state, reply.actions[-1] if reply.actions[-1] == responses.ANYTHING_ELSE else None)
    return reply


def side_reply(state: State, heard: Heard) -> Reply:
    """A reply that no agent has to choose."""
    controller, notice = state.controller, None
    if heard.topic == Topic.NO_TASK:
        notice = _notice(state, heard.message.act)
        controller.resume[0] = NO_TASK
        _start_turn(state, notice)
        return Reply([notice])

    task = state.task_set.tasks[heard.task]
    if heard.topic == Topic.PAST_BOOKING:
        booking = Phrases(task, controller.belief(heard.task), state.codebook).booking()
        reference = {slot_name(task, "reference"): state.references.get(task.name)}
        reply = Reply(
            [response_name(task, "already_booked")], {"reply_booking": booking, **reference}
        )
        state.forget_questions()
    else:
        state.forget_questions()
        controller.cancel(heard.task, ONLY)
        cleared = dict.fromkeys(responses.task_slots(task))
        cleared.pop(slot_name(task, "reference"), None)
        resume = _task_to_resume(state)
        notice = None if resume else responses.ANYTHING_ELSE
        closing = response_name(resume, "resume") if resume else responses.ANYTHING_ELSE
        reply = Reply([response_name(task, "cancelled"), closing], cleared)
    _start_turn(state, notice)
    return reply


def reminder(state: State) -> Reply | None:
    """After the project has answered an FAQ: our question again, or an unfinished task."""
    if state.asked_again >= _MOST_REMINDERS:
        return None
    state.asked_again += 1
    if state.question:
        task, belief = state.task_set.tasks[state.active], state.controller.belief(state.active)
        slots = Phrases(task, belief, state.codebook).question_slots()
        action = response_name(task, move_act(task, state.question, belief.field[0]))
        return Reply([action], slots | {LEAD: f"Back to the {title(task)}. "})
    state.last_notice = None
    state.controller.offer_to_resume(ONLY)
    resume = _task_to_resume(state)
    return Reply([response_name(resume, "resume")]) if resume else None


def booking_outcome(state: State, returned: dict[str, Any]) -> Reply:
    """What the booking action's slots say happened. Its having run proves nothing."""
    index = state.task_set.index[state.awaiting or ""]
    task, belief = state.task_set.tasks[index], state.controller.belief(index)
    state.awaiting = None
    reference, refusal = (returned.get(slot_name(task, name)) for name in ("reference", "refusal"))
    if reference:
        resume = _task_to_resume(state)
        actions = [
            response_name(task, "booked"),
            *([response_name(resume, "resume")] if resume else []),
        ]
        values = Phrases(task, belief, state.codebook).column_slots()
        return Reply(actions, booking=_record(state, task, str(reference), values))
    state.controller.resume[0] = NO_TASK
    state.controller.unfinished[0, index] = True
    if refusal:
        belief.booking[0], belief.move[0] = Booking.DISPUTED, Move.ASK_CHANGE
        reason = {slot_name(task, "refusal"): sentence(str(refusal))}
        return Reply([response_name(task, "refused")], reason)
    belief.booking[0], belief.move[0] = Booking.WANTED, Move.READ_BACK
    return Reply([response_name(task, "booking_unknown")])


def _start_turn(state: State, notice: str | None) -> None:
    state.turn += 1
    state.last_notice, state.asked_again, state.spoke_last = notice, 0, True


def _task_to_resume(state: State) -> Task | None:
    return None if state.resume == NO_TASK else state.task_set.tasks[state.resume]


def _notice(state: State, act: str) -> str:
    """Never the same one twice running."""
    notice = {
        "deny": responses.ALL_DONE,
        "cancel": responses.ALL_DONE,
        UNCLEAR: responses.NOT_UNDERSTOOD,
    }.get(act, responses.WHICH_TASK)
    return responses.TASK_HELP if notice == state.last_notice else notice


def _add_booking(
    state: State, task: Task, belief: Belief, values: dict[str, Any], reply: Reply
) -> None:
    if belief.move[0] not in (Move.READ_BACK, Move.BOOKED):
        return
    key = reply.slots[slot_name(task, "booking_key")] = state.booking_key(values)
    if belief.move[0] == Move.READ_BACK:
        return
    if task.spec.action:
        state.awaiting = task.name
        reply.actions[reply.actions.index(response_name(task, "booked")) :] = [task.spec.action]
        reply.slots |= {slot_name(task, "reference"): None, slot_name(task, "refusal"): None}
    else:
        reference = reply.slots[slot_name(task, "reference")] = reference_from(key)
        reply.booking = _record(state, task, reference, values)


def _record(state: State, task: Task, reference: str, values: dict[str, Any]) -> dict[str, Any]:
    state.bookings_made += 1
    state.references[task.name] = reference
    return {"task": task.name, "reference": reference, "slots": values}
