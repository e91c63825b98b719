"""Cues and moves as the numbers that a network takes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np


class Encoding:
    """A row of features lists the places of the cues that hold. Place 0 pads it."""

    def __init__(self, cues: Sequence[str], moves: Sequence[str]) -> None:
        self.cues, self.moves = cues, moves
        self._cue_places = {cue: place for place, cue in enumerate(cues, start=1)}
        self.move_places = {move: place for place, move in enumerate(moves)}

    @property
    def feature_count(self) -> int:
        return len(self.cues) + 1

    def places(self, cues: Iterable[str]) -> list[int]:
        """A cue that no story has would mean nothing to the network, and is left out."""
        return [place for cue in cues if (place := self._cue_places.get(cue))]

    def features(self, rows: Sequence[Sequence[int]], width: int) -> np.ndarray:
        features = np.zeros((len(rows), width), dtype=np.int32)
        filled = np.arange(width) < np.array([len(row) for row in rows], dtype=int)[:, None]
        features[filled] = list(chain.from_iterable(row[:width] for row in rows))
        return features

    def allowed(self, rows: Sequence[Collection[str]]) -> np.ndarray:
        allowed = np.zeros((len(rows), len(self.moves)), dtype=bool)
        places = [self.move_places[move] for row in rows for move in row]
        allowed[np.repeat(np.arange(len(rows)), [len(row) for row in rows]), places] = True
        return allowed
