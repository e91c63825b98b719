"""One task's belief as names and text, which still hold after its table has changed."""

from __future__ import annotations

from typing import Any

import numpy as np

from rasa_rl_policies.dialogue.acts import NO_FIELD, Move
from rasa_rl_policies.dialogue.belief import Belief, Booking, drop_question, look_up
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.tables import NO_ROW, ROW_ID
from rasa_rl_policies.dialogue.tasks import Task

EVERYWHERE = np.array([True])
OF_A_BOOKING = ("values", "row", "position", "offered", "booking")  # all that one needs kept
_PLAIN_BELIEF = (
    *("booking", "offered", "passed", "move", "just_offered", "invitations"),
    *("signal", "stalls", "volunteered", "turned_down", "unease", "yeses"),
)
_FLAGS_BY_FIELD = ("taken_back", "carried", "stated")


def stored_belief(task: Task, belief: Belief, codebook: Codebook) -> dict[str, Any]:
    values = {f.name: codebook.decode(f, code) for f, code in zip(task.fields, belief.values[0])}
    row, field_asked = int(belief.row[0]), belief.field[0]
    cells = task.table.fetch(row) if task.table and row != NO_ROW else {}
    identifying = {*task.field_index, *task.mention, ROW_ID}
    return {
        **{name: getattr(belief, name)[0].item() for name in _PLAIN_BELIEF},
        "values": {name: value for name, value in values.items() if value is not None},
        "asks": [column.name for column, asked in zip(task.columns, belief.asks[0]) if asked],
        "last_asks": [c.name for c, asked in zip(task.columns, belief.last_asks[0]) if asked],
        **{
            name: [f.name for f, holds in zip(task.fields, getattr(belief, name)[0]) if holds]
            for name in _FLAGS_BY_FIELD
        },
        "trust": {
            f.name: trust for f, trust in zip(task.fields, belief.trust[0].tolist()) if trust < 1
        },
        "rivals": {
            f.name: codebook.decode(f, code)
            for f, code in zip(task.fields, belief.rivals[0])
            if np.isfinite(code)
        },
        "field": task.fields[field_asked].name if field_asked != NO_FIELD else None,
        "position": row,
        "row": {name: cell for name, cell in cells.items() if name in identifying},
    }


def restored_belief(task: Task, written: dict[str, Any], codebook: Codebook) -> Belief:
    """Looks the table up. What is not `written` is as in an empty belief."""
    belief = Belief.empty(task, 1)
    stored = stored_belief(task, belief, codebook) | written
    for name in _PLAIN_BELIEF:
        getattr(belief, name)[0] = stored[name]
    belief.values[0] = [codebook.encode(f, stored["values"].get(f.name)) for f in task.fields]
    for name in ("asks", "last_asks"):
        getattr(belief, name)[0] = [column.name in stored[name] for column in task.columns]
    for name in _FLAGS_BY_FIELD:
        getattr(belief, name)[0] = [column.name in stored[name] for column in task.fields]
    belief.trust[0] = [stored["trust"].get(f.name, 1.0) for f in task.fields]
    belief.rivals[0] = [codebook.encode(f, stored["rivals"].get(f.name)) for f in task.fields]
    belief.field[0] = task.field_index.get(stored["field"], NO_FIELD)
    if task.table and stored["row"]:
        belief.row[0] = task.table.locate(stored["row"], stored["position"])
    look_up(task, belief, EVERYWHERE, keep=EVERYWHERE, advance=~EVERYWHERE)
    belief.offered &= belief.row != NO_ROW

    # What was offered or asked has changed since, so the user's next answer cannot be about it.
    row_is_gone = stored["offered"] and not belief.offered[0]
    if row_is_gone and belief.booking[0] == Booking.MADE:
        return Belief.empty(task, 1)
    asked_for_what_is_gone = (
        belief.move[0] in (Move.REQUEST, Move.CHECK, Move.CHOOSE) and belief.field[0] == NO_FIELD
    )
    if (
        row_is_gone
        or asked_for_what_is_gone
        or not stored["values"].keys() <= task.field_index.keys()
    ):
        drop_question(belief, EVERYWHERE)
    return belief
