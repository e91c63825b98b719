"""The DCDA controller: one belief per task, the task under way, and those left unfinished."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, UserActs
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import (
    Belief,
    Booking,
    drop_question,
    hear,
    is_unfinished,
    say,
)
from rasa_rl_policies.dialogue.tasks import Task

NO_TASK = -1


class Controller:
    """Runs a batch of conversations. A turn is `hear`, an agent's choice, then `say`."""

    def __init__(self, tasks: Sequence[Task], size: int) -> None:
        self.tasks = tasks
        self.beliefs: dict[int, Belief] = {}  # only of tasks that have come up
        self.active = np.full(size, NO_TASK)
        self.resume = np.full(size, NO_TASK)  # the task that the last reply offered to go back to
        self.last_turn = np.zeros((size, len(tasks)), dtype=int)  # 0 for a task not yet raised
        self.unfinished = np.zeros((size, len(tasks)), dtype=bool)

    def belief(self, task: int) -> Belief:
        if task not in self.beliefs:
            self.beliefs[task] = Belief.empty(self.tasks[task], len(self.active))
        return self.beliefs[task]

    def hear(self, task: int, dialogues: np.ndarray, acts: UserActs) -> Belief:
        """Returns the dialogues' updated belief, for an agent to act on and `say` to store."""
        belief = self.belief(task)[dialogues]
        drop_question(belief, self.active[dialogues] != task)
        hear(self.tasks[task], belief, acts)
        self.active[dialogues] = task
        self.last_turn[dialogues, task] = self.last_turn[dialogues].max(axis=1) + 1
        return belief

    def say(self, task: int, dialogues: np.ndarray, belief: Belief, plans: np.ndarray) -> BotActs:
        reply = say(self.tasks[task], belief, plans)
        self.belief(task)[dialogues] = belief
        gave_up = reply.move == Move.GIVE_UP
        unfinished = is_unfinished(self.tasks[task], belief) & ~gave_up
        self.unfinished[dialogues, task] = unfinished
        self.active[dialogues[gave_up]] = NO_TASK

        # The offer to go back is not made twice running, nor while the user weighs up a row.
        ignored = self.resume[dialogues] != NO_TASK
        self.resume[dialogues] = NO_TASK
        done = among(reply.move, Move.WAIT, Move.BOOKED) & ~unfinished
        may_yet_book = (belief.booking == Booking.UNSAID) & bool(self.tasks[task].details)
        has_news = reply.offer | reply.answered.any(axis=1)
        self.offer_to_resume(dialogues[done & ~ignored & ~(has_news & may_yet_book)])
        return reply

    def offer_to_resume(self, dialogues: np.ndarray) -> None:
        """Pick the unfinished task that was left last, if there is one."""
        left_at = self.last_turn[dialogues] * self.unfinished[dialogues]
        self.resume[dialogues] = np.where(left_at.any(axis=1), left_at.argmax(axis=1), NO_TASK)

    def cancel(self, task: int, dialogues: np.ndarray) -> None:
        """Forget the task's values, and offer another unfinished task in its place."""
        self.belief(task)[dialogues] = Belief.empty(self.tasks[task], len(dialogues))
        self.unfinished[dialogues, task] = False
        self.active[dialogues] = NO_TASK
        self.offer_to_resume(dialogues)
