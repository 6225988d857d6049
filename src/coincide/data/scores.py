"""Validated numeric scores, for the intraclass correlation and concordance."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coincide.arrays import Floats, Ints, renumber
from coincide.data.dataset import Dataset, Origin


class ScoreList(NamedTuple):
    """One entry per score given, in no particular order."""

    unit: Ints
    observer: Ints
    value: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores(Dataset):
    """Finite scores. `cells` is a units × observers matrix with NaN for a gap, or a list when the source was long."""

    cells: Floats | ScoreList
    n_ratings: int

    @property
    def n_columns(self) -> int:
        """The observers; for a count table, the most scores that any unit has."""
        return len(self.observers) if self.observers is not None else int(self.entries.observer.max()) + 1

    @property
    def complete(self) -> bool:
        """Whether every observer scored every unit."""
        return self.n_ratings == len(self.units) * self.n_columns

    @cached_property
    def entries(self) -> ScoreList:
        """The scores as a list."""
        if isinstance(self.cells, ScoreList):
            return self.cells
        unit, observer = np.nonzero(~np.isnan(self.cells))
        return ScoreList(unit, observer, self.cells[unit, observer])

    @cached_property
    def matrix(self) -> Floats:
        """The scores as units × observers. Sparse data should use `entries`."""
        if not isinstance(self.cells, ScoreList):
            return self.cells
        matrix = np.full((len(self.units), self.n_columns), np.nan)
        matrix[self.cells.unit, self.cells.observer] = self.cells.value
        return matrix

    def split(self) -> Iterator[tuple[str, "Scores"]]:
        """Each group's name and scores. A group keeps only the observers who scored in it."""
        assert self.groups is not None
        members, given = self.groups.members(), self.entries
        positions = replace(self.groups, codes=self.groups.codes[given.unit]).members()
        for name, units, chosen in zip(self.groups.names, members, positions, strict=True):
            present, observer = renumber(given.observer[chosen], self.n_columns)
            yield (
                name,
                replace(
                    self,
                    units=self.units.take(units),
                    observers=self.observers and self.observers.take(present),
                    groups=None,
                    clusters=self.clusters and self.clusters.take(units),
                    origin=Origin(self.origin.name, self.origin.layout, self.origin.identifier),
                    cells=ScoreList(np.searchsorted(units, given.unit[chosen]), observer, given.value[chosen]),
                    n_ratings=len(chosen),
                ),
            )
