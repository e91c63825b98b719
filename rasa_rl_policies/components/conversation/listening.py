"""Deciding what a user's message is to the tasks: a turn of one, a side matter, or not theirs."""

from __future__ import annotations

from dataclasses import replace

from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME, INTENT_MESSAGE_PREFIX
from rasa.shared.core.constants import DEFAULT_INTENTS
from rasa.shared.core.events import UserUttered

from rasa_rl_policies.components.conversation.booking_talk import (
    about_a_booking,
    answer_to_cancelling,
    with_reference_taken,
)
from rasa_rl_policies.components.conversation.heard import Claim, Heard, Topic
from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.dialogue.acts import Move, Signal
from rasa_rl_policies.dialogue.alternatives import alternatives
from rasa_rl_policies.dialogue.belief import Booking
from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.values import UNSET, Kind
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.glossary import title
from rasa_rl_policies.language.mentions import VALUE, Mention, mentions_from_entities
from rasa_rl_policies.language.message import LIKELY, SURE, TASK_ACT, UNCLEAR, Message
from rasa_rl_policies.language.phrasebook import heard_as
from rasa_rl_policies.language.references import split_between, with_same_resolved
from rasa_rl_policies.language.routing import named_tasks, route
from rasa_rl_policies.language.spotter import MAX_MESSAGE_LENGTH
from rasa_rl_policies.language.tokens import tokenize
from rasa_rl_policies.language.understanding import Understood, asked_fields
from rasa_rl_policies.multitask.controller import NO_TASK


def listen(state: State, event: UserUttered) -> Heard | None:
    """None where the message is the project's to answer."""
    read = _read_message(state, event)
    if read is None:
        return None
    message, intended = read
    message, referred = with_reference_taken(state, message)
    if answer := answer_to_cancelling(state, message, referred):
        return answer
    message = with_same_resolved(message, state.task_set, state.recall)
    asked = {field.name for field in _asked(state)}
    named = named_tasks(state.task_set, message.mentions, intended, state.active, asked)
    if _wants_free_text(state) and _could_be_free_text(message, named):
        named, intended = [state.active], NO_TASK

    if asked and len(message.words) == 1:  # an answer, whatever else it could be
        mentions = [
            m for m in message.mentions if m.readings_for(state.active_name) or not m.readings
        ]
        message = replace(message, mentions=mentions)
        named, intended = [task for task in named if task == state.active], NO_TASK

    parts = split_between(message, [state.task_set.tasks[task].name for task in named])
    if parts and message.act not in ("cancel", "request"):
        return _two_tasks(state, parts)

    names_a_task = bool(named) or intended != NO_TASK
    if state.resume != NO_TASK and not names_a_task:
        if message.act in ("deny", "cancel") and not message.mentions:
            return Heard(Topic.DECLINE_RESUME, Claim.ANSWER, message, state.resume)
        if message.says_yes and message.act != "request":
            named = [state.resume]

    recency = state.controller.last_turn[0].tolist()
    task = route(state.task_set, message.mentions, named, intended, state.active, asked, recency)
    if heard := about_a_booking(state, message, task, names_a_task, referred):
        return heard
    topic, understood = Topic.NO_TASK, None
    if task != NO_TASK:
        topic, understood = _read_for_task(state, task, message, bool(named) or task == intended)
    if topic == Topic.NO_TASK:
        return Heard(topic, Claim.ANSWER if state.last_notice else Claim.LEFTOVER, message)
    if task == state.resume or (task == state.active and state.question):
        return Heard(topic, Claim.ANSWER, message, task, understood)
    claim = Claim.OURS if state.spoke_last or names_a_task else Claim.LEFTOVER
    return Heard(topic, claim, message, task, understood)


def _two_tasks(state: State, parts: list[tuple[str, Message]]) -> Heard:
    """The first is served now, and the second waits with its values."""
    (first, message), (second, rest) = ((state.task_set.index[name], part) for name, part in parts)
    topic, understood = _read_for_task(state, first, message, is_named=True)
    _, later = _read_for_task(state, second, replace(rest, act=TASK_ACT), is_named=True)
    if understood is None and later:  # nothing is left to do for the first
        return Heard(Topic.TURN, Claim.OURS, rest, second, later)
    if understood is None or later is None:
        return Heard(topic, Claim.OURS, message, first, understood)
    understood.comes_next = title(state.task_set.tasks[second])
    return Heard(topic, Claim.OURS, message, first, understood, (second, later.acts))


def _read_for_task(
    state: State, index: int, message: Message, is_named: bool
) -> tuple[Topic, Understood | None]:
    task, belief = state.task_set.tasks[index], state.controller.belief(index)
    booked, switches = belief.booking.item() == Booking.MADE, index != state.active
    if message.act == "cancel":
        return Topic.CANCEL, None
    if switches:
        belief = belief[ONLY]  # a copy, as the message may yet turn out not to be for it
        belief.move[0] = Move.WAIT
    understood = state.understand(index, belief, message)
    acts = understood.acts

    picked = [place for place, words in enumerate(keywords.ORDINALS) if message.has(words)]
    agrees = picked or message.says_yes or message.act in ("book", "dont_care")
    no_new_wish = (acts.values[0, task.lookup_part] == UNSET).all()
    if belief.move.item() == Move.NO_MATCH and agrees and no_new_wish:
        _accept_alternative(state, index, understood, picked[0] if picked else 0)

    if understood.has_content or understood.out_of_range:
        if switches and belief.offered[0] and not (booked or acts.signal.item() or acts.asks.any()):
            acts.signal[0] = Signal.START
        return Topic.TURN, understood
    answers = state.question and not switches and acts.signal.item() != Signal.NONE
    if (is_named or switches) and not answers:
        keeps_signal = acts.signal.item() in (Signal.BOOK, Signal.ANOTHER) and not booked
        acts.signal[0] = acts.signal.item() if keeps_signal else Signal.START
    elif not state.question:
        answers_notice = state.last_notice and message.act in ("affirm", "deny")
        if answers_notice or message.act == UNCLEAR:
            return Topic.NO_TASK, None
    return Topic.TURN, understood


def _asked(state: State) -> list[Column]:
    if state.active == NO_TASK:
        return []
    task, belief = state.task_set.tasks[state.active], state.controller.belief(state.active)
    return [task.fields[index] for index in asked_fields(task, belief)]


def _wants_free_text(state: State) -> bool:
    return any(field.kind is Kind.TEXT for field in _asked(state))


def _could_be_free_text(message: Message, named: list[int]) -> bool:
    """To "where from?", "the hotel" and a hotel's name are places, not wishes for a room."""
    if not message.text:
        return False
    names = [mention for mention in message.mentions if mention.proper_name]
    words = _words_outside(message, names)
    other_words = [word for word in words if word not in keywords.FILLERS | {"the", "my"}]
    if len(other_words) + len(names) == 1:
        return True
    return not named and message.act in ("inform", UNCLEAR)


def _words_outside(message: Message, mentions: list[Mention]) -> list[str]:
    tokens = tokenize(message.text)
    return [t.word for t in tokens if not any(m.start <= t.start < m.end for m in mentions)]


def _read_message(state: State, event: UserUttered) -> tuple[Message, int] | None:
    """The message, and the task whose intent it has."""
    task_set, intent = state.task_set, event.intent_name
    text = (event.text or "")[:MAX_MESSAGE_LENGTH]
    text = "" if text.startswith(INTENT_MESSAGE_PREFIX) else text
    confidence = event.intent.get("confidence") or 0.0
    mentions = mentions_from_entities(event.entities, task_set)
    ranking = event.parse_data.get("intent_ranking") or ()
    runner_up = max(
        (entry["confidence"] for entry in ranking if entry["name"] != intent), default=0
    )
    message = Message(text, UNCLEAR, confidence, mentions, runner_up, heard_as(task_set))

    for index, task in enumerate(task_set.tasks):
        if intent == task.intent and keywords.CANCELS.match(" ".join(message.words)):
            return replace(message, act="cancel"), index
        if intent == task.intent:
            # An unsure guess at a task, with no word of that task, is no reason to switch.
            guessed = confidence < SURE and state.active != NO_TASK
            return (message, NO_TASK) if guessed else (replace(message, act=TASK_ACT), index)
    for act, name in vars(task_set.intents).items():
        if intent == name:
            # Acting on a wild guess at "cancel" or "no" would undo what the user has said.
            doubted = confidence < LIKELY and act not in ("inform", "request")
            return replace(message, act=UNCLEAR if doubted else act), NO_TASK
    if intent in (None, DEFAULT_NLU_FALLBACK_INTENT_NAME):
        return replace(message, confidence=0.0), NO_TASK
    if intent not in DEFAULT_INTENTS and _is_mainly_an_answer(state, message):
        return message, NO_TASK
    return None


def _is_mainly_an_answer(state: State, message: Message) -> bool:
    """The classifier cannot know that "Sunday" answers our question."""
    if not state.question or not message.text:
        return False
    answers = [
        mention
        for mention in message.mentions
        if mention.kind == VALUE and mention.readings_for(state.active_name)
    ]
    mostly = 2 * len(_words_outside(message, answers)) < len(message.words)
    could_be = bool(answers) or _wants_free_text(state)
    return mostly or (could_be and message.confidence < LIKELY)


def _accept_alternative(state: State, index: int, understood: Understood, place: int) -> None:
    task, belief = state.task_set.tasks[index], state.controller.belief(index)
    for values in alternatives(task, belief.values[0])[place : place + 1]:
        differs = values != belief.values[0, task.lookup_part]
        understood.acts.values[0, task.lookup_part][differs] = values[differs]
