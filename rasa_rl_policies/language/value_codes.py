"""From the text of a value in a message to its code."""

from __future__ import annotations

import numpy as np

from rasa_rl_policies.dialogue.columns import Codebook, Column
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY, ANY_TEXT, UNSET, Kind, fold
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.quantities import resolve_clock

_LONGEST_FREE_TEXT = 200


def value_code(task: Task, column: Column, text: str, codebook: Codebook, is_typed: bool) -> float:
    """UNSET where the column cannot take it. A typed time has been resolved by the extractor."""
    for value, synonyms in wording(column).synonyms.items():
        if column.parse(text) is None and column.parse(value) is not None:
            text = value if fold(text) in map(fold, synonyms) else text
    if column.kind is Kind.TIME and not is_typed:
        text = f"{text}:00" if text.isdigit() else text
        text = text if len(text) == len("09:00") else resolve_clock(text, column)
    text = ANY_TEXT if fold(text) == "dontcare" else text[:_LONGEST_FREE_TEXT]
    code = codebook.encode(column, text)
    is_usable = code in (UNSET, ANY) or _is_acceptable(column, code, column in task.details)
    return code if is_usable else UNSET


def typical_code(task: Task, column: Column, row: int, codebook: Codebook) -> float:
    """For a story that names an entity without a value."""
    index = task.field_index[column.name]
    if task.table and index < task.lookup_part.stop:
        code = task.table.codes[index, max(row, 0)]
        return ANY if np.isnan(code) else float(code)
    if column.kind is Kind.TEXT:
        return codebook.encode(column, wording(column).label)
    return column.bounds[0] if column.bounds else float(column.kind is not Kind.CATEGORY)


def _is_acceptable(column: Column, code: float, is_detail: bool) -> bool:
    if column.bounds:
        within = column.bounds[0] <= code <= column.bounds[1]
    else:
        within = not is_detail or column.kind is not Kind.NUMBER or code > 0
    if is_detail and column.kind is Kind.CATEGORY:
        return code < len(column.choices)
    counts_things = column.kind is Kind.NUMBER and "person" in wording(column).units
    return within and (not counts_things or code == int(code))
