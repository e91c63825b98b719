"""Conversations simulated from stories, behind the agents' environment interface."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.agents.environment import Demonstrations, Epoch, Observation
from rasa_rl_policies.agents.slotwise import SlotShape
from rasa_rl_policies.simulation.story_user import Moment, StoryUser, as_written
from rasa_rl_policies.stories.book import StoryBook
from rasa_rl_policies.stories.encoding import Encoding
from rasa_rl_policies.stories.view import AFTER_ANOTHER_STORY, THREAD_DEPTH, cues, open_moves

# Showing less of a thread now and then teaches what to do in threads that no story has.
_DEPTHS = (THREAD_DEPTH, THREAD_DEPTH, THREAD_DEPTH - 1, 2, 1, 0)
_SPARE_WIDTH = 32  # for the slots that earlier stories left set


class _Choice(NamedTuple):
    cues: tuple[str, ...]
    moves: tuple[str, ...]
    right: str


class StoryEnvironment:
    """Pays 1 when the user got all that they came for. A wrong action costs 1, and they leave.

    So what the user says never depends on the agent, and whole conversations are written ahead.
    """

    def __init__(self, book: StoryBook, deviations: bool = True) -> None:
        self._book, self._user = book, StoryUser(book)
        self._deviates = deviations and self._user.has_stories
        moments = (moment for story in book.stories for moment in as_written(book, story))
        found = {
            (choice, depth): None
            for moment in moments
            for depth in dict.fromkeys(_DEPTHS)
            if (choice := self._choice(moment, depth))
        }
        self._shown = [choice for choice, depth in found for _ in range(_DEPTHS.count(depth))]

        known = {cue for choice in self._shown for cue in choice.cues}
        self.encoding = Encoding(sorted(known | {AFTER_ANOTHER_STORY}), book.moves)
        self.feature_count, self.action_count = self.encoding.feature_count, len(book.moves)
        self.shape = SlotShape(self.feature_count, self.action_count)
        self._width = max((len(choice.cues) for choice in self._shown), default=0) + _SPARE_WIDTH
        # Larger projects repeat themselves more, so their practice need not keep pace.
        size = math.isqrt(len(self._shown)) + 1
        self.epoch = Epoch(dialogues=2 * size, updates=size, demonstrations=128)

    @property
    def has_choices(self) -> bool:
        return bool(self._shown)

    def demonstrations(self) -> Demonstrations:
        return self._encode(self._shown)

    def reset(self, size: int, rng: np.random.Generator) -> Observation:
        chance = Random(int(rng.integers(2**63)))
        scripts = [
            [
                choice
                for moment in self._conversation(chance)
                if (choice := self._choice(moment, chance.choice(_DEPTHS)))
            ]
            for _ in range(size)
        ]
        if not any(scripts):  # all the choices lie where these users did not go
            scripts = [[chance.choice(self._shown)] for _ in range(size)]
        lengths = np.array([len(script) for script in scripts])
        self._script = self._encode([choice for script in scripts for choice in script])
        self._end = lengths.cumsum()
        self._at = self._end - lengths
        self._running = np.flatnonzero(lengths)
        return self._observe()

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Observation]:
        right = actions == self.teacher_actions()
        self._at[self._running[right]] += 1
        finished = (self._at == self._end)[self._running]
        self._running = self._running[right & ~finished]
        return np.where(right, finished, -1), self._observe()

    def teacher_actions(self) -> np.ndarray:
        return self._script.action[self._at[self._running]]

    def success_rate(self) -> float:
        return float((self._at == self._end).mean())

    def _conversation(self, chance: Random) -> Iterator[Moment]:
        if self._deviates:
            return self._user.converse(chance)
        return as_written(self._book, chance.choice(self._book.stories))

    def _choice(self, moment: Moment, depth: int) -> _Choice | None:
        """With only one move open there is nothing to choose, or to learn."""
        now, facts, action = moment
        moves = open_moves(self._book, now, facts)
        if action not in moves or len(moves) == 1:
            return None
        shown = tuple(map(sys.intern, cues(self._book, now, facts, depth)))
        return _Choice(shown, tuple(sorted(moves.values())), moves[action])

    def _encode(self, choices: Sequence[_Choice]) -> Demonstrations:
        encoding = self.encoding
        return Demonstrations(
            encoding.features([encoding.places(choice.cues) for choice in choices], self._width),
            encoding.allowed([choice.moves for choice in choices]),
            np.array([encoding.move_places[choice.right] for choice in choices], dtype=np.int32),
        )

    def _observe(self) -> Observation:
        at = self._at[self._running]
        return Observation(self._running, self._script.features[at], self._script.allowed[at])
