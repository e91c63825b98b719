"""Played dialogues as a file of Rasa stories."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rasa.shared.core.events import UserUttered
from rasa.shared.core.training_data.story_writer.yaml_story_writer import YAMLStoryWriter
from rasa.shared.core.training_data.structures import StoryStep

from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.evaluation.records import Record


class _Writer(YAMLStoryWriter):
    """Rasa's own leaves out the entities' roles and groups, on which a reply may depend."""

    @staticmethod
    def process_user_utterance(user_utterance: UserUttered, is_test_story: bool = False) -> Any:
        step = YAMLStoryWriter.process_user_utterance(user_utterance, is_test_story)
        for written, entity in zip(step.get("entities", ()), user_utterance.entities):
            for key in "role", "group":
                if entity.get(key):
                    written[key] = entity[key]
        return step


def write_stories(records: Iterable[Record], path: Path, seed: int) -> None:
    """Steps have intents and entities, which `rasa train` and `rasa test core` both read."""
    steps = [
        StoryStep(f"simulated {seed}-{record.number}", events=record.events) for record in records
    ]
    text = _Writer().dumps(steps)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise mistake(path, (), f"cannot write the stories: {error.strerror}.") from None
