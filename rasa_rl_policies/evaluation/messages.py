"""A simulated user's acts as an NLU would hand them to Rasa, and as words to read."""

from __future__ import annotations

from typing import Any

import numpy as np
from rasa.shared.core.events import UserUttered

from rasa_rl_policies.components.conversation.state import State
from rasa_rl_policies.dialogue.acts import Signal, UserActs
from rasa_rl_policies.dialogue.columns import Codebook, Column
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, ANY_TEXT, UNSET, Kind
from rasa_rl_policies.language.mentions import NAMED_COLUMN, NAMED_TASK
from rasa_rl_policies.simulation.goals import FREE_TEXTS, Goals


def simulators_codebook() -> Codebook:
    """One that gives the users' free texts the codes that they have in the simulator."""
    return Codebook([_free_text(code) for code in range(FREE_TEXTS)])


def as_message(state: State, index: int, acts: UserActs) -> UserUttered:
    """For a batch of one. A user who turns to another task names it."""
    task, signal = state.task_set.tasks[index], Signal(acts.signal[0])
    entities: list[dict[str, Any]] = [
        {"entity": NAMED_COLUMN, "value": name} for name in _asked(task, acts.asks[0])
    ]
    act = "request" if entities else "inform"
    for place, field in enumerate(task.fields):
        hypotheses = (acts.values[0, place], acts.confidence[0, place]), (acts.rivals[0, place], 0)
        entities += [
            {"entity": field.name, "value": _text(field, code), "confidence_entity": float(score)}
            | {"start": 2 * place + 1, "end": 2 * place + 2}  # rivals share a span
            for code, score in hypotheses
            if code != UNSET
        ]

    intents = state.task_set.intents
    agrees_to_resume = signal == Signal.START and state.resume == index
    if signal == Signal.START:
        intent = intents.affirm if agrees_to_resume else task.intent
    else:
        intent = getattr(intents, signal.name.lower() if signal else act)
    if state.active != index and not agrees_to_resume:
        entities.append({"entity": NAMED_TASK, "value": task.name})
    sureness = float(acts.sureness[0])
    ranking = [{"name": intent, "confidence": sureness}]
    if sureness < 1:
        other = intents.request if intent == intents.inform else intents.inform
        ranking.append({"name": other, "confidence": min(sureness, 1 - sureness)})
    parsed = {"intent": ranking[0], "intent_ranking": ranking, "entities": entities}
    return UserUttered(f"/{intent}", ranking[0], entities, parsed)


def in_words(task: Task, acts: UserActs) -> str:
    """For a batch of one: "restaurant: deny, day Friday, phone?"."""
    signal = [Signal(acts.signal[0]).name.lower()] if acts.signal[0] else []
    questions = [f"{name}?" for name in _asked(task, acts.asks[0])]
    parts = [*signal, *_values(task, acts.values[0], acts.values[0] != UNSET), *questions]
    return f"{task.name}: {', '.join(parts) or 'nothing intelligible'}"


def goal_in_words(task: Task, goals: Goals) -> str:
    """For a batch of one."""
    wanted = np.isfinite(goals.values[0])
    wanted[task.detail_part] &= goals.books[0]
    questions = [f"{name}?" for name in _asked(task, goals.questions[0])]
    parts = [*_values(task, goals.values[0], wanted), *questions, *["book"] * int(goals.books[0])]
    return f"{task.name}: {', '.join(parts)}"


def _asked(task: Task, asks: np.ndarray) -> list[str]:
    return [column.name for column, asked in zip(task.columns, asks) if asked]


def _values(task: Task, codes: np.ndarray, shown: np.ndarray) -> list[str]:
    pairs = (pair for pair, show in zip(zip(task.fields, codes), shown) if show)
    return [f"{field.name} {_text(field, code) or 'to change'}" for field, code in pairs]


def _text(field: Column, code: float) -> str | None:
    if not np.isfinite(code):
        return ANY_TEXT if code == ANY else None
    return _free_text(int(code)) if field.kind is Kind.TEXT else field.format(code)


def _free_text(code: int) -> str:
    return f"text {code}"
