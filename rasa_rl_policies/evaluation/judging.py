"""What a simulated user got of their goal, and why not the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rasa_rl_policies.dialogue.tables import NO_ROW
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.evaluation.messages import goal_in_words
from rasa_rl_policies.evaluation.records import Counts, Record
from rasa_rl_policies.simulation.agenda import Agenda, is_right_row, succeeded
from rasa_rl_policies.simulation.goals import Goals
from rasa_rl_policies.simulation.users import SUCCESS_REWARD, Users

_REPLIES_IN_A_LOOP = 3


class Exchange(NamedTuple):
    actions: list[str]
    task: int  # that the user meant
    annoyance: float
    passed_over_a_question: bool


def judge(users: Users, dialogue: int, exchanges: Sequence[Exchange], record: Record) -> None:
    """Fills in the record. A dialogue ends with its first failed task, so later ones count for
    nothing."""
    wishes = []
    for index, goals, agenda in users.errands(dialogue):
        task, own = users.tasks[index], [turn for turn in exchanges if turn.task == index]
        wishes.append(goal_in_words(task, goals))
        if agenda.done[0] or index == exchanges[-1].task:
            record.parts[task.name] = counts = _counts(task, goals, agenda, own)
            if not counts["success"]:
                record.cause = _cause(task, goals, agenda, own)
    parts = list(record.parts.values())
    record.goal = "; ".join(wishes)
    record.counts = {name: sum(part[name] for part in parts) for name in parts[0]} | {
        "success": int(users.success[dialogue]),
        "completion": min(part["completion"] for part in parts),
        "turns": int(users.turns[dialogue]),
        "reward": float(users.reward[dialogue]),
    }


def _counts(task: Task, goals: Goals, agenda: Agenda, exchanges: Sequence[Exchange]) -> Counts:
    success = int(agenda.done[0] and succeeded(task, goals, agenda)[0])
    given = agenda.answer_rows[0] != NO_ROW
    right = given & (agenda.answer_rows[0] == agenda.row[0]) & is_right_row(task, goals, agenda.row)
    return {
        "success": success,
        "completion": int(agenda.done[0]),
        "bookings_wanted": int(goals.books[0]),
        "bookings_right": int(goals.books[0] and agenda.booked_right[0]),
        "facts_wanted": int(goals.questions.sum()),
        "facts_given": int(given.sum()),
        "facts_right": int((right & goals.questions[0]).sum()),
        "turns": len(exchanges),
        "reward": float(SUCCESS_REWARD * success - sum(1 + turn.annoyance for turn in exchanges)),
    }


def _cause(task: Task, goals: Goals, agenda: Agenda, exchanges: Sequence[Exchange]) -> str:
    on_right_row = is_right_row(task, goals, agenda.row)[0]
    if not on_right_row and (agenda.done[0] or agenda.booked[0]):
        return "wrong row"
    if agenda.booked[0] and not (goals.books[0] and agenda.booked_right[0]):
        return "wrong booking"
    replies = [turn.actions[-1:] for turn in exchanges]
    streaks = (replies[at : at + _REPLIES_IN_A_LOOP] for at in range(len(replies)))
    if not agenda.done[0] and any(s == s[:1] * _REPLIES_IN_A_LOOP for s in streaks):
        return "loop"
    if agenda.done[0] or exchanges[-1].passed_over_a_question:
        return "unanswered"
    return "user gave up"
