"""A message as words, and the phrases of a field that may stand among them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.language.lexicon import Phrase
from rasa_rl_policies.language.tokens import Token


class Field(NamedTuple):
    task: str
    column: Column
    cues: list[Phrase]
    units: list[Phrase]
    names: list[Phrase]

    @property
    def place(self) -> tuple[str, str]:
        return self.task, self.column.name


class Sentence(NamedTuple):
    text: str
    tokens: list[Token]
    words: list[str]  # with typos mended, and "tomorrow" as a weekday
    plain_words: list[str]  # with "tomorrow" as it is

    def ends_with(self, position: int, phrases: Sequence[Phrase]) -> int:
        """The length of the longest phrase that ends just before `position`, or 0."""
        words = self.words
        found = (p for p in phrases if tuple(words[max(0, position - len(p)) : position]) == p)
        return max(map(len, found), default=0)

    def starts_with(self, position: int, phrases: Sequence[Phrase]) -> int:
        found = (p for p in phrases if tuple(self.words[position : position + len(p)]) == p)
        return max(map(len, found), default=0)

    def clause_before(self, position: int) -> str:
        clause = self.tokens[position].clause
        return " ".join(w for w, t in zip(self.words[:position], self.tokens) if t.clause == clause)

    def gap_before(self, position: int) -> str:
        """What is written between two words, or after the last."""
        end = self.tokens[position].start if position < len(self.tokens) else None
        return self.text[self.tokens[position - 1].end : end].strip()

    def text_from(self, first: int, length: int = 8) -> str:
        """Plain words, one space apart unless a slash or a dash joins two numbers."""
        text, words = self.plain_words[first], self.plain_words
        for position in range(first + 1, min(first + length, len(words))):
            gap, in_figures = self.gap_before(position), (text[-1] + words[position]).isdigit()
            text += (gap if in_figures and gap in ("/", "-") else " ") + words[position]
        return text
