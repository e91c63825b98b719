"""Records whose fields are arrays with one entry per dialogue."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

BatchType = TypeVar("BatchType", bound="Batch")


class Batch:
    """Base of dataclasses that hold only arrays of equal length."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self: BatchType, dialogues: np.ndarray) -> BatchType:
        """A copy of the entries at these positions."""
        return type(self)(
            **{name: array.take(dialogues, axis=0) for name, array in vars(self).items()}
        )

    def __setitem__(self: BatchType, dialogues: np.ndarray, part: BatchType) -> None:
        for name, array in vars(self).items():
            array[dialogues] = getattr(part, name)


def among(codes: np.ndarray, *members: int) -> np.ndarray:
    """`np.isin` for small enums, at a tenth of its cost."""
    return (sum(1 << member for member in members) >> codes) & 1 == 1
