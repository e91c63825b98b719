"""Writing records to a new CSV or Excel file, in which every cell stays text."""

from __future__ import annotations

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from rasa_rl_policies.dialogue.mistakes import mistake

_OPENS_A_FORMULA = ("=", "+", "-", "@")


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise mistake(path, (), "name a .csv or .xlsx file.")
    if path.exists():
        raise mistake(path, (), "exists already. Name a new file.")


def write_records(path: Path, records: Sequence[Mapping[str, str | None]]) -> None:
    header = list(dict.fromkeys(name for record in records for name in record))
    rows = [header, *([record.get(name) or "" for name in header] for record in records)]
    try:
        (_write_csv if path.suffix.lower() == ".csv" else _write_workbook)(path, rows)
    except OSError as error:
        raise mistake(path, (), f"cannot be written ({error.strerror}).") from None


def _write_csv(path: Path, rows: list[list[str]]) -> None:
    with path.open("x", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(
            ["'" * cell.lstrip().startswith(_OPENS_A_FORMULA) + cell for cell in row]
            for row in rows
        )


def _write_workbook(path: Path, rows: list[list[str]]) -> None:
    workbook = Workbook()
    for number, row in enumerate(rows, 1):
        for place, text in enumerate(row, 1):
            workbook.active.cell(number, place, ILLEGAL_CHARACTERS_RE.sub("", text)).data_type = "s"
    with path.open("xb") as file:
        workbook.save(file)
