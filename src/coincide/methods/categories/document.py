"""What the documents of all coefficients on categories share: the units shown, their ratings, and the gaps."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.ratings import Ratings
from coincide.messages import counted
from coincide.methods.categories import charts
from coincide.methods.categories.diagnostics_document import tables
from coincide.methods.categories.working import CategoryWorking
from coincide.methods.shared.worksheet import Worksheet
from coincide.report.document import Block, Cell, Paragraph, Table
from coincide.report.extent import MOST_GRID
from coincide.report.wording import percent
from coincide.stats.chance import ChanceModel

T = TypeVar("T", bound=CategoryWorking)


class CategorySheet(Worksheet[T]):
    """A worksheet on categories."""

    @property
    def data(self) -> Ratings:
        """The ratings behind the working."""
        return self.working.ratings

    @property
    def chance(self) -> ChanceModel:
        """The model of chance."""
        return self.working.method.chance

    @property
    def few_categories(self) -> bool:
        """Whether a table has room for a column per category."""
        return len(self.data.scale) <= self.extent.columns

    def n_read(self) -> int:
        profiles = self.working.sample.profiles
        return int(profiles.frequency @ profiles.size)

    def per_unit(self) -> tuple[int, int]:
        sizes = self.working.sample.profiles.size
        return int(sizes.min()), int(sizes.max())

    def scale(self) -> list[tuple[str, Cell]]:
        scale = self.data.scale
        source = "declared" if scale.declared else "in the header" if self.data.headed else "found in the data"
        return [("Categories", f"{len(scale):,} {source} ({self.extent.names(scale.labels)})")]

    def categories_in_words(self) -> str:
        """For a paper: the categories, and whether they were fixed beforehand."""
        scale = self.data.scale
        names = f" ({', '.join(scale.labels)})" if len(scale) <= 8 else ""
        return f"{len(scale):,} {'declared' if scale.declared else 'observed'} categories{names}"

    @cached_property
    def units(self) -> Ints:
        """The units that tables show, in the order of the input: all, or those that disagree most."""
        k = len(self.data.observers or ())
        widest = min(max(k, len(self.data.scale)), self.extent.columns) + 3
        most = min(self.extent.rows_of(widest), max(MOST_GRID // max(k, 1), 1))
        return np.sort(self.working.most_disagreeing(most))

    def by_unit(
        self,
        caption: str,
        cells: tuple[Sequence[str], Sequence[Sequence[Cell]]],
        further: dict[str, Sequence[Cell]],
        footer: Sequence[Sequence[Cell]] = (),
    ) -> Table:
        """A row for each unit shown: its name, its `cells` (a header and rows), and further columns."""
        names = self.data.units.take(self.units)
        rows = [[name, *own, *rest] for name, own, *rest in zip(names, cells[1], *further.values(), strict=True)]
        note = self.extent.cut(len(rows), len(self.data.units), "units", "that disagree most")
        return Table(caption, ["Unit", *cells[0], *further], rows, footer, note=note)

    def sizes(self) -> list[int]:
        """How many ratings each unit shown has."""
        return [int(size) for size in self.working.sample.profiles.size[self.working.profile_of_unit[self.units]]]

    def counts(self) -> tuple[Sequence[str], Sequence[Sequence[Cell]]]:
        """The units' ratings by category: a column each, or in one cell if there are too many."""
        labels, working = self.data.scale.labels, self.working
        if self.few_categories:
            return list(labels), working.unit_counts(self.units).tolist()
        found = (working.counts(profile) for profile in working.profile_of_unit[self.units].tolist())
        return ["Ratings"], [[self.extent.tally({labels[k]: n for k, n in each.items()})] for each in found]

    def as_given(self) -> tuple[Sequence[str], Sequence[Sequence[Cell]]]:
        """The units' ratings by observer, or by category where the data do not name observers."""
        labels, observers = self.data.scale.labels, self.data.observers
        if observers is None:
            return self.counts()
        grid = self.data.grid(self.units)
        given = [{int(k): labels[row[k]] for k in np.flatnonzero(row >= 0)} for row in grid]
        return self.extent.by_observer(observers, given)

    @cached_property
    def given(self) -> Ints:
        """How many ratings each observer gave."""
        row, _, _, observer = self.data.entries
        assert observer is not None
        return np.bincount(observer, self.data.frequency[row], len(self.data.observers or ())).astype(np.int64)

    def gaps(self) -> Iterator[Block]:
        """The pattern of missing ratings, by observer and unit."""
        observers, profiles, n = self.data.observers, self.working.sample.profiles, len(self.data.units)
        k = self.per_unit()[1] if observers is None else len(observers)
        short, missing = int(profiles.frequency @ (profiles.size < k)), n * k - self.n_read()
        if not missing:
            yield Paragraph(f"None: every unit has {counted(k, 'rating')}.")
        elif observers is None or self.data.entries.observer is None:
            yield Paragraph(f"Units with fewer than {k:,} ratings: {short:,} of {n:,}. Counts cannot tell whose.")
        else:
            share = percent(missing / (n * k))
            yield Paragraph(
                f"Missing: {missing:,} of {n * k:,} possible ratings ({share}), in {short:,} of {n:,} units."
            )
            yield self._gaps_by_observer(observers)

    def _gaps_by_observer(self, observers: Sequence[str]) -> Table:
        n, k = len(self.data.units), len(observers)
        chosen = np.sort(np.argsort(self.given, kind="stable")[: self.extent.columns])
        units = self.with_gaps()[: max(MOST_GRID // 10 // k, 1)]
        absent = self.data.grid(units) < 0 if len(units) else np.zeros((0, k), bool)
        rows: list[list[Cell]] = []
        for observer, given in zip(chosen.tolist(), self.given[chosen].tolist(), strict=True):
            first = list(self.data.units.take(units[absent[:, observer]][:6]))
            more = f" and {n - given - len(first):,} more" if first and n - given > len(first) else ""
            rows.append([observers[observer], given, n - given, ", ".join(first) + more])
        note = self.extent.cut(len(rows), k, "observers", "with most gaps")
        return Table("", ["Observer", "Given", "Missing", "Units not rated"], rows, note=note)

    def with_gaps(self) -> Ints:
        """The units that some observer did not rate."""
        short = self.working.sample.profiles.size < len(self.data.observers or ())
        return np.flatnonzero(short[self.working.profile_of_unit])

    def square(self, caption: str, values: Floats, totals: Sequence[Cell] = (), total: Cell = None) -> Table:
        """A category-by-category table, with its margins if they are given."""
        labels = list(self.data.scale.labels)
        cells = values.astype(np.int64) if (values % 1 == 0).all() and values.max() < 1e15 else values
        rows = [
            [label, *row, *totals[k : k + 1]] for k, (label, row) in enumerate(zip(labels, cells.tolist(), strict=True))
        ]
        if not totals:
            return Table(caption, ["", *labels], rows)
        return Table(caption, ["", *labels, "Marginal"], rows, [["Marginal", *totals, total]])

    def by_category(self, caption: str, columns: dict[str, Sequence[Cell]], footer: Sequence[Cell]) -> Table:
        """A row per category, or for those with the largest values in the first column."""
        labels, first = self.data.scale.labels, np.asarray(next(iter(columns.values())))
        chosen = np.sort(np.argsort(-first, kind="stable")[: self.extent.rows_of(len(columns) + 1)]).tolist()
        rows = [[labels[k], *(column[k] for column in columns.values())] for k in chosen]
        note = self.extent.cut(len(rows), len(labels), "categories", "most used")
        return Table(caption, ["Category", *columns], rows, [footer], note=note)

    def limits(self) -> list[str]:
        return list(self.chance.limits)

    def ratings(self) -> Iterator[Block]:
        yield from charts.direct(self.working)
        yield from charts.missingness(self.working, self.with_gaps())

    def diagnostics(self) -> Iterator[Block]:
        if self.report:
            yield from charts.confusion(self.working)
        yield from tables(self.result.diagnostics, self.extent)
        if self.report:
            yield from charts.observer_profiles(self.working)
