"""One variable whose ratings stay in an engine: counted there, and audited on summaries of all its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import polars as pl

from coincide.arrays import Floats, Ints, sum_by
from coincide.data.dataset import Dataset, LeftOut
from coincide.data.encoding import Repeats, encode
from coincide.data.names import Grouping, Names
from coincide.data.ratings import Ratings
from coincide.data.scores import Scores, ScoreSummary
from coincide.data.tidy import GROUP, Tidy
from coincide.engines import NotCounted, moments, opening
from coincide.engines.counting import Codebook, count_profiles
from coincide.engines.query import FaultyUnits, Query, distinct
from coincide.messages import Note, Place, Refusal, Remedy, listed, mention, quoted
from coincide.options.reading import SourceOptions
from coincide.reading import hints
from coincide.reading.account import origin_of
from coincide.reading.audit import audit_ratings
from coincide.reading.body import Body
from coincide.reading.cells import with_cells_read
from coincide.reading.label_audit import Census, Marks
from coincide.reading.labels import Labels, Wanted
from coincide.reading.names import merged_spellings, recoded_names
from coincide.reading.number_audit import CODES, NumberAudit, Spread, check_names
from coincide.reading.reading import Reading
from coincide.reading.selection import chosen_observers
from coincide.reading.units import DUPLICATE, exclusion_note
from coincide.reading.variable import Variable
from coincide.sources.columns import Column
from coincide.sources.series import from_series
from coincide.sources.spelling import label_text, name_key
from coincide.stats.profiles import Entries

MOST_VALUES = 5000
NOT_LISTED = Note(
    "The ratings were counted inside the engine, so no unit is listed, even if it was left out.", "engine"
)

T = TypeVar("T")


@dataclass(frozen=True)
class Coding:
    """The distinct cells of a column of names, the code of each (-1 if left out), and the name of each code."""

    cells: list[Any]
    codes: Ints
    names: Names

    @classmethod
    def of(cls, cells: list[Any], role: str, reading: Reading) -> "Coding":
        """Merge the spellings of these names. An engine's rows have no order, so the names stand sorted."""
        column = recoded_names(Column.of(map(label_text, cells)), role, reading)
        codes, names = merged_spellings(column, exact=reading.exact)[0].coded
        if codes.min(initial=0) < 0:
            raise Refusal(f"Every row with a rating needs the name of its {'group' if role == GROUP else role}.")
        return cls(cells, codes, Names(names))

    def only(self, chosen: Any) -> "Coding":
        """Only the names that are flagged."""
        return Coding(
            self.cells, np.where(chosen, chosen.cumsum() - 1, -1)[self.codes], self.names.take(np.flatnonzero(chosen))
        )

    def of_cells(self, column: pl.Series) -> Ints:
        """The codes of collected cells."""
        code = dict(zip(self.cells, self.codes.tolist(), strict=True))
        return np.array([code[cell] for cell in column.to_list()], np.int64)

    def applied(self, query: Query, column: str) -> Query:
        """The query with one spelling for each name, and only the names that are kept."""
        if len(self.names) == len(self.cells):
            return query
        kept = [(cell, code) for cell, code in zip(self.cells, self.codes.tolist(), strict=True) if code >= 0]
        spelling = {code: cell for cell, code in kept[::-1]}
        return query.renamed(column, [cell for cell, _ in kept], [spelling[code] for _, code in kept])


@dataclass(frozen=True, eq=False)
class VariableInEngine:
    """A variable whose ratings stay where they are. `headings` names the observers, if each has a column."""

    name: str | None
    whole: Query
    headings: list[str]
    reading: Reading
    notes: tuple[Note, ...]
    options: SourceOptions
    in_memory: Callable[[NotCounted], Sequence[Variable]]

    def ratings(self, wanted: Wanted) -> Ratings:
        """The distinct count profiles."""
        try:
            with opening.readable():
                return self._ratings(wanted)
        except NotCounted as reason:
            return next(each for each in self.in_memory(reason) if each.name == self.name).ratings(wanted)

    def scores(self, wanted: Wanted) -> Scores:
        """The sums of squares."""
        try:
            with opening.readable():
                return self._scores()
        except NotCounted as reason:
            return next(each for each in self.in_memory(reason) if each.name == self.name).scores(wanted)

    @cached_property
    def _met(self) -> pl.DataFrame:
        found = distinct(self.whole.frame, "group", *(["observer"] if "observer" in self.whole else []))
        if not len(found):
            raise Refusal("There are no ratings: the table is empty.", kind="empty")
        return found

    @cached_property
    def _groups(self) -> Coding:
        return Coding.of(self._met["group"].unique().sort().to_list(), GROUP, self.reading)

    @cached_property
    def _observers(self) -> Coding:
        if self.headings:
            found = replace(Coding.of(self.headings, "observer", self.reading), cells=self.whole.values)
        else:
            found = Coding.of(self._met["observer"].unique().sort().to_list(), "observer", self.reading)
        if len(found.names) < len(self.headings):
            raise NotCounted.because("An observer with several columns")
        return found.only(chosen_observers(found.names, self.reading)) if self.reading.observers else found

    @cached_property
    def _chosen(self) -> tuple[Query, LeftOut | None]:
        """The query with only the observers and units to use, and the units that it leaves out."""
        query, observers, exclude = self._groups.applied(self.whole, "group"), self._observers, self.reading.exclude
        if self.headings:
            query = replace(
                query, values=[cell for cell, code in zip(observers.cells, observers.codes, strict=True) if code >= 0]
            )
        else:
            query = observers.applied(query, "observer")
        if not exclude:
            return query, None
        reasons = {name_key(name): reason for name, reason in exclude.items()}
        query, found = query.split_off(list(reasons)) if "unit" in query else (query, pl.DataFrame({"unit": []}))
        units = list(map(label_text, found["unit"]))
        if unknown := [name for name in exclude if name_key(name) not in map(name_key, units)]:
            raise Refusal(mention("exclude") + f" names {listed(unknown)}, but no unit is so called.", kind="option")
        groups = self._groups.names.take(self._groups.of_cells(found["group"])) if self.reading.by else None
        return query, LeftOut(Names(units), Names([reasons[name_key(name)] for name in units]), groups)

    def _ratings(self, wanted: Wanted) -> Ratings:
        query, observers = self._chosen[0], self._observers
        census = query.census()
        census = census.with_columns(pl.col("mark").fill_nan(None)) if query.numeric else census
        cells = census["mark"].unique().sort()
        if len(cells) > MOST_VALUES:
            raise NotCounted.because(f"A table with over {MOST_VALUES:,} different ratings")
        table = Tidy(np.empty((len(cells), 1)), delimiter=query.table.head.delimiter).with_value(from_series(cells))
        table = with_cells_read(table, self.reading)
        codes, numbers = (table.marks, None) if table.texts is not None else encode(table.marks)
        used = np.isin(np.arange(len(table.texts if numbers is None else numbers)), codes)
        labels = (
            Labels.of_texts(table, used, wanted) if numbers is None else Labels.of_numbers(table, codes, numbers, used)
        )
        labels.drop_gaps(wanted)
        scale, category = labels.scale(wanted, exact=self.reading.exact)
        marks = Coding(cells.to_list(), codes[:, 0], Names([]))
        shape = len(observers.names), len(category)
        counts = Census.of(
            observers.of_cells(census["observer"]), marks.of_cells(census["mark"]), census["count"].to_numpy(), shape
        )
        kept = np.flatnonzero(observers.codes >= 0)
        panel = Codebook([observers.cells[i] for i in kept], observers.codes[kept], shape[0])

        def count(codes: Ints, size: int, by_observer: bool) -> tuple[Entries, Ints, pl.Series]:
            book = Codebook(marks.cells, codes, size)
            return self._by_unit(lambda each: count_profiles(each, book, panel, by_observer=by_observer))

        def patterns(by_observer: bool) -> Marks:
            (row, code, times, observer), frequency, _ = count(marks.codes, len(category), by_observer)
            unit, code = (row, code) if times is None else (np.repeat(row, times), np.repeat(code, times))
            return Marks(unit, np.zeros_like(unit) if observer is None else observer, code, frequency.astype(float))

        self._check_names()
        audit_ratings(labels, scale, category, counts, observers.names, self.reading, wanted, patterns, self._holder)
        entries, frequency, group = count(np.append(category, -1)[marks.codes], len(scale), wanted.by_observer)
        dataset = self._dataset(int(frequency.sum()), self._groups.of_cells(group), (*table.notes, *labels.notes))
        return Ratings(
            **vars(dataset),
            scale=scale,
            cells=entries,
            repeats=Repeats(frequency),
            summarized=True,
            present=self._present(),
        )

    def _scores(self) -> Scores:
        self._check_names()
        if not self.reading.as_is and (doubt := self._number_audit().doubt(scores=True)):
            raise doubt

        def coded(names: pl.Series) -> Ints:
            return (self._groups if names.name == "group" else self._observers).of_cells(names)

        one_way = vars(self.options)["model"] == "one-way"
        found = self._by_unit(lambda query: moments.moments_by_group(moments.as_numbers(query), coded, one_way=one_way))
        n_units = sum(int(each.anova.n) for each in found)
        return ScoreSummary.of(self._dataset(n_units, np.arange(len(found)), ()), found, self._present())

    def _number_audit(self) -> NumberAudit:
        found = moments.spread_by_observer(moments.as_numbers(self._chosen[0]), CODES)
        observer, k = self._observers.of_cells(found["observer"]), len(self._observers.names)
        low, high, *sums = (
            found[name].cast(pl.Float64).to_numpy() for name in ("low", "high", "total", "count", "nonzero")
        )
        ends = Spread.of(np.tile(observer, 2), np.concatenate([low, high]), None, k)
        total, given, nonzero = (sum_by(observer, each, k) for each in sums)
        spread = Spread(ends.low, ends.high, total, given, nonzero, ends.edges)
        return NumberAudit(spread, self._observers.names, self.reading, lambda _: [], self._holder)

    def _holder(self, highs: Floats) -> tuple[str, int | None] | None:
        query = self._chosen[0]
        if "unit" not in query:
            return "(unnamed)", None
        rows = moments.as_numbers(query).units_with(highs.tolist()) if query.numeric or query.table.head.file else None
        return None if rows is None or rows["unit"].n_unique() != 1 else (label_text(rows["unit"][0]), None)

    def _check_names(self) -> None:
        query, head = self._chosen[0], self.whole.table.head
        units = (
            query.units_called(hints.TOTAL_OR_MEAN) if query.named_by_text and self.reading.doubts("summary") else []
        )
        body = Body.of(head, self.reading.tables[0].header)
        first = body.columns[body.find(self.reading.column["unit"][0], "unit")].texts(slice(5)) if units else []
        check_names(units, any(map(str.isdigit, "".join(first))), self._observers.names, self.reading)

    def _by_unit(self, summarize: Callable[[Query], T]) -> T:
        """Two spellings of a unit's name are two names if merging them makes a duplicate."""
        query = self._chosen[0]
        for each in [query.with_units_folded(), query] if query.named_by_text and not self.reading.exact else [query]:
            try:
                return summarize(each)
            except FaultyUnits as faults:
                twice = faults.found
        if not len(twice):
            raise Refusal("Every row with ratings needs the name of its unit, but some are empty.", kind="nameless")
        places = [
            Place(", ".join(f"{role} {quoted(name)}" for role, name in row.items()) + ": a duplicate")
            for row in twice.iter_rows(named=True)
        ]
        why = (
            "The same unit stands more than once:"
            if self.headings
            else "The same observer rated the same unit more than once:"
        )
        remedies = [Remedy("Each row holds one observer's ratings.", {"layout": "long"})] if self.headings else []
        raise Refusal.at(
            why, places, "Ratings are never averaged. Keep one of them.", remedies=remedies, kind=DUPLICATE
        )

    def _present(self) -> tuple[Ints, Ints] | None:
        """In a long table, the group and the observer of each pair that occurs."""
        if self.headings:
            return None
        pairs = np.stack([self._groups.of_cells(self._met["group"]), self._observers.of_cells(self._met["observer"])])
        group, observer = np.unique(pairs[:, pairs[1] >= 0], axis=1)
        return group, observer

    def _dataset(self, n_units: int, group: Ints, notes: Sequence[Note]) -> Dataset:
        """The names of a summary whose rows lie in these groups."""
        left_out = self._chosen[1]
        return Dataset(
            units=Names.numbered(n_units),
            observers=self._observers.names,
            groups=Grouping(", ".join(self.reading.by), self._groups.names, group) if self.reading.by else None,
            origin=origin_of([self.whole.table.head], self.reading),
            notes=(*self.notes, *notes, *([exclusion_note(left_out)] if left_out else []), NOT_LISTED),
            left_out=left_out,
        )
