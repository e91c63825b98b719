"""Playing logged turns through the state machine, where no snapshot tells their outcome."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rasa_rl_policies.components.conversation.booking import awaited_task, booking_outcome
from rasa_rl_policies.components.conversation.heard import Topic
from rasa_rl_policies.components.conversation.history import Turn
from rasa_rl_policies.components.conversation.listening import listen
from rasa_rl_policies.components.conversation.speaking import side_reply, take_turn, task_reply
from rasa_rl_policies.components.conversation.state import ONLY, State
from rasa_rl_policies.dialogue.acts import Move, Plan
from rasa_rl_policies.dialogue.belief import Belief, Booking
from rasa_rl_policies.dialogue.hearing import hear
from rasa_rl_policies.dialogue.masks import why_forbidden
from rasa_rl_policies.dialogue.tasks import Task, TaskSet
from rasa_rl_policies.dialogue.values import TAKEN_BACK, UNSET, fold
from rasa_rl_policies.language.replies import Phrases
from rasa_rl_policies.language.responses import (
    ANYTHING_ELSE,
    UNAVAILABLE,
    all_responses,
    move_act,
    response_name,
    slot_name,
    task_responses,
)


class Replayer:
    """Plays logged turns, from a tracker or a story, through the state machine."""

    def __init__(self, task_set: TaskSet) -> None:
        self._tasks = task_set.tasks
        booking_actions = {action for task in self._tasks for action in task.spec.actions}
        self.own_actions = {*all_responses(task_set), *booking_actions}

    def replay(
        self,
        state: State,
        turn: Turn,
        on_decision: Callable[[Task, Belief, int], None] = lambda task, belief, plan: None,
    ) -> str | None:
        """Returns what is wrong with the turn, if our policies could not have played it."""
        ours = [action for action in turn.actions if action in self.own_actions]
        is_answered = ours and UNAVAILABLE not in ours
        heard = listen(state, turn.message) if turn.message and is_answered else None
        problem = None
        if heard and heard.topic == Topic.TURN:
            task, belief = self._tasks[heard.task], take_turn(state, heard)
            plan, problem = _logged_plan(task, belief, ours, turn.slots)
            if plan is None:
                state.controller.belief(heard.task)[ONLY] = belief
                state.forget_questions()
            else:
                on_decision(task, belief[ONLY], plan)
                expected = task_reply(state, heard, belief, plan).actions
                problem = _difference(ours, expected + _outcome(state, turn))
        elif heard:
            problem = _difference(ours, side_reply(state, heard).actions + _outcome(state, turn))
        elif turn.message and not ours:
            state.forget_questions()
        take_slots(state, turn)
        return problem


def take_slots(state: State, turn: Turn) -> None:
    """Honour the tasks' slots that other actions set or reset."""
    if turn.reset:
        state.out_of_reach, state.amending = {}, {}
        for index in list(state.controller.beliefs):
            state.controller.cancel(index, ONLY)
    for index, task in enumerate(state.task_set.tasks if turn.slots else ()):
        if task.name in state.out_of_reach:
            continue
        given = {
            f: turn.slots[slot_name(task, f.name)]
            for f in task.fields
            if slot_name(task, f.name) in turn.slots
        }
        if not given:
            continue
        belief, acts = state.controller.belief(index), task.silence(1)
        shown = Phrases(task, belief, state.codebook).column_slots()
        for column, value in given.items():
            if fold(str(value)) != fold(str(shown[slot_name(task, column.name)])):
                code = TAKEN_BACK if value is None else state.codebook.encode(column, str(value))
                acts.values[0, task.field_index[column.name]] = code
        if (acts.values != UNSET).any() and belief.booking[0] != Booking.MADE:
            # The user has not asked to book, nor agreed to these values.
            booking = belief.booking.copy()
            hear(task, belief, acts)
            belief.booking = booking
            belief.move[belief.move == Move.READ_BACK] = Move.WAIT


def _outcome(state: State, turn: Turn) -> list[str]:
    """The reply after a booking action. A story need not log the reference that it returned."""
    task = awaited_task(state)
    if task is None:
        return []
    done = {response_name(task, "booked"), response_name(task, "booking_cancelled")}
    assumed = {slot_name(task, "reference"): not done.isdisjoint(turn.actions)}
    return booking_outcome(state, assumed | turn.slots).actions


def _difference(logged: list[str], expected: list[str]) -> str | None:
    # A story need not spell out the note that comes with carried values.
    if logged in (expected, [action for action in expected if not action.endswith("_carried")]):
        return None
    return f"the reply here would be {', '.join(expected)}, not {', '.join(logged)}"


def _logged_plan(
    task: Task, belief: Belief, actions: list[str], slots: dict[str, Any]
) -> tuple[int | None, str | None]:
    """The plan that these actions carry out, or why there is none."""
    offer = response_name(task, "offer") in actions
    plan = Plan(offer, Move.WAIT)
    for candidate in task.plans:
        name = response_name(task, move_act(task, candidate.move, candidate.field))
        if name in actions or (candidate.move == Move.BOOKED and {*task.spec.actions} & {*actions}):
            plan = candidate._replace(offer=offer, echo=response_name(task, "echo") in actions)
    named = ", ".join(actions)
    if plan not in task.plans:
        return None, f"{named} cannot be one reply"
    speaks_for_task = {*task_responses(task), *task.spec.actions}.intersection(actions)
    only_closes = actions == [ANYTHING_ELSE] or actions[0].endswith("_resume")
    if not speaks_for_task and not only_closes:
        return None, f"the message goes to the task '{task.name}', which cannot reply {named}"
    if offer or belief.offered[0]:
        problem = _pin_row(task, belief, slots)
        if problem:
            return None, problem
    reason = why_forbidden(task, belief, task.plans.index(plan))
    return (
        (None, f"{named} is not possible: {reason}") if reason else (task.plans.index(plan), None)
    )


def _pin_row(task: Task, belief: Belief, slots: dict[str, Any]) -> str | None:
    """Slots logged with an offer say which row it was. They have to agree with the table."""
    claims = {c.name: slots.get(slot_name(task, c.name)) for c in task.columns}
    claims = {name: fold(str(value)) for name, value in claims.items() if value is not None}
    if not claims or task.table is None or belief.count[0] == 0:
        return None
    matches = task.table.matching_rows(belief.values[0, task.lookup_part])
    candidates = () if belief.offered[0] else matches
    for row in (belief.row[0], *candidates):
        if all(fold(task.table.cells[name][row]) == value for name, value in claims.items()):
            belief.row[0] = row
            return None
    stated = ", ".join(f"{name} '{slots[slot_name(task, name)]}'" for name in claims)
    return f"{task.spec.table} has no row with {stated} that fits the conversation"
