"""Reading a CSV, Excel or JSON table into columns of text."""

from __future__ import annotations

import csv
import io
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from rasa_rl_policies.dialogue.cells import cell_text
from rasa_rl_policies.dialogue.files.text_files import read_text
from rasa_rl_policies.dialogue.files.workbooks import sheet_rows
from rasa_rl_policies.dialogue.limits import MOST_COLUMNS, MOST_ROWS
from rasa_rl_policies.dialogue.mistakes import mistake, suggest
from rasa_rl_policies.dialogue.values import identifier, parse_number

WORKBOOKS = (".xlsx", ".xlsm")
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_FOOTERS = ("total", "totals", "grand total", "```")

Row = list[str]


class Grid(NamedTuple):
    headings: dict[str, str]  # as written, by identifier
    cells: dict[str, list[str]]


def read_table(
    path: Path, expected: Collection[str], sheet: str | None = None
) -> dict[str, list[str]]:
    return read_grid(path, expected, sheet).cells


def read_grid(path: Path, expected: Collection[str] = (), sheet: str | None = None) -> Grid:
    """The `expected` columns tell the header from a title above it, and one sheet from another."""
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        header, rows = _below_header(path, _csv_rows(path, expected), expected)
    elif suffix in WORKBOOKS:
        header, rows = _below_header(path, _sheet(path, expected, sheet), expected)
    elif suffix == ".json":
        header, rows = _json_rows(path)
    else:
        problem = "a table is a .csv, .tsv, .xlsx or .json file. Save it as one of those."
        raise mistake(path, (), problem)
    names = [identifier(heading) for heading in header]
    for name in expected or filter(None, names):
        if names.count(name) > 1:
            raise mistake(path, (), f"two columns are called '{name}'. Rename one.")
    if not rows:
        raise mistake(path, (), "has no rows below its header. Add at least one.")
    cells = {}
    for place, name in enumerate(names):
        if name:
            written = [row[place] if place < len(row) else "" for row in rows]
            clean = {cell: cell_text(cell) for cell in set(written)}
            cells[name] = list(map(clean.__getitem__, written))
    return Grid({name: cell_text(text) for name, text in zip(names, header) if name}, cells)


def _below_header(
    path: Path, lines: Iterator[Row], expected: Collection[str]
) -> tuple[Row, list[Row]]:
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    if not any(map(_filled, top)):
        raise mistake(path, (), "is empty. Add a header and at least one row.")
    place = _header_place(top, expected)
    header, rows = top[place], []
    _check_size(path, len(header), 0)
    for number, row in enumerate(chain(top[place + 1 :], lines), place + 2):
        if len(row) > len(header) and _filled(row[len(header) :]):
            fix = "Quote cells that hold the separator, and give every column a heading."
            raise mistake(path, (), f"line {number} has more cells than the header. {fix}")
        if "".join(row).strip() and row != header:
            rows.append(row)
            _check_size(path, 0, len(rows))
    # A spreadsheet's sums are no row to offer.
    if rows and cell_text(_filled(rows[-1])[0]).lower().rstrip(":") in _FOOTERS:
        rows.pop()
    return header, rows


def _check_size(path: Path, columns: int, rows: int) -> None:
    if columns > MOST_COLUMNS:
        raise mistake(path, (), f"has more than the limit of {MOST_COLUMNS:,} columns.")
    if rows > MOST_ROWS:
        problem = f"has more than the limit of {MOST_ROWS:,} rows. Put it in an SQL database."
        raise mistake(path, (), problem)


def _filled(row: Iterable[str]) -> Row:
    return [cell for cell in row if cell.strip()]


def _named(row: Row, expected: Collection[str]) -> int:
    return len(set(expected) & set(map(identifier, row[:MOST_COLUMNS])))


def _header_place(top: list[Row], expected: Collection[str]) -> int:
    """The row with the most expected names, else the first that is about as full as any."""
    fullest = max(len(_filled(row)) for row in top)

    def likeness(place: int) -> tuple[int, bool, bool, int]:
        filled = _filled(top[place])
        words = [cell for cell in filled if parse_number(cell) is None]
        is_full = len(filled) >= 0.8 * fullest and 2 * len(words) > len(filled)
        return _named(filled, expected), is_full, 2 * len(filled) > fullest, -place

    return max(range(len(top)), key=likeness)


def _csv_rows(path: Path, expected: Collection[str]) -> Iterator[Row]:
    text = read_text(path)

    def lines(separator: str, strict: bool = False) -> Iterator[Row]:
        return csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
        )

    def likeness(separator: str) -> tuple[int, int, int]:
        """With the right separator, most lines have the same number of cells."""
        top = [row for row in islice(lines(separator), _LINES_ABOVE_HEADER) if _filled(row)]
        widths = Counter(len(row) for row in top if len(row) > 1)
        width, count = max(widths.items(), key=lambda entry: entry[::-1], default=(0, 0))
        named = max((_named(row, expected) for row in top), default=0)
        return named, count * (2 * count > len(top)), width * (2 * count >= len(top))

    try:
        yield from lines(max(_SEPARATORS, key=likeness), strict=True)
    except csv.Error as error:
        raise mistake(path, (), f"is not valid CSV ({error}). Check its quotes.") from None


def _sheet(path: Path, expected: Collection[str], name: str | None) -> Iterator[Row]:
    sheets = sheet_rows(path)
    if name is not None and name not in sheets:
        raise mistake(path, (), f"has no sheet '{name}'. {suggest(name, sheets)}")
    tops = {title: list(islice(rows, _LINES_ABOVE_HEADER)) for title, rows in sheets.items()}
    named = {
        title: max(_named(row, expected) for row in top)
        for title, top in tops.items()
        if any(map(_filled, top)) and name in (None, title)
    }
    best = [title for title, count in named.items() if count == max(named.values())]
    if len(best) > 1:
        raise mistake(path, (), f"has several such sheets: {', '.join(best)}. Name one in 'sheet'.")
    return chain(tops[best[0]], sheets[best[0]]) if best else iter(())


def _json_rows(path: Path) -> tuple[Row, list[Row]]:
    try:
        records = json.loads(read_text(path), parse_float=str, parse_int=str)
    except (json.JSONDecodeError, RecursionError) as error:
        raise mistake(path, (), f"is not valid JSON: {error}.") from None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise mistake(path, (), 'expected a list of records, as in [{"name": "..."}].')
    names = {key: identifier(key) for key in dict.fromkeys(chain.from_iterable(records))}
    header = {name: key for key, name in reversed(names.items())}
    header = {name: header[name] for name in names.values()}
    _check_size(path, len(header), len(records))
    records = [{names[key]: cell for key, cell in record.items()} for record in records if record]
    return list(header.values()), [[cell_text(r.get(name)) for name in header] for r in records]
