"""Names of units, observers and groups. A million of them become text only when one is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, overload

import numpy as np

from coincide.arrays import Ints, renumber
from coincide.sources.columns import Column, NumberColumn, Numbering, pick, texts_of
from coincide.sources.spelling import label_text as label_text


@dataclass(frozen=True, eq=False)
class Names(Sequence[str]):
    """`prefix + values[i]`, for any values that an integer can index: a range, list, array or series."""

    values: Any
    prefix: str = ""

    @classmethod
    def numbered(cls, count: int, prefix: str = "") -> "Names":
        """1, 2, 3 and so on."""
        return cls(range(1, count + 1), prefix)

    @classmethod
    def of_cells(cls, column: Column) -> "Names":
        """A name for each cell of a column that has no gap."""
        if isinstance(column, NumberColumn):
            return cls(column.range if isinstance(column, Numbering) else column.numbers)
        return cls(column.values) if len(column.values) == len(column) else cls(column.values).take(column.codes)

    def take(self, chosen: Ints) -> "Names":
        """The names at these positions."""
        if isinstance(self.values, range):
            return Names(chosen + self.values.start, self.prefix)
        return Names(pick(self.values, chosen), self.prefix)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[str]:
        texts = texts_of(self.values)
        return (self.prefix + text for text in texts) if self.prefix else iter(texts)

    @overload
    def __getitem__(self, index: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> str | list[str]:
        if isinstance(index, slice):
            return list(Names(self.values[index], self.prefix))
        return self.prefix + label_text(self.values[index.__index__()])


@dataclass(frozen=True, eq=False)
class Grouping:
    """A context such as client or task: `names[codes[i]]` is its value for row i."""

    column: str
    names: Names
    codes: Ints

    def take(self, rows: Ints) -> "Grouping":
        """The grouping of these rows alone."""
        kept, codes = renumber(self.codes[rows], len(self.names))
        return Grouping(self.column, self.names.take(kept), codes)

    def members(self) -> list[Ints]:
        """The rows of each group, in their order."""
        ends = np.bincount(self.codes, minlength=len(self.names)).cumsum()
        return list(np.split(np.argsort(self.codes, kind="stable"), ends[:-1]))
