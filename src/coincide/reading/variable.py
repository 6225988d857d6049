"""One variable's marks, judged and audited: as ratings in categories, or as scores."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Flags, Floats, Ints, recode
from coincide.data.dataset import NOT_RATED_BY_ALL, Dataset, LeftOut, Origin
from coincide.data.encoding import Repeats, distinct_rows, encode
from coincide.data.names import Names
from coincide.data.ratings import MOST_LISTED_UNITS, Ratings
from coincide.data.scale import Scale
from coincide.data.scores import ScoreList, Scores
from coincide.data.tidy import CLUSTER, COLUMN, COUNT, FREQUENCY, GROUP, ROW, TABLE, Tidy
from coincide.messages import Note, Place, Refusal, Undefined, counted, listed
from coincide.reading.audit import audit_ratings, runs_on
from coincide.reading.label_audit import Census, Marks
from coincide.reading.labels import LARGEST, OUT_OF_RANGE, Labels, Wanted, numbers_in, out_of_range
from coincide.reading.number_audit import FAR, NumberAudit, Spread, check_names, far_outside, named_summaries
from coincide.reading.reading import Reading
from coincide.reading.units import Units
from coincide.sources.columns import Column, NumberColumn, Numbering
from coincide.sources.spelling import label_text
from coincide.stats.profiles import Entries

SCREENED = 1500  # marks of a large table that are audited first; the rest only if those leave a doubt
_GIVEN_LABELS = {"(by)": "group", "(cluster)": "cluster"}  # the columns that hold labels from Python


class Variable(Protocol):
    """One question that the observers answered, wherever its ratings are held. `name` is None if it is the only one."""

    @property
    def name(self) -> str | None: ...

    def ratings(self, wanted: Wanted) -> Ratings: ...

    def scores(self, wanted: Wanted) -> Scores: ...


@dataclass(frozen=True, eq=False)
class VariableInMemory:
    """A variable whose tidy table is in memory."""

    name: str | None
    units: Units
    reading: Reading
    origin: Origin
    left_out: LeftOut | None = None

    @property
    def table(self) -> Tidy:
        """Its marks."""
        return self.units.table

    @cached_property
    def observers(self) -> Names | None:
        """None if the data cannot tell who gave which rating."""
        if self.units.codes is None:
            return Names.of_cells(self.table["observer"])
        return Names(self.table["observer"].values) if "observer" in self.table else None

    @cached_property
    def _observer_of_mark(self) -> Ints:
        if self.units.codes is None:
            return np.arange(self.table.marks.shape[1])
        return (
            self.table["observer"].codes[:, None] if self.observers else np.zeros((len(self.table.marks), 1), np.int8)
        )

    def _declared(self, wanted: Wanted) -> Wanted:
        """A Categorical declares its categories, and an ordered one their order."""
        levels = self.table.levels.get(self.name or "") or self.table.levels.get("")
        if levels and not wanted.categories and not self.reading.recode and (levels.ordered or not wanted.ordered):
            return replace(wanted, categories=[each for each in levels.labels if each not in wanted.missing])
        return wanted

    def ratings(self, wanted: Wanted) -> Ratings:
        """The marks as categories."""
        table, wanted = self.table, self._declared(wanted)
        labels, cells, repeats = self._labels(wanted)
        if self.reading.complete_cases and (fewer := self._complete_cases(np.append(labels.used, False)[labels.codes])):
            return fewer.ratings(wanted)
        scale, category = labels.scale(wanted, exact=self.reading.exact)
        self._audit_ratings(labels, scale, category, cells, repeats, wanted)
        if (category != np.arange(len(category))).any():
            cells = recode(cells, category.astype(np.min_scalar_type(-len(scale) - 1)))
        found: Ints | Entries = cells
        if self.units.codes is not None:
            observer = None if self.observers is None else table["observer"].codes
            found = Entries(self.units.codes, cells[:, 0], table.numbers(COUNT) if COUNT in table else None, observer)
            found = found.take(np.flatnonzero(cells >= 0)) if cells.min() < 0 else found
        return Ratings(
            **vars(self.dataset(labels.notes)), scale=scale, cells=found, repeats=repeats, headed=table.headed
        )

    def cleaned(self, wanted: Wanted, notes: list[Note]) -> Column:
        """Each mark as its category's label or as its number in full, row by row. What was merged goes in `notes`."""
        if wanted.scores:
            values, _, found = _score_values(self.table, wanted)
            notes += found
            return NumberColumn(values.ravel())
        labels = self._labels(wanted := self._declared(wanted))[0]
        scale, category = labels.scale(wanted, exact=self.reading.exact)
        notes += labels.notes
        return Column(recode(labels.codes, category).ravel(), list(scale.labels))

    def _labels(self, wanted: Wanted) -> tuple[Labels, Ints, Repeats | None]:
        """The distinct marks without gaps, and the rows of codes: each distinct row once, where there are few."""
        table = self.table
        codes, numbers = (table.marks, None) if table.texts is not None else encode(table.marks)
        n_codes = len(table.texts if numbers is None else numbers)
        cells, repeats = codes, Repeats(table.numbers(FREQUENCY)) if FREQUENCY in table else None
        if self.units.codes is None and repeats is None and GROUP not in table and CLUSTER not in table:
            cells, repeats = distinct_rows(codes, n_codes)
        used = np.ones(n_codes + 1, bool)
        if (n_codes < 2**15 or numbers is None) and not (table.headed and not wanted.categories):
            used[:] = False
            used[cells[: SCREENED // cells.shape[1] + 1]] = True
            if not used[:-1].all():
                used[cells] = True
        labels = (
            Labels.of_texts(table, used[:-1], wanted)
            if numbers is None
            else Labels.of_numbers(table, codes, numbers, used[:-1])
        )
        labels.drop_gaps(wanted)
        return labels, cells, repeats

    def _audit_ratings(
        self, labels: Labels, scale: Scale, category: Ints, cells: Ints, repeats: Repeats | None, wanted: Wanted
    ) -> None:
        if self.reading.as_is or self.table.headed:
            return
        self._check_names()
        if not labels.words and self.units.codes is None and _all_share_the_scale(labels, scale, cells):
            return
        weight = None if repeats is None else np.repeat(repeats.frequency, cells.shape[1])
        census = Census.of(self._observer_of_mark, cells, weight, (len(self.observers or "1"), len(category)))
        marks = partial(self._marks, labels.codes)
        audit_ratings(labels, scale, category, census, self.observers, self.reading, wanted, marks, self._holder)

    def _marks(self, codes: Ints, by_observer: bool) -> Marks:
        unit = np.arange(len(codes)) if self.units.codes is None else self.units.codes
        unit, observer, codes = np.broadcast_arrays(unit[:, None], self._observer_of_mark, codes)
        return Marks(unit.ravel(), observer.ravel(), codes.ravel(), np.ones(unit.max() + 1))

    def _check_names(self) -> None:
        unit = self.table.down.get("unit")
        if isinstance(self.table.across.get("observer"), Numbering):
            return  # an array has no names
        found = [] if unit is None or isinstance(unit, NumberColumn) else named_summaries(unit.values)
        check_names(
            found, bool(found) and any(map(str.isdigit, self.table.name("unit", 0))), self.observers, self.reading
        )

    def _holder(self, highs: Floats) -> tuple[str, int | None] | None:
        table = self.table
        numbers = table.marks if table.texts is None else np.append(numbers_in(table.texts), np.nan)[table.marks]
        rows = np.flatnonzero((numbers == highs[self._observer_of_mark]).any(1))
        units = rows if self.units.codes is None else self.units.codes[rows]
        if not len(units) or np.bincount(units).max() * numbers.shape[1] < np.count_nonzero(highs > 0):
            return None
        unit = int(np.bincount(units).argmax())
        located = self.units.codes is None and ROW in table.down and TABLE not in table
        return self.units.names()[unit], int(table.numbers(ROW)[unit]) if located else None

    def scores(self, wanted: Wanted) -> Scores:
        """The marks as finite numbers. A count or contingency table stands for the scores that it counts."""
        table = self.table
        values, ends, notes = _score_values(table, wanted)
        whole = not np.isnan(ends[0])
        if self.reading.complete_cases and (fewer := self._complete_cases(~np.isnan(values))):
            return fewer.scores(wanted)
        if not whole and np.isnan(values).all():
            raise Refusal("There are no ratings: every cell is empty or marked as missing.", kind="empty")
        self._audit_scores(values, ends if whole else (np.nanmin(values), np.nanmax(values)))
        repeats = next((table.numbers(role) for role in (FREQUENCY, COUNT) if role in table), None)
        if repeats is not None and repeats.sum() > MOST_LISTED_UNITS:
            limit = f"The table stands for over {MOST_LISTED_UNITS:,} scores, which is the limit for this method."
            raise Refusal(limit, kind="limit")
        cells: Floats | ScoreList = values if repeats is None else np.repeat(values, repeats, 0)
        if self.units.codes is not None:
            parts = self.units.codes, self._observer_of_mark[:, 0], values[:, 0]
            cells = ScoreList(*(part if repeats is None else np.repeat(part, repeats) for part in parts))  # type: ignore[arg-type]
            cells = cells if whole else ScoreList(*(part[~np.isnan(cells.value)] for part in cells))  # type: ignore[arg-type]
            if self.observers is None:  # number each unit's scores
                cells = ScoreList(*(part[np.argsort(cells.unit, kind="stable")] for part in cells))  # type: ignore[arg-type]
                cells = cells._replace(observer=np.arange(len(cells.unit)) - np.searchsorted(cells.unit, cells.unit))
        given = cells.value if isinstance(cells, ScoreList) else cells
        n_ratings = given.size if whole else given.size - np.count_nonzero(np.isnan(given))
        return Scores(**vars(self.dataset(notes)), cells=cells, n_ratings=int(n_ratings))

    def _audit_scores(self, values: Floats, ends: tuple[float, float]) -> None:
        if self.reading.as_is or self.table.headed:
            return
        self._check_names()
        places = partial(_places_of, self.table, values)
        for rows in (_scattered(values), slice(None)) if values.size > 3 * SCREENED else (slice(None),):
            spread = self._spread(values, rows)
            doubt = NumberAudit(spread, self.observers, self.reading, places, self._holder).doubt(scores=True)
            if isinstance(rows, slice) and doubt:
                raise doubt
            if not doubt and len(spread.edges) and _is_like_the_whole(spread, ends):
                return

    def _spread(self, values: Floats, rows: Ints | slice) -> Spread:
        if self.units.codes is None:
            return Spread.of_matrix(values[rows])
        observer, numbers = self._observer_of_mark[rows], values[rows]
        given = ~np.isnan(numbers)
        return Spread.of(observer[given], numbers[given], None, len(self.observers or "1"))

    def _complete_cases(self, given: Flags) -> "VariableInMemory | None":
        """Only the units that every observer of their group rated. None if those are all."""
        units, counts = self.units, self.table.numbers(COUNT) if COUNT in self.table else 1
        sizes = given.sum(1) if units.codes is None else np.bincount(units.codes, given[:, 0] * counts, units.count)
        groups = units.grouping(GROUP, "")
        group = np.zeros(len(sizes), np.int64) if groups is None else groups.codes.astype(np.int64)
        needed = np.zeros(group.max() + 1)
        if self.observers is None:
            np.maximum.at(needed, group, sizes)
        else:
            of_mark = (group if units.codes is None else group[units.codes])[:, None] * len(self.observers)
            met = np.unique((of_mark + self._observer_of_mark)[given]) // len(self.observers)
            needed += np.bincount(met, minlength=len(needed))
        if (kept := (sizes == needed[group]) & (sizes > 0)).all() or FREQUENCY in self.table:
            return None
        if not kept.any():
            raise Undefined("No unit was rated by every observer, so there are no complete cases.")
        gone = np.flatnonzero(~kept)
        left_out = units.left_out(gone, Names([NOT_RATED_BY_ALL]).take(np.zeros_like(gone)))
        note = Note(f"Left out {counted(len(gone), 'unit')} that not every observer rated.", "rows")
        units = units.keeping(kept)
        return replace(
            self,
            units=replace(units, table=units.table.noting(note)),
            left_out=left_out if self.left_out is None else self.left_out + left_out,
        )

    def dataset(self, notes: list[Note]) -> Dataset:
        """Who rated what, and where it stood."""
        table, units, origin = self.table, self.units, self.origin
        if ROW in table and TABLE not in table and FREQUENCY not in table:
            if units.codes is None:
                rows = each.range if isinstance(each := table[ROW], Numbering) else table.numbers(ROW)
                origin = replace(origin, rows=rows, columns=table.numbers(COLUMN))
            elif self.observers is None:
                origin = replace(origin, rows=table.numbers(ROW)[units.first])
        by, cluster = (
            ", ".join(_GIVEN_LABELS.get(name, name) for name in each)
            for each in (self.reading.by, self.reading.cluster)
        )
        return Dataset(
            units=units.names(),
            observers=self.observers,
            groups=units.grouping(GROUP, by),
            clusters=units.grouping(CLUSTER, cluster or origin.identifier or "unit"),
            origin=origin,
            notes=(*table.notes, *notes),
            left_out=self.left_out,
        )


def _all_share_the_scale(labels: Labels, scale: Scale, cells: Ints) -> bool:
    """Whether the first rows of a matrix leave the audit nothing to find.

    That is so if the numbers run on without a gap, two observers use each, and every observer uses some one of them.
    """
    if labels.table.texts is not None or scale.numbers is None or not (scale.declared or runs_on(scale.numbers)):
        return False
    k, width = cells.shape[1], len(labels.used) + 1
    if k * width > 100 * SCREENED:
        return False
    seen, head = np.zeros((k, width), bool), cells[: max(SCREENED // k, 20 * width)]
    if head.size > 10 * SCREENED and width < 20:  # a comparison for each code is quicker than indexing
        seen[:, :-1] = np.transpose([(head == code).any(0) for code in range(width - 1)])
    else:
        seen[np.arange(k), head] = True
    users = seen.sum(0)[:-1][labels.used].tolist()
    return bool(min(users) > 1 and max(users) == k)


def _scattered(marks: NDArray[Any]) -> Ints:
    """Some rows from all over a table, in no step that its order could share."""
    rows: Ints = np.arange(max(SCREENED // marks.shape[1], 10), dtype=np.int64) * 2_654_435_761 % len(marks)
    return rows


def _is_like_the_whole(sample: Spread, ends: tuple[float, float]) -> bool:
    """Whether a sample shows every observer, and the lowest and highest of all lie near it."""
    edges = sorted({*sample.edges, *ends})
    size = max(abs(sample.edges[0]), abs(sample.edges[-1]))
    seen = sample.given.min() >= 4 or len(sample.given) > SCREENED // 10
    return bool(seen and not far_outside(edges, SCREENED) and max(map(abs, ends)) <= FAR * size)


def _places_of(table: Tidy, values: Floats, found: list[float]) -> list[Place]:
    return table.places(np.isin(values, found))[0]


def _score_values(table: Tidy, wanted: Wanted) -> tuple[Floats, tuple[float, float], list[Note]]:
    """The scores with NaN for a gap; the lowest and highest, which are NaN if there is a gap; and notes."""
    notes: list[Note] = []
    if table.texts is not None:
        used = np.zeros(len(table.texts) + 1, bool)
        used[table.marks] = True
        labels = Labels.of_texts(table, used[:-1], wanted)
        labels.drop_gaps(wanted)
        labels.require_numbers("A score must be a number, but:", "Correct these cells.")
        values, notes = np.append(np.where(labels.used, labels.numbers, np.nan), np.nan)[table.marks], labels.notes
    else:
        values = table.marks.astype(np.float64)
        if wanted.missing and (gaps := np.isin(values, numbers_in(wanted.missing))).any():
            notes.append(Note(f"Read {listed([label_text(x) for x in np.unique(values[gaps])])} as missing.", "labels"))
            values[gaps] = np.nan
    flat = values.ravel("K")
    low, high = float(flat.min()), float(flat.max())
    if not max(-low, high) <= LARGEST and max(np.fmax.reduce(flat), -np.fmin.reduce(flat)) > LARGEST:
        raise table.refusal(out_of_range(values), *OUT_OF_RANGE, kind="value")
    return values, (low, high), notes
