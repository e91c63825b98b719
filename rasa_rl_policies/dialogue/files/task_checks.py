"""The mistakes that a tasks file can hold, each with its keys and its fix."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.limits import MOST_FIELDS
from rasa_rl_policies.dialogue.mistakes import suggest
from rasa_rl_policies.dialogue.spec import TaskSpec, TasksSpec
from rasa_rl_policies.dialogue.tasks import Task, table_columns
from rasa_rl_policies.dialogue.values import Kind, identifier, parse_number, parse_time

PLACEHOLDER = re.compile(r"\{(\w*)\}")
_PLACEHOLDERS = {
    "phrase": ("value", "amount", "noun"),
    "wish": ("value", "amount", "noun"),
    "answer": ("value", "amount", "name"),
}
_BOOKING_SLOTS = ("reference", "refusal", "booking_key", "booking_id", "amends")

Problem = tuple[list[str], str]


def structure_problems(name: str, spec: TaskSpec) -> Iterator[Problem]:
    if not identifier(name):
        yield [], "a task's name needs a letter in it. Rename it."
    if spec.table and not spec.key:
        yield ["key"], "a task with a table needs the column that names a row. Add 'key: name'."
    if not spec.table and table_columns(spec):
        yield ["table"], "the task names columns but no table. Add 'table: your_file.csv'."
    if not spec.table and not spec.booking:
        yield [], "the task has nothing to do. Give it a 'table', a 'booking' or both."
    for key in ("action", "books"):
        if getattr(spec, key) and not spec.booking:
            yield [key], "the task books nothing. Add 'booking' with its details."
    for key in ("change_action", "cancel_action"):
        if getattr(spec, key) and not spec.action:
            yield [key], "the bookings are made by no action. Add 'action' too."
    if len(spec.search) + len(spec.booking) > MOST_FIELDS:
        yield [], f"has more than the limit of {MOST_FIELDS} search columns and booking details."
    if "://" in (spec.table or ""):
        yield ["table"], "put the URL in an environment variable, and name that in 'database_env'."
    yield from placeholder_problems("books", spec.books, ("name",))


def table_problems(spec: TaskSpec, cells: dict[str, list[str]]) -> Iterator[Problem]:
    for key in ("key", "search", "answer", "mention"):
        for name in [spec.key] if key == "key" else getattr(spec, key) or []:
            if name not in cells:
                yield [key], f"{spec.table} has no column '{name}'. {suggest(name, cells)}"
            elif key == "search" and not any(cells[name]):
                yield [key], f"column '{name}' of {spec.table} is empty. Fill it or leave it out."
    if spec.key and "" in cells[spec.key]:
        row = cells[spec.key].index("") + 1
        yield ["key"], f"row {row} of {spec.table} has no {spec.key}. Fill it in or remove the row."


def reference_problems(spec: TaskSpec) -> Iterator[Problem]:
    for name in spec.required:
        if name not in spec.search:
            yield ["required"], f"'{name}' is not under 'search'. {suggest(name, spec.search)}"
    columns = table_columns(spec)
    for name in spec.booking:
        if name in columns:
            yield ["booking", name], "the task already uses a column of this name. Rename it."
    known = [*columns, *spec.booking]
    for name, column in spec.columns.items():
        if name not in known:
            yield ["columns", name], f"the task does not use this column. {suggest(name, known)}"
        group = spec.booking if name in spec.booking else spec.search
        others = [other for other in group if other != name]
        if column.instead_of and (name not in group or column.instead_of not in others):
            problem = "pair two search columns or two booking details."
            yield ["columns", name, "instead_of"], f"{problem} {suggest(column.instead_of, others)}"


def column_problems(task: Task, column: Column) -> Iterator[Problem]:
    spec = column.spec
    is_quantity = column.is_quantity
    if spec.compare and (column.name not in task.spec.search or column.name == task.spec.key):
        yield ["compare"], "only a search column other than the key is compared. Remove this."
    if spec.compare and not is_quantity:
        cells = [cell for cell in task.cells[column.name] if cell]
        parse = max(parse_number, parse_time, key=lambda p: sum(p(c) is not None for c in cells))
        odd = next((cell for cell in cells if parse(cell) is None), cells[0])
        problem = f"{task.spec.table} holds '{odd}', and only numbers, times or dates compare."
        yield ["compare"], f"{problem} Write them as 12.50, 19:30 or 2027-03-25."
    if spec.between and not (
        is_quantity
        and len(spec.between) == 2
        and column.bounds
        and column.bounds[0] <= column.bounds[1]
    ):
        yield ["between"], 'give the lowest and highest number or time: [1, 8], ["9:00", "17:00"].'
    if column.kind is not Kind.TEXT:
        for key in ("synonyms", "spoken"):
            for value in getattr(spec, key):
                if column.parse(value) is None:
                    fix = suggest(value, column.choices[:50]) if column.choices else "Remove it."
                    yield [key, value], f"not a value of this column. {fix}"
    for key, allowed in _PLACEHOLDERS.items():
        yield from placeholder_problems(key, getattr(spec, key), allowed)
    if spec.question and "{" in spec.question:
        yield ["question"], "takes no placeholders. To use slots, write the response in the domain."


def placeholder_problems(key: str, text: str | None, known: tuple[str, ...]) -> Iterator[Problem]:
    for name in PLACEHOLDER.findall(text or ""):
        if name not in known:
            yield [key], f"unknown placeholder {{{name}}}. {suggest(name, known)}"


def name_clashes(tasks: list[Task], spec: TasksSpec) -> Iterator[Problem]:
    intents = {intent: f"intents.{act}" for act, intent in spec.intents.dict().items()}
    if len(intents) < len(spec.intents.dict()):
        yield ["intents"], "two acts share one intent. Give each its own."
    slots = dict.fromkeys(["active_task", "task_bookings"], "the controller")
    for written, task in zip(spec.tasks, tasks):
        if task.name == "reply" or sum(other.name == task.name for other in tasks) > 1:
            yield ["tasks", written], f"the name '{task.name}' is taken. Rename the task."
        if task.intent in intents:
            problem = f"'{task.intent}' is also the intent of {intents[task.intent]}."
            yield ["tasks", written, "intent"], f"{problem} Name another here."
        intents[task.intent] = f"tasks.{written}"
        names = [column.name for column in (*task.columns, *task.details)]
        for slot in (
            f"{task.name}_{name}" for name in (*names, *(task.details and _BOOKING_SLOTS))
        ):
            if slot in slots:
                problem = f"the slot '{slot}' is also used by {slots[slot]}."
                yield ["tasks", written], f"{problem} Rename the task or the column."
            slots[slot] = f"tasks.{written}"
