"""The little English grammar that replies need."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from rasa_rl_policies.dialogue.files.task_checks import PLACEHOLDER

_pieces = lru_cache(4096)(PLACEHOLDER.split)


def fill(template: str, **parts: str) -> str:
    """One pass, so that braces in a value stay text."""
    pieces = list(_pieces(template))
    pieces[1::2] = [parts.get(name, f"{{{name}}}") for name in pieces[1::2]]
    return "".join(pieces)


def listing(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def article(phrase: str) -> str:
    vowel_sound = re.match(r"(?!eu|uni|use|one\b)[aeiou]|8|hour", phrase, re.IGNORECASE)
    return "an" if vowel_sound else "a"


def plural(noun: str) -> str:
    head, *rest = re.split(r"( (?:to|of|for) )", noun, maxsplit=1)
    if re.search(r"[^aeiou]y$", head):
        head = head[:-1] + "ies"
    elif re.search(r"(ss|us|x|ch|sh)$", head):
        head += "es"
    elif not head.endswith("s"):
        head += "s"
    return "".join([head, *rest])


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
