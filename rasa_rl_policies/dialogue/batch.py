"""Records whose fields are arrays with one entry per dialogue.

Arrays are in Fortran order. A dialogue has few fields, so NumPy's inner loops then run along the
dialogues, which makes a reduction over the fields some ten times faster.
"""

from __future__ import annotations

from enum import IntEnum
from functools import cache
from typing import TypeVar

import numpy as np

BatchType = TypeVar("BatchType", bound="Batch")


class Batch:
    """Base of dataclasses that hold only arrays of equal length."""

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, array in fields.items():
            if array.ndim > 1:
                fields[name] = np.asfortranarray(array)

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self: BatchType, dialogues: np.ndarray) -> BatchType:
        """A copy of the entries at these positions."""
        part = object.__new__(type(self))
        if len(dialogues) == len(self) == 1:  # as when serving
            part.__dict__ = {name: array.copy() for name, array in vars(self).items()}
            return part
        part.__dict__ = {
            name: array[dialogues] if array.ndim == 1 else array.T.take(dialogues, 1).T
            for name, array in vars(self).items()
        }
        return part

    def __setitem__(self: BatchType, dialogues: np.ndarray, part: BatchType) -> None:
        where = slice(None) if len(dialogues) == len(self) == 1 else dialogues
        for name, array in vars(self).items():
            array[where] = getattr(part, name)


class Code(IntEnum):
    """A small enum that arrays hold."""

    # NumPy looks for this in every operation, and an enum takes longer to say no than that lasts.
    __array_ufunc__ = np.ndarray.__array_ufunc__


def among(codes: np.ndarray, *members: int) -> np.ndarray:
    """`np.isin` for a `Code`, at a twentieth of its cost."""
    return _membership(members).take(codes)


@cache
def _membership(members: tuple[int, ...]) -> np.ndarray:
    return np.isin(np.arange(64), members)


def one_hot(codes: np.ndarray, count: int) -> np.ndarray:
    """(n, count). A code outside that range sets nothing."""
    return (np.arange(count)[:, None] == codes).T


def at_least(counts: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """(n, thresholds)."""
    return (thresholds[:, None] <= counts).T
