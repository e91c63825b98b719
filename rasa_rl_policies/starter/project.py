"""The files of a new project. Nothing is written until all of them are known to work."""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from rasa_rl_policies.dialogue.files.table_files import WORKBOOKS, read_grid
from rasa_rl_policies.dialogue.files.task_file import load_tasks
from rasa_rl_policies.dialogue.files.workbooks import sheet_rows
from rasa_rl_policies.dialogue.limits import MOST_TASKS
from rasa_rl_policies.dialogue.mistakes import InputError, mistake
from rasa_rl_policies.dialogue.spec import IntentNames
from rasa_rl_policies.dialogue.values import identifier
from rasa_rl_policies.starter.proposal import Proposal, propose

_FILES = "config.yml", "credentials.yml", "domain.yml", "endpoints.yml", "tasks.yml"
_DATA = "data/nlu.yml", "data/rules.yml"
_TAKEN = {*IntentNames().dict(), "reply", "greet", "thank", "goodbye", "back", "restart", "about"}
_SAYS_NOTHING = re.compile(r"\d+|v\d+|our|my|all|list|data|table|export|final|copy|kb|db|sheet\d*")
_PLAIN_YAML = re.compile(r"(?!(true|false|null|yes|no|on|off|y|n)$)[a-z_][\w./ ]*\w", re.IGNORECASE)


class Draft(NamedTuple):
    name: str
    source: Path
    table: str  # its path in the project
    sheet: str | None
    rows: int
    proposal: Proposal


def write_project(tables: Sequence[Path], out: Path, date_order: str | None) -> list[Draft]:
    if len(tables) > MOST_TASKS:
        raise InputError(f"{len(tables)} tables are more than the limit of {MOST_TASKS} tasks.")
    drafts: list[Draft] = []
    for source, sheet in _sources(tables):
        drafts.append(_draft(source, sheet, date_order, drafts))
    names = list(dict.fromkeys([*_FILES, *_DATA, *(draft.table for draft in drafts)]))
    for name in names:
        if (out / name).exists() or (out / name).is_symlink():
            raise mistake(out / name, (), "exists already, so nothing was written. Change --out.")
    with TemporaryDirectory() as folder:
        staged = Path(folder)
        _stage(drafts, staged)
        try:
            load_tasks(staged / "tasks.yml")
            for name in names:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(staged / name, out / name)
        except InputError as error:
            raise InputError(str(error).replace(f"{staged}/", "")) from None
        except OSError as error:
            raise mistake(out, (), f"cannot be written ({error.strerror}).") from None
    return drafts


def _sources(tables: Sequence[Path]) -> Iterator[tuple[Path, str | None]]:
    """Each sheet of a workbook that holds a table is a task."""
    for table in dict.fromkeys(tables):
        sheets = sheet_rows(table) if table.suffix.lower() in WORKBOOKS else {}
        filled = [name for name, rows in sheets.items() if _holds_a_table(rows)]
        for sheet in filled if len(sheets) > 1 and filled else [None]:
            yield table, sheet


def _holds_a_table(rows: Iterator[list[str]]) -> bool:
    return sum(sum(map(bool, row)) > 1 for row in islice(rows, 30)) > 1


def _draft(source: Path, sheet: str | None, date_order: str | None, earlier: list[Draft]) -> Draft:
    name = _noun(sheet or "") or _noun(source.stem) or "item"
    taken = _TAKEN | {draft.name for draft in earlier}
    name = next(n for n in (name, *(f"{name}{count}" for count in range(2, 999))) if n not in taken)
    shared = [draft.table for draft in earlier if draft.source == source]
    own = identifier(source.stem) + source.suffix.lower()
    is_free = all(draft.table != f"tables/{own}" for draft in earlier)
    table = shared[0] if shared else f"tables/{own if is_free else name + source.suffix.lower()}"
    grid = read_grid(source, sheet=sheet)
    try:
        proposal = propose(grid, name, date_order)
    except InputError as error:
        raise mistake(source, [sheet] if sheet else (), str(error)) from None
    return Draft(name, source, table, sheet, len(grid.cells[proposal.key]), proposal)


def _noun(title: str) -> str:
    """ "Our Job Openings 2027" gives job_opening."""
    words = [w for w in identifier(title).split("_") if w and not _SAYS_NOTHING.fullmatch(w)]
    if words:
        last = re.sub(r"(?<!mov)(?<!ser)(?<!cook)ies$", "y", words[-1])
        words[-1] = re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<![su])(?<!serie)(?<!si)s$", "", last)
    return "_".join(words)


def _stage(drafts: list[Draft], folder: Path) -> None:
    templates = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["yaml"] = _as_yaml
    for name in "data", "tables":
        (folder / name).mkdir()
    for name in *_FILES, *_DATA:
        text = templates.get_template(f"{Path(name).name}.jinja").render(drafts=drafts)
        (folder / name).write_text(text, encoding="utf-8")
    for draft in drafts:
        shutil.copyfile(draft.source, folder / draft.table)


def _as_yaml(value: object) -> str:
    """On one line. A user's text is quoted unless it is plainly a name."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_yaml(k)}: {_as_yaml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_yaml, value)) + "]"
    return (
        str(value) if _PLAIN_YAML.fullmatch(str(value)) else json.dumps(value, ensure_ascii=False)
    )
