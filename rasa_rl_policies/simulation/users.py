"""Simulated users with one to three tasks each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rasa_rl_policies.dialogue.acts import BotActs, Move, Signal, UserActs
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.trust import WILD_GUESS, with_n_best
from rasa_rl_policies.dialogue.values import UNSET
from rasa_rl_policies.multitask.carry_over import Pair, field_places, links_of, translated
from rasa_rl_policies.multitask.controller import NO_TASK
from rasa_rl_policies.simulation.agenda import Agenda, read_reply, succeeded
from rasa_rl_policies.simulation.chance import Luck
from rasa_rl_policies.simulation.errors import ErrorMix, mishear
from rasa_rl_policies.simulation.goals import Goals, sample_goals
from rasa_rl_policies.simulation.population import Traits, sample_traits
from rasa_rl_policies.simulation.shared_goals import AS_PEOPLE_SHARE, adopt, made_up_proposals
from rasa_rl_policies.simulation.speech import speak

TASKS_PER_GOAL = (0.35, 0.48, 0.17)  # shares of one, two and three tasks, as in MultiWOZ
TAKES_A_DETOUR = 0.15
REFERS_TO_A_SHARED_VALUE = 0.3
SUCCESS_REWARD = 20

ECHO_COST = 0.1  # in turns: saying values back makes a reply longer
_ERROR_FREE_SHARE = 0.3  # of the users, in a rehearsal
_REFERS_IN_A_REHEARSAL = 0.05
_ERROR_STREAM, _PROPOSAL_STREAM = np.uint64(1 << 40), np.uint64(2 << 40)


class World(NamedTuple):
    """The conditions that users meet."""

    error_rate: float = 0.0
    errors: ErrorMix = ErrorMix()
    shared: tuple[Pair, ...] = ()  # slots for which a user's tasks tend to have one value
    # In a rehearsal, error rates range up to `error_rate`. Users also leave for tasks that are not
    # there and bring values from them, so that an agent that practises alone learns to cope.
    rehearsal: bool = False
    confidences: bool = True  # whether the NLU gives more than its top hypothesis


class Speakers(NamedTuple):
    goals: Goals
    traits: Traits
    agendas: Agenda
    meant: UserActs


class Utterances(NamedTuple):
    """Messages that are heard to be about one task."""

    task: int
    dialogues: np.ndarray
    heard: UserActs
    speakers: Speakers | None  # None where they were about another


@dataclass
class _Cast:
    """The users who have one task in their goal."""

    place: np.ndarray  # (dialogues,) each dialogue's entry in the batches below
    goals: Goals
    traits: Traits
    agendas: Agenda


class Users:
    """A batch that steps together: they `speak`, then `read` the replies, until all have left.

    A turn is one user message and the bot's reply. The user's goodbye is not counted.
    """

    def __init__(
        self, tasks: Sequence[Task], size: int, rng: np.random.Generator, world: World
    ) -> None:
        self.tasks, self._rng, self._world = tasks, rng, world
        self.turns = np.zeros(size, dtype=int)
        self.annoyances = np.zeros(size)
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
        self._error_rates = np.full(size, self._world.error_rate)
        if self._world.rehearsal:
            self._error_rates *= rng.random(size) * (rng.random(size) > _ERROR_FREE_SHARE)
        self.shares_a_value = np.zeros(size, dtype=bool)
        if not self._world.rehearsal:
            self._share_values()

    @property
    def reward(self) -> np.ndarray:
        return SUCCESS_REWARD * self.success - self.turns - self.annoyances

    @property
    def current_tasks(self) -> np.ndarray:
        return np.where(self.running, self._queue[:, 0], NO_TASK)

    def errands(self, dialogue: int) -> Iterator[tuple[int, Goals, Agenda]]:
        """Each task of one user's goal, and how far they got with it."""
        for index in self.goal_tasks[dialogue][self.goal_tasks[dialogue] != NO_TASK].tolist():
            cast = self._casts[index]
            yield index, cast.goals[cast.place[[dialogue]]], cast.agendas[cast.place[[dialogue]]]

    def speak(self, active: np.ndarray) -> list[Utterances]:
        """Empty once all have left. `active` is the task that the bot is on, for its NLU."""
        said, current = [], self.current_tasks
        astray = np.full(len(current), NO_TASK)
        for index in np.bincount(current[self.running]).nonzero()[0].tolist():
            dialogues, cast = np.flatnonzero(current == index), self._casts[index]
            task, places = self.tasks[index], cast.place[dialogues]
            goals, traits, agendas = cast.goals[places], cast.traits[places], cast.agendas[places]
            heard = meant = speak(task, goals, traits, agendas, self._arriving[dialogues])
            speakers = Speakers(goals, traits, agendas, meant)
            if self._world.error_rate:
                heard, wrong_task = self._mishear(index, dialogues, speakers, active[dialogues])
                lost = np.flatnonzero(wrong_task != NO_TASK)
                if len(lost):
                    astray[dialogues[lost]] = wrong_task[lost]
                    agendas.patience[lost] -= 2
                    cast.agendas[places[lost]] = agendas[lost]
                    kept = np.flatnonzero(wrong_task == NO_TASK)
                    dialogues, heard = dialogues[kept], heard[kept]
                    speakers = Speakers(goals[kept], traits[kept], agendas[kept], meant[kept])
            if not self._world.confidences:
                heard = with_n_best(task, heard, "top")
            if len(dialogues):
                said.append(Utterances(index, dialogues, heard, speakers))
        for index in np.unique(astray[astray != NO_TASK]).tolist():
            dialogues = np.flatnonzero(astray == index)
            heard = self.tasks[index].silence(len(dialogues))
            heard.signal[:] = Signal.START
            said.append(Utterances(index, dialogues, heard, None))
        self._arriving[:] = False
        return said

    def read(
        self, said: Utterances, reply: BotActs, belief: Belief, resumes: np.ndarray
    ) -> np.ndarray:
        """`resumes` is where the reply ends by offering to go back to another task.

        Returns the dialogues whose users leave, in a rehearsal, for a task that is not there.
        """
        task, dialogues = self.tasks[said.task], said.dialogues
        self.turns[dialogues] += 1
        if said.speakers is None:  # a reply about the wrong task: the user starts theirs again
            self.annoyances[dialogues] += 1
            self._arriving[dialogues] = True
            return dialogues[:0]
        goals, traits, agendas, _ = said.speakers
        annoyed = read_reply(task, goals, traits, agendas, reply)
        self.annoyances[dialogues] += np.maximum(annoyed, _asks_in_vain(belief))
        self.annoyances[dialogues] += ECHO_COST * reply.echoed.any(axis=1)
        agendas.done |= agendas.closing & resumes
        cast = self._casts[said.task]
        cast.agendas[cast.place[dialogues]] = agendas

        self._arriving[dialogues[reply.move == Move.GIVE_UP]] = True
        gives_up = ~agendas.done & (agendas.patience <= 0)
        failed = dialogues[gives_up | (agendas.done & ~succeeded(task, goals, agendas))]
        self.success[failed] = self.running[failed] = False
        return self._move_on(dialogues[agendas.done], dialogues[~agendas.done])

    def made_up_proposals(self, said: Utterances, opening: np.ndarray) -> np.ndarray | None:
        """In a rehearsal, the values that other tasks would carry to this one."""
        if not (said.speakers and self._world.rehearsal and self._world.shared and opening.any()):
            return None
        task, (goals, _, agendas, _) = self.tasks[said.task], said.speakers
        fields = self._shared_fields(task)
        proposed = made_up_proposals(task, goals, fields, Luck(agendas.seed + _PROPOSAL_STREAM))
        return np.where(opening[:, None], proposed, UNSET)

    def _shared_fields(self, task: Task) -> list[int]:
        shared = {slot for pair in self._world.shared for slot in pair}
        return [place for slot, (_, place) in field_places([task]).items() if slot in shared]

    def _cast(self, index: int, everyone: Traits) -> _Cast:
        has_task = (self.goal_tasks == index).any(axis=1)
        task, traits = self.tasks[index], everyone[np.flatnonzero(has_task)]
        goals = sample_goals(task, len(traits), self._rng)
        if self._world.rehearsal and self._world.shared:
            shape = len(goals), len(fields := self._shared_fields(task))
            goals.referred[:, fields] = self._rng.random(shape) < _REFERS_IN_A_REHEARSAL
        return _Cast(
            np.cumsum(has_task) - 1, goals, traits, Agenda.start(task, goals, traits, self._rng)
        )

    def _share_values(self) -> None:
        """Later tasks of a goal take values from earlier ones."""
        links = links_of(self.tasks, self._world.shared)
        for later, earlier in (1, 0), (2, 0), (2, 1):
            for link in links if later < self.goal_tasks.shape[1] else ():
                ends = self.goal_tasks[:, [earlier, later]] == [link.source, link.target]
                shares = self._rng.random(len(ends)) < AS_PEOPLE_SHARE
                dialogues = np.flatnonzero(ends.all(axis=1) & shares)
                source, target = self._casts[link.source], self._casts[link.target]
                values = source.goals.values[source.place[dialogues], link.source_field]
                values, places = translated(self.tasks, link, values), target.place[dialogues]
                done = adopt(
                    self.tasks[link.target], target.goals, places, link.target_field, values
                )
                self.shares_a_value[dialogues[done]] = True
                refers = done & (self._rng.random(len(done)) < REFERS_TO_A_SHARED_VALUE)
                target.goals.referred[places[refers], link.target_field] = True
                target.agendas.wants[places] = target.goals.first[places]

    def _move_on(self, done: np.ndarray, midway: np.ndarray) -> np.ndarray:
        queue = self._queue
        queue[done, :-1] = queue[done, 1:]
        self.running[done] &= queue[done, 0] != NO_TASK
        leaving = midway[self.turns[midway] == self._detour_turn[midway]]
        elsewhere = queue[leaving, 1] != NO_TASK
        queue[leaving[elsewhere], :2] = queue[leaving[elsewhere], 1::-1]
        rehearsal = self._world.rehearsal
        self._arriving[done] = self._arriving[leaving[elsewhere | rehearsal]] = True
        return leaving if rehearsal else leaving[:0]

    def _mishear(
        self, index: int, dialogues: np.ndarray, speakers: Speakers, active: np.ndarray
    ) -> tuple[UserActs, np.ndarray]:
        """What is heard, and the wrong task that it goes to, if any."""
        task, luck = self.tasks[index], Luck(speakers.agendas.seed + _ERROR_STREAM)
        acts = speakers.meant
        heard, strays = mishear(task, acts, self._error_rates[dialogues], self._world.errors, luck)
        # As when serving, a wild guess at another task is no reason to leave the one under way.
        strays &= (heard.sureness >= WILD_GUESS) | (active != index)
        others = len(self.tasks) - 1
        if not others:  # with no task to go to, the message is lost
            lost = np.flatnonzero(strays)
            heard[lost] = task.silence(len(lost))
        wrong_task = (index + 1 + (luck.random(len(acts)) * others).astype(int)) % len(self.tasks)
        return heard, np.where(strays & bool(others), wrong_task, NO_TASK)


def _asks_in_vain(belief: Belief) -> np.ndarray:
    """Asking on when nothing can match annoys the user too, if only once they find out."""
    return (belief.count == 0) & (belief.move == Move.REQUEST) & ~belief.taken_back.any(axis=1)
