"""Names of units, observers and groups. A million of them become text only when one is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, overload

import numpy as np

from coincide.arrays import Ints, renumber


def label_text(value: object) -> str:
    """A cell as its author would write it: 3.0 is '3', and nothing is ''."""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value)


@dataclass(frozen=True, eq=False)
class Names(Sequence[str]):
    """`prefix + values[i]`, for any values that an integer can index: a range, list, array or series."""

    values: Any
    prefix: str = ""

    @classmethod
    def numbered(cls, count: int, prefix: str = "") -> "Names":
        """1, 2, 3 and so on."""
        return cls(range(1, count + 1), prefix)

    def take(self, chosen: Ints) -> "Names":
        """The names at these positions."""
        if isinstance(self.values, range):
            return Names(chosen + self.values.start, self.prefix)
        if isinstance(self.values, list):
            return Names([self.values[i] for i in chosen], self.prefix)
        return Names(self.values[chosen], self.prefix)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[str]:
        if hasattr(self.values, "dtype") and str(self.values.dtype).lower().startswith(("int", "uint", "string")):
            return map(
                f"{self.prefix}{{}}".format,
                self.values.tolist() if isinstance(self.values, np.ndarray) else self.values.to_list(),
            )
        return (self.prefix + label_text(value) for value in self.values)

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
