"""What a user can say to a task, and what the bot can do in reply."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.batch import Batch, Code
from rasa_rl_policies.dialogue.values import UNSET

NO_FIELD = -1


class Signal(Code):
    """What a message says besides values and questions."""

    NONE = 0
    START = 1  # names the task, or agrees to go back to it
    AFFIRM = 2
    DENY = 3
    ANOTHER = 4
    BOOK = 5


@dataclass
class UserActs(Batch):
    signal: np.ndarray  # (n,)
    values: np.ndarray  # (n, fields) codes; UNSET where nothing was said
    asks: np.ndarray  # (n, columns) questions about the row on offer

    # The rest of the N-best list.
    confidence: np.ndarray  # (n, fields) in each value
    rivals: np.ndarray  # (n, fields) the second-best values, or UNSET
    sureness: np.ndarray  # (n,) confidence in the signal

    @classmethod
    def silent(cls, size: int, fields: int, columns: int) -> UserActs:
        return cls._blank(fields, columns)[np.zeros(size, dtype=int)]

    @classmethod
    @cache
    def _blank(cls, fields: int, columns: int) -> UserActs:
        return cls(
            signal=np.zeros(1, dtype=int),
            values=np.full((1, fields), UNSET),
            asks=np.zeros((1, columns), dtype=bool),
            confidence=np.ones((1, fields)),
            rivals=np.full((1, fields), UNSET),
            sureness=np.ones(1),
        )


class Move(Code):
    """How a reply ends. Lower-cased, a move is the last part of its response's name."""

    WAIT = 0  # ask nothing
    REQUEST = 1
    NO_MATCH = 2
    ASK_BOOK = 3
    ASK_DETAILS = 4
    READ_BACK = 5
    ASK_CHANGE = 6
    BOOKED = 7
    GIVE_UP = 8
    CHECK = 9  # ask whether the least trusted value is right
    CHOOSE = 10  # between that value and its rival


class Plan(NamedTuple):
    """One action of an agent. Open questions are answered between the offer and the move."""

    offer: bool
    move: Move
    field: int = NO_FIELD
    echo: bool = False  # first say the doubtful values back, in passing


@dataclass
class BotActs(Batch):
    """A reply, with no more in it than a person reading it would learn."""

    move: np.ndarray  # (n,)
    asked: np.ndarray  # (n, fields) what the move asks for
    offer: np.ndarray  # (n,) whether it presents `row`
    no_other: np.ndarray  # (n,) whether it says that there are no more matches
    answered: np.ndarray  # (n, columns) cells of `row` that it gives
    row: np.ndarray  # (n,) the row that it speaks of
    details: np.ndarray  # (n, details) as read back or booked
    echoed: np.ndarray  # (n, fields) doubtful values that it opens by saying back
    proposed: np.ndarray  # (n, fields) carried values that it shows for the first time
    stated: np.ndarray  # (n, fields) what it shows that the bot took the user to want, or UNSET
