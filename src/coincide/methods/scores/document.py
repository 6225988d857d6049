"""What the documents of the coefficients on numeric scores share: the units shown, and their scores."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.scores import ScoreList, Scores
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.diagnostics_document import tables
from coincide.methods.scores.icc_working import ICCWorking
from coincide.methods.shared.charts import MOST_OBSERVERS, MOST_UNITS, gap_pattern, profiles
from coincide.methods.shared.worksheet import Worksheet
from coincide.report import charts
from coincide.report.document import Block, Cell, Chart, Given, Measure, Table, measure
from coincide.report.extent import distinct

S = TypeVar("S", bound=ICCWorking | CCCWorking)


class ScoreSheet(Worksheet[S]):
    """A worksheet on scores."""

    rating = "score"

    @property
    def data(self) -> Scores:
        """The scores behind the working."""
        return self.working.scores

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        """Each unit's lowest and highest score; NaN where it has none."""
        cells = self.data.cells
        if not isinstance(cells, ScoreList):
            return np.fmin.reduce(cells, axis=1, initial=np.nan), np.fmax.reduce(cells, axis=1, initial=np.nan)
        lowest, highest = np.full((2, len(self.data.units)), np.nan)
        np.fmin.at(lowest, cells.unit, cells.value)
        np.fmax.at(highest, cells.unit, cells.value)
        return lowest, highest

    def sized(self, value: float | None) -> Measure | None:
        """A figure in the scores' unit."""
        return measure(value, max(map(abs, self.data.bounds)))

    def squared(self, value: float | None) -> Measure | None:
        """A variance or sum of squares."""
        return measure(value, (self.data.bounds[1] - self.data.bounds[0]) ** 2)

    def n_read(self) -> int:
        return self.data.n_ratings

    def per_unit(self) -> tuple[int, int]:
        return int(self.data.per_unit.min()), int(self.data.per_unit.max())

    def scale(self) -> list[tuple[str, Cell]]:
        return [("Range", " to ".join(self.number(Given(bound)) for bound in self.data.bounds))]

    def widest(self, most: int) -> Ints:
        """The units whose scores lie furthest apart, in the order of the input."""
        closeness = np.nan_to_num(self.extremes[0] - self.extremes[1], nan=1.0)
        return (
            np.sort(np.argsort(closeness, kind="stable")[:most]) if most < len(closeness) else np.arange(len(closeness))
        )

    @cached_property
    def units(self) -> Ints:
        """The units that tables show."""
        return self.widest(self.extent.rows_of(min(self.data.n_columns, self.extent.columns) + 3))

    def given(self, units: Ints) -> list[dict[int, Given]]:
        """These units' scores, by the position of the observer."""
        cells = self.data.cells
        if not isinstance(cells, ScoreList):
            return [{k: Given(x) for k, x in enumerate(row) if not np.isnan(x)} for row in cells[units].tolist()]
        found: dict[int, dict[int, Given]] = {unit: {} for unit in units.tolist()}
        chosen = np.isin(cells.unit, units)
        for unit, observer, value in sorted(zip(*(part[chosen].tolist() for part in cells), strict=True)):
            found[unit][observer] = Given(value)
        return list(found.values())

    def matrix(self, caption: str, further: dict[str, Sequence[Cell]], footer: Sequence[Sequence[Cell]] = ()) -> Table:
        """The scores of the units shown, and further columns."""
        observers = self.data.observers or [f"Score {k + 1}" for k in range(self.data.n_columns)]
        header, cells = self.extent.by_observer(observers, self.given(self.units))
        names = self.data.units.take(self.units)
        rows = [[name, *own, *rest] for name, own, *rest in zip(names, cells, *further.values(), strict=True)]
        note = self.extent.cut(len(rows), len(self.data.units), f"{self.unit}s", "whose scores lie furthest apart")
        return Table(caption, [self.unit.title(), *header, *further], rows, footer, note=note)

    def ratings(self) -> Iterator[Block]:
        if len(self.units):
            yield self._profiles()
            yield from self.gap_pattern()

    def _profiles(self) -> Chart:
        units, total = self.widest(MOST_UNITS), len(self.data.units)
        k, titles = self.data.n_columns, (self.unit.title(), self.observer.title())
        observers = list(self.data.observers or ()) if k <= len(charts.HUES) else []

        def spec() -> charts.Spec:
            scores: list[list[float | None]] = [
                [unit.get(place) for place in (range(k) if observers else unit)] for unit in self.given(units)
            ]
            return profiles(scores, distinct(self.data.units.take(units)), observers, titles)

        how = "Marks that coincide are agreement."
        if observers:
            how += f" A line that stays above the others is a {self.observer} who runs higher."
        if len(units) < total:
            how += f" Of {total:,} {self.unit}s, these {len(units)} disagree most."
        return Chart("ratings", f"Scores, {self.unit} by {self.unit}", how, spec)

    def gap_pattern(self) -> Iterator[Chart]:
        """Who skipped which units, if any did and the observers are few."""
        observers, k = self.data.observers, self.data.n_columns
        if observers is None or self.data.complete or k > MOST_OBSERVERS:
            return
        short = np.flatnonzero(self.data.per_unit < k)
        units = short[:MOST_UNITS]
        given = self.given(units)
        absent = [[place not in unit for unit in given] for place in range(k)]
        names, titles = list(self.data.units.take(units)), (self.observer.title(), self.unit.title())
        yield gap_pattern(absent, list(observers), names, len(short), titles)

    def diagnostics(self) -> Iterator[Block]:
        if found := self.result.diagnostics:
            yield from tables(found, self.extent, self.unit, self.observer, self.sized)
