"""Loading tasks.yml with its tables, and naming any mistake in them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.mistakes import InputError, mistake, suggest
from rasa_rl_policies.dialogue.spec import TaskSpec, TasksSpec
from rasa_rl_policies.dialogue.table_files import read_table, read_text
from rasa_rl_policies.dialogue.tasks import Task, TaskSet, table_columns
from rasa_rl_policies.dialogue.values import Kind, identifier, parse_number, parse_time

PLACEHOLDER = re.compile(r"\{(\w*)\}")
_COLUMN_LISTS = ("search", "required", "answer", "mention")
_PLACEHOLDERS = {
    "phrase": ("value", "amount", "noun"),
    "wish": ("value", "amount", "noun"),
    "answer": ("value", "amount", "name"),
}
_BOOKING_SLOTS = ("reference", "refusal", "booking_key")

Problem = tuple[list[str], str]


def read_yaml(path: Path) -> Any:
    try:
        return YAML(typ="safe", pure=True).load(read_text(path))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = [f"line {mark.line + 1}"] if mark else []
        problem = getattr(error, "problem", error)
        fix = "Check the indentation, brackets and quotes there."
        raise mistake(path, line, f"not valid YAML: {problem}. {fix}") from None


def path_in_config(config: Path | str | None, written: str) -> str:
    """A path there is relative to the config, or else to the working folder."""
    beside_config = Path(config or "").parent / written
    return os.path.relpath(beside_config if beside_config.exists() else written)


def load_tasks(path: Path) -> TaskSet:
    spec = TasksSpec.read(read_yaml(path), path)
    if not spec.tasks:
        raise mistake(path, ["tasks"], "is empty. Describe at least one task.")
    tasks = [_load_task(path, name, task) for name, task in spec.tasks.items()]
    for keys, problem in _name_clashes(tasks, spec):
        raise mistake(path, keys, problem)
    beside = spec.sharing.dialogues and str(path.parent / spec.sharing.dialogues)
    return TaskSet(tasks, spec.intents, spec.sharing.copy(update={"dialogues": beside}))


def _load_task(path: Path, name: str, written: TaskSpec) -> Task:
    def refuse(problems: Iterator[Problem]) -> None:
        for keys, problem in problems:
            raise mistake(path, ["tasks", name, *keys], problem)

    spec = _with_identifiers(written)
    refuse(_structure_problems(name, spec))
    cells: dict[str, list[str]] = {}
    if spec.table:
        try:
            cells = read_table(path.parent / spec.table, table_columns(spec))
        except InputError as error:
            raise mistake(path, ["tasks", name, "table"], str(error)) from None
        refuse(_table_problems(spec, cells))
    refuse(_reference_problems(spec))
    task = Task(identifier(name), spec, cells)
    for column in [*task.columns, *task.details]:
        problems = _column_problems(task, column)
        refuse((["columns", column.name, *keys], problem) for keys, problem in problems)
    return task


def _with_identifiers(spec: TaskSpec) -> TaskSpec:
    """Columns may be named as their headings are written: 'Entrance Fee' is entrance_fee."""
    raw = spec.dict(exclude_unset=True, exclude_none=True)
    for key in raw.keys() & _COLUMN_LISTS:
        raw[key] = list(dict.fromkeys(map(identifier, raw[key])))
    for key in raw.keys() & ("booking", "columns"):
        raw[key] = {identifier(name): value for name, value in raw[key].items()}
    for owner, key in [(raw, "key"), *((c, "instead_of") for c in raw.get("columns", {}).values())]:
        if key in owner:
            owner[key] = identifier(owner[key])
    return TaskSpec.parse_obj(raw)


def _structure_problems(name: str, spec: TaskSpec) -> Iterator[Problem]:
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
    yield from _placeholder_problems("books", spec.books, ("name",))


def _table_problems(spec: TaskSpec, cells: dict[str, list[str]]) -> Iterator[Problem]:
    for key in ("key", "search", "answer", "mention"):
        for name in [spec.key] if key == "key" else getattr(spec, key) or []:
            if name not in cells:
                yield [key], f"{spec.table} has no column '{name}'. {suggest(name, cells)}"
            elif key == "search" and not any(cells[name]):
                yield [key], f"column '{name}' of {spec.table} is empty. Fill it or leave it out."
    if spec.key and "" in cells[spec.key]:
        row = cells[spec.key].index("") + 1
        yield ["key"], f"row {row} of {spec.table} has no {spec.key}. Fill it in or remove the row."


def _reference_problems(spec: TaskSpec) -> Iterator[Problem]:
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


def _column_problems(task: Task, column: Column) -> Iterator[Problem]:
    spec = column.spec
    is_quantity = column.kind in (Kind.NUMBER, Kind.TIME)
    if spec.compare and (column.name not in task.spec.search or column.name == task.spec.key):
        yield ["compare"], "only a search column other than the key is compared. Remove this."
    if spec.compare and not is_quantity:
        cells = [cell for cell in task.cells[column.name] if cell]
        parse = max(parse_number, parse_time, key=lambda p: sum(p(c) is not None for c in cells))
        odd = next((cell for cell in cells if parse(cell) is None), cells[0])
        problem = f"{task.spec.table} holds '{odd}', and only numbers or times can be compared."
        yield ["compare"], f"{problem} Write them as 12.50 or 19:30."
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
        yield from _placeholder_problems(key, getattr(spec, key), allowed)
    if spec.question and "{" in spec.question:
        yield ["question"], "takes no placeholders. To use slots, write the response in the domain."


def _placeholder_problems(key: str, text: str | None, known: tuple[str, ...]) -> Iterator[Problem]:
    for name in PLACEHOLDER.findall(text or ""):
        if name not in known:
            yield [key], f"unknown placeholder {{{name}}}. {suggest(name, known)}"


def _name_clashes(tasks: list[Task], spec: TasksSpec) -> Iterator[Problem]:
    intents = {intent: f"intents.{act}" for act, intent in spec.intents.dict().items()}
    if len(intents) < len(spec.intents.dict()):
        yield ["intents"], "two acts share one intent. Give each its own."
    slots = {"active_task": "the controller"}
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
