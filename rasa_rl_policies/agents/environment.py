"""What a learning agent needs of the world, and the one loop that plays in it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.agents.slotwise import SlotShape

Arrays = TypeVar("Arrays", bound=tuple[np.ndarray, ...])


class Observation(NamedTuple):
    """The dialogues still running. It is empty once all have ended."""

    dialogues: np.ndarray  # (n,) positions in the batch
    features: np.ndarray  # (n, features), or the places of those that hold: see `Perceptron`
    allowed: np.ndarray  # (n, actions)


class Steps(NamedTuple):
    """A dialogue's lie together, in order."""

    features: np.ndarray
    allowed: np.ndarray
    action: np.ndarray
    advice: np.ndarray  # the teacher's action, where it was asked for; or else the one taken
    reward: np.ndarray
    ended: np.ndarray


class Demonstrations(NamedTuple):
    """Choices that an agent must make as shown, whatever they earn."""

    features: np.ndarray
    allowed: np.ndarray
    action: np.ndarray


class Epoch(NamedTuple):
    """How much of each suits an environment, so that a small one costs little."""

    dialogues: int
    updates: int
    demonstrations: int  # in each update


class Scores(NamedTuple):
    """Means over an epoch's dialogues, exploration included."""

    success: float
    reward: float
    steps: float


Report = Callable[[Scores, Weights], None]  # called after each epoch


class Played(NamedTuple):
    steps: Steps
    scores: Scores


class Environment(Protocol):
    feature_count: int
    action_count: int
    shape: SlotShape
    epoch: Epoch

    def reset(self, size: int, rng: np.random.Generator) -> Observation: ...

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Observation]:
        """Returns a reward for each action, and the next observation."""

    def teacher_actions(self) -> np.ndarray: ...

    def success_rate(self) -> float:
        """Of the batch that has just ended."""


def play(
    environment: Environment,
    act: Callable[[Observation], np.ndarray] | None,
    size: int,
    rng: np.random.Generator,
    with_advice: bool = False,
) -> Played:
    """Play `size` dialogues to their end. With no `act`, the teacher plays."""
    turns: list[tuple[np.ndarray, ...]] = []
    now = environment.reset(size, rng)
    while len(now.dialogues):
        action = act(now) if act else environment.teacher_actions()
        advice = environment.teacher_actions() if act and with_advice else action
        reward, after = environment.step(action)
        turns.append((*now, action, advice, reward.astype(np.float32)))
        now = after
    steps = _by_dialogue(turns, size)
    scores = Scores(environment.success_rate(), steps.reward.sum() / size, len(steps.reward) / size)
    return Played(steps, scores)


def _by_dialogue(turns: list[tuple[np.ndarray, ...]], size: int) -> Steps:
    """Empties `turns` as it goes, since they may be large."""
    lengths = np.bincount(np.concatenate([turn[0] for turn in turns]), minlength=size)
    ends = lengths.cumsum()
    parts = [np.empty((ends[-1], *part.shape[1:]), part.dtype) for part in turns[0][1:]]
    while turns:
        dialogues, *taken = turns.pop()
        places = (ends - lengths)[dialogues] + len(turns)
        for part, rows in zip(parts, taken):
            part[places] = rows
    ended = np.zeros(ends[-1], dtype=bool)
    ended[ends - 1] = True
    return Steps._make([*parts, ended])


def rows_of(arrays: Arrays, places: np.ndarray) -> Arrays:
    """Of a named tuple's arrays."""
    return type(arrays)(*[part.take(places, axis=0) for part in arrays])


def sample(arrays: Arrays, count: int, rng: np.random.Generator) -> Arrays:
    return rows_of(arrays, rng.integers(len(arrays[0]), size=count))
