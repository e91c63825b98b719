"""DIP's view of a belief. No feature names a task, a slot or a value."""

from __future__ import annotations

import numpy as np
from scipy.special import entr

from rasa_rl_policies.dialogue.batch import at_least, one_hot
from rasa_rl_policies.dialogue.belief import Belief, lacks_required, unseen_details
from rasa_rl_policies.dialogue.features import doubt_features, sure_features
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY

_COUNTS = np.array([1, 2, 3, 4])
_MANY_MATCHES = 1000
_MANY_COLUMNS = 12
_HIGH_ENTROPY = 4.0  # in nats


class SlotFeatures:
    """Between 0 and 1. A slot is a field, and its first feature is always 1."""

    def __init__(self, task: Task) -> None:
        self._task = task
        columns = task.search_part.stop
        self._of_task = np.array(
            [
                task.table is not None,
                bool(task.details),
                task.spec.confirm == "none",
                task.spec.invite,
                task.required.any(),
                min(columns / _MANY_COLUMNS, 1),
                1 / max(columns, 1),
            ]
        )
        self._of_slots = np.array([_traits(task, place) for place in range(len(task.fields))])

    def __call__(self, belief: Belief) -> tuple[np.ndarray, np.ndarray]:
        """(n, general features) and (n, fields, slot features)."""
        task, size, search = self._task, len(belief), self._task.search_part
        common, (still_open, given, taken_back, surprise) = sure_features(task, belief)
        general = [
            doubt_features(task, belief),
            *common,
            np.broadcast_to(self._of_task, (size, len(self._of_task))),
            at_least(given[:, search].sum(axis=1), _COUNTS),
            at_least((belief.values[:, search] == ANY).sum(axis=1), _COUNTS[:2]),
            np.array(
                [
                    np.minimum(np.log1p(np.maximum(belief.count, 0)) / np.log(_MANY_MATCHES), 1),
                    (1 - surprise).prod(axis=1),
                    np.minimum(surprise.sum(axis=1) / len(_COUNTS), 1),
                    given[:, task.key_field] & bool(task.table),
                    lacks_required(task, belief) & bool(task.table),
                    unseen_details(task, belief),
                    belief.stalls > 1,
                ]
            ).T,
        ]
        surprises = np.zeros_like(belief.trust)
        surprises[:, search] = surprise
        asked = one_hot(belief.field, len(task.fields))
        changing = still_open, given, taken_back, surprises, asked, 1 - belief.trust
        traits = self._of_slots.shape[1]
        slots = np.empty((*given.shape, traits + len(changing)), dtype=np.float32)
        slots[:, :, :traits] = self._of_slots
        for place, feature in enumerate(changing, traits):
            slots[:, :, place] = feature
        return np.concatenate(general, axis=1, dtype=np.float32, casting="unsafe"), slots


def _traits(task: Task, place: int) -> list[float]:
    field, entropy, gaps = task.fields[place], 0.0, 0.0
    if task.table and place < task.search_part.stop:
        codes = task.table.codes[place]
        counts = np.unique(codes[~np.isnan(codes)], return_counts=True)[1]
        entropy, gaps = entr(counts / max(counts.sum(), 1)).sum(), 1 - counts.sum() / len(codes)
    is_detail = place >= task.detail_part.start
    return [
        1,
        is_detail,
        place == task.key_field,
        task.required[place],
        task.shown[place],
        field.is_yes_no,
        field.spec.compare is not None,
        min(entropy / _HIGH_ENTROPY, 1),
        gaps,
        1 / (1 + place - is_detail * task.detail_part.start),  # lets a story single a slot out
    ]
