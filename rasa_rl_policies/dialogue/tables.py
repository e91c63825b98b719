"""Read-only lookups in a table, many searches at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from rasa_rl_policies.dialogue.columns import Column
from rasa_rl_policies.dialogue.values import UNSET

NO_ROW = -1
ROW_ID = "#"  # among the cells of a live row, its primary key
_CELLS_PER_PASS = 1 << 19  # searches x rows compared at once; keeps the work in cache
_SEARCHES_KEPT = 2000
_COMPARISONS: dict[str | None, np.ufunc] = {
    None: np.equal,
    "at_least": np.greater_equal,
    "at_most": np.less_equal,
}

Coder = Callable[[Column, str], float | None]


class Found(NamedTuple):
    count: np.ndarray  # type: ignore[assignment]  # (n,) rows that match
    row: np.ndarray  # (n,) the one to offer, or NO_ROW
    agreement: np.ndarray  # (n, columns) share of the matches with that row's value


class Table:
    """Cells as text for replies, and as codes for the columns that users search by.

    Searches take `wanted`, an (n, columns) array of codes. UNSET and ANY match every row, and
    an empty cell matches no value. A list matches each of its items, and has the code of one.
    """

    def __init__(
        self,
        cells: dict[str, list[str]],
        searched: Sequence[Column],
        answered: Sequence[str] = (),
        code_of: Coder = Column.parse,
    ) -> None:
        self.cells = cells
        self._found: dict[bytes, Found] = {}
        self.size = len(next(iter(cells.values())))
        encoded = [_encode(column, cells[column.name], code_of) for column in searched]
        self.codes = np.array([codes for codes, _ in encoded])
        self._lists = {place: rows for place, (_, rows) in enumerate(encoded) if rows is not None}
        self.ordered = np.array([column.spec.compare is not None for column in searched])
        self.numeric = np.array([not column.choices for column in searched])
        # Each row's place in the order of offers: those that can answer the most come first.
        gaps = sum((np.array(cells[name]) == "" for name in answered), np.zeros(self.size, int))
        self.places = gaps.argsort(kind="stable").argsort()
        self._comparisons = [_COMPARISONS[column.spec.compare] for column in searched]
        # Ranks compare as codes do, in a quarter of the memory traffic.
        self._distinct = [np.unique(codes[~np.isnan(codes)]) for codes in self.codes]
        self._ranks = np.array(
            [np.searchsorted(*pair) for pair in zip(self._distinct, self.codes)],
            dtype=np.min_scalar_type(self.size + 1),
        )

    def fetch(self, row: int) -> dict[str, str]:
        return {name: cells[row] for name, cells in self.cells.items()}

    def distinct(self, column: int) -> np.ndarray:
        return self._distinct[column]

    def locate(self, cells: dict[str, str], position: int) -> int:
        """The row that still holds these cells, or NO_ROW. `position` is where it last stood."""
        if not cells.keys() <= self.cells.keys():
            return NO_ROW

        def holds(row: int) -> bool:
            return all(self.cells[name][row] == cell for name, cell in cells.items())

        if 0 <= position < self.size and holds(position):
            return position
        name = next(iter(cells), None)  # one column rules most rows out, and far faster
        alike = map(cells[name].__eq__, self.cells[name]) if name else repeat(True)
        return next(filter(holds, compress(range(self.size), alike)), NO_ROW)

    def fits(self, wanted: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(n, columns): whether each search's row meets each of its wishes."""
        met = np.isinf(wanted)
        for column, compare in enumerate(self._comparisons):
            if column in self._lists:
                holders = self._holders(column, wanted[:, column])
                met[:, column] |= (
                    np.ravel(holders[np.arange(len(rows)), rows]) if len(rows) else False
                )
            else:
                met[:, column] |= compare(self.codes[column].take(rows), wanted[:, column])
        return met

    def matching_rows(self, wanted: np.ndarray) -> np.ndarray:
        """Of a single search."""
        return np.flatnonzero(self._matches(wanted[None]))

    def count(self, wanted: np.ndarray) -> np.ndarray:
        return np.concatenate([_count(self._matches(wanted[part])) for part in self._parts(wanted)])

    def search(
        self, wanted: np.ndarray, current: np.ndarray, keep: np.ndarray, advance: np.ndarray
    ) -> Found:
        """Pick a row for each search: the closest to its bounds, then the first by `places`.

        `keep` prefers the `current` row while it matches; `advance` takes the one after it.
        """
        if len(wanted) == 1:
            return self._single_search(wanted, current, keep, advance)
        given = np.where(np.isfinite(wanted), wanted, UNSET)
        firsts, copies = _distinct_rows(np.column_stack([given, current, keep + 2 * advance]))
        parts = [
            self._search(wanted[at], current[at], keep[at], advance[at])
            for at in (firsts[part] for part in self._parts(firsts))
        ]
        return Found(*(np.concatenate(found).take(copies, axis=0) for found in zip(*parts)))

    def _single_search(self, *search: np.ndarray) -> Found:
        """A conversation repeats its search at every turn."""
        key = b"".join([part.tobytes() for part in search])
        if (found := self._found.get(key)) is None:
            if len(self._found) >= _SEARCHES_KEPT:
                self._found.clear()
            found = self._found[key] = self._search(*search)
        return found

    def _holders(self, column: int, codes: np.ndarray) -> csr_matrix:
        """(n, rows): the lists that hold each code. The last item stands for all others."""
        by_item = self._lists[column]
        known = (codes >= 0) & (codes < by_item.shape[0])
        return by_item[np.where(known, codes, -1).astype(int)]

    def _parts(self, wanted: np.ndarray) -> list[slice]:
        step = max(1, _CELLS_PER_PASS // max(1, self.size))
        return [slice(start, start + step) for start in range(0, max(1, len(wanted)), step)]

    def _matches(self, wanted: np.ndarray) -> np.ndarray:
        matches = np.ones((len(wanted), self.size), dtype=bool)
        given = np.isfinite(wanted)
        for column in given.any(axis=0).nonzero()[0].tolist():
            distinct, compare = self._distinct[column], self._comparisons[column]
            (searches,) = given[:, column].nonzero()
            values, ranks = wanted[searches, column], self._ranks[column]
            if column in self._lists:
                matches[searches] &= self._holders(column, values).toarray()
                continue
            low = distinct.searchsorted(values, "left") * (compare is not np.less_equal)
            high = distinct.searchsorted(values, "right")
            if compare is np.greater_equal:
                high[:] = len(distinct)
            # Unsigned ranks below `low` wrap round, so one comparison tests both ends.
            offsets = ranks - low.astype(ranks.dtype)[:, None]
            matches[searches] &= offsets < (high - low).astype(ranks.dtype)[:, None]
        return matches

    def _search(
        self, wanted: np.ndarray, current: np.ndarray, keep: np.ndarray, advance: np.ndarray
    ) -> Found:
        size = len(wanted)
        search, row = np.divmod(np.flatnonzero(self._matches(wanted)), self.size)
        count = np.bincount(search, minlength=size)
        best = np.full(size, NO_ROW)
        agreement = np.zeros(wanted.shape, dtype=np.float32)
        if not len(row):
            return Found(count, best, agreement)

        # Counting on from the current row puts rows that were turned down last.
        current_place = np.where(current == NO_ROW, NO_ROW, self.places[current])
        rank = ((self.places[row] - current_place[search] - 1) % self.size).astype(float)
        is_current = row == current[search]
        level = np.zeros(len(row), dtype=int)  # how many values lie between it and the bounds
        for column in np.flatnonzero(self.ordered & np.isfinite(wanted).any(axis=0)):
            bound = np.searchsorted(self._distinct[column], wanted[:, column])
            gap = np.abs(self._ranks[column].take(row) - bound[search])
            level += gap * np.isfinite(wanted[:, column])[search]
        if level.any():
            place = level * self.size + self.places[row]
            start = np.full(size, -1)
            moving_on = is_current & advance[search]
            start[search[moving_on]] = place[moving_on]
            bounded = np.isfinite(wanted[:, self.ordered]).any(axis=1)[search]
            rank[bounded] = ((place - start[search] - 1) % (place.max() + 1))[bounded]
        rank[is_current & keep[search]] = -1

        any_match = count > 0
        firsts = (np.cumsum(count) - count)[any_match]
        lowest = np.repeat(np.minimum.reduceat(rank, firsts), count[any_match])
        best[any_match] = row[rank == lowest]
        same = self._ranks.take(row, axis=1) == self._ranks.take(best[search], axis=1)
        agreement[any_match] = np.add.reduceat(same, firsts, axis=1).T / count[any_match, None]
        return Found(count, best, agreement)


def _distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each different row first stands, and which of those each row is."""
    packed = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}")[:, 0].tolist()
    firsts: dict[bytes, int] = {}
    places = np.fromiter(map(firsts.setdefault, packed, range(len(rows))), int, len(rows))
    is_first = places == np.arange(len(rows))
    return is_first.nonzero()[0], (is_first.cumsum() - 1)[places]


def _count(matches: np.ndarray) -> np.ndarray:
    return matches.sum(axis=1, dtype=np.int32)


def _encode(
    column: Column, cells: list[str], code_of: Coder
) -> tuple[np.ndarray, csr_matrix | None]:
    """Each row's code, NaN if it has none. For lists also (items, rows): who holds which."""
    if column.spec.type != "list":
        codes = {cell: code_of(column, cell) if cell else None for cell in dict.fromkeys(cells)}
        return np.array([codes[cell] for cell in cells], dtype=float), None
    held = {
        c: [code_of(column, item) for item in column.values_in(c)] for c in dict.fromkeys(cells)
    }
    lists = [held[cell] or [None] for cell in cells]
    pairs = [(item, row) for row, items in enumerate(lists) for item in items if item is not None]
    items, rows = np.array(pairs, dtype=int).reshape(-1, 2).T
    shape = items.max(initial=0) + 2, len(cells)
    by_item = csr_matrix((np.ones(len(rows), dtype=bool), (items, rows)), shape)
    return np.array([items[n % len(items)] for n, items in enumerate(lists)], dtype=float), by_item
