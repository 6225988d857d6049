"""Two observers' records side by side, for any number of comparisons at once."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Floats, Ints, sum_by


@dataclass(frozen=True, eq=False)
class Rows:
    """A row per interval, trial, episode or event. Row i is part of comparison `pair[i]`, and `pair` is sorted.

    `first` and `second` are the observers' amounts, in microseconds if they are times, or their codes for `labels`.
    `start` and `stop` say when the row took place. `undefined` gives the comparisons that have no rows, and why.
    """

    size: int
    pair: Ints
    first: NDArray[Any]
    second: NDArray[Any]
    start: Ints | None = None
    stop: Ints | None = None
    labels: list[str] | None = None
    undefined: dict[int, str] = field(default_factory=dict)

    def total(self, values: NDArray[Any]) -> Floats:
        """The sum within each comparison."""
        return sum_by(self.pair, values, self.size)

    def marks(self) -> Self:
        """Each amount reduced to whether the behavior occurred."""
        return replace(self, first=(self.first > 0).astype(np.int8), second=(self.second > 0).astype(np.int8))


def bounds(pair: Ints, size: int) -> Ints:
    """Comparison k has the items from `bounds[k]` up to `bounds[k + 1]`."""
    return np.searchsorted(pair, np.arange(size + 1))
