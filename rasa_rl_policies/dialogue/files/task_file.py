"""Loading tasks.yml with its tables."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from rasa_rl_policies.dialogue.cells import respelt, settled
from rasa_rl_policies.dialogue.columns import table_column
from rasa_rl_policies.dialogue.files.table_files import read_table
from rasa_rl_policies.dialogue.files.task_checks import (
    Problem,
    column_problems,
    name_clashes,
    reference_problems,
    structure_problems,
    table_problems,
)
from rasa_rl_policies.dialogue.files.text_files import read_bytes, read_yaml
from rasa_rl_policies.dialogue.limits import MOST_TASKS
from rasa_rl_policies.dialogue.mistakes import InputError, mistake
from rasa_rl_policies.dialogue.spec import ENGLISH, ColumnSpec, Phrasebook, TaskSpec, TasksSpec
from rasa_rl_policies.dialogue.tasks import Task, TaskSet, table_columns
from rasa_rl_policies.dialogue.values import Kind, identifier

_COLUMN_LISTS = ("search", "required", "answer", "mention")
_OTHER_END = {"at_most": ("min", "at_least"), "at_least": ("max", "at_most")}
_NOT_FOR_THE_OTHER_END = {"cues", "synonyms", "wish"}

Cells = dict[str, list[str]]


def load_tasks(path: Path) -> TaskSet:
    spec = TasksSpec.read(read_yaml(path), path)
    if not spec.tasks:
        raise mistake(path, ["tasks"], "is empty. Describe at least one task.")
    if len(spec.tasks) > MOST_TASKS:
        raise mistake(path, ["tasks"], f"has more than the limit of {MOST_TASKS} tasks.")
    wording = path.parent / spec.wording if spec.wording else None
    phrasebook = Phrasebook.read(read_yaml(wording), wording) if wording else ENGLISH
    tasks = [_load_task(path, name, task, phrasebook) for name, task in spec.tasks.items()]
    for keys, problem in name_clashes(tasks, spec):
        raise mistake(path, keys, problem)
    beside = spec.sharing.dialogues and str(path.parent / spec.sharing.dialogues)
    return TaskSet(tasks, spec.intents, spec.sharing.copy(update={"dialogues": beside}), wording)


def _load_task(path: Path, name: str, written: TaskSpec, phrasebook: Phrasebook) -> Task:
    spec = _with_identifiers(written)
    _refuse(path, name, structure_problems(name, spec))
    if spec.database_env:
        from rasa_rl_policies.dialogue.sql.database import sample_cells

        with _reading_the_table(path, name):
            cells = sample_cells(spec, table_columns(spec))
        return _task(path, name, spec, cells, phrasebook)
    if not spec.table:
        return _task(path, name, spec, {}, phrasebook)
    with _reading_the_table(path, name):
        digest = hashlib.sha256(read_bytes(path.parent / spec.table)).digest()
    return _task_from_file(path, name, spec.json(exclude_unset=True), phrasebook.json(), digest)


@lru_cache(MOST_TASKS)
def _task_from_file(path: Path, name: str, spec: str, phrasebook: str, digest: bytes) -> Task:
    """One training asks for the tasks a dozen times, and a large table takes seconds."""
    task = TaskSpec.parse_raw(spec)
    with _reading_the_table(path, name):
        cells = read_table(path.parent / (task.table or ""), table_columns(task), task.sheet)
    return _task(path, name, task, cells, Phrasebook.parse_raw(phrasebook))


@contextmanager
def _reading_the_table(path: Path, name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise mistake(path, ["tasks", name, "table"], str(error)) from None


def _refuse(path: Path, name: str, problems: Iterable[Problem]) -> None:
    for keys, problem in problems:
        raise mistake(path, ["tasks", name, *keys], problem) from None


def _task(path: Path, name: str, spec: TaskSpec, cells: Cells, phrasebook: Phrasebook) -> Task:
    _refuse(path, name, table_problems(spec, cells) if spec.table else ())
    _refuse(path, name, reference_problems(spec))
    columns = dict(spec.columns)
    for column in table_columns(spec):
        values = [cell for cell in dict.fromkeys(cells[column]) if cell]
        own = columns.get(column, ColumnSpec())
        try:
            found = own if column == spec.key else settled(own, values, column in spec.search)
        except InputError as error:
            _refuse(path, name, [(["columns", column], f"in {spec.table}, {error}")])
        if found != ColumnSpec():
            columns[column] = found
            spellings = {"": ""} | {value: respelt(value, found) for value in values}
            cells[column] = list(map(spellings.__getitem__, cells[column]))
    _refuse(path, name, table_problems(spec, cells) if spec.table else ())
    spec = _with_other_ends(spec.copy(update={"columns": columns}), cells)
    task = Task(identifier(name), spec, cells, phrasebook)
    for each in [*task.columns, *task.details]:
        problems = column_problems(task, each)
        _refuse(path, name, ((["columns", each.name, *keys], text) for keys, text in problems))
    return task


def _with_other_ends(spec: TaskSpec, cells: Cells) -> TaskSpec:
    """Who can say "under 500" will also say "over 200", so a price gets a `price_min`."""
    columns, search = dict(spec.columns), list(spec.search)
    paired = {column.instead_of for column in columns.values()}
    for name, own in spec.columns.items():
        if not own.compare or own.instead_of or name in paired or name not in spec.search:
            continue
        suffix, compare = _OTHER_END[own.compare]
        other = f"{name}_{suffix}"
        kind = table_column(name, own, cells[name], name == spec.key).kind
        if kind in (Kind.NUMBER, Kind.DATE) and other not in (*table_columns(spec), *spec.booking):
            kept = own.dict(exclude_unset=True, exclude=_NOT_FOR_THE_OTHER_END)
            changes = {"compare": compare, "instead_of": name, "is_other_end": True}
            columns[other], cells[other] = ColumnSpec.parse_obj(kept | changes), cells[name]
            search.insert(search.index(name) + (suffix == "max"), other)
    return spec.copy(update={"columns": columns, "search": search})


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
