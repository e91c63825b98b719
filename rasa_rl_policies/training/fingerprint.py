"""Telling this very release of the code from any other."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path


@cache
def code_fingerprint(*folders: str) -> str:
    """Of these folders of the package, or of all of it."""
    digest, package = hashlib.sha256(), Path(__file__).parents[1]
    for path in sorted(path for name in folders or ("",) for path in (package / name).rglob("*")):
        if path.suffix in (".py", ".yml", ".txt"):
            digest.update(path.read_bytes())
    return digest.hexdigest()
