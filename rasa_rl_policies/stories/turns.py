"""Stories and conversations as plain data."""

from __future__ import annotations

from typing import Any, NamedTuple

LISTEN = "action_listen"
LOOP = "active_loop"

# What Rasa lets a policy see at one moment: each featurized slot that is set, and the active form.
Fact = tuple[str, str]
Facts = tuple[Fact, ...]


class Message(NamedTuple):
    intent: str
    entities: tuple[str, ...] = ()
    rivals: tuple[Message, ...] = ()  # the close runners-up of a doubtful intent, best first


class Step(NamedTuple):
    action: str
    facts: Facts  # just before the action


class Turn(NamedTuple):
    """A message and the reply, listen included. A story that the bot opens has no first message."""

    message: Message | None
    steps: tuple[Step, ...]

    @property
    def reply(self) -> tuple[str, ...]:
        return tuple(step.action for step in self.steps)


class Story(NamedTuple):
    """One path through a story's checkpoints and OR steps, or a rule."""

    name: str
    source: str
    is_rule: bool
    turns: tuple[Turn, ...]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Story:
        name, source, is_rule, turns = stored
        return cls(name, source, is_rule, tuple(_turn(*turn) for turn in turns))


def active_form(facts: Facts) -> str | None:
    return facts[0][1] if facts and facts[0][0] == LOOP else None  # it always comes first


def ending(reply: tuple[str, ...]) -> str:
    """The action that the user's next message answers."""
    return next((action for action in reversed(reply) if action != LISTEN), LISTEN)


def _turn(message: list[Any] | None, steps: list[Any]) -> Turn:
    return Turn(
        Message(message[0], tuple(message[1])) if message else None,
        tuple(Step(action, tuple(map(tuple, facts))) for action, facts in steps),
    )
