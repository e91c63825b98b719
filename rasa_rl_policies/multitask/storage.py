"""A team on disk: JSON for the tasks and their tables, safetensors for the weights."""

from __future__ import annotations

import json
import tarfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, save

from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.dialogue.mistakes import mistake
from rasa_rl_policies.dialogue.tasks import TaskSet
from rasa_rl_policies.multitask.team import Network, Team

FORMAT_VERSION = 1
MANIFEST = "rl_team.json"


def weights_to_bytes(weights: Weights) -> bytes:
    return save({str(place): array for place, array in enumerate(weights)})


def weights_from_bytes(stored: bytes) -> Weights:
    arrays = load(stored)
    return [arrays[str(place)] for place in range(len(arrays))]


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


def load_team(read: Callable[[str], bytes], source: object) -> tuple[Team, dict[str, Any]]:
    """`read` returns a saved file by its name."""
    try:
        manifest = json.loads(read(MANIFEST))
        version = manifest["format"]
        if version <= FORMAT_VERSION:
            networks = [
                Network(tuple(tasks), weights_from_bytes(read(_weights_file(place))))
                for place, tasks in enumerate(manifest["networks"])
            ]
            return Team(TaskSet.from_dict(manifest["task_set"]), networks), manifest["extras"]
    except (OSError, KeyError, TypeError, ValueError, SafetensorError) as error:
        raise mistake(source, (), f"the model is damaged ({error!r}). Train it again.") from None
    problem = f"the model has format {version}, and this release reads up to {FORMAT_VERSION}."
    raise mistake(source, (), f"{problem} Upgrade rasa_rl_policies.")


def load_team_from_model(model: Path) -> tuple[Team, dict[str, Any]]:
    """Read a Rasa model, or the newest in a folder, without loading Rasa."""
    if model.is_dir():
        model = max(model.glob("*.tar.gz"), key=lambda path: path.stat().st_mtime, default=model)
    if not model.is_file():
        raise mistake(model, (), "no trained model here. Run `rasa train` first.")
    files = {}
    try:
        with tarfile.open(model) as archive:
            for member in archive:
                path = PurePosixPath(member.name)
                content = archive.extractfile(member) if member.isfile() else None
                if content and path.name.startswith("rl_") and "Policy" in path.parent.name:
                    files[path] = content.read()
    except (tarfile.TarError, OSError, EOFError):
        raise mistake(model, (), "not a Rasa model, or a damaged one. Train it again.") from None
    folder = next((path.parent for path in files if path.name == MANIFEST), None)
    if folder is None:
        raise mistake(model, (), "has no policy of rasa_rl_policies. Add one to its config.")
    return load_team(lambda name: files[folder / name], model)


def _weights_file(place: int) -> str:
    return f"rl_network_{place}.safetensors"
