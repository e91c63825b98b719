"""Deciding what a user's message is to the tasks: a turn of one, a side matter, or not theirs."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME, INTENT_MESSAGE_PREFIX
from rasa.shared.core.constants import DEFAULT_INTENTS
from rasa.shared.core.events import UserUttered

from rasa_rl_policies.components.state import State
from rasa_rl_policies.dialogue.acts import Move, Signal
from rasa_rl_policies.dialogue.belief import Booking
from rasa_rl_policies.dialogue.values import UNSET, Kind
from rasa_rl_policies.language.mentions import VALUE, mentions_from_entities
from rasa_rl_policies.language.replies import Phrases
from rasa_rl_policies.language.routing import named_tasks, route
from rasa_rl_policies.language.spotter import MAX_MESSAGE_LENGTH
from rasa_rl_policies.language.tokens import tokenize
from rasa_rl_policies.language.understanding import (
    SURE,
    TASK_ACT,
    UNCLEAR,
    Message,
    Understood,
    asked_fields,
    understand,
)
from rasa_rl_policies.multitask.controller import NO_TASK

_LIKELY = 0.55


class Claim(IntEnum):
    """How strongly the message belongs to the tasks."""

    LEFTOVER = 0  # only if no other policy knows what to do
    OURS = 1  # unless the project has a rule for it
    ANSWER = 2  # it answers our own question


class Topic(IntEnum):
    TURN = 0  # for the task's agent to reply to
    CANCEL = 1
    DECLINE_RESUME = 2
    PAST_BOOKING = 3
    NO_TASK = 4


class Heard(NamedTuple):
    topic: Topic
    claim: Claim
    message: Message
    task: int = NO_TASK
    understood: Understood | None = None


def listen(state: State, event: UserUttered) -> Heard | None:
    """None where the message is the project's to answer."""
    task_set, controller = state.task_set, state.controller
    asked = _asked_names(state)
    read = _read_message(state, event)
    if read is None:
        return None
    message, intended = read

    named = named_tasks(task_set, message.mentions, intended, state.active, asked)
    if _is_a_short_free_answer(state, message):
        named, intended = [state.active], NO_TASK
    we_asked = bool(state.question or state.resume != NO_TASK or state.last_notice)
    claim = Claim.OURS if state.spoke_last or named or intended != NO_TASK else Claim.LEFTOVER
    answering = Claim.ANSWER if we_asked else claim
    if not named and intended == NO_TASK and state.resume != NO_TASK:
        if message.act in ("deny", "cancel") and not message.mentions:
            return Heard(Topic.DECLINE_RESUME, answering, message, state.resume)
        if message.says_yes and message.act != "request":
            named = [state.resume]

    recency = controller.last_turn[0].tolist()
    task = route(task_set, message.mentions, named, intended, state.active, asked, recency)
    if task == NO_TASK:
        return Heard(Topic.NO_TASK, answering if state.last_notice else Claim.LEFTOVER, message)
    booked = controller.belief(task).booking[0] == Booking.MADE
    if message.act == "cancel":
        return Heard(Topic.PAST_BOOKING if booked else Topic.CANCEL, answering, message, task)

    belief = controller.belief(task)[[0]]
    if task != state.active:
        belief.move[0] = Move.WAIT
    understood = understand(task_set.tasks[task], belief, message, state.codebook)
    acts = understood.acts
    agrees = message.says_yes or message.act in ("book", "dont_care")
    no_new_wish = (acts.values[0, task_set.tasks[task].lookup_part] == UNSET).all()
    if belief.move[0] == Move.NO_MATCH and agrees and no_new_wish:
        _accept_alternative(state, task, understood)
    if not understood.has_content and not understood.out_of_range:
        if booked and (understood.asks_reference or message.act == "book") and not named:
            return Heard(Topic.PAST_BOOKING, claim, message, task)
        is_answer = state.question and task == state.active and message.act != TASK_ACT
        if (named or task != state.active or task == intended) and not (
            is_answer and acts.signal[0]
        ):
            acts.signal[0] = Signal.BOOK if message.act == "book" and not booked else Signal.START
        elif not state.question and (
            message.act == UNCLEAR or (state.last_notice and message.act in ("affirm", "deny"))
        ):
            return Heard(Topic.NO_TASK, answering if state.last_notice else Claim.LEFTOVER, message)
    elif (
        booked
        and _alters_booking(state, task, understood)
        and message.act not in ("book", TASK_ACT)
    ):
        return Heard(Topic.PAST_BOOKING, claim, message, task)

    is_ours = (task == state.active and state.question) or task == state.resume
    return Heard(Topic.TURN, Claim.ANSWER if is_ours else claim, message, task, understood)


def _asked_names(state: State) -> set[str]:
    if state.active == NO_TASK:
        return set()
    task, belief = state.task_set.tasks[state.active], state.controller.belief(state.active)
    return {task.fields[index].name for index in asked_fields(task, belief)}


def _is_a_short_free_answer(state: State, message: Message) -> bool:
    """To "where from?", "the hotel" is a place and not a wish for a room."""
    if (
        not state.question
        or len([word for word in message.words if word not in ("the", "my")]) != 1
    ):
        return False
    task, belief = state.task_set.tasks[state.active], state.controller.belief(state.active)
    return any(task.fields[index].kind is Kind.TEXT for index in asked_fields(task, belief))


def _read_message(state: State, event: UserUttered) -> tuple[Message, int] | None:
    """The message, and the task whose intent it has."""
    task_set, intent = state.task_set, event.intent_name
    text = (event.text or "")[:MAX_MESSAGE_LENGTH]
    text = "" if text.startswith(INTENT_MESSAGE_PREFIX) else text
    confidence = event.intent.get("confidence") or 0.0
    mentions = mentions_from_entities(event.entities, task_set)
    message = Message(text, UNCLEAR, confidence, mentions)

    for index, task in enumerate(task_set.tasks):
        if intent == task.intent:
            # An unsure guess at a task, with no word of that task, is no reason to switch.
            guessed = confidence < SURE and state.active != NO_TASK
            return (message, NO_TASK) if guessed else (message._replace(act=TASK_ACT), index)
    for act, name in task_set.intents.dict().items():
        if intent == name:
            # Acting on a wild guess at "cancel" or "no" would undo what the user has said.
            doubted = confidence < _LIKELY and act not in ("inform", "request")
            return message._replace(act=UNCLEAR if doubted else act), NO_TASK
    if intent in (None, DEFAULT_NLU_FALLBACK_INTENT_NAME):
        return message._replace(confidence=0.0), NO_TASK
    if intent not in DEFAULT_INTENTS and _is_mainly_an_answer(state, message):
        return message, NO_TASK
    return None


def _is_mainly_an_answer(state: State, message: Message) -> bool:
    """The classifier cannot know that "Sunday" answers our question."""
    if not state.question or not message.text:
        return False
    name, tokens = state.task_set.tasks[state.active].name, tokenize(message.text)
    answers = [
        mention
        for mention in message.mentions
        if mention.kind == VALUE and mention.readings_for(name)
    ]
    covered = sum(any(m.start <= token.start < m.end for m in answers) for token in tokens)
    return 2 * covered > len(tokens) or (bool(answers) and message.confidence < _LIKELY)


def _accept_alternative(state: State, index: int, understood: Understood) -> None:
    task, belief = state.task_set.tasks[index], state.controller.belief(index)
    for values in Phrases(task, belief, state.codebook).alternatives()[:1]:
        differs = values != belief.values[0, task.lookup_part]
        understood.acts.values[0, task.lookup_part][differs] = values[differs]


def _alters_booking(state: State, index: int, understood: Understood) -> bool:
    """Whether the message changes a finished booking's details, and starts no new search."""
    task, held = state.task_set.tasks[index], state.controller.belief(index).values[0]
    said = understood.acts.values[0]
    differs = (said != UNSET) & (said != held)
    return bool(differs[task.detail_part].any() and not differs[task.lookup_part].any())
