"""Validated ratings in categories."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coincide.arrays import Flags, Floats, Ints, renumber
from coincide.data.dataset import Dataset
from coincide.data.encoding import Repeats
from coincide.data.marks import MarkList
from coincide.data.names import Names
from coincide.data.scale import Scale
from coincide.messages import Refusal
from coincide.stats.profiles import Cells, Entries, Profiles, as_entries, count_profiles

MOST_LISTED_UNITS = 20_000_000  # a count or contingency table may stand for more, but is then never written out


@dataclass(frozen=True, kw_only=True, eq=False)
class Ratings(Dataset):
    """`cells` has a row per unit or, where there are `repeats`, a row per distinct pattern of ratings."""

    scale: Scale
    cells: Cells
    repeats: Repeats | None = None
    headed: bool = False  # the categories are a table's header, and so hold for every group
    summarized: bool = False  # an engine counted the units and did not send them
    present: tuple[Ints, Ints] | None = None  # from an engine: each group and observer that meet

    @property
    def _listed(self) -> bool:
        counted_only = self.repeats is not None and self.repeats.key is None
        return not self.summarized and not (counted_only and len(self.units) > MOST_LISTED_UNITS)

    @property
    def n_named(self) -> int:
        return len(self.units) if self._listed else 0

    @property
    def n_rows(self) -> int:
        """The rows of `cells`."""
        return len(self.units) if self.repeats is None else len(self.repeats.frequency)

    @cached_property
    def frequency(self) -> Floats:
        """The units that each row stands for."""
        return np.ones(self.n_rows) if self.repeats is None else self.repeats.frequency.astype(np.float64)

    @cached_property
    def row_of_unit(self) -> Ints:
        """Each unit's row."""
        if self.repeats is None:
            return np.arange(len(self.units))
        if not self._listed:
            raise Refusal("These units were counted, not listed, so nothing can be shown or chosen unit by unit.")
        return self.repeats.rows()

    @property
    def row_of_named(self) -> Ints:
        """The same for tables and lists of units, which are empty where the units were only counted."""
        return self.row_of_unit if self._listed else np.arange(0)

    @cached_property
    def entries(self) -> Entries:
        """The cells in sparse form."""
        return as_entries(self.cells)

    def profiles(self, *, by_observer: bool = False) -> tuple[Profiles, Ints | None]:
        """The count profiles, and each row's profile (None where every row is its own)."""
        cluster = self.clusters.codes if self.clusters else None
        if self.groups and self.clusters:
            bound = len(self.clusters.names)
            pairs = self.groups.codes.astype(np.int64) * bound + self.clusters.codes
            cluster = renumber(pairs, len(self.groups.names) * bound)[1]
        return count_profiles(
            self.cells,
            self.n_rows,
            len(self.scale),
            frequency=None if self.repeats is None else self.frequency,
            group=self.groups.codes if self.groups else None,
            cluster=cluster,
            by_observer=by_observer,
        )

    @cached_property
    def observers_by_group(self) -> tuple[Ints, Ints] | None:
        """The group and the observer of each pair that meets, in order. None where the observers are not known."""
        row, _, _, observer = self.entries
        if self.groups is None or self.observers is None or observer is None:
            return self.present
        k = len(self.observers)
        pairs, _ = renumber(self.groups.codes[row].astype(np.int64) * k + observer, len(self.groups.names) * k)
        return pairs // k, pairs % k

    def grid(self, units: Ints) -> Ints:
        """These units' categories as units × observers, with -1 for a gap."""
        rows = self.row_of_unit[units]
        if not isinstance(self.cells, Entries):
            return self.cells[rows]
        assert self.observers is not None
        distinct, place = np.unique(rows, return_inverse=True)
        chosen = self.cells.take(np.flatnonzero(np.isin(self.cells.row, distinct)))
        grid = np.full((len(distinct), len(self.observers)), -1)
        grid[np.searchsorted(distinct, chosen.row), chosen.observer] = chosen.category
        return grid[place]

    def select_rows(self, chosen: Flags) -> "Ratings":
        """The units of these rows."""
        return self.select(np.flatnonzero(chosen[self.row_of_unit] if self._listed else chosen))

    def select(self, units: Ints, *, own_categories: bool = False) -> "Ratings":
        """These units as one group, with only the observers (and perhaps the categories) that they have.

        Where the units are only counted, it is rows that are chosen.
        """
        rows = self.row_of_unit[units] if self._listed else units
        repeats = None if self._listed or self.repeats is None else Repeats(self.repeats.frequency[rows])
        if isinstance(self.cells, Entries):
            order, starts = self._by_row
            lengths = starts[rows + 1] - starts[rows]
            within = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
            entries = self.cells.take(order[np.repeat(starts[rows], lengths) + within])
            entries = entries._replace(row=np.repeat(np.arange(len(rows)), lengths))
        else:
            entries = as_entries(self.cells[rows])
        scale, observers = self.scale, self.observers
        if own_categories:
            present, category = renumber(entries.category, len(scale))
            scale, entries = scale.take(present), entries._replace(category=category)
        if observers is not None and entries.observer is not None:
            present, observer = renumber(entries.observer, len(observers))
            observers, entries = observers.take(present), entries._replace(observer=observer)
        return replace(
            self,
            units=self.units.take(units) if repeats is None else Names.numbered(int(repeats.frequency.sum())),
            observers=observers,
            groups=None,
            clusters=self.clusters and self.clusters.take(units),
            origin=self.origin.of_part(),
            scale=scale,
            cells=entries,
            repeats=repeats,
            summarized=not self._listed,
        )

    def marks(self) -> MarkList:
        """Every rating, unit by unit."""
        row, category, count, observer = self.select(np.arange(len(self.units))).entries
        marks = MarkList(len(self.units), row, category, self.scale.labels)
        if self.observers is None or observer is None or self.entries.observer is None:
            return replace(marks, count=np.ones(len(row), np.int64) if count is None else count.astype(np.int64))
        return replace(marks, observer=np.unique(self.entries.observer)[observer], observers=self.observers)

    @cached_property
    def _by_row(self) -> tuple[Ints, Ints]:
        """The entries in order of row, and where each row's begin."""
        row = self.entries.row
        return np.argsort(row, kind="stable"), np.append(0, np.bincount(row, minlength=self.n_rows).cumsum())
