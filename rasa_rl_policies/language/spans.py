"""A message's words, and the stretches of them that are found to mean something."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.lexicon import Lexicon
from rasa_rl_policies.language.mentions import (
    VALUE,
    Mention,
    Reading,
)
from rasa_rl_policies.language.sentence import Field, Sentence
from rasa_rl_policies.language.tokens import tokenize

_MISSPELT_CONFIDENCE = 0.75


class Span(NamedTuple):
    first: int
    end: int
    mention: Mention


class MarkedMessage:
    def __init__(
        self,
        text: str,
        today: date,
        lexicon: Lexicon,
        fields: dict[tuple[str, str], Field],
        in_english: Callable[[list[str]], list[str]],
    ) -> None:
        self.lexicon, self.fields, self.text, self.today = lexicon, fields, text, today
        self.tokens = tokenize(text)
        plain = [lexicon.correct(token.word) for token in self.tokens]
        self.misspelt = {n for n, token in enumerate(self.tokens) if token.word != plain[n]}
        words = [
            keywords.WEEK[(today.weekday() + keywords.DAYS_AHEAD[word]) % 7]
            if word in keywords.DAYS_AHEAD and lexicon.knows(keywords.WEEK[0])
            else word
            for word in plain
        ]
        self.known_phrases = list(lexicon.matches(words))
        self.words = in_english(words)
        self.sentence = Sentence(text, self.tokens, self.words, in_english(plain))
        self.spans: list[Span] = []

    def add(self, kind: str, first: int, end: int, readings: list[Reading]) -> None:
        for span in self.spans:
            if (span.first, span.end, span.mention.kind) == (first, end, kind):
                span.mention.readings += readings
                return
        stop = self.tokens[end - 1].end
        mention = Mention(kind, self.tokens[first].start if first < end else stop, stop, readings)
        if self.misspelt.intersection(range(first, end)):
            mention.confidence = _MISSPELT_CONFIDENCE
        self.spans.append(Span(first, end, mention))

    def value_at(self, position: int) -> Span | None:
        values = (span for span in self.spans if span.mention.kind == VALUE)
        return next((span for span in values if span.first <= position < span.end), None)
