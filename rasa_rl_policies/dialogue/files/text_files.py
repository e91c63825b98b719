"""Reading text and YAML, within the limits."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent

from rasa_rl_policies.dialogue.limits import (
    MOST_TABLE_BYTES,
    MOST_YAML_BYTES,
    MOST_YAML_DEPTH,
    MOST_YAML_VALUES,
)
from rasa_rl_policies.dialogue.mistakes import mistake


def read_bytes(path: Path, most: int = MOST_TABLE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most:
            raise mistake(path, (), f"is larger than the limit of {most // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise mistake(path, (), f"cannot be read ({error.strerror}). Check the path.") from None


def read_text(path: Path, most: int = MOST_TABLE_BYTES) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, most)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise mistake(path, (), "is not UTF-8 text. Save it again as UTF-8.") from None


def read_yaml(path: Path) -> Any:
    text = read_text(path, MOST_YAML_BYTES)
    try:
        _check_size(path, text)
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = [f"line {mark.line + 1}"] if mark else []
        problem = getattr(error, "problem", error)
        fix = "Check the indentation, brackets and quotes there."
        raise mistake(path, line, f"not valid YAML: {problem}. {fix}") from None


def path_in_config(config: Path | str | None, written: str) -> str:
    """A path there is relative to the config, or else to the working folder."""
    beside_config = Path(config or "").parent / written
    return os.path.relpath(beside_config if beside_config.exists() else written)


def _check_size(path: Path, text: str) -> None:
    """Before anything is built, as a few aliases of aliases can stand for billions of values."""
    total, sizes = 0, dict[str, int]()
    still_open: list[tuple[str, int]] = []  # each collection's anchor, and the total before it
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, CollectionStartEvent):
            still_open.append((event.anchor, total))
            sizes[event.anchor] = MOST_YAML_VALUES  # while it is open, an alias would be endless
            total += 1
        elif isinstance(event, CollectionEndEvent):
            anchor, before = still_open.pop()
            sizes[anchor] = total - before
        elif isinstance(event, AliasEvent | ScalarEvent):
            total += sizes.get(event.anchor, 1) if isinstance(event, AliasEvent) else 1
        line = [f"line {event.start_mark.line + 1}"]
        if len(still_open) > MOST_YAML_DEPTH:
            raise mistake(path, line, f"nests deeper than the limit of {MOST_YAML_DEPTH} levels.")
        if total > MOST_YAML_VALUES:
            problem = f"its aliases stand for more than the limit of {MOST_YAML_VALUES:,} values."
            raise mistake(path, line, problem)
