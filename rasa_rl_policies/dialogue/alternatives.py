"""What would match, when what the user asked for does not."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from rasa_rl_policies.dialogue.tables import Table
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY

_MOST_SHOWN = 2
_MOST_WISHES_CHANGED = 3


def alternatives(task: Task, values: np.ndarray) -> list[np.ndarray]:
    """Searches that change the fewest of one user's wishes, and the least important ones."""
    table, wanted = task.table, values[task.lookup_part]
    assert table is not None
    # A column of few values, like the price range, matters less than one of many, like the food.
    given = sorted(np.flatnonzero(np.isfinite(wanted)), key=lambda i: len(task.fields[i].choices))
    for size in range(1, min(len(given), _MOST_WISHES_CHANGED + 1)):
        found: dict[bool, list[np.ndarray]] = {False: [], True: []}
        for fields in map(list, combinations(given, size)):
            search = wanted.copy()
            search[fields] = ANY
            if table.count(search[None])[0]:
                for field in fields:
                    search[field] = _stand_in(table, search, field, wanted[field])
                found[bool(task.required[fields].any())].append(search)
        if found[False] or found[True]:
            return (found[False] or found[True])[:_MOST_SHOWN]
    return []


def _stand_in(table: Table, search: np.ndarray, field: int, wish: float) -> float:
    """Of the values that the search's matches have, the nearest number or the commonest label."""
    codes = table.codes[field, table.matching_rows(search)]
    codes, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    if not len(codes):
        return ANY
    return float(codes[np.abs(codes - wish).argmin() if table.numeric[field] else counts.argmax()])
