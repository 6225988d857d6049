"""A lazy table under fixed column names, with its observers and groups coded and its units checked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.data.coding import MOST_TYPED, code_names
from coincide.data.context import context_columns
from coincide.data.dataset import Dataset, Origin
from coincide.data.derived import MAYBE_DERIVED, kind_of
from coincide.data.engines import NotCounted
from coincide.data.engines.table import Lazy, Table, collect
from coincide.data.layouts import arrange_source
from coincide.data.long import choose_observers, long_columns
from coincide.data.names import Grouping, Names
from coincide.messages import Place, Refusal, quoted
from coincide.options.ratings import ReadingOptions

MOST_NAMES = 2_000_000  # pairs of a group and an observer


@dataclass(frozen=True)
class Coding:
    """The distinct cells of a column of names, the code of each (-1 if left out), and the name of each code."""

    cells: pl.Series
    codes: Ints
    names: Names

    @classmethod
    def of(cls, column: pl.Series, title: str) -> "Coding":
        """Code these names in sorted order: an engine's rows have no order of their own."""
        cells = column.unique().sort()
        (codes, names), _ = code_names(cells)
        if codes.min(initial=0) < 0:
            raise Refusal(f"Every row with a rating needs a name in column {quoted(title)}, but some are empty.")
        return cls(cells, codes, Names(names))

    def of_cells(self, column: pl.Series) -> Ints:
        """The codes of collected cells."""
        return np.asarray(column.replace_strict(self.cells, self.codes, return_dtype=pl.Int64))


def lookup(column: nw.Expr, old: Any, new: Any) -> nw.Expr:
    """Replace each value of `old` by a whole number, and any other by null."""
    return column.replace_strict(list(old), [int(each) for each in new], default=None, return_dtype=nw.Int64)


class Roles:
    """The table with the columns unit (if any), group, observer (if long), and one or more of `values`."""

    def __init__(self, table: Table, options: ReadingOptions) -> None:
        _require_countable(options)
        self.table, self.options, self.long = table, options, options.layout == "long"
        sheet, source = table.first_rows(), table.frame.collect_schema()
        self.delimiter, self.header, by = sheet.delimiter, sheet.header, context_columns(sheet, options)[0]
        self.notes: tuple[str, ...] = sheet.notes
        columns: dict[str, int | None] = {"group": by}
        if self.long:
            columns |= zip(("unit", "observer", "value0"), long_columns(sheet, options), strict=True)
        else:
            found = arrange_source(sheet, options).dataset
            assert found.origin.columns is not None
            named, self.notes = found.origin.identifier, found.notes
            columns["unit"] = None if named is None else sheet.header.index(named)
            columns |= {f"value{i}": sheet.positions.index(at) for i, at in enumerate(found.origin.columns)}
        self.columns = {role: at for role, at in columns.items() if at is not None}
        self.values = [role for role in self.columns if role.startswith("value")]
        self.frame = self._renamed(source)

    def _renamed(self, source: nw.Schema) -> Lazy:
        names, types = source.names(), source.dtypes()
        kinds = [types[self.columns[role]] for role in self.values]
        common = nw.Int64 if all(kind.is_integer() for kind in kinds) else nw.Float64
        self.numeric = all(kind.is_numeric() for kind in kinds)

        def column(role: str) -> nw.Expr:
            cells, kind = nw.col(names[self.columns[role]]), types[self.columns[role]]
            cells = cells.fill_nan(None) if kind.is_float() else cells
            if role in self.values:
                return cells.cast(common if self.numeric else nw.String)
            if kind.is_numeric():
                return cells
            text = cells.cast(nw.String)
            return text.str.strip_chars(" \t") if role == "unit" else text  # other names are tidied once collected

        frame = self.table.frame.select(**{role: column(role) for role in self.columns})
        frame = frame.filter(nw.any_horizontal([~nw.col(role).is_null() for role in self.columns], ignore_nulls=True))
        return frame if "group" in self.columns else frame.with_columns(group=nw.lit(0, nw.Int32))

    @cached_property
    def _met(self) -> pl.DataFrame:
        keys = ["group", "observer"] if self.long else ["group"]
        found = collect(self.frame.select(keys).unique(), MOST_NAMES, "pairs of a group and an observer")
        if not len(found):
            raise Refusal("There are no ratings: the table is empty.")
        return found

    @cached_property
    def groups(self) -> Coding:
        """The groups: one, where there is no --by."""
        return Coding.of(self._met["group"], self.header[self.columns.get("group", 0)])

    @cached_property
    def observers(self) -> Coding:
        """The observers to use."""
        if not self.long:
            names = [self.header[self.columns[role]] for role in self.values]
            return Coding(pl.Series(names), np.arange(len(names)), Names(names))
        found = Coding.of(self._met["observer"], self.header[self.columns["observer"]])
        if self.options.observers is None:
            return found
        chosen = choose_observers(found.names, self.options)
        codes = np.where(chosen, chosen.cumsum() - 1, -1)[found.codes]
        return Coding(found.cells, codes, found.names.take(np.flatnonzero(chosen)))

    def present(self) -> tuple[Ints, Ints] | None:
        """In a long table, the group and the observer of each pair that occurs."""
        if not self.long:
            return None
        pairs = np.stack([self.groups.of_cells(self._met["group"]), self.observers.of_cells(self._met["observer"])])
        group, observer = np.unique(pairs[:, pairs[1] >= 0], axis=1)
        return group, observer

    def coded(self) -> Lazy:
        """The frame with each name in one spelling, and only the observers to use."""
        frame = self.frame
        for role, coding in (("group", self.groups), *([("observer", self.observers)] if self.long else [])):
            if len(coding.names) < len(coding.cells):
                kept = np.flatnonzero(coding.codes >= 0)
                spelling = coding.cells.gather(kept[np.unique(coding.codes[kept], return_index=True)[1]])
                old, new = coding.cells.gather(kept).to_list(), spelling.gather(coding.codes[kept]).to_list()
                frame = frame.filter(nw.col(role).is_in(old)).with_columns(
                    nw.col(role).replace_strict(old, new, default=nw.col(role))
                )
        return frame

    @property
    def unit(self) -> str | None:
        """The column by which the table may be split."""
        return "unit" if "unit" in self.columns else None

    def by_unit(self, part: Lazy, **sums: nw.Expr) -> Lazy:
        """A row per unit, with these aggregates, and in `faults` 1 if the unit is nameless or rated twice."""
        if self.unit is None:
            return part.with_columns(faults=nw.lit(0, nw.Int64))
        units = part.group_by("group", "unit").agg(
            rows=nw.len(), **({"observers": nw.col("observer").n_unique()} if self.long else {}), **sums
        )
        return units.with_columns(faults=self._faulty(part).cast(nw.Int64))

    def _faulty(self, part: Lazy) -> nw.Expr:
        faulty = (nw.col("rows") > (nw.col("observers") if self.long else 1)) | nw.col("unit").is_null()
        if part.collect_schema()["unit"] == nw.String:
            faulty |= nw.col("unit") == ""
        return faulty

    def explain_faults(self, part: Lazy) -> Refusal:
        """The refusal for the faults of `by_unit`."""
        keys = ["group", "unit", "observer"] if self.long else ["group", "unit"]
        twice = part.filter(~nw.col("unit").is_null()).group_by(keys).agg(nw.len()).filter(nw.col("len") > 1)
        found = collect(twice.head(10)).filter(pl.col("unit").cast(pl.String) != "")
        if not len(found):
            return Refusal(
                f"Every row with ratings needs a name in column {quoted(self.header[self.columns['unit']])}."
            )
        places = [
            Place(", ".join(f"{role} {quoted(row[role])}" for role in keys[1:]) + ": a duplicate")
            for row in found.iter_rows(named=True)
        ]
        why = (
            "The same observer rated the same unit more than once:"
            if self.long
            else "The same unit stands more than once:"
        )
        return Refusal.at(why, places, "Ratings are never averaged. Keep one of them, or use --by.")

    def check_names(self, n_units: int) -> None:
        """What a typed table may hide among its unit names: a row of totals, or one name in two letter cases."""
        if self.unit is None or self.frame.collect_schema()["unit"] != nw.String:
            return
        names = self.frame.select("unit")
        if n_units <= MOST_TYPED:
            counts = names.select(exact=nw.col("unit").n_unique(), folded=nw.col("unit").str.to_lowercase().n_unique())
            if len(set(collect(counts).row(0))) > 1:
                raise Refusal("Some unit names differ only in letter case. Spell each unit's name in one way.")
        if not self.long:
            for name in collect(names.filter(nw.col("unit").str.contains(MAYBE_DERIVED)).head(50))["unit"]:
                if kind_of(name):
                    raise Refusal(f"The row named {quoted(name)} looks like a summary of the others. Remove it.")

    def dataset(self, n_units: int, group: Ints) -> Dataset:
        """The names of a summary whose rows lie in these groups."""
        by, named = self.columns.get("group"), self.columns.get("unit")
        note = "The ratings were counted where they lie, so nothing is listed unit by unit, exclusions included."
        return Dataset(
            units=Names.numbered(n_units),
            observers=self.observers.names,
            groups=None if by is None else Grouping(self.header[by], self.groups.names, group),
            origin=Origin(
                self.table.name, self.options.layout or "units", None if named is None else self.header[named]
            ),
            notes=(*self.notes, note),
        )


def _require_countable(options: ReadingOptions) -> None:
    if options.layout not in (None, "units", "long"):
        raise NotCounted.because(f"--layout {options.layout}")
    if options.by is not None and not isinstance(options.by, str):
        raise NotCounted.because("by= with labels in place of a column's name")
    for name in ("cluster", "full", "diagnostics"):
        if getattr(options, name, None) is not None and getattr(options, name) is not False:
            raise NotCounted.because(f"--{name}")
