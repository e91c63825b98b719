"""A trained system that talks in MultiWOZ's acts."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import data_folder
from benchmarks.multiwoz.acts import ANYTHING_ELSE, Act, as_acts, as_message
from benchmarks.multiwoz.project import write_project
from benchmarks.systems import SYSTEMS, check_names
from benchmarks.training import trained_team
from rasa_rl_policies.components.conversation.state import State
from rasa_rl_policies.dialogue.saying import say
from rasa_rl_policies.evaluation.bots import Control
from rasa_rl_policies.multitask.team import Team
from rasa_rl_policies.simulation.dialogues import Decider


class Session:
    """Messages go through the code that reads them inside Rasa."""

    def __init__(self, team: Team, decide: Decider | None = None) -> None:
        self.team, self._bot = team, Control(decide or team.decide)
        self.reset()

    def reset(self) -> None:
        self._state = State(self.team.task_set, "multiwoz", self.team.habits)

    def respond(self, user_acts: Sequence[Act]) -> list[list[str]]:
        message = as_message(self.team.task_set, user_acts)
        if message is None and any(act[0] == "bye" for act in user_acts):
            return [["bye", "general", "none", "none"]]
        choice = message and self._bot.answer(self._state, message).choice
        if not choice:
            return [list(ANYTHING_ELSE)]
        task, belief, plan = choice
        return as_acts(task, belief, say(task, belief, np.array([plan])), self._state.codebook)


def session(
    data: Path | str, system: str = "dcda-dqn", seed: int = 0, left_at_default: Collection[str] = ()
) -> Session:
    """Trains on our own simulated users, with the tables in the folder `data`."""
    check_names([system], SYSTEMS)
    with TemporaryDirectory() as name:
        folder, policy = Path(name), SYSTEMS[system] | {"random_seed": seed}
        tasks = write_project(data_folder(Path(data), "multiwoz"), folder, left_at_default)
        return Session(trained_team(folder, folder, tasks, policy))
