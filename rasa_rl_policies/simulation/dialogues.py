"""Whole conversations: simulated users with one to three tasks, talking to the controller."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, UserActs
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.multitask.controller import NO_TASK, Controller
from rasa_rl_policies.simulation.agenda import Agenda, read_reply, succeeded
from rasa_rl_policies.simulation.goals import Goals, sample_goals
from rasa_rl_policies.simulation.population import Traits, sample_traits
from rasa_rl_policies.simulation.speech import speak

TASKS_PER_GOAL = (0.35, 0.48, 0.17)  # shares of one, two and three tasks, as in MultiWOZ
TAKES_A_DETOUR = 0.15
SUCCESS_REWARD = 20

Decider = Callable[[int, Belief], np.ndarray]
"""Chooses a plan for each dialogue, given a task's index and the beliefs about it."""


class Prompt(NamedTuple):
    """The dialogues whose users have just spoken about one task."""

    task: int
    dialogues: np.ndarray
    acts: UserActs
    belief: Belief


@dataclass
class _Cast:
    """The users who have one task in their goal."""

    place: np.ndarray  # (dialogues,) each dialogue's entry in the batches below
    goals: Goals
    traits: Traits
    agendas: Agenda


class Dialogues:
    """A batch that steps together: `prompts` wait for `reply`, until none are left.

    A turn is one user message and the bot's reply. The user's goodbye is not counted.
    """

    def __init__(
        self, tasks: Sequence[Task], size: int, rng: np.random.Generator, rehearsal: bool = False
    ) -> None:
        """In a `rehearsal`, users also leave for tasks that are not there, and come back, so that
        an agent that practises alone learns to pick a task up again."""
        self.tasks, self._rng, self._rehearsal = tasks, rng, rehearsal
        self.controller = Controller(tasks, size)
        self.turns = np.zeros(size, dtype=int)
        self.annoyances = np.zeros(size, dtype=int)
        self.success = np.ones(size, dtype=bool)  # until a task fails
        self.running = np.ones(size, dtype=bool)

        shares = np.array(TASKS_PER_GOAL[: len(tasks)])
        lengths = 1 + rng.choice(len(shares), size, p=shares / shares.sum())
        order = rng.random((size, len(tasks))).argsort(axis=1)[:, : len(shares)]
        self.goal_tasks = np.where(np.arange(len(shares)) < lengths[:, None], order, NO_TASK)
        # The task under way comes first; the last column stays empty.
        self._queue = np.column_stack([self.goal_tasks, np.full(size, NO_TASK)])
        self._arriving = np.ones(size, dtype=bool)
        self._detour_turn = np.where(rng.random(size) < TAKES_A_DETOUR, rng.integers(1, 5, size), 0)
        traits = sample_traits(size, rng)
        self._casts = [self._cast(index, traits) for index in range(len(tasks))]
        self._waiting: list[tuple[Goals, Traits, Agenda]] = []
        self.prompts = self._next_prompts()

    @property
    def reward(self) -> np.ndarray:
        return SUCCESS_REWARD * self.success - self.turns - self.annoyances

    def play(self, decide: Decider) -> Dialogues:
        while self.prompts:
            self.reply([decide(prompt.task, prompt.belief) for prompt in self.prompts])
        return self

    def reply(self, plans: Sequence[np.ndarray]) -> list[BotActs]:
        """Carry out one array of plans for each prompt, and let the users speak again."""
        replies = []
        for prompt, users, chosen in zip(self.prompts, self._waiting, plans):
            task, dialogues = self.tasks[prompt.task], prompt.dialogues
            goals, traits, agendas = users
            replies.append(self.controller.say(prompt.task, dialogues, prompt.belief, chosen))
            annoyed = read_reply(task, goals, traits, agendas, replies[-1])
            self.annoyances[dialogues] += np.maximum(annoyed, _asks_in_vain(prompt.belief))
            self.turns[dialogues] += 1
            agendas.done |= agendas.closing & (self.controller.resume[dialogues] != NO_TASK)
            cast = self._casts[prompt.task]
            cast.agendas[cast.place[dialogues]] = agendas

            self._arriving[dialogues[replies[-1].move == Move.GIVE_UP]] = True
            gives_up = ~agendas.done & (agendas.patience <= 0)
            failed = dialogues[gives_up | (agendas.done & ~succeeded(task, goals, agendas))]
            self.success[failed] = self.running[failed] = False
            self._move_on(dialogues[agendas.done], dialogues[~agendas.done])
        self.prompts = self._next_prompts()
        return replies

    def _cast(self, index: int, everyone: Traits) -> _Cast:
        has_task = (self.goal_tasks == index).any(axis=1)
        task, traits = self.tasks[index], everyone[np.flatnonzero(has_task)]
        goals = sample_goals(task, len(traits), self._rng)
        return _Cast(
            np.cumsum(has_task) - 1, goals, traits, Agenda.start(task, goals, traits, self._rng)
        )

    def _move_on(self, done: np.ndarray, midway: np.ndarray) -> None:
        queue = self._queue
        queue[done, :-1] = queue[done, 1:]
        self.running[done] &= queue[done, 0] != NO_TASK
        leaving = midway[self.turns[midway] == self._detour_turn[midway]]
        elsewhere = queue[leaving, 1] != NO_TASK
        queue[leaving[elsewhere], :2] = queue[leaving[elsewhere], 1::-1]
        if self._rehearsal:
            self.controller.active[leaving] = NO_TASK
        else:
            leaving = leaving[elsewhere]
        self._arriving[done] = self._arriving[leaving] = True

    def _next_prompts(self) -> list[Prompt]:
        prompts, self._waiting = [], []
        current = np.where(self.running, self._queue[:, 0], NO_TASK)
        for index in np.unique(current[self.running]).tolist():
            dialogues, cast = np.flatnonzero(current == index), self._casts[index]
            places = cast.place[dialogues]
            users = cast.goals[places], cast.traits[places], cast.agendas[places]
            acts = speak(self.tasks[index], *users, self._arriving[dialogues])
            belief = self.controller.hear(index, dialogues, acts)
            prompts.append(Prompt(index, dialogues, acts, belief))
            self._waiting.append(users)
        self._arriving[:] = False
        return prompts


def _asks_in_vain(belief: Belief) -> np.ndarray:
    """Asking on when nothing can match annoys the user too, if only once they find out."""
    return (belief.count == 0) & (belief.move == Move.REQUEST) & ~belief.taken_back.any(axis=1)
