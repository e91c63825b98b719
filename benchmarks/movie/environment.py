"""TC-Bot's users and reward, behind our agents' environment interface."""

from __future__ import annotations

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks import data_folder
from benchmarks.movie.acts import as_acts, booking, take_down
from benchmarks.movie.user import Act, Noise, User
from rasa_rl_policies.agents.environment import Epoch, Observation
from rasa_rl_policies.agents.handcrafted import handcrafted_plans
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.files.text_files import read_text
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import NBest
from rasa_rl_policies.multitask.controller import Controller, Habits
from rasa_rl_policies.multitask.layout import Layout

_COST_OF_FAILURE = 20  # turns, as in our own simulator. TC-Bot puts 120 at stake.


class MovieData(NamedTuple):
    task: Task
    goals: list[dict[str, Any]]
    slot_values: dict[str, list[str]]  # that the noise draws from

    @classmethod
    def read(cls, data: Path) -> MovieData:
        data = data_folder(data, "movie")
        with TemporaryDirectory() as folder:
            Path(folder, "movie_kb.csv").write_text(read_text(data / "movie_kb.csv"), "utf-8")
            (task,) = load_tasks(
                Path(shutil.copy(Path(__file__).with_name("tasks.yml"), folder))
            ).tasks
        goals = list(map(json.loads, read_text(data / "user_goals.jsonl").splitlines()))
        values = json.loads(read_text(data / "slot_values.json"))
        return cls(task, goals, {slot: values[slot] for slot in task.field_index if slot in values})


@dataclass
class _Talk:
    user: User
    said: list[Act]  # as heard, since the bot last chose
    tracked: dict[str, str] = field(default_factory=dict)
    codebook: Codebook = field(default_factory=Codebook)


class MovieEnvironment:
    epoch = Epoch(dialogues=100, updates=100, demonstrations=0)

    def __init__(
        self, data: MovieData, noise: Noise, n_best: NBest = "top", every_goal: bool = False
    ) -> None:
        """With `every_goal`, a batch goes through the goals in turn and does not draw them."""
        self._data, self._noise, self._habits = data, noise, Habits(n_best=n_best)
        self._layout, self._every_goal = Layout([data.task]), every_goal
        self.feature_count = self._layout.feature_count
        self.action_count, self.shape = self._layout.action_count, self._layout.shape

    def reset(self, size: int, rng: np.random.Generator) -> Observation:
        goals, self._chance = self._data.goals, Random(int(rng.integers(2**63)))
        picks = np.arange(size) % len(goals) if self._every_goal else rng.choice(len(goals), size)
        self.users = [User(goals[pick], self._chance) for pick in picks]
        self._talks = [
            _Talk(user, [user.opening], dict(user.opening.informed)) for user in self.users
        ]
        self._controller = Controller([self._data.task], size, self._habits)
        return self._observe()

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, Observation]:
        task, rewards = self._data.task, []
        reply = self._controller.say(0, self._running, self._belief, actions)
        for place, talk in enumerate(self._talks[dialogue] for dialogue in self._running):
            user, before, talk.said = talk.user, talk.user.turns, []
            for act in as_acts(task, self._belief, reply, place, talk.codebook):
                if not user.has_left:
                    self._exchange(talk, act)
            failed = user.has_left and not user.success
            rewards.append(before - user.turns - _COST_OF_FAILURE * failed)
        return np.array(rewards), self._observe()

    def teacher_actions(self) -> np.ndarray:
        return handcrafted_plans(self._data.task, self._belief)

    def success_rate(self) -> float:
        return float(np.mean([user.success for user in self.users]))

    def _exchange(self, talk: _Talk, act: Act) -> None:
        talk.tracked |= act.informed
        said = talk.user.react(
            booking(self._data.task, talk.tracked) if act.intent == "book" else act
        )
        talk.said.append(self._noise.distort(said, self._data.slot_values, self._chance))
        talk.tracked |= talk.said[-1].informed

    def _observe(self) -> Observation:
        task = self._data.task
        self._running = np.flatnonzero([not user.has_left for user in self.users])
        heard = task.silence(len(self._running))
        for place, talk in enumerate(self._talks[dialogue] for dialogue in self._running):
            take_down(task, talk.said, heard, place, talk.codebook)
        self._belief = self._controller.hear(0, self._running, heard)
        return Observation(self._running, *self._layout.observe(0, self._belief))
