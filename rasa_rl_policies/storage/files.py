"""What the stored formats share."""

from __future__ import annotations

import json
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, save

from rasa_rl_policies.agents.network import Weights
from rasa_rl_policies.dialogue.mistakes import InputError, mistake

Reader = Callable[[str], bytes]  # returns a saved file by its name


def weights_to_bytes(weights: Weights) -> bytes:
    return save({str(place): array for place, array in enumerate(weights)})


def weights_from_bytes(stored: bytes) -> Weights:
    arrays = load(stored)
    return [arrays[str(place)] for place in range(len(arrays))]


@contextmanager
def opened_manifest(read: Reader, name: str, newest: int, source: object) -> Iterator[Any]:
    """Whatever is missing or malformed within the block is reported as damage."""
    try:
        manifest = json.loads(read(name))
        version = manifest["format"]
        if version > newest:
            problem = f"the model has format {version}, and this release reads up to {newest}."
            raise mistake(source, (), f"{problem} Upgrade rasa_rl_policies.")
        yield manifest
    except InputError:
        raise
    except (OSError, LookupError, TypeError, ValueError, SafetensorError) as error:
        raise mistake(source, (), f"the model is damaged ({error!r}). Train it again.") from None


def model_file(model: Path) -> Path:
    """A folder stands for the newest model in it."""
    if model.is_dir():
        model = max(model.glob("*.tar.gz"), key=lambda path: path.stat().st_mtime, default=model)
    if not model.is_file():
        raise mistake(model, (), "no trained model here. Run `rasa train` first.")
    return model


def policy_files(model: Path, manifest: str) -> Reader | None:
    """Those of the policy that saved `manifest`, if one did, read without loading Rasa."""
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
    folder = next((path.parent for path in files if path.name == manifest), None)
    return None if folder is None else lambda name: files[folder / name]
