"""Made-up products, as many as are asked for. Nothing was tuned on them."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

HEADER = "name", "category", "brand", "colour", "price", "in_stock", "phone"
TASK: dict[str, Any] = {
    "key": "name",
    "search": list(HEADER[1:-1]),
    "answer": ["phone"],
    "columns": {"price": {"compare": "at_most"}},
}
_SYLLABLES = [
    first + last for first in "bdfgklmnprstvz" for last in ("a", "e", "i", "o", "ar", "en")
]
CATEGORIES = "laptop", "camera", "speaker", "tablet", "printer", "monitor"
COLOURS = "black", "white", "silver", "blue", "red"


def products(count: int, first: int = 0) -> Iterator[tuple[Any, ...]]:
    """Every name is different, and most have a word of their own."""
    chance = Random(first)
    for number in range(first, first + count):
        kind = chance.choice(CATEGORIES), f"brand{chance.choice(_SYLLABLES)}"
        rest = chance.choice(COLOURS), chance.randrange(20, 2000), chance.choice(["yes", "no"])
        yield product_name(number), *kind, *rest, f"01632 {number:07d}"


def product_name(number: int) -> str:
    base = len(_SYLLABLES)
    word = "".join(_SYLLABLES[number // base**place % base] for place in range(4))
    return f"{word.title()} {('Pro', 'Lite', 'Max')[number % 3]}"


def write_products(path: Path, count: int, first: int = 0) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *products(count, first)])
