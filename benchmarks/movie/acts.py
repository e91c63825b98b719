"""Our replies as TC-Bot's acts, and its user's acts as ours. Spelling only."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from benchmarks.movie.user import DONT_CARE, NO_MATCH, TICKET, Act
from rasa_rl_policies.dialogue.acts import BotActs, Move, Signal, UserActs
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.columns import Codebook
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import ANY

# TC-Bot's booking is a proposal that the user accepts or denies, as our read-back is.
_ENDINGS = {
    Move.READ_BACK: "book",
    Move.BOOKED: "thanks",
    Move.GIVE_UP: "thanks",
    Move.NO_MATCH: "deny",
    Move.ASK_CHANGE: "confirm_answer",
    Move.ASK_BOOK: "confirm_answer",
}
_SIGNALS = {"thanks": Signal.AFFIRM, "deny": Signal.DENY}


def as_acts(
    task: Task, belief: Belief, reply: BotActs, place: int, codebook: Codebook
) -> Iterator[Act]:
    """Of one dialogue in a batch. Each costs a turn."""
    values, row, move = belief.values[place], reply.row[place], reply.move[place]
    shown = reply.echoed[place].copy()
    shown[belief.field[place]] |= move == Move.CHECK
    informs = {
        task.fields[field].name: codebook.decode(task.fields[field], values[field]) or ""
        for field in np.flatnonzero(shown[task.lookup_part])
    }
    names = [task.columns[column].name for column in np.flatnonzero(reply.answered[place])]
    if reply.offer[place]:  # what the user has chosen is no news
        unchosen = (n for n in task.mention if not np.isfinite(values[task.field_index[n]]))
        names = [name for name in unchosen if task.cells[name][row]] + names
    informs |= {name: task.cells[name][row] or NO_MATCH for name in names}
    yield from (Act("inform", {name: value}) for name, value in informs.items())
    if reply.asked[place].any():
        yield Act("request", requested=[task.fields[reply.asked[place].argmax()].name])
    elif move in _ENDINGS or not informs:
        yield Act(_ENDINGS.get(move, "confirm_answer"))


def booking(task: Task, tracked: Mapping[str, str]) -> Act:
    """It holds the latest value that either side gave for each slot, and needs a row that fits."""
    assert task.table
    values = {slot: value for slot, value in tracked.items() if value != DONT_CARE}
    codebook, fields = Codebook(), task.fields[task.lookup_part]
    wanted = np.array([[codebook.encode(field, values.get(field.name)) for field in fields]])
    return Act("book", values | {TICKET: "booked" if task.table.count(wanted)[0] else NO_MATCH})


def take_down(
    task: Task, said: Sequence[Act], heard: UserActs, place: int, codebook: Codebook
) -> None:
    """The user's reactions to the acts of one reply make one message."""
    for act in said:
        for slot, value in act.informed.items():
            field = task.field_index[slot]
            code = ANY if value == DONT_CARE else codebook.encode(task.fields[field], value)
            heard.values[place, field] = code
    last = said[-1]
    heard.asks[place, [task.column_index[slot] for slot in last.requested if slot != TICKET]] = True
    wants_ticket = TICKET in last.requested
    heard.signal[place] = _SIGNALS.get(last.intent, Signal.BOOK if wants_ticket else Signal.NONE)
