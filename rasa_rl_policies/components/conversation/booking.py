"""Making, changing and cancelling bookings, here or through the project's own actions."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from rasa_rl_policies.components.conversation.heard import Heard, Topic
from rasa_rl_policies.components.conversation.reply import Reply
from rasa_rl_policies.components.conversation.state import ONLY, Booked, State, reference_from
from rasa_rl_policies.dialogue.acts import Move
from rasa_rl_policies.dialogue.belief import Booking
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.language.grammar import sentence
from rasa_rl_policies.language.phrasebook import say
from rasa_rl_policies.language.responses import response_name, slot_name
from rasa_rl_policies.multitask.controller import NO_TASK

_HINTS = {  # by whether a booking can be changed, and cancelled
    (True, True): "may_amend",
    (True, False): "cannot_cancel",
    (False, True): "cannot_change",
    (False, False): "cannot_amend",
}


class Order(NamedTuple):
    """It holds all that the outcome needs, as the action may well change the table's row."""

    status: Literal["booked", "changed", "cancelled"]
    booked: dict[str, Any]  # a `Booked`, whose reference is the one to change or cancel
    slots: dict[str, Any]  # the row and the details


def add_booking(state: State, index: int, values: dict[str, Any], reply: Reply) -> None:
    """To a reply that reads a booking back or makes it."""
    task, move = state.task_set.tasks[index], state.controller.belief(index).move.item()
    key = reply.slots[slot_name(task, "booking_key")] = state.booking_key(task.name, values)
    old = state.amending.get(task.name)
    if old:
        summary = reply.slots["reply_booking"]
        reply.slots["reply_booking"] = say(task, "in_place_of", booking=summary, reference=old)
    if move == Move.READ_BACK:
        return
    order = Order(
        "changed" if old else "booked", state.as_booked(index, old or "")._asdict(), values
    )
    if action := task.spec.change_action if old else task.spec.action:
        reply.actions[reply.actions.index(response_name(task, "booked")) :] = [action]
        reply.slots |= _place_order(state, task, order)
    else:
        reference = reply.slots[slot_name(task, "reference")] = old or reference_from(key)
        reply.booking = _record(state, order, reference)


def booking_reply(state: State, heard: Heard) -> Reply:
    """To a message about a booking that stands, other than one that changes it."""
    task, booked = state.task_set.tasks[heard.task], heard.booked
    assert booked
    slots = {"reply_booking": booked.summary, slot_name(task, "reference"): booked.reference}
    if heard.topic == Topic.SHOW_BOOKING:
        hint = say(task, _HINTS[task.spec.can_change, task.spec.can_cancel])
        return Reply([response_name(task, "already_booked")], slots | {"reply_hint": f" {hint}"})
    if task.name in state.amending:
        state.reopen(state.bookings_of(task.name)[-1])
    if heard.topic == Topic.KEEP_BOOKING:
        return Reply([response_name(task, "booking_kept")], _latest_reference(state, task))
    if heard.topic == Topic.ASK_TO_CANCEL:
        state.to_cancel = booked.reference
        return Reply([response_name(task, "confirm_cancel")], slots)
    order = Order("cancelled", booked._asdict(), {})
    if task.spec.cancel_action:
        return Reply([task.spec.cancel_action], _place_order(state, task, order))
    return _cancelled(state, task, order)


def awaited_task(state: State) -> Task | None:
    name = state.awaiting["booked"]["task"] if state.awaiting else ""
    return (
        state.task_set.tasks[state.task_set.index[name]] if name in state.task_set.index else None
    )


def booking_outcome(state: State, returned: dict[str, Any]) -> Reply:
    """What the action's slots say happened. Its having run proves nothing."""
    task = awaited_task(state)
    assert task and state.awaiting
    order, state.awaiting = Order(**state.awaiting), None
    reference, refusal = (returned.get(slot_name(task, name)) for name in ("reference", "refusal"))
    cancels = order.status == "cancelled"
    if reference and cancels:
        return _cancelled(state, task, order)
    if reference:
        resume = state.task_to_resume
        closing = [response_name(resume, "resume")] if resume else []
        record = _record(state, order, str(reference))
        return Reply([response_name(task, "booked"), *closing], booking=record)

    slots = {slot_name(task, "reference"): order.booked["reference"] or None}
    if refusal:
        slots[slot_name(task, "refusal")] = sentence(str(refusal))
    if cancels:
        state.to_cancel = None if refusal else order.booked["reference"]
        return Reply(
            [response_name(task, "cancel_refused" if refusal else "cancel_unknown")], slots
        )
    state.controller.resume[0] = NO_TASK
    state.step_back(
        task.name,
        *((Booking.DISPUTED, Move.ASK_CHANGE) if refusal else (Booking.WANTED, Move.READ_BACK)),
    )
    return Reply([response_name(task, "refused" if refusal else "booking_unknown")], slots)


def _place_order(state: State, task: Task, order: Order) -> dict[str, Any]:
    """Returns the slots for the action."""
    state.awaiting = order._asdict()
    slots: dict[str, Any] = {"reference": None, "refusal": None}
    if task.spec.amend:
        slots["booking_id"] = state.booking_key(task.name, task.name)
        slots["amends"] = order.booked["reference"] or None
    return {slot_name(task, name): value for name, value in slots.items()}


def _cancelled(state: State, task: Task, order: Order) -> Reply:
    index, booked = state.task_set.index[task.name], Booked(**order.booked)
    is_latest = booked == state.bookings_of(task.name)[-1]
    if is_latest and state.controller.belief(index).booking.item() == Booking.MADE:
        state.controller.cancel(index, ONLY)
        state.controller.resume[0] = NO_TASK
    record = _record(state, order, booked.reference)
    slots = {"reply_booking": booked.summary, **_latest_reference(state, task)}
    return Reply([response_name(task, "booking_cancelled")], slots, record)


def _latest_reference(state: State, task: Task) -> dict[str, Any]:
    own = state.bookings_of(task.name)
    return {slot_name(task, "reference"): own[-1].reference if own else None}


def _record(state: State, order: Order, reference: str) -> dict[str, Any]:
    """Brings the state's bookings up to date, and returns what the tracker keeps of the event."""
    booked = Booked(**order.booked)
    task, old = booked.task, booked.reference
    state.bookings = [b for b in state.bookings if (b.task, b.reference) != (task, old)]
    state.amending.pop(task, None)
    if order.status != "cancelled":
        state.bookings.append(booked._replace(reference=reference))
        state.bookings_made[task] = state.bookings_made.get(task, 0) + 1
    record = {"task": task, "reference": reference, "status": order.status, "slots": order.slots}
    return record | ({"amends": old} if old else {})
