"""Story mode's agent on disk: the stories without their texts and values, and the weights."""

from __future__ import annotations

import json
from pathlib import Path

from rasa_rl_policies.storage.files import (
    Reader,
    opened_manifest,
    weights_from_bytes,
    weights_to_bytes,
)
from rasa_rl_policies.stories.agent import StoryAgent
from rasa_rl_policies.stories.book import StoryBook
from rasa_rl_policies.stories.encoding import Encoding
from rasa_rl_policies.stories.turns import Story

FORMAT_VERSION = 1
MANIFEST = "rl_stories.json"
_WEIGHTS = "rl_network.safetensors"


def save_story_agent(agent: StoryAgent, folder: Path) -> None:
    manifest = {
        "format": FORMAT_VERSION,
        "stories": [story._replace(source="") for story in agent.book.stories],
        "risky": sorted(agent.book.risky),
        "recurrent": agent.recurrent,
        "cues": agent.encoding.cues,
        "moves": agent.encoding.moves,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    (folder / _WEIGHTS).write_bytes(weights_to_bytes(agent.weights))


def load_story_agent(read: Reader, source: object) -> StoryAgent:
    with opened_manifest(read, MANIFEST, FORMAT_VERSION, source) as manifest:
        return StoryAgent(
            StoryBook([Story.from_json(story) for story in manifest["stories"]], manifest["risky"]),
            Encoding(manifest["cues"], manifest["moves"]),
            weights_from_bytes(read(_WEIGHTS)),
            manifest["recurrent"],
        )
