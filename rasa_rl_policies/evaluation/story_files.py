"""Played dialogues as a file of Rasa stories."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from rasa.shared.core.training_data.story_writer.yaml_story_writer import YAMLStoryWriter
from rasa.shared.core.training_data.structures import StoryStep

from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.records import Record


def write_stories(records: Iterable[Record], path: Path, seed: int) -> None:
    """Steps have intents and entities, which `rasa train` and `rasa test core` both read."""
    steps = [
        StoryStep(f"simulated {seed}-{record.number}", events=record.events) for record in records
    ]
    text = YAMLStoryWriter().dumps(steps)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise mistake(path, (), f"cannot write the stories: {error.strerror}.") from None
