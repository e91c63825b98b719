"""The shared slots on disk, with the evidence for them."""

from __future__ import annotations

import json
from pathlib import Path

from rasa_rl_policies.multitask.slot_sharing import Sharing
from rasa_rl_policies.storage.files import Reader, opened_manifest

FORMAT_VERSION = 1
MANIFEST = "rl_slots.json"


def save_sharing(sharing: Sharing, folder: Path, **extras: object) -> None:
    manifest = {"format": FORMAT_VERSION, "sharing": sharing._asdict(), "extras": extras}
    (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")


def load_sharing(read: Reader, source: object) -> tuple[Sharing, dict]:
    with opened_manifest(read, MANIFEST, FORMAT_VERSION, source) as manifest:
        return Sharing(**manifest["sharing"]), manifest["extras"]
