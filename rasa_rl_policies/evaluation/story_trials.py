"""Playing conversations that stray from the stories against any Rasa model."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from rasa.shared.core.constants import ACTION_LISTEN_NAME

from rasa_rl_policies.evaluation.deviations import Deviations, StoryTurn
from rasa_rl_policies.evaluation.playback import Playback, Slip, is_logged
from rasa_rl_policies.evaluation.records import Line, Record


def play_stories(
    playback: Playback,
    deviations: Deviations,
    kinds: Sequence[str],
    dialogues: int,
    error_rate: float = 0.0,
) -> Iterator[Record]:
    """Leaves out the conversations in which a rule prescribes other actions."""
    each = math.ceil(dialogues / len(kinds))
    sampled = ((kind, c) for kind in kinds for c in deviations.sample(kind, each, error_rate))
    for number, (kind, conversation) in enumerate(sampled):
        slip = playback.play(conversation, deviations.risky)
        if slip and slip.by_rule:
            continue
        counts = {"success": int(not slip), "turns": len(conversation.tested)}
        counts["reward"] = -1 if slip else 1
        turns = [*conversation.lead_in, *conversation.tested]
        lines = list(map(_line, turns))
        if slip:
            at = len(conversation.lead_in) + slip.turn
            lines[at:] = [lines[at]._replace(note=_explained(slip, turns[at]))]
        events = [event for turn in turns for event in turn.events if is_logged(event)]
        cause = slip and _cause(slip, conversation.tested[slip.turn])
        yield Record(number, dict(counts), {kind: dict(counts)}, cause, kind, lines, events)


def _line(turn: StoryTurn) -> Line:
    ranking = " or ".join(f"{intent} ({confidence:.2f})" for intent, confidence in turn.ranking)
    actions = [action for action in turn.reply if action != ACTION_LISTEN_NAME]
    return Line(ranking or turn.intent or "", ", ".join(actions))


def _explained(slip: Slip, turn: StoryTurn) -> str:
    if turn.must_not_act:
        return f"The model ran {slip.action} on a guess."
    return f"The model chose {slip.action} in place of {slip.expected}."


def _cause(slip: Slip, turn: StoryTurn) -> str:
    if turn.must_not_act:
        return "acted on a guess"
    return "fell back" if "fallback" in slip.action else "wrong action"
