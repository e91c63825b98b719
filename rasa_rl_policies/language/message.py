"""A user's message as the tasks see it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.mentions import Mention
from rasa_rl_policies.language.tokens import words_of

TASK_ACT = "task"
UNCLEAR = "unclear"

# Intent confidences.
LIKELY = 0.55
SURE = 0.6
CERTAIN = 0.85


@dataclass(frozen=True)
class Message:
    text: str  # empty for a story's step or a button's payload
    act: str  # a shared intent's role, TASK_ACT or UNCLEAR
    confidence: float
    mentions: list[Mention]
    runner_up: float = 0.0  # the confidence of the next intent in the ranking
    heard_as: Mapping[str, str] = field(default_factory=dict)  # English for a project's words

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self.heard_as.get(word, word) for word in words_of(self.text))

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def opens_with(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words[:1])

    @property
    def says_yes(self) -> bool:
        return self.act == "affirm" or self.opens_with(keywords.YES)

    @property
    def sureness(self) -> float:
        """The intent's odds against the runner-up. A plain "yes" or "no" speaks for itself."""
        plain = {"affirm": keywords.YES, "deny": keywords.NO}.get(self.act, frozenset())
        if self.opens_with(plain) or not self.runner_up or not self.confidence:
            return 1.0
        return self.confidence / (self.confidence + self.runner_up)

    @property
    def is_question(self) -> bool:
        """A bare "the time" has the intent of a question, but may name what to change."""
        asks = not self.text or self.opens_with(keywords.OPENS_A_QUESTION)
        return self.act == "request" and asks

    def is_plain_consent(self, asks_too: bool) -> bool:
        """Whether a message taken for a yes is clear enough to book on."""
        needs_more_proof = self.text and not self.has(keywords.CONSENTS)
        if self.confidence < (CERTAIN if needs_more_proof else SURE):
            return False
        if asks_too and self.text and not self.has(keywords.YES):
            return False
        return not keywords.RESERVATION.search(" ".join(self.words))
