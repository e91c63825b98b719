"""Messages about bookings that stand: to see one, to change it or to cancel it."""

from __future__ import annotations

import re
from dataclasses import replace

from rasa_rl_policies.components.conversation.heard import Claim, Heard, Topic
from rasa_rl_policies.components.conversation.state import ONLY, Booked, State
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET, fold
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.mentions import NAMED_COLUMN, REFERENCE, VALUE
from rasa_rl_policies.language.message import TASK_ACT, Message
from rasa_rl_policies.language.understanding import Understood
from rasa_rl_policies.multitask.controller import NO_TASK

_SHORTEST_REFERENCE = 4  # characters; a shorter one could be any number


def with_reference_taken(state: State, message: Message) -> tuple[Message, Booked | None]:
    """The booking that the message singles out. A reference's digits are then no values."""
    text = message.text.lower()
    for booked in (booked for booked in state.bookings if booked.reference.lower() in text):
        found = re.search(rf"\b{re.escape(booked.reference)}\b", message.text, re.IGNORECASE)
        if found and len(booked.reference) >= _SHORTEST_REFERENCE:
            rest = [m for m in message.mentions if m.end <= found.start() or found.end() <= m.start]
            return replace(message, mentions=rest), booked
    return message, _described(state, message)


def _described(state: State, message: Message) -> Booked | None:
    """As in "cancel Friday's table". In a change, other values than the row's name may be new."""
    cancels = bool(state.to_cancel) or _says_cancel(message)
    if not (cancels or (message.has(keywords.AMENDS) and message.has(keywords.A_BOOKING))):
        return None

    def likeness(booked: Booked) -> int:
        key = state.task_set.tasks[state.task_set.index[booked.task]].spec.key
        held = booked.belief["values"] | booked.belief["row"]
        return sum(
            fold(reading.value) == fold(held.get(reading.column, ""))
            for mention in message.mentions
            for reading in mention.readings_for(booked.task)
            if mention.kind == VALUE and reading.value and (cancels or reading.column == key)
        )

    best = max(reversed(state.bookings), key=likeness, default=None)
    return best if best and likeness(best) else None


def answer_to_cancelling(state: State, message: Message, referred: Booked | None) -> Heard | None:
    """Only a plain yes cancels. After a no, we ask about the task's booking before that one."""
    asked = next((booked for booked in state.bookings if booked.reference == state.to_cancel), None)
    if asked is None:
        return None
    if referred and referred != asked:
        return _heard(state, Topic.ASK_TO_CANCEL, message, referred)
    names_another = not referred and any(
        mention.kind == VALUE or not mention.readings_for(asked.task)
        for mention in message.mentions
    )
    consents = message.act == "affirm" and message.is_plain_consent(asks_too=False)
    insists = _says_cancel(message) and not keywords.RESERVATION.search(" ".join(message.words))
    if (consents or insists) and not names_another:
        return _heard(state, Topic.CANCEL_BOOKING, message, asked)
    if names_another or message.act not in ("affirm", "deny", "cancel", "another"):
        return None
    own = state.bookings_of(asked.task)
    earlier = own[: own.index(asked)]
    if earlier and message.act in ("deny", "another"):
        return _heard(state, Topic.ASK_TO_CANCEL, message, earlier[-1])
    return _heard(state, Topic.KEEP_BOOKING, message, asked)


def about_a_booking(
    state: State, message: Message, index: int, is_named: bool, referred: Booked | None
) -> Heard | None:
    """`index` is the task that the message would go to otherwise."""
    if heard := _ends_a_change(state, message, index):
        return heard
    booked = referred or _booking_meant(state, message, index, is_named)
    if booked is None:
        return None
    index = state.task_set.index[booked.task]
    task = state.task_set.tasks[index]
    if message.act == "cancel" or _says_cancel(message):
        topic = Topic.ASK_TO_CANCEL if task.spec.can_cancel else Topic.SHOW_BOOKING
        return _heard(state, topic, message, booked)

    says_so = bool(referred) or message.has(keywords.A_BOOKING)
    asks_change = message.has(keywords.AMENDS)
    if says_so and asks_change and task.spec.can_change:
        state.reopen(booked)
    belief = state.controller.belief(index)[ONLY]
    understood = state.understand(index, belief, message)
    if belief.booking.item() != Booking.MADE or booked != state.bookings_of(task.name)[-1]:
        shows = referred or asks_change or understood.asks_reference or message.is_question
        return _heard(state, Topic.SHOW_BOOKING, message, booked) if shows else None

    new_wish, new_detail = _differences(task, belief, understood)
    if understood.acts.asks.any() or (new_wish and not (says_so and asks_change)):
        return None
    again = message.has(keywords.BOOKS_AGAIN) or message.act in ("book", TASK_ACT)
    if again and not asks_change and (new_detail or message.has(keywords.BOOKS_AGAIN)):
        return None
    edits = new_wish or new_detail or understood.out_of_range or (says_so and asks_change)
    if edits and task.spec.can_change:
        return Heard(Topic.TURN, Claim.ANSWER, message, index, understood, booked=booked)
    repeats = edits or referred or understood.has_content or understood.asks_reference
    if repeats or (message.act == "book" and not is_named) or (says_so and message.is_question):
        return _heard(state, Topic.SHOW_BOOKING, message, booked)
    return None


def _heard(state: State, topic: Topic, message: Message, booked: Booked) -> Heard:
    claim = Claim.ANSWER if state.to_cancel or booked.task in state.amending else Claim.OURS
    return Heard(topic, claim, message, state.task_set.index[booked.task], booked=booked)


def _says_cancel(message: Message) -> bool:
    """The intent of that name also covers "never mind" and "leave it"."""
    if not message.text:
        return message.act == "cancel"
    return "cancel" in message.words and not message.has(keywords.NEGATIONS)


def _ends_a_change(state: State, message: Message, index: int) -> Heard | None:
    name = state.task_set.tasks[index].name if index != NO_TASK else ""
    changing = [b for b in state.bookings_of(name) if b.reference == state.amending.get(name)]
    if not changing or (_says_cancel(message) and message.has(keywords.A_BOOKING)):
        return None
    disputed = state.controller.belief(index).booking.item() == Booking.DISPUTED
    if message.act == "cancel" or (disputed and message.act == "deny" and not message.mentions):
        return _heard(state, Topic.KEEP_BOOKING, message, changing[0])
    return None


def _booking_meant(state: State, message: Message, index: int, is_named: bool) -> Booked | None:
    name = state.task_set.tasks[index].name if index != NO_TASK else ""
    own = state.bookings_of(name)
    belief = state.controller.beliefs.get(index)
    if belief and own and belief.booking.item() == Booking.MADE:
        return own[-1]
    if name in state.amending:
        return own[-1] if own and _says_cancel(message) else None
    if belief and among(belief.booking, Booking.WANTED, Booking.DISPUTED)[0]:
        return None  # "the booking" is the one being made
    asks_reference = any(
        m.kind == NAMED_COLUMN and any(r.column == REFERENCE for r in m.readings)
        for m in message.mentions
    )
    is_idle = belief is None or (belief.count[0] < 0 and (belief.values == UNSET).all())
    if asks_reference or message.has(keywords.A_BOOKING) or (is_idle and _says_cancel(message)):
        return next(reversed(own or (state.bookings if not is_named else [])), None)
    return None


def _differences(task: Task, belief: Belief, understood: Understood) -> tuple[bool, bool]:
    """Whether the message gives a wish that the booked row does not meet, and another detail."""
    said = understood.acts.values[0]
    differs = (said != UNSET) & (said != belief.values[0])
    if task.table:
        differs[task.lookup_part] &= ~task.table.fits(said[None, task.lookup_part], belief.row)[0]
    return bool(differs[task.lookup_part].any()), bool(differs[task.detail_part].any())
