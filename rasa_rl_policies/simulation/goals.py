"""What simulated users want from one task."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

import numpy as np

from rasa_rl_policies.dialogue.batch import Batch
from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.tables import Table
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, MINUTES_PER_DAY, Kind
from rasa_rl_policies.simulation.chance import pick_one, pick_some

CARES_ABOUT_COLUMN = 0.65
MOST_WISHES = 4  # besides the required ones; no goal of MultiWOZ has more
KNOWS_THE_NAME = 0.12
WANTS_BOOKING = 0.55
FIRST_CHOICE_FAILS = 0.2
CHANGES_A_WISH = 0.1
CHANGES_A_DETAIL = 0.15
BACKS_OUT = 0.05
QUESTIONS_PER_GOAL = 1.3
_TRIES_FOR_FAILING_CHOICE = 4
FREE_TEXTS = 20
_QUARTER_HOUR = 15
_SOME_DATES = date(2030, 5, 1).toordinal(), date(2030, 5, 28).toordinal()


@dataclass
class Goals(Batch):
    values: np.ndarray  # (n, fields) the final wishes and details; ANY where the user has none
    first: np.ndarray  # (n, fields) what the user starts out asking for
    questions: np.ndarray  # (n, columns)
    books: np.ndarray  # (n,)
    backs_out: np.ndarray  # (n,) starts a booking, and then wants none
    referred: np.ndarray  # (n, fields) first given as "the same" as another task's


def sample_goals(task: Task, size: int, rng: np.random.Generator) -> Goals:
    """Each goal is drawn from a row, so its final wishes always have a match."""
    values = np.full((size, len(task.fields)), ANY)
    books = rng.random(size) < (WANTS_BOOKING if task.table else 1) * bool(task.details)
    for field, detail in enumerate(task.details, task.detail_part.start):
        values[books, field] = detail_values(detail, size, rng)[books]
    if task.table:
        values[:, task.lookup_part] = _wishes(task, task.table, size, rng)
    for pair in task.alternatives:
        both = np.flatnonzero(np.isfinite(values[:, pair]).all(axis=1))
        values[both, rng.choice(pair, len(both), p=[0.35, 0.65])] = ANY

    first = values.copy()
    if task.table and task.search_part.stop:
        _vary_first_wishes(task, task.table, first, rng)
    reads_back = task.spec.confirm != "none"  # which is when users think again
    if task.details and reads_back:
        changers = np.flatnonzero(books & (rng.random(size) < CHANGES_A_DETAIL))
        chosen = pick_one(np.isfinite(values[changers, task.detail_part]), rng)
        for place, detail in enumerate(task.details):
            changing = changers[chosen[:, place]]
            first[changing, task.detail_part.start + place] = detail_values(
                detail, len(changing), rng
            )
    backs_out = books & (rng.random(size) < BACKS_OUT * reads_back)
    questions = _questions(task, values, books, rng)
    return Goals(
        values, first, questions, books & ~backs_out, backs_out, np.zeros(values.shape, bool)
    )


def _wishes(task: Task, table: Table, size: int, rng: np.random.Generator) -> np.ndarray:
    cells = table.codes[:, rng.integers(table.size, size=size)].T
    searchable = ~np.isnan(cells) & (np.arange(cells.shape[1]) < task.search_part.stop)
    for field, column in enumerate(task.fields[task.search_part]):
        if column.is_yes_no:  # nobody insists on a hotel without parking
            searchable[:, field] &= cells[:, field] == column.parse("yes")
        if column.kind is Kind.TIME and column.spec.compare:
            round_off = np.floor if column.spec.compare == "at_least" else np.ceil
            cells[:, field] = round_off(cells[:, field] / _QUARTER_HOUR) * _QUARTER_HOUR
    cares = (rng.random(cells.shape) < CARES_ABOUT_COLUMN) | pick_one(searchable, rng)
    cares = pick_some(cares & searchable, np.full(size, MOST_WISHES), rng)
    cares |= task.required[task.lookup_part] & searchable

    by_name = rng.random(size) < KNOWS_THE_NAME * (not task.required.any())
    by_name |= ~cares.any(axis=1) & (table.size > 1)
    cares[by_name] = False
    cares[by_name, task.key_field] = True
    return np.where(cares, cells, ANY)


def _vary_first_wishes(
    task: Task, table: Table, first: np.ndarray, rng: np.random.Generator
) -> None:
    """Some users start with one other value: it finds nothing, or they think better of it."""
    draw = rng.random(len(first))
    changes_mind = draw > 1 - CHANGES_A_WISH
    waiting = np.flatnonzero((draw < FIRST_CHOICE_FAILS) | changes_mind)
    for _ in range(_TRIES_FOR_FAILING_CHOICE):
        wishes = first[waiting, task.lookup_part]
        chosen = pick_one(np.isfinite(wishes[:, task.search_part]), rng)
        for field, column in enumerate(task.fields[task.search_part]):
            if not column.is_yes_no and chosen[:, field].any():
                wishes[chosen[:, field], field] = rng.choice(
                    table.distinct(field), chosen[:, field].sum()
                )
        suits = (table.count(wishes) > 0) == changes_mind[waiting]
        first[waiting[suits], task.lookup_part] = wishes[suits]
        waiting = waiting[~suits]


def detail_values(detail: Column, size: int, rng: np.random.Generator) -> np.ndarray:
    if detail.kind is Kind.TIME:
        low, high = detail.bounds or (0, MINUTES_PER_DAY - 1)
        return low + _QUARTER_HOUR * rng.integers(int(high - low) // _QUARTER_HOUR + 1, size=size)
    if detail.is_quantity:
        low, high = detail.bounds or (_SOME_DATES if detail.kind is Kind.DATE else (1, 8))
        return low + rng.integers(int(high - low) + 1, size=size)
    return rng.integers(len(detail.choices) or FREE_TEXTS, size=size).astype(float)


def _questions(
    task: Task, values: np.ndarray, books: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Users ask about what the offer does not say and they did not choose."""
    unsaid = [column.source not in (*task.mention, task.spec.key) for column in task.columns]
    askable = np.tile(np.array(unsaid, dtype=bool), (len(values), 1))
    askable[:, task.lookup_part] &= values[:, task.lookup_part] == ANY
    return pick_some(askable, np.maximum(rng.poisson(QUESTIONS_PER_GOAL, len(values)), ~books), rng)
