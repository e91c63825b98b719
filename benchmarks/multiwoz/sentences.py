"""The generated NLU on what people wrote in MultiWOZ's validation dialogues."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rasa.core.agent import Agent
from rasa.shared.core.events import UserUttered

from benchmarks.multiwoz.acts import columns_of
from rasa_rl_policies.components.conversation.listening import listen
from rasa_rl_policies.components.conversation.state import State
from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.files.text_files import read_text
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.dialogue.values import fold, format_time, parse_time

_TOKENISED = re.compile(r" (?=n't\b|'(m|s|d|ll|ve|re)\b|[.,?!])")


class Reading(NamedTuple):
    """Values are by column. The labels are MultiWOZ's crowd workers' and ConvLab's authors'."""

    text: str
    is_first: bool
    is_held_out: bool
    task: str
    values: dict[str, str]
    heard_task: str | None
    heard_values: dict[str, str]

    @property
    def has_task(self) -> bool:
        return self.task == self.heard_task

    @property
    def has_all(self) -> bool:
        return self.has_task and self.values.items() <= self.heard_values.items()

    @property
    def is_exact(self) -> bool:
        return self.has_task and self.values == self.heard_values


def read_sentences(agent: Agent, task_set: TaskSet, dialogues: Path) -> Iterator[Reading]:
    """Each user turn that is labelled with one task. A later turn is heard after the labelled
    values of the earlier ones, but with no question standing. Every second dialogue is held out."""
    for number, line in enumerate(read_text(dialogues).splitlines()):
        turns = [turn for turn in json.loads(line)["turns"] if turn["speaker"] == "user"]
        state = State(task_set, str(number))
        for place, turn in enumerate(turns):
            tasks = {act[1].lower() for act in turn["acts"]} & task_set.index.keys()
            if len(tasks) == 1:
                text, task = _TOKENISED.sub("", turn["text"]), tasks.pop()
                labelled = _labelled(task_set, task, turn["acts"])
                values = {field.name: _plain(field, value) for field, value in labelled.items()}
                heard = _heard(agent, state, text)
                yield Reading(text, place == 0, number % 2 == 1, task, values, *heard)
                _take_as_said(state, task_set.index[task], labelled, place)


def _labelled(task_set: TaskSet, name: str, acts: list[Any]) -> dict[Column, str]:
    task = task_set.tasks[task_set.index[name]]
    columns, fields = columns_of(task), {field.name: field for field in task.fields}
    return {
        fields[columns[slot]]: value
        for intent, _, slot, value in acts
        if intent == "Inform"
        and columns.get(slot) in fields
        and "care" not in value
        and value != "none"
    }


def _take_as_said(state: State, index: int, values: dict[Column, str], turn: int) -> None:
    controller, task = state.controller, state.task_set.tasks[index]
    controller.active[0], controller.last_turn[0, index] = index, turn + 1
    for field, value in values.items():
        code = state.codebook.encode(field, value)
        controller.belief(index).values[0, task.field_index[field.name]] = code


def _heard(agent: Agent, state: State, text: str) -> tuple[str | None, dict[str, str]]:
    parsed = asyncio.run(agent.parse_message(text))
    heard = listen(state, UserUttered(text, parsed["intent"], parsed["entities"], parsed))
    if not (heard and heard.understood):
        return None, {}
    task = state.task_set.tasks[heard.task]
    return task.name, {
        field.name: _plain(field, state.codebook.decode(field, code) or "")
        for field, code in zip(task.fields, heard.understood.acts.values[0])
        if np.isfinite(code)
    }


def _plain(column: Column, value: str) -> str:
    """Labels and tables differ in spacing, apostrophes, articles and leading zeros."""
    minutes = parse_time(value) if ":" in value else None
    text = fold(value).removeprefix("the ") if minutes is None else format_time(minutes)
    return "yes" if column.is_yes_no and text == "free" else re.sub(r"\W", "", text)
