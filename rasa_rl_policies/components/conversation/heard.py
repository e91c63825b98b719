"""What a user's message turns out to be."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from rasa_rl_policies.components.conversation.state import Booked
from rasa_rl_policies.dialogue.acts import UserActs
from rasa_rl_policies.language.message import Message
from rasa_rl_policies.language.understanding import Understood
from rasa_rl_policies.multitask.controller import NO_TASK


class Claim(IntEnum):
    """How strongly the message belongs to the tasks."""

    LEFTOVER = 0  # only if no other policy knows what to do
    OURS = 1  # unless the project has a rule for it
    ANSWER = 2  # it answers our own question


class Topic(IntEnum):
    TURN = 0  # for the task's agent to reply to
    CANCEL = 1
    DECLINE_RESUME = 2
    NO_TASK = 3
    # About a booking that stands.
    SHOW_BOOKING = 4
    ASK_TO_CANCEL = 5
    CANCEL_BOOKING = 6
    KEEP_BOOKING = 7


class Heard(NamedTuple):
    topic: Topic
    claim: Claim
    message: Message
    task: int = NO_TASK
    understood: Understood | None = None
    also: tuple[int, UserActs] | None = None  # a second task that the message asks for
    booked: Booked | None = None  # the booking that it is about; in a TURN, one to change
