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
    features: np.ndarray  # (n, features), or the places of those that hold: see `first_layer`
    allowed: np.ndarray  # (n, actions)


class Transitions(NamedTuple):
    features: np.ndarray
    action: np.ndarray
    reward: np.ndarray
    ended: np.ndarray
    next_features: np.ndarray  # zeros where `ended`
    next_allowed: np.ndarray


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
    steps: Transitions  # each dialogue's lie together, in order
    allowed: np.ndarray  # at each of them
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
) -> Played:
    """Play `size` dialogues to their end. With no `act`, the teacher plays."""
    steps, dialogues, masks = [], [], []
    now = environment.reset(size, rng)
    while len(now.dialogues):
        action = act(now) if act else environment.teacher_actions()
        reward, after = environment.step(action)
        place = np.full(size, -1)
        place[now.dialogues] = np.arange(len(action))
        going_on = place[after.dialogues]
        ended = np.ones(len(action), dtype=bool)
        next_features, next_allowed = np.zeros_like(now.features), np.ones_like(now.allowed)
        ended[going_on] = False
        next_features[going_on], next_allowed[going_on] = after.features, after.allowed
        steps.append(
            Transitions(
                now.features,
                action.astype(np.int32),
                reward.astype(np.float32),
                ended,
                next_features,
                next_allowed,
            )
        )
        dialogues.append(now.dialogues)
        masks.append(now.allowed)
        now = after
    order = np.concatenate(dialogues).argsort(kind="stable")
    played = Transitions(*(np.concatenate(parts)[order] for parts in zip(*steps)))
    scores = Scores(environment.success_rate(), played.reward.sum() / size, len(order) / size)
    return Played(played, np.concatenate(masks)[order], scores)


def sample(arrays: Arrays, shape: tuple[int, ...], rng: np.random.Generator) -> Arrays:
    """Random rows of a named tuple's arrays."""
    places = rng.integers(len(arrays[0]), size=shape)
    return type(arrays)(*(part.take(places, axis=0) for part in arrays))
