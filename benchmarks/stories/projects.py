"""Copies of a public bot with one policy swapped, or some stories held out, and their training."""

from __future__ import annotations

import json
import os
import random
import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.stories import jobs
from rasa_rl_policies.dialogue.files.text_files import read_yaml

HELD_OUT_SHARE = 0.2


@dataclass
class Project:
    folder: Path

    @property
    def held_out(self) -> Path:
        return self.folder / "held_out.yml"

    def run(self, job: str, *arguments: object) -> Any:
        """Results are kept in the folder, so that an interrupted benchmark resumes."""
        kept = self.folder / f"{job}-{zlib.crc32(repr(arguments).encode())}.json"
        if not kept.exists():
            os.environ.update(RASA_MAX_CACHE_SIZE="0", RASA_TELEMETRY_ENABLED="false")
            os.chdir(self.folder)
            kept.write_text(jobs.run(job, *map(str, arguments)))
        return json.loads(kept.read_text())


def copy_of(
    bot: Path, folder: Path, in_place_of_ted: dict[str, Any] | None, split: int | None = None
) -> Project:
    """`split` is the seed that picks the stories to hold out."""
    (folder / "data").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(bot / "domain.yml", folder / "domain.yml")
    shutil.copyfile(bot / "data" / "rules.yml", folder / "data" / "rules.yml")
    policies = [
        in_place_of_ted if in_place_of_ted and entry["name"] == "TEDPolicy" else entry
        for entry in read_yaml(bot / "config.yml")["policies"]
    ]
    config = {"recipe": "default.v1", "assistant_id": bot.name, "policies": policies}
    YAML().dump(config | {"language": "en", "pipeline": []}, folder / "config.yml")

    stories = read_yaml(bot / "data" / "stories.yml")["stories"]
    held = _held_out(stories, split) if split is not None else set()
    project = Project(folder)
    for path, wanted in (folder / "data" / "stories.yml", False), (project.held_out, True):
        chosen = [story for place, story in enumerate(stories) if (place in held) == wanted]
        YAML().dump({"version": "3.1", "stories": chosen}, path)
    return project


def _held_out(stories: list[dict[str, Any]], seed: int) -> set[int]:
    """Stories joined by checkpoints are not whole by themselves, so they stay in training."""
    whole = [
        place
        for place, story in enumerate(stories)
        if all("checkpoint" not in step for step in story["steps"])
    ]
    return set(random.Random(seed).sample(whole, max(1, round(HELD_OUT_SHARE * len(whole)))))
