"""One network over many tasks practises with one output for a plan that they have in common.

Each task then learns from all the others, and a step costs no more for 50 tasks than for 5.
A model has an output for each plan of each task, so the shared ones are copied out at the end.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rasa_rl_policies.agents.environment import Demonstrations
from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.dialogue.tasks import Task


class SharedOutputs:
    def __init__(self, tasks: Sequence[Task], start: Weights | None) -> None:
        """Plans that `start` scores differently stay apart, so that it loses nothing."""
        plans = [plan for task in tasks for plan in task.plans]
        learned = [row.tobytes() for row in start[-2].T[1:]] if start else [b""] * len(plans)
        places: dict[object, int] = {}
        self.places = np.array([places.setdefault(key, len(places)) for key in zip(plans, learned)])

    def narrowed(self, weights: Weights) -> Weights:
        return _with_outputs(weights, np.unique(self.places, return_index=True)[1])

    def widened(self, weights: Weights) -> Weights:
        return _with_outputs(weights, self.places)

    def shown(self, wide: Demonstrations) -> Demonstrations:
        rows, plans = wide.allowed.nonzero()
        allowed = np.zeros((len(wide.action), self.places.max() + 1), dtype=bool)
        allowed[rows, self.places[plans]] = True
        return Demonstrations(wide.features, allowed, self.places[wide.action])


def _with_outputs(weights: Weights, actions: np.ndarray) -> Weights:
    with_value = np.concatenate([[0], 1 + actions])
    return [*weights[:-2], *(array.take(with_value, axis=-1) for array in weights[-2:])]
