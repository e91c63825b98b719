"""One task's belief as names and text, which still hold after its table has changed."""

from __future__ import annotations

from collections import UserDict
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, Move
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, look_up
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.tables import NO_ROW, ROW_ID
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import UNSET

EVERYWHERE = np.array([True])
OF_A_BOOKING = ("values", "row", "position", "offered", "booking")  # all that one needs kept
_PLAIN_BELIEF = (
    *("booking", "offered", "passed", "move", "just_offered", "invitations"),
    *("signal", "stalls", "volunteered", "turned_down", "unease", "yeses"),
)
_FLAGS_BY_FIELD = ("taken_back", "carried", "stated")
_FLAGS_BY_COLUMN = ("asks", "last_asks")


class StoredBeliefs(UserDict[int, Any]):
    """By task. A turn concerns few of them, so each stays as stored until it is asked for."""

    def __init__(self, tasks: Sequence[Task], codebook: Codebook) -> None:
        super().__init__()
        self._tasks, self._codebook = tasks, codebook

    def __getitem__(self, task: int) -> Belief:
        if isinstance(self.data[task], dict):
            self.data[task] = restored_belief(self._tasks[task], self.data[task], self._codebook)
        return self.data[task]

    def stored(self, task: int) -> dict[str, Any]:
        held = self.data[task]
        if isinstance(held, dict):
            return held
        return stored_belief(self._tasks[task], held, self._codebook)


def stored_belief(task: Task, belief: Belief, codebook: Codebook) -> dict[str, Any]:
    own, fields = {name: array.tolist()[0] for name, array in vars(belief).items()}, task.fields
    cells = task.table.fetch(own["row"]) if task.table and own["row"] != NO_ROW else {}
    identifying = {*task.field_index, *task.mention, ROW_ID}

    def texts(codes: list[float]) -> dict[str, str | None]:
        return {f.name: codebook.decode(f, code) for f, code in zip(fields, codes) if code != UNSET}

    return {
        **{name: own[name] for name in _PLAIN_BELIEF},
        **{name: list(compress(task.field_index, own[name])) for name in _FLAGS_BY_FIELD},
        **{name: list(compress(task.column_index, own[name])) for name in _FLAGS_BY_COLUMN},
        "values": texts(own["values"]),
        "rivals": texts(own["rivals"]),
        "trust": {f.name: trust for f, trust in zip(fields, own["trust"]) if trust < 1},
        "field": fields[own["field"]].name if own["field"] != NO_FIELD else None,
        "position": own["row"],
        "row": {name: cell for name, cell in cells.items() if name in identifying},
    }


def restored_belief(task: Task, stored: dict[str, Any], codebook: Codebook) -> Belief:
    """Looks the table up. What is not `stored` is as in an empty belief."""
    belief = Belief.empty(task, 1)
    arrays, fields = vars(belief), task.field_index
    for name in stored.keys() & _PLAIN_BELIEF:
        arrays[name][0] = stored[name]
    for names, places in (_FLAGS_BY_FIELD, fields), (_FLAGS_BY_COLUMN, task.column_index):
        for name in stored.keys() & names:
            for column in places.keys() & stored[name]:
                arrays[name][0, places[column]] = True
    for name in [name for name in ("values", "rivals", "trust") if name in stored]:
        for column, value in stored[name].items():
            if (place := fields.get(column)) is not None:
                code = value if name == "trust" else codebook.encode(task.fields[place], value)
                arrays[name][0, place] = code
    belief.field[0] = fields.get(stored.get("field", ""), NO_FIELD)
    if task.table and stored["row"]:
        belief.row[0] = task.table.locate(stored["row"], stored["position"])
    look_up(task, belief, EVERYWHERE, keep=EVERYWHERE, advance=~EVERYWHERE)
    belief.offered &= belief.row != NO_ROW

    # What was offered or asked has changed since, so the user's next answer cannot be about it.
    row_is_gone = stored["offered"] and not belief.offered[0]
    if row_is_gone and belief.booking.item() == Booking.MADE:
        return Belief.empty(task, 1)
    asked_for_what_is_gone = (
        belief.move.item() in (Move.REQUEST, Move.CHECK, Move.CHOOSE)
        and belief.field[0] == NO_FIELD
    )
    if (
        row_is_gone
        or asked_for_what_is_gone
        or not stored["values"].keys() <= task.field_index.keys()
    ):
        drop_question(belief, EVERYWHERE)
    return belief
