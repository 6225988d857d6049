"""Validated numeric scores, for the intraclass correlation and concordance."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coincide.arrays import Floats, Ints, renumber
from coincide.data.dataset import Dataset
from coincide.data.marks import MarkList
from coincide.data.names import Names
from coincide.stats.anova import Anova, two_way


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

    @property
    def known(self) -> Floats:
        """The scores that are at hand: those of `packed`, or the lowest and highest where only sums were kept."""
        return self.packed

    @cached_property
    def anova(self) -> Anova:
        """The analysis of variance of `packed`."""
        return two_way(self.packed)

    def check_sums(self) -> tuple[int, float]:
        """The scores in `packed` and their total sum of squares, found apart from `anova` so as to check it."""
        return int(np.isfinite(self.packed).sum()), float((self.packed - self.packed[0, 0]).var() * self.packed.size)

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest score."""
        values = self.cells.value if isinstance(self.cells, ScoreList) else self.cells
        return float(np.nanmin(values)), float(np.nanmax(values))

    def marks(self) -> MarkList:
        """Every score, unit by unit. Where observers are not named, they are the places in a unit's row."""
        unit, observer, value = self.entries
        order = np.lexsort((observer, unit))
        names = self.observers or [f"Score {place + 1}" for place in range(self.n_columns)]
        return MarkList(len(self.units), unit[order], order, value.tolist(), observer[order], names)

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
            origin=self.origin.of_part(),
            cells=ScoreList(np.searchsorted(units, given.unit[chosen]), observer, given.value[chosen]),
            n_ratings=len(chosen),
        )


class Moments(NamedTuple):
    """What an engine found of one group's scores."""

    anova: Anova
    n_scores: int
    ss_total: float
    bounds: tuple[float, float]


@dataclass(frozen=True, kw_only=True, eq=False)
class ScoreSummary(Scores):
    """Complete scores that stayed in an engine: `cells` is empty, and there are `moments` for each group."""

    moments: list[Moments]
    present: tuple[Ints, Ints] | None

    @classmethod
    def of(cls, names: Dataset, moments: list[Moments], present: tuple[Ints, Ints] | None) -> "ScoreSummary":
        """`present` pairs each group with its observers, if they can differ."""
        n_ratings = sum(each.n_scores for each in moments)
        return cls(**vars(names), cells=np.empty((0, 0)), n_ratings=n_ratings, moments=moments, present=present)

    @property
    def n_named(self) -> int:
        return 0

    @property
    def known(self) -> Floats:
        return np.array(self.bounds)

    @property
    def complete(self) -> bool:
        return True

    @cached_property
    def per_unit(self) -> Ints:
        return np.array([each.anova.k for each in self.moments])

    @cached_property
    def anova(self) -> Anova:
        return self.moments[0].anova

    def check_sums(self) -> tuple[int, float]:
        return self.moments[0].n_scores, self.moments[0].ss_total

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return self.moments[0].bounds

    def group(self, index: int) -> "Scores":
        own, observers = self.moments[index], self.observers
        if self.present is not None and observers is not None:
            observers = observers.take(self.present[1][self.present[0] == index])
        units = Names.numbered(int(own.anova.n))
        return replace(self, units=units, observers=observers, groups=None, n_ratings=own.n_scores, moments=[own])
