"""Made-up tasks of every shape that tasks.yml can describe, for DIP to practise on."""

from __future__ import annotations

from typing import Any

import numpy as np

from rasa_rl_policies.dialogue.spec import TaskSpec
from rasa_rl_policies.dialogue.tasks import Task

MOST_FIELDS = 14
_MOST_COLUMNS = 12
_MOST_DETAILS = 4
_ROWS = 3, 1000
_VALUES = 2, 60


def generated_task(name: str, rng: np.random.Generator) -> Task:
    spec: dict[str, Any] = {"columns": {}}
    cells = _table(spec, rng) if rng.random() < 0.92 else {}
    if not cells or rng.random() < 0.6:
        _booking(spec, MOST_FIELDS - 1 - len(spec.get("search", ())), rng)
    return Task(name, TaskSpec.parse_obj(spec), cells)


def _table(spec: dict[str, Any], rng: np.random.Generator) -> dict[str, list[str]]:
    """Describes it in `spec`."""
    rows, gappy = _spread(_ROWS, rng), rng.random() < 0.5
    search = [f"column{place}" for place in range(_spread((1, _MOST_COLUMNS), rng))]
    answer = [f"answer{place}" for place in range(rng.integers(1, 5))]
    cells = {"name": [f"row{row}" for row in range(rows)]}
    earlier = rng.random(rows)
    for name in (*search, *answer):
        # Real columns often go together, as a town does with its county.
        draws = np.where(rng.random(rows) < rng.random() ** 3, earlier, rng.random(rows))
        kind = rng.choice(["category", "yes_no", "compared"], p=[0.7, 0.15, 0.15])
        gaps = rng.random(rows) < gappy * rng.random() ** 3
        gaps[0] = False
        cells[name], earlier = np.where(gaps, "", _values(kind, draws, rng)).tolist(), draws
        if kind == "compared" and name in search:
            spec["columns"][name] = {"compare": rng.choice(["at_least", "at_most"])}

    spec |= {"table": "generated", "key": "name", "search": search, "answer": answer}
    if rng.random() < 0.4:
        spec["mention"] = search[: rng.integers(len(search) + 1)]
    if rng.random() < 0.15:
        spec["required"] = [name for name in search[: rng.integers(1, 4)] if all(cells[name])]
    if rng.random() < 0.05:
        spec["search"] = [*search[1:], "name"] if rng.random() < 0.5 else []
        spec |= {"columns": {}, "required": [], "mention": []}
    return cells


def _values(kind: str, draws: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    count = 2 if kind == "yes_no" else _spread(_VALUES, rng)
    shares = np.arange(1, count + 1) ** -rng.uniform(0, 1.5)
    codes = np.searchsorted(shares.cumsum() / shares.sum(), draws)
    if kind == "yes_no":
        return rng.permutation(["yes", "no"])[codes]
    return np.char.add("1" if kind == "compared" else "value", codes.astype(str))


def _booking(spec: dict[str, Any], room: int, rng: np.random.Generator) -> None:
    kinds = ["number", "time", "text", ["one", "two", "three", "four", "five"]]
    picks = rng.integers(len(kinds), size=rng.integers(1, min(room, _MOST_DETAILS) + 1))
    spec["booking"] = {f"detail{place}": kinds[pick] for place, pick in enumerate(picks)}
    if len(picks) > 2 and rng.random() < 0.2:
        spec["columns"]["detail2"] = {"instead_of": "detail1"}
    spec["confirm"] = "none" if rng.random() < 0.2 else "read_back"
    spec["invite"] = rng.random() < 0.85


def _spread(bounds: tuple[int, int], rng: np.random.Generator) -> int:
    """As often twice a given size as half of it."""
    return int(np.exp(rng.uniform(np.log(bounds[0]), np.log(bounds[1] + 1))))
