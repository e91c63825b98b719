"""The DCDA controller: one belief per task, the task under way, and those left unfinished."""

from __future__ import annotations

from collections.abc import MutableMapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, UserActs
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, is_unfinished
from rasa_rl_policies.dialogue.hearing import hear
from rasa_rl_policies.dialogue.saying import say
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import NBest, with_n_best
from rasa_rl_policies.dialogue.values import UNSET
from rasa_rl_policies.multitask.carry_over import Pair, links_of, translated

NO_TASK = -1
_links = lru_cache(4)(links_of)


class Habits(NamedTuple):
    """What a config says about how the controller listens."""

    shared: tuple[Pair, ...] = ()
    n_best: NBest = "nlu"


class Memory(NamedTuple):
    """The recurrent agents' states for some of a batch's dialogues."""

    states: dict[str, np.ndarray]  # by network, for the whole batch
    dialogues: np.ndarray
    batch_size: int

    def of(self, network: str, width: int) -> np.ndarray:
        if network not in self.states:
            self.states[network] = np.zeros((self.batch_size, width), dtype=np.float32)
        return self.states[network]


class Controller:
    """Runs a batch of conversations. A turn is `hear`, an agent's choice, then `say`."""

    def __init__(self, tasks: Sequence[Task], size: int, habits: Habits | None = None) -> None:
        self.tasks, self.habits = tasks, habits or Habits()
        self.memories: dict[str, np.ndarray] = {}
        self.beliefs: MutableMapping[int, Belief] = {}  # only of tasks that have come up
        self.active = np.full(size, NO_TASK)
        self.resume = np.full(size, NO_TASK)  # the task that the last reply offered to go back to
        self.last_turn = np.zeros((size, len(tasks)), dtype=int)  # 0 for a task not yet raised
        self.unfinished = np.zeros((size, len(tasks)), dtype=bool)

    def belief(self, task: int) -> Belief:
        if task not in self.beliefs:
            self.beliefs[task] = Belief.empty(self.tasks[task], len(self.active))
        return self.beliefs[task]

    def memory(self, dialogues: np.ndarray) -> Memory:
        return Memory(self.memories, dialogues, len(self.active))

    def hear(
        self, task: int, dialogues: np.ndarray, acts: UserActs, proposed: np.ndarray | None = None
    ) -> Belief:
        """Returns the dialogues' updated belief, for an agent to act on and `say` to store.

        `proposed` stands in for the values that other tasks would carry over.
        """
        belief, switches = self.belief(task)[dialogues], self.active[dialogues] != task
        drop_question(belief, switches)
        if proposed is None and self.habits.shared and switches.any():
            proposed = np.where(switches[:, None], self._proposals(task, dialogues), UNSET)
        acts = with_n_best(self.tasks[task], acts, self.habits.n_best)
        hear(self.tasks[task], belief, acts, proposed)
        self.active[dialogues] = task
        self.last_turn[dialogues, task] = self.last_turn[dialogues].max(axis=1) + 1
        return belief

    def hear_for_later(self, task: int, dialogues: np.ndarray, acts: UserActs) -> None:
        """The task waits among the unfinished ones."""
        self.belief(task)[dialogues] = self.hear(task, dialogues, acts)
        self.unfinished[dialogues, task] = True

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
        if not len(dialogues):
            return
        left_at = self.last_turn[dialogues] * self.unfinished[dialogues]
        self.resume[dialogues] = np.where(left_at.any(axis=1), left_at.argmax(axis=1), NO_TASK)

    def cancel(self, task: int, dialogues: np.ndarray) -> None:
        """Forget the task's values, and offer another unfinished task in its place."""
        self.belief(task)[dialogues] = Belief.empty(self.tasks[task], len(dialogues))
        self.unfinished[dialogues, task] = False
        self.active[dialogues] = NO_TASK
        self.offer_to_resume(dialogues)

    def _proposals(self, task: int, dialogues: np.ndarray) -> np.ndarray:
        """For each field, what the user said in the latest task that shares it."""
        proposed = np.full((len(dialogues), len(self.tasks[task].fields)), UNSET)
        said_at = np.zeros(proposed.shape, dtype=int)
        for link in _links(tuple(self.tasks), self.habits.shared):
            if link.target != task or link.source not in self.beliefs:
                continue
            source, field = self.beliefs[link.source], link.source_field
            values = translated(self.tasks, link, source.values[dialogues, field])
            when = self.last_turn[dialogues, link.source]
            takes = np.isfinite(values) & ~source.carried[dialogues, field]
            takes &= when > said_at[:, link.target_field]
            if field >= self.tasks[link.source].detail_part.start:
                takes &= ~among(source.booking[dialogues], Booking.DECLINED, Booking.DISPUTED)
            proposed[takes, link.target_field] = values[takes]
            said_at[takes, link.target_field] = when[takes]
        return proposed
