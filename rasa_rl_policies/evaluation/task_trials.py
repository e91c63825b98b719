"""Playing task mode's simulated users against a bot, message by message."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from rasa.shared.core.events import ActionExecuted

from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.dialogue.acts import Move, Plan
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.saying import say
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.evaluation.bots import Answer, Bot
from rasa_rl_policies.evaluation.judging import Exchange, judge
from rasa_rl_policies.evaluation.messages import as_message, in_words, simulators_codebook
from rasa_rl_policies.evaluation.records import Line, Record
from rasa_rl_policies.evaluation.scores import user_batches
from rasa_rl_policies.multitask.controller import NO_TASK, Habits
from rasa_rl_policies.simulation.users import Users, Utterances, World


@dataclass
class _Talk:
    state: State  # what the bot has heard and said
    record: Record
    exchanges: list[Exchange] = field(default_factory=list)


def play_tasks(
    bot: Bot, task_set: TaskSet, habits: Habits, world: World, dialogues: int, seed: int
) -> Iterator[Record]:
    """The users are those that `rasa-rl evaluate` has for this seed and number."""
    for first, size, rng in user_batches(dialogues, seed):
        users = Users(task_set.tasks, size, rng, world)
        talks = [
            _Talk(
                State(task_set, f"{seed} {world.error_rate} {n}", habits, simulators_codebook()),
                Record(n, {}, {}),
            )
            for n in range(first, first + size)
        ]
        while spoken := users.speak(np.array([talk.state.active for talk in talks])):
            for said in spoken:
                _answer_all(bot, users, said, [talks[dialogue] for dialogue in said.dialogues])
        for dialogue, talk in enumerate(talks):
            judge(users, dialogue, talk.exchanges, talk.record)
            yield talk.record


def _answer_all(bot: Bot, users: Users, said: Utterances, talks: list[_Talk]) -> None:
    task, meant_tasks = users.tasks[said.task], users.current_tasks[said.dialogues]
    beliefs, plans = Belief.empty(task, len(talks)), np.zeros(len(talks), dtype=int)
    answers = []
    for place, talk in enumerate(talks):
        one = np.array([place])
        message = as_message(talk.state, said.task, said.heard[one])
        answers.append(bot.answer(talk.state, message))
        beliefs[one], plans[place] = _as_read(talk.state, said.task, answers[-1])

        heard, meant = in_words(task, said.heard[one]), users.tasks[meant_tasks[place]].name
        meant = in_words(task, said.speakers.meant[one]) if said.speakers else f"{meant}: ..."
        note = "" if meant == heard else f"Misheard. The user said {meant}"
        talk.record.lines.append(Line(heard, answers[-1].text, note))
        talk.record.events += [message, *map(ActionExecuted, answers[-1].actions)]

    reply, before = say(task, beliefs, plans), users.annoyances[said.dialogues]
    users.read(said, reply, beliefs, np.array([talk.state.resume != NO_TASK for talk in talks]))
    annoyance = users.annoyances[said.dialogues] - before
    asks = said.speakers.meant.asks if said.speakers else np.zeros_like(reply.answered)
    passed_over = (asks & ~reply.answered).any(axis=1)
    for talk, answer, *details in zip(talks, answers, meant_tasks, annoyance, passed_over):
        talk.exchanges.append(Exchange(answer.actions, *details))


def _as_read(state: State, index: int, answer: Answer) -> tuple[Belief, int]:
    """A reply that is not the task's tells its user nothing. If the bot has left the task, they
    bring it up again."""
    task = state.task_set.tasks[index]
    if answer.choice and answer.choice.task is task:
        return answer.choice.belief, answer.choice.plan
    move = Move.WAIT if state.active == index else Move.GIVE_UP
    belief = state.controller.beliefs.get(index) or Belief.empty(task, 1)
    return belief[ONLY], task.plans.index(Plan(False, move))
