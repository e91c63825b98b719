"""A trained model of either mode, and the simulated users who can talk to it through Rasa."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rasa.core.test import test as rasa_test
from rasa.shared.importers.rasa import RasaFileImporter

from rasa_rl_policies.evaluation.bots import RasaBot
from rasa_rl_policies.evaluation.deviations import KINDS_IN_DOUBT
from rasa_rl_policies.evaluation.ensemble import Ensemble
from rasa_rl_policies.evaluation.playback import Playback
from rasa_rl_policies.evaluation.records import Record
from rasa_rl_policies.evaluation.story_scores import read_deviations
from rasa_rl_policies.evaluation.story_trials import play_stories
from rasa_rl_policies.evaluation.task_trials import play_tasks
from rasa_rl_policies.multitask.carry_over import Pair
from rasa_rl_policies.simulation.users import World
from rasa_rl_policies.storage.team import team_in_model


class Trials:
    def __init__(self, model: Path, stories: Path) -> None:
        self.team, self.ensemble = team_in_model(model), Ensemble.load(model)
        self._stories = stories

    def play(
        self,
        dialogues: int,
        seed: int,
        error_rate: float,
        shared: tuple[Pair, ...] | None = None,
        as_story: bool = False,
    ) -> Iterable[Record]:
        """`shared` are the slots whose values a user repeats; by default, those that the model
        carries over. With `as_story`, messages have no confidences, as no story could hold them."""
        np.random.seed(seed % 2**32)  # by which Rasa picks among the variants of a response
        if self.team:
            task_set, habits = self.team.task_set, self.team.habits
            shared = habits.shared if shared is None else shared
            world = World(error_rate, shared=shared, confidences=not as_story)
            bot = RasaBot(self.ensemble, task_set)
            return play_tasks(bot, task_set, habits, world, dialogues, seed)
        deviations = read_deviations(self._stories, self.ensemble.domain, seed)
        kinds = [kind for kind in deviations.kinds if not (as_story and kind in KINDS_IN_DOUBT)]
        playback, error_rate = Playback(self.ensemble), 0 if as_story else error_rate
        played = list(play_stories(playback, deviations, kinds, dialogues, error_rate))
        over_all_kinds = np.linspace(0, len(played) - 1, min(dialogues, len(played)))
        return [played[round(place)] for place in over_all_kinds]

    def test_actions(self, tests: Path) -> list[bool]:
        """Whether each action of the test stories is predicted, as `rasa test core` counts them."""
        if not RasaFileImporter(training_data_paths=[str(tests)]).get_stories().story_steps:
            return []
        testing = rasa_test(str(tests), self.ensemble.agent, disable_plotting=True)
        return [step["action"] == step["predicted"] for step in asyncio.run(testing)["actions"]]
