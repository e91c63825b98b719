"""How far each value is to be trusted, and what competes with it."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

import numpy as np

from rasa_rl_policies.dialogue.acts import Move, Signal, UserActs
from rasa_rl_policies.dialogue.batch import among
from rasa_rl_policies.dialogue.belief import Belief
from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import TAKEN_BACK, UNSET

NBest = Literal["nlu", "top", "confusion"]

TRUSTED = 0.98
REFERENCE_TRUST = 0.75  # in our reading of "the same day"
_DOUBT_LEFT_IF_UNCHALLENGED = 0.25
WILD_GUESS = 0.55
_UNEASE_RATE = 0.3
_CONFUSION_CONFIDENCE = 0.7


def with_n_best(task: Task, acts: UserActs, source: NBest) -> UserActs:
    """`top` drops all but the top hypothesis. `confusion` then makes up the others, as Nishimoto's
    confusion model does, but with no chance in it, so that a tracker always reads the same."""
    if source == "nlu":
        return acts
    top = replace(task.silence(len(acts)), signal=acts.signal, values=acts.values, asks=acts.asks)
    if source == "confusion":
        top.confidence[:] = top.sureness[:] = _CONFUSION_CONFIDENCE
        for place, field in enumerate(task.fields):
            said = np.isfinite(acts.values[:, place]) & (len(field.choices) > 1)
            top.rivals[said, place] = (acts.values[said, place] + 1) % max(len(field.choices), 1)
    return top


def without_wild_guesses(acts: UserActs) -> UserActs:
    """Acting on a signal that is more likely wrong than right would undo what the user has said."""
    wild = acts.sureness < WILD_GUESS
    return replace(acts, signal=np.where(wild, Signal.NONE, acts.signal)) if wild.any() else acts


def with_check_answered(belief: Belief, acts: UserActs) -> UserActs:
    """To "was that Friday?", a yes says Friday again and a bare no takes it back."""
    checks = among(belief.move, Move.CHECK, Move.CHOOSE)
    (at,) = (checks & among(acts.signal, Signal.AFFIRM, Signal.DENY)).nonzero()
    if not len(at):
        return acts
    yes, no = acts.signal == Signal.AFFIRM, acts.signal == Signal.DENY
    acts = acts[np.arange(len(acts))]
    acts.signal[at] = Signal.NONE
    at = at[acts.values[at, belief.field[at]] == UNSET]
    at = at[no[at] | (belief.move[at] == Move.CHECK)]
    field = belief.field[at]
    acts.values[at, field] = np.where(yes[at], belief.values[at, field], TAKEN_BACK)
    acts.confidence[at, field] = acts.sureness[at]
    return acts


def weigh(belief: Belief, acts: UserActs, before: np.ndarray) -> None:
    """The latest value wins. A repeat adds to its trust, and so does letting it pass once shown."""
    said, changed = np.isfinite(acts.values), belief.values != before
    doubt = (1 - belief.trust) * np.where(belief.stated, _DOUBT_LEFT_IF_UNCHALLENGED, 1)
    doubt = np.where(changed, 1, doubt) * np.where(said, 1 - acts.confidence, 1)
    belief.trust = 1 - doubt * np.isfinite(belief.values)

    # A value that the user saw and replaced is no rival, and nor is one that they never said.
    replaced = np.where(np.isfinite(before) & ~belief.stated & ~belief.carried, before, UNSET)
    rivals = np.where(np.isfinite(acts.rivals), acts.rivals, replaced)
    belief.rivals = np.where(changed, rivals, belief.rivals)
    settled = (belief.trust >= TRUSTED) | (belief.rivals == belief.values)
    np.copyto(belief.rivals, UNSET, where=settled)
    belief.stated &= ~changed
    belief.carried &= ~(changed | said)

    belief.sureness = acts.sureness.copy()
    weakest = np.minimum(acts.sureness, np.where(said, acts.confidence, 1).min(axis=1))
    belief.unease += _UNEASE_RATE * (1 - weakest - belief.unease)


def least_trusted(belief: Belief, where: np.ndarray) -> np.ndarray:
    return belief.trust[where].argmin(axis=1)


def has_rival(belief: Belief) -> np.ndarray:
    """Whether the least trusted value has one."""
    found = np.isfinite(belief.rivals).any(axis=1)
    if found.any():
        found[found.nonzero()] = np.isfinite(belief.rivals[found, least_trusted(belief, found)])
    return found


def unstated_doubts(belief: Belief) -> np.ndarray:
    """(n, fields) said by the user, perhaps, and not yet shown to them."""
    return (belief.trust < TRUSTED) & ~belief.stated & ~belief.carried
