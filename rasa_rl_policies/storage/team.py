"""Task mode's team on disk: the tasks with their tables, and the weights."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.team import Network, Team
from rasa_rl_policies.storage.files import (
    Reader,
    model_file,
    opened_manifest,
    policy_files,
    weights_from_bytes,
    weights_to_bytes,
)

FORMAT_VERSION = 1
MANIFEST = "rl_team.json"


def save_team(team: Team, folder: Path, **extras: Any) -> None:
    """`extras` are kept in the manifest, and come back from `load_team`."""
    for place, network in enumerate(team.networks):
        (folder / _weights_file(place)).write_bytes(weights_to_bytes(network.weights))
    manifest = {
        "format": FORMAT_VERSION,
        "task_set": team.task_set.as_dict(),
        "networks": [network.tasks for network in team.networks],
        "extras": extras,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def load_team(read: Reader, source: object) -> tuple[Team, dict[str, Any]]:
    with opened_manifest(read, MANIFEST, FORMAT_VERSION, source) as manifest:
        networks = [
            Network(tuple(tasks), weights_from_bytes(read(_weights_file(place))))
            for place, tasks in enumerate(manifest["networks"])
        ]
        return Team(TaskSet.from_dict(manifest["task_set"]), networks), manifest["extras"]


def load_team_from_model(model: Path) -> tuple[Team, dict[str, Any]]:
    model = model_file(model)
    read = policy_files(model, MANIFEST)
    if read is None:
        raise mistake(model, (), "has no tasks. It was trained without TaskImporter.")
    return load_team(read, model)


def _weights_file(place: int) -> str:
    return f"rl_network_{place}.safetensors"
