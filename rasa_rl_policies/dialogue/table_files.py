"""Reading a CSV or JSON table into columns of text."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from rasa_rl_policies.dialogue.mistakes import InputError, mistake
from rasa_rl_policies.dialogue.values import identifier

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_UNKNOWN_CELLS = ("?", "-", "n/a", "nan", "#n/a", "#div/0!", "#ref!", "#value!")
_FOOTERS = ("total", "totals", "grand total", "```")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise mistake(path, (), "is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise mistake(path, (), f"cannot be read ({error.strerror}). Check the path.") from None


def read_table(path: Path, expected: Collection[str]) -> dict[str, list[str]]:
    """Columns by identifier. The `expected` ones tell the header from a title above it."""
    readers = {".csv": _csv_rows, ".tsv": _csv_rows, ".json": _json_rows}
    if path.suffix.lower() not in readers:
        raise mistake(path, (), "a table is a .csv, .tsv or .json file. Save it as one of those.")
    header, rows = readers[path.suffix.lower()](path, expected)
    names = [identifier(heading) for heading in header]
    for name in expected:
        if names.count(name) > 1:
            raise mistake(path, (), f"two columns are called '{name}'. Rename one.")
    if not rows:
        raise mistake(path, (), "has no rows below its header. Add at least one.")
    return {
        name: [_clean(row[place]) if place < len(row) else "" for row in rows]
        for place, name in enumerate(names)
        if name
    }


def _clean(cell: str) -> str:
    cell = " ".join(cell.split())
    return "" if cell.lower() in _UNKNOWN_CELLS else cell


def _csv_rows(path: Path, expected: Collection[str]) -> tuple[list[str], list[list[str]]]:
    text = read_text(path)

    def lines(separator: str, strict: bool = False) -> csv.Reader:  # type: ignore[name-defined]
        return csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
        )

    try:
        candidates = [
            (len(set(expected) & set(map(identifier, row))), -place, len(row), separator)
            for separator in _SEPARATORS
            for place, row in enumerate(islice(lines(separator), _LINES_ABOVE_HEADER))
        ]
        if not candidates:
            raise mistake(path, (), "is empty. Add a header and at least one row.")
        _, place, _, separator = max(candidates)
        reader = lines(separator, strict=True)
        header = next(islice(reader, -place, None))
        rows = []
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise _too_many_cells(path, reader.line_num, separator)
            if any(cell.strip() for cell in row) and row != header:
                rows.append(row)
    except csv.Error as error:
        raise mistake(path, (), f"is not valid CSV ({error}). Check its quotes.") from None
    # A spreadsheet's sums are no row to offer.
    if rows and _clean(next(filter(str.strip, rows[-1]))).lower().rstrip(":") in _FOOTERS:
        rows.pop()
    return header, rows


def _too_many_cells(path: Path, line: int, separator: str) -> InputError:
    problem = f"line {line} has more cells than the header. Quote cells that hold {separator!r}."
    return mistake(path, (), problem)


def _json_rows(path: Path, expected: Collection[str]) -> tuple[list[str], list[list[str]]]:
    try:
        records = json.loads(read_text(path), parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        raise mistake(path, (), f"is not valid JSON: {error}.") from None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise mistake(path, (), 'expected a list of records, as in [{"name": "..."}].')
    records = [{identifier(key): cell for key, cell in record.items()} for record in records]
    header = list(dict.fromkeys(key for record in records for key in record))
    return header, [[_json_cell(record.get(key)) for key in header] for record in records if record]


def _json_cell(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, list):
        return ", ".join(map(_json_cell, cell))
    return "" if cell is None else str(cell)
