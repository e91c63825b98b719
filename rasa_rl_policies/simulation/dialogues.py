"""Simulated users talking to the controller, in arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, UserActs
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.multitask.controller import NO_TASK, Controller, Habits, Memory
from rasa_rl_policies.simulation.users import Users, World

Decider = Callable[[int, Belief, Memory], np.ndarray]
"""Chooses a plan for each dialogue, given a task's index and the beliefs about it."""


class Prompt(NamedTuple):
    """The dialogues whose users have just spoken about one task."""

    task: int
    dialogues: np.ndarray
    acts: UserActs
    belief: Belief


class Dialogues:
    """A batch that steps together: `prompts` wait for `reply`, until none are left."""

    def __init__(
        self,
        tasks: Sequence[Task],
        size: int,
        rng: np.random.Generator,
        world: World | None = None,
        habits: Habits | None = None,
    ) -> None:
        self.users = Users(tasks, size, rng, world or World())
        self.controller = Controller(tasks, size, habits)
        self._listen()

    def play(self, decide: Decider) -> Users:
        while self.prompts:
            self.reply(self.plans_of(decide))
        return self.users

    def plans_of(self, decide: Decider) -> list[np.ndarray]:
        memory = self.controller.memory
        return [
            decide(task, belief, memory(dialogues)) for task, dialogues, _, belief in self.prompts
        ]

    def reply(self, plans: Sequence[np.ndarray]) -> list[BotActs]:
        """Carry out one array of plans for each prompt, and let the users speak again."""
        controller, replies = self.controller, []
        for (task, dialogues, _, belief), said, chosen in zip(self.prompts, self._said, plans):
            replies.append(controller.say(task, dialogues, belief, chosen))
            resumes = controller.resume[dialogues] != NO_TASK
            controller.active[self.users.read(said, replies[-1], belief, resumes)] = NO_TASK
        self._listen()
        return replies

    def _listen(self) -> None:
        controller, self.prompts = self.controller, []
        self._said = self.users.speak(controller.active)
        for said in self._said:
            opening = controller.last_turn[said.dialogues, said.task] == 0
            proposed = self.users.made_up_proposals(said, opening)
            belief = controller.hear(said.task, said.dialogues, said.heard, proposed)
            self.prompts.append(Prompt(said.task, said.dialogues, said.heard, belief))
