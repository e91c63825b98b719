"""Dialogues over several domains, behind our agents' environment interface."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.cambridge.belief import Belief
from benchmarks.cambridge.domains import Act, Domain
from benchmarks.cambridge.features import View
from benchmarks.cambridge.noise import hypotheses
from benchmarks.cambridge.system import (
    ACTION_COUNT,
    MOST_SLOTS,
    allowed_actions,
    handcrafted_action,
    spoken,
)
from benchmarks.cambridge.user import BYE, HELLO, User
from rasa_rl_policies.agents.environment import Epoch, Observation
from rasa_rl_policies.simulation.users import SUCCESS_REWARD


class Setting(NamedTuple):
    domains: Sequence[Domain]
    error_rates: Sequence[float]  # each dialogue has one of them
    turns_per_domain: int = 10  # pooled over the dialogue
    strict_masks: bool = False


class Result(NamedTuple):
    domain: str
    success: bool
    turns: int


class _Dialogue:
    """The user takes two or more domains in turn, or the only one."""

    def __init__(self, setting: Setting, chance: Random) -> None:
        count = chance.randint(min(2, len(setting.domains)), len(setting.domains))
        self.waiting, self._chance = chance.sample(setting.domains, count), chance
        self._turns_left = setting.turns_per_domain * count
        self._error_rate = chance.choice(setting.error_rates)

    def begin_domain(self) -> None:
        domain = self.waiting.pop()
        self._user, self.belief, self._turns = User(domain, self._chance), Belief(domain), 0
        self._hear(self._user.react(HELLO))

    def reply(self, action: int) -> list[Result]:
        """Empty until the domain ends. Those that the turn limit cuts off have failed."""
        act = spoken(self.belief, action)
        self.belief.say(act)
        self._turns, self._turns_left = self._turns + 1, self._turns_left - 1
        answer = self._user.react(act)
        if answer != BYE and self._turns_left:
            self._hear(answer)
            return []
        results = [Result(self.belief.domain.name, self._user.success, self._turns)]
        while self.waiting and not self._turns_left:
            results.append(Result(self.waiting.pop().name, False, 0))
        return results

    def _hear(self, act: Act) -> None:
        self.belief.hear(hypotheses(act, self.belief.domain, self._error_rate, self._chance))


class CambridgeEnvironment:
    """An episode is one domain of a dialogue, which goes on in the same place of the next batch.
    As in our own simulator, a turn costs 1 and failure costs what success would earn."""

    action_count = ACTION_COUNT

    def __init__(self, setting: Setting, view: View, epoch: Epoch | None) -> None:
        """With no `epoch` it is a test, where no new dialogue follows one that has ended."""
        self._setting, self._view, self._is_a_test = setting, view, epoch is None
        self.epoch, self.shape = epoch or Epoch(0, 0, 0), view.shape
        self.feature_count = self.shape.general_features + MOST_SLOTS * self.shape.slot_features
        self._dialogues: dict[int, _Dialogue] = {}
        self.results: list[Result] = []  # of the latest batch

    @property
    def has_more(self) -> bool:
        return any(dialogue.waiting for dialogue in self._dialogues.values())

    def reset(self, size: int, rng: np.random.Generator) -> Observation:
        dialogues, chance = self._dialogues, Random(int(rng.integers(2**63)))
        for place in range(size):
            if place not in dialogues or not (dialogues[place].waiting or self._is_a_test):
                dialogues[place] = _Dialogue(self._setting, chance)
        self._running = [place for place in range(size) if dialogues[place].waiting]
        for place in self._running:
            dialogues[place].begin_domain()
        self.results = []
        return self._observe()

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Observation]:
        rewards, going_on = [], []
        for place, action in zip(self._running, actions.tolist()):
            results = self._dialogues[place].reply(action)
            self.results += results
            rewards.append(-1 - SUCCESS_REWARD * (bool(results) and not results[0].success))
            going_on += [] if results else [place]
        self._running = going_on
        return np.array(rewards), self._observe()

    def teacher_actions(self) -> np.ndarray:
        return np.array([handcrafted_action(belief) for belief in self._beliefs()])

    def success_rate(self) -> float:
        return float(np.mean([result.success for result in self.results]))

    def _beliefs(self) -> list[Belief]:
        return [self._dialogues[place].belief for place in self._running]

    def _observe(self) -> Observation:
        beliefs, strict = self._beliefs(), self._setting.strict_masks
        features = np.array(list(map(self._view.features, beliefs)), dtype=np.float32)
        allowed = np.array([allowed_actions(belief, strict) for belief in beliefs], dtype=bool)
        return Observation(
            np.array(self._running, dtype=int),
            features.reshape(len(beliefs), self.feature_count),
            allowed.reshape(len(beliefs), ACTION_COUNT),
        )
