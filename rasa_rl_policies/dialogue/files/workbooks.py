"""An Excel workbook's cells as the text that a person sees in them."""

from __future__ import annotations

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from rasa_rl_policies.dialogue.cells import cell_text
from rasa_rl_policies.dialogue.files.text_files import read_bytes
from rasa_rl_policies.dialogue.limits import MOST_TABLE_BYTES
from rasa_rl_policies.dialogue.mistakes import mistake

_CURRENCY = re.compile(r"[£€¥₹]|(?<!\[)\$")  # "[$" only opens a locale's code
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_DECIMALS = re.compile(r"0\.(0+)")


def sheet_rows(path: Path) -> dict[str, Iterator[list[str]]]:
    """Of the visible sheets, by name. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    content = io.BytesIO(read_bytes(path))
    with _as_damage(path):
        unpacked = sum(part.file_size for part in ZipFile(content).infolist())
    if unpacked > MOST_TABLE_BYTES:
        raise mistake(
            path, (), f"unpacks to more than the limit of {MOST_TABLE_BYTES // 10**6} MB."
        )
    with _as_damage(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and extensions, which we do not read
        sheets = load_workbook(content, read_only=True, data_only=True).worksheets
    return {sheet.title: _rows(path, sheet) for sheet in sheets if sheet.sheet_state == "visible"}


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, LookupError, OSError, SyntaxError, ValueError):
        problem = "is not an Excel workbook, or is damaged or locked. Save it again as .xlsx."
        raise mistake(path, (), problem) from None


def _rows(path: Path, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write them wrong
    with _as_damage(path):
        merges, above = _merges(sheet), dict[int, tuple[int, str]]()
        for number, cells in enumerate(sheet.iter_rows(), 1):
            row = [_shown(cell) for cell in cells]
            for column, (last, text) in above.items() if any(row) else ():
                if number <= last:
                    row += [""] * (column + 1 - len(row))
                    row[column] = text
            above |= {c: (last, row[c]) for c, last in merges.get(number, ()) if c < len(row)}
            yield row


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By their first row: the column and the last row of cells that are merged downwards."""
    from openpyxl.utils import range_boundaries

    found = defaultdict(list)
    with sheet._get_source() as source:  # a sheet that is read as a stream does not list them
        for name in _MERGE.findall(source.read()):
            column, first, _, last = range_boundaries(name.decode())
            found[first].append((column - 1, last))
    return found


def _shown(cell: Any) -> str:
    number = cell.value
    if type(number) not in (int, float) or cell.number_format == "General":
        return cell_text(number)
    style = cell.number_format.partition(";")[0]
    if set(style) <= set("0-\\ ()") and number == int(number):  # as for postcodes and phones
        digits = list(f"{int(number):0{style.count('0')}d}")
        marks = style.replace("\\", "") if len(digits) == style.count("0") else "0" * len(digits)
        return "".join(digits.pop(0) if mark == "0" else mark for mark in marks)
    if "%" in style:
        return f"{cell_text(100 * number)}%"
    decimals, currency = _DECIMALS.search(style), _CURRENCY.search(style)
    text = f"{number:.{len(decimals[1])}f}" if decimals else cell_text(number)
    return currency[0] + text if currency else text
