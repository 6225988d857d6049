"""Ratings on their way back to a table, in each layout. A workbook's Data sheet and a record both lay them out here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from coincide.arrays import Ints


@dataclass(frozen=True, eq=False)
class MarkList:
    """Mark i gives `unit[i]` the value `labels[value[i]]`, or is a gap where that is -1. A gap is written as None.

    It is that of `observers[observer[i]]`, if they are known. In a count table it stands for `count[i]` ratings.
    """

    n_units: int
    unit: Ints
    value: Ints
    labels: Sequence[Any]
    observer: Ints | None = None
    observers: Sequence[str] = ()
    count: Ints | None = None

    def _cells(self, codes: Ints) -> list[Any]:
        return [self.labels[code] if code >= 0 else None for code in codes.tolist()]

    def by_rating(self) -> dict[str, list[Any]]:
        """A row per mark: the columns of its observer, value and count, as far as it has them."""
        columns = {} if self.observer is None else {"observer": [self.observers[k] for k in self.observer.tolist()]}
        columns["value"] = self._cells(self.value)
        return columns if self.count is None else columns | {"count": self.count.tolist()}

    def by_observer(self) -> dict[str, list[Any]]:
        """A row per unit: a column of values for each observer."""
        assert self.observer is not None
        grid = np.full((len(self.observers), self.n_units), -1, np.int64)
        grid[self.observer, self.unit] = self.value
        return dict(zip(self.observers, map(self._cells, grid), strict=True))

    def by_category(self) -> dict[Any, list[int]]:
        """A row per unit: a column of counts for each label."""
        counts = np.zeros((len(self.labels) + 1, self.n_units), np.int64)  # the last row takes the gaps
        np.add.at(counts, (self.value, self.unit), 1 if self.count is None else self.count)
        return dict(zip(self.labels, counts[:-1].tolist(), strict=True))

    def side_by_side(self) -> list[list[Any]]:
        """A row per unit: its values in their order, with the gaps closed."""
        rows: list[list[Any]] = [[] for _ in range(self.n_units)]
        for unit, cell in zip(self.unit.tolist(), self._cells(self.value), strict=True):
            if cell is not None:
                rows[unit].append(cell)
        return rows
