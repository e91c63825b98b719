"""Splitting a message into words."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rasa_rl_policies.dialogue.values import fold

COMMON_WORDS = frozenset(Path(__file__).with_name("common_words.txt").read_text("utf-8").split())

_TOKEN = re.compile(
    r"(?P<word>\d{1,2}:\d\d|\d+(?:[.,]\d+)*|[ap]\.m\b\.?|[&£$€¥₹]|"
    r"[^\W\d_]+(?:['’][^\W\d_]+|\+\+|#)?)"
    r"|[,.;!?\n]",
    re.IGNORECASE,
)


class Token(NamedTuple):
    word: str  # folded, and without apostrophes
    start: int
    end: int
    clause: int


def tokenize(text: str) -> list[Token]:
    tokens, clause = [], 0
    for found in _TOKEN.finditer(text):
        word = _folded(found[0])
        clause += not found["word"] or word == "but"
        if found["word"]:
            tokens.append(Token(word, found.start(), found.end(), clause))
    return tokens


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_folded(word) for word in _TOKEN.findall(text) if word)


@lru_cache(maxsize=100_000)
def _folded(word: str) -> str:
    return re.sub(r"['’]|(?<=[a-z])\.", "", fold(word)).replace("&", "and")
