"""Validated numeric scores, for the intraclass correlation and concordance."""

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
        return len(self.observers) if self.observers is not None else int(self.entries.observer.max(initial=-1)) + 1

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

    @cached_property
    def per_unit(self) -> Ints:
        """How many scores each unit has."""
        if self.complete:
            return np.full(len(self.units), self.n_columns)
        return np.bincount(self.entries.unit, minlength=len(self.units))

    @cached_property
    def packed(self) -> Floats:
        """Each unit's scores side by side, in the order of the observers. Every unit must have as many."""
        if self.complete:
            return self.matrix
        unit, observer, value = self.entries
        return value[np.argsort(unit.astype(np.int64) * self.n_columns + observer)].reshape(len(self.units), -1)

    def shifted(self, by_unit: Floats, by_observer: Floats) -> "Scores":
        """The scores with an amount added for each unit and for each observer."""
        if isinstance(self.cells, ScoreList):
            unit, observer, value = self.cells
            return replace(self, cells=ScoreList(unit, observer, value + by_unit[unit] + by_observer[observer]))
        return replace(self, cells=self.cells + by_unit[:, None] + by_observer)

    @cached_property
    def _members(self) -> tuple[list[Ints], list[Ints]]:
        """For each group, its units and the positions of its entries."""
        assert self.groups is not None
        return self.groups.members(), replace(self.groups, codes=self.groups.codes[self.entries.unit]).members()

    def group(self, index: int) -> "Scores":
        """One group's scores. It keeps only the observers who scored in it."""
        units, chosen, given = self._members[0][index], self._members[1][index], self.entries
        present, observer = renumber(given.observer[chosen], self.n_columns)
        return replace(
            self,
            units=self.units.take(units),
            observers=self.observers and self.observers.take(present),
            groups=None,
            clusters=self.clusters and self.clusters.take(units),
            origin=Origin(self.origin.name, self.origin.layout, self.origin.identifier),
            cells=ScoreList(np.searchsorted(units, given.unit[chosen]), observer, given.value[chosen]),
            n_ratings=len(chosen),
        )
