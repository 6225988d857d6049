"""Ratings in their places, before their values are judged. Every layout ends here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Ints
from coincide.data.dataset import Dataset
from coincide.messages import MOST_LISTED, Place, Refusal

if TYPE_CHECKING:
    import polars as pl

FEWEST_COUNT_ROWS = 5
MOST_LISTED_UNITS = 20_000_000  # a count or contingency table may stand for more, but is then never written out


@dataclass(frozen=True, eq=False)
class Arranged:
    """`marks` is a rows × observers grid, or a flat list whose places are in `unit`, `observer` and `count`.

    Marks are numbers with NaN for a gap or, if there are `texts`, positions in it with -1 for a gap.
    A contingency table has one row per cell, with its `frequency`. `headed` says that the texts are the
    header of such a table or of a count table, and so are the categories.
    """

    dataset: Dataset
    marks: NDArray[Any]
    texts: "pl.Series | None" = None
    unit: Ints | None = None
    observer: Ints | None = None
    count: Ints | None = None
    frequency: Ints | None = None
    headed: bool = False
    delimiter: str = ""
    place: Callable[[int, str], Place] | None = None

    def locate(self, position: int, what: str) -> Place:
        """The source cell of `marks.flat[position]`."""
        if self.place is not None:
            return self.place(position, what)
        unit, observer = divmod(position, self.marks.shape[1])
        return self.dataset.locate(unit, observer, what)

    def refusal(self, bad: Flags, show: Callable[[int], str], why: str, remedy: str) -> Refusal:
        """A refusal that lists the cells flagged in `bad`, each with what `show` says of its position."""
        positions = np.flatnonzero(bad)
        places = [self.locate(int(position), show(int(position))) for position in positions[: 20 * MOST_LISTED]]
        distinct = list(dict.fromkeys(places))
        return Refusal.at(why, distinct, remedy, len(positions) if len(distinct) == len(places) else None)


def looks_like_counts(numbers: NDArray[Any]) -> bool:
    """Five or more rows of whole numbers that differ, and all have one total."""
    if len(numbers) < FEWEST_COUNT_ROWS or numbers.shape[1] < 2:
        return False
    if not 2 <= numbers[0].sum() == numbers[1].sum() == numbers[2].sum():
        return False
    whole = (numbers >= 0).all() and (numbers == np.floor(numbers)).all()
    return bool(whole and (numbers.sum(1) == numbers[0].sum()).all() and (numbers != numbers[0]).any())


def counts_doubt(total: float) -> Refusal:
    """The refusal for ratings that look like counts."""
    return Refusal(
        f"Every row adds up to {total:g}, so these may be counts per category, not ratings. "
        "Give --layout counts if they are, or --layout units if each column is an observer."
    )
