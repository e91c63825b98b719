"""A trained story-mode agent: the next action of a conversation, how sure it is, and why."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from rasa_rl_policies.agents.network import CHOICE_TEMPERATURE, Weights, q_values
from rasa_rl_policies.agents.recurrent import STRETCH, recurrent_values
from rasa_rl_policies.stories.book import THE_FORM, StoryBook
from rasa_rl_policies.stories.doubt import hear
from rasa_rl_policies.stories.encoding import Encoding
from rasa_rl_policies.stories.scripts import Scripts
from rasa_rl_policies.stories.threads import Exchange, Link, place
from rasa_rl_policies.stories.turns import LISTEN, Facts, Turn, active_form
from rasa_rl_policies.stories.view import cues, narrowed, open_moves

MOST_CONFIDENCE = 0.99  # rules and memorised stories score 1
_GUESS_CONFIDENCE = 0.5  # above Rasa's default fallback threshold
# After how many different questions must the stories give a reply, for it to be a 50% bet after
# a new one? So a reply seen after one question alone stays below the default threshold of 0.3.
_QUESTIONS_FOR_EVEN_ODDS = 2.5
_QUESTIONS_FOR_EVEN_ODDS_IF_RISKY = 10
_ALTERNATIVES_SHOWN = 3
_TURNS_FOR_DETOURS = 12
_TURNS_KEPT = 4000  # of all conversations together

_Choice = list[int]  # the places of the cues that held


@dataclass(frozen=True, eq=False)
class _Progress:
    """A conversation as far as one of its turns."""

    exchange: Exchange | None  # None where the message is too doubtful to act on
    choices: tuple[_Choice, ...] = ()  # the last few, for a recurrent agent


_BEGINNING = _Progress(None)


class Decision(NamedTuple):
    action: str | None  # None asks for the fallback
    confidence: float
    why: dict[str, Any]
    rereads: bool = False  # the latest turns, taken as they came, would mislead another policy


class StoryAgent:
    def __init__(
        self, book: StoryBook, encoding: Encoding, weights: Weights, recurrent: bool = False
    ) -> None:
        self.recurrent = recurrent
        self.book, self.encoding, self.weights = book, encoding, weights
        self.scripts = Scripts(book.stories)
        # How many of a conversation's latest turns it needs, so that a long one costs no more.
        self.reach = max((len(s.turns) for s in book.stories), default=0) + _TURNS_FOR_DETOURS
        # Each prediction follows the same turns as the last did, but for the latest.
        self._after = lru_cache(_TURNS_KEPT)(self._follow)

    def decide(
        self, turns: Sequence[Turn], facts: Facts, barred: Collection[str] = ()
    ) -> Decision | None:
        """None where the stories say nothing of this message."""
        past = so_far = _BEGINNING
        for turn in turns:
            past = so_far if so_far.exchange else past
            so_far = self._after(past, turn, turn.steps[0].facts if turn.steps else facts)
        now = so_far.exchange
        if now is None:
            message = turns[-1].message
            assert message
            readings = [reading.intent for reading in (message, *message.rivals)]
            reason = "the message is doubtful, and a wrong guess would do more than speak"
            return Decision(None, 1.0, {"reason": reason, "readings": readings}, rereads=True)

        line = None if now.repaired else self.scripts.line(turns, facts)
        if line and line.action not in barred:
            why = {"reason": "the conversation is a story word for word", "story": line.story.name}
            return Decision(line.action, MOST_CONFIDENCE * line.share, why)

        moves = narrowed(self.book, now, open_moves(self.book, now, facts))
        moves = {action: moves[action] for action in sorted(moves) if action not in barred}
        form = active_form(facts)
        if moves:
            return self._choose(now, facts, moves, so_far.choices)
        if now.reply:
            return Decision(LISTEN, _GUESS_CONFIDENCE, {"reason": "no story goes on from here"})
        if form and form not in barred:
            return Decision(form, _GUESS_CONFIDENCE, {"reason": "the form may take the message"})
        return None

    def _follow(self, past: _Progress, turn: Turn, facts: Facts) -> _Progress:
        """Places the turn in its thread. `facts` held at its message."""
        book, choices = self.book, list(past.choices)
        now = hear(book, past.exchange, turn.message, facts)
        # Another policy may have answered the top intent after all.
        if turn.steps and (
            now is None or (now.repaired and turn.reply[0] not in open_moves(book, now, facts))
        ):
            now = place(book, past.exchange, turn.message, facts)
        for step in turn.steps:
            assert now
            if self.recurrent and len(open_moves(book, now, step.facts)) > 1:
                choices.append(self._choice(now, step.facts))
            now.act(book, step.action)
        return _Progress(now, tuple(choices[1 - STRETCH :]))

    def _choice(self, now: Exchange, facts: Facts) -> _Choice:
        return self.encoding.places(cues(self.book, now, facts))

    def _values(self, choices: list[_Choice]) -> np.ndarray:
        """The Q-values at the last of these."""
        features = self.encoding.features(choices, max(map(len, choices)))
        return (recurrent_values if self.recurrent else q_values)(self.weights, features)[-1]

    def _choose(
        self, now: Exchange, facts: Facts, moves: dict[str, str], earlier: Sequence[_Choice]
    ) -> Decision:
        actions, outputs = list(moves), [self.encoding.move_places[m] for m in moves.values()]
        chances = np.ones(1)
        if len(actions) > 1:
            q = self._values([*earlier, self._choice(now, facts)])[outputs]
            chances = softmax(q / CHOICE_TEMPERATURE)
        ranked = np.argsort(-chances)[:_ALTERNATIVES_SHOWN]
        action = actions[ranked[0]]
        confidence = MOST_CONFIDENCE * min(
            float(chances[ranked[0]]), self._familiarity(now, action)
        )
        why: dict[str, Any] = {
            "reason": f"the message {now.link.value}",
            "intent": now.message.intent if now.message else None,
            "intent_repaired": now.repaired,
            "answers": now.question if isinstance(now.question, str) else None,
            "chances": {actions[place]: round(float(chances[place]), 3) for place in ranked},
        }
        back_to_form = moves[action] == THE_FORM and not now.is_expected
        return Decision(action, confidence, why, back_to_form or _is_reread(now))

    def _familiarity(self, now: Exchange, action: str) -> float:
        """The chance that a reply carries over to a question that no story pairs it with."""
        if now.link is not Link.UNKNOWN or now.reply or not now.message:
            return 1.0
        book = self.book
        by_question = [
            [reply for reply in replies if reply[0] == action]
            for replies in book.replies[now.message.intent].values()
        ]
        is_risky = any(not book.risky.isdisjoint(r) for replies in by_question for r in replies)
        doubt = _QUESTIONS_FOR_EVEN_ODDS_IF_RISKY if is_risky else _QUESTIONS_FOR_EVEN_ODDS
        return sum(map(bool, by_question)) / (len(by_question) + doubt)


def _is_reread(exchange: Exchange | None) -> bool:
    """Whether the thread differs from the latest turns as they came."""
    while exchange and exchange.link is not Link.UNKNOWN:
        if exchange.repaired or exchange.link in (Link.RESUMES, Link.RETURNS):
            return True
        exchange = exchange.parent
    return False
