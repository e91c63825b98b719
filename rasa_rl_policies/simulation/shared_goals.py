"""Goals whose tasks have values in common, and practice for an agent that never sees the others."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET
from rasa_rl_policies.simulation.chance import Luck
from rasa_rl_policies.simulation.errors import other_values
from rasa_rl_policies.simulation.goals import Goals

# In MultiWOZ's dialogues, about this share of the pairs that S2M learns agree when both are given.
AS_PEOPLE_SHARE = 0.9

_COMES_FROM_ANOTHER_TASK = 0.4
_IS_PROPOSED = 0.6
_IS_RIGHT = 0.75


def adopt(
    task: Task, goals: Goals, places: np.ndarray, field: int, values: np.ndarray
) -> np.ndarray:
    """Give these goals another task's values, where they have a wish of their own to replace and
    a row still matches. Returns where that was done."""
    changed = goals.values[places]
    fits = np.isfinite(values) & np.isfinite(changed[:, field])
    changed[:, field] = values
    if task.table and field < task.lookup_part.stop:
        fits &= task.table.count(changed[:, task.lookup_part]) > 0
    places, values = places[fits], values[fits]
    steady = goals.first[places, field] == goals.values[places, field]
    goals.values[places, field] = values
    goals.first[places[steady], field] = values[steady]
    return fits


def made_up_proposals(task: Task, goals: Goals, fields: Sequence[int], luck: Luck) -> np.ndarray:
    """(n, fields): what other tasks might have carried over, some of it wrong."""
    shape = goals.values.shape
    right = np.isfinite(goals.values) & (luck.random(shape) < _IS_RIGHT)
    values = np.where(right, goals.values, other_values(task, goals.values, luck))
    proposed = np.isin(np.arange(shape[1]), fields) & (luck.random(shape) < _IS_PROPOSED)
    proposed &= (luck.random(shape[0]) < _COMES_FROM_ANOTHER_TASK)[:, None]
    return np.where(proposed, values, UNSET)
