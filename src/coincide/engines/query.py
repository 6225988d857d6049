"""A lazy table under fixed column names, and the small summaries that a Reading and its audit need of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import polars as pl

from coincide.engines.table import Lazy, LazyTable, collect
from coincide.sources.spelling import PADDING

MOST_NAMES = 2_000_000  # rows of a summary of names


class FaultyUnits(Exception):
    """Some unit has no name, or is rated twice by one observer. `found` has the first few of those rated twice."""

    def __init__(self, found: pl.DataFrame) -> None:
        self.found = found


def lookup(column: nw.Expr, old: Any, new: Any) -> nw.Expr:
    """Replace each value of `old` by a whole number, and any other by null."""
    return column.replace_strict(list(old), [int(each) for each in new], default=None, return_dtype=nw.Int64)


def distinct(frame: Lazy, *columns: str) -> pl.DataFrame:
    """The different values that these columns take together, in order."""
    return collect(frame.select(*columns).unique(), MOST_NAMES, "different names").sort(columns)


def keeping(frame: Lazy, column: str, values: Sequence[Any]) -> Lazy:
    """The rows in which a column has one of these values. None stands for an empty cell."""
    given = [each for each in values if each is not None]
    among = nw.col(column).is_in(given).fill_null(False) if given else nw.lit(False)
    return frame.filter(among | nw.col(column).is_null() if None in values else among)


def without_rows_like(frame: Lazy, cells: Sequence[str]) -> Lazy:
    """Without the rows that have these texts in every column."""
    schema = frame.collect_schema()
    if any(kind != nw.String for kind in schema.dtypes()):
        return frame
    same = [
        nw.col(name).fill_null("").str.strip_chars(" \ufeff") == text
        for name, text in zip(schema.names(), cells, strict=False)
    ]
    return frame.filter(~nw.all_horizontal(*same, ignore_nulls=True))


@dataclass(frozen=True)
class Query:
    """`frame` has the columns group, unit (if any), observer (if long), and one or more of `values`."""

    table: LazyTable
    frame: Lazy
    values: list[str]
    numeric: bool

    @classmethod
    def of(cls, table: LazyTable, names: Mapping[str, Sequence[int]], values: Sequence[int]) -> "Query":
        """`names` has the columns of the unit, the observer and the group. Several are joined with commas."""
        types = table.frame.collect_schema().dtypes()
        numeric = all(types[i].is_numeric() or types[i] == nw.Boolean for i in values) and any(
            types[i].is_numeric() for i in values
        )
        common = nw.Int64 if all(not types[i].is_float() and not types[i].is_decimal() for i in values) else nw.Float64

        def cells(i: int) -> nw.Expr:
            return nw.col(f"c{i}").fill_nan(None) if types[i].is_float() else nw.col(f"c{i}")

        def value(i: int) -> nw.Expr:
            widened = types[i] == nw.Float32 and len({types[j] for j in values}) > 1  # 0.1, and not 0.10000000149
            return (cells(i).cast(nw.String) if widened else cells(i)).cast(common if numeric else nw.String)

        def name(columns: Sequence[int]) -> nw.Expr:
            if len(columns) == 1 and types[columns[0]].is_numeric():
                return cells(columns[0])
            parts = [cells(i).cast(nw.String).str.strip_chars(" \t") for i in columns]
            return parts[0] if len(parts) == 1 else nw.concat_str(parts, separator=", ")

        chosen = {role: name(columns) for role, columns in names.items() if columns}
        chosen |= {f"value{j}": value(i) for j, i in enumerate(values)}
        frame = table.frame.select(**chosen)
        frame = frame.filter(nw.any_horizontal([~nw.col(role).is_null() for role in chosen], ignore_nulls=True))
        frame = frame if "group" in chosen else frame.with_columns(group=nw.lit(0, nw.Int32))
        return cls(table, frame, [f"value{j}" for j in range(len(values))], numeric)

    def __contains__(self, column: str) -> bool:
        return column in self.frame.collect_schema()

    @property
    def named_by_text(self) -> bool:
        """Whether units have names that may be spelled in several ways."""
        return self.frame.collect_schema().get("unit") == nw.String

    def renamed(self, column: str, old: Sequence[Any], new: Sequence[Any]) -> "Query":
        """Only the rows with one of the `old` names, each under its `new` one."""
        changed = nw.col(column).replace_strict(list(old), list(new), default=nw.col(column))
        return replace(self, frame=keeping(self.frame, column, old).with_columns(changed))

    def with_units_folded(self) -> "Query":
        """With unit names in lower case and without leading zeros."""
        return replace(self, frame=self.frame.with_columns(self._folded()))

    def _folded(self) -> nw.Expr:
        name, group = (
            nw.col("unit").cast(nw.String).str.to_lowercase(),
            r"\1" if self.frame.implementation.is_duckdb() else "$1",
        )
        return name.str.replace_all(PADDING, group)

    def split_off(self, units: Sequence[str]) -> tuple["Query", pl.DataFrame]:
        """Without the units whose folded names are these; and the group and name of each that was found."""
        found = distinct(self.frame.filter(self._folded().is_in(list(units))), "group", "unit")
        return replace(self, frame=self.frame.filter(~self._folded().is_in(list(units)).fill_null(False))), found

    def units_called(self, pattern: str) -> list[str]:
        """The first few unit names that fit a regular expression."""
        found = self.frame.select("unit").filter(nw.col("unit").str.contains(pattern)).head(50)
        return list(collect(found)["unit"].unique(maintain_order=True))

    def units_with(self, numbers: Sequence[float]) -> pl.DataFrame:
        """A few rows that hold one of these numbers."""
        return collect(
            self.frame.filter(
                nw.any_horizontal([nw.col(name).is_in(list(numbers)) for name in self.values], ignore_nulls=True)
            ).head(1000)
        )

    def marks(self) -> Lazy:
        """A row per cell, with its observer and its mark. The observer of a wide table is a column's name."""
        if "observer" in self:
            return self.frame.select("observer", mark="value0")
        return self.frame.select(self.values).unpivot(variable_name="observer", value_name="mark")

    def census(self) -> pl.DataFrame:
        """How often each observer gave each mark."""
        return collect(self.marks().group_by("observer", "mark").agg(count=nw.len()), MOST_NAMES, "different ratings")

    def by_unit(self, part: Lazy, **sums: nw.Expr) -> Lazy:
        """A row per unit, with these aggregates, and in `faults` 1 if the unit is nameless or rated twice."""
        if "unit" not in self:
            return part.with_columns(faults=nw.lit(0, nw.Int64))
        long = "observer" in self
        units = part.group_by("group", "unit").agg(
            rows=nw.len(), **({"observers": nw.col("observer").n_unique()} if long else {}), **sums
        )
        faulty = (nw.col("rows") > (nw.col("observers") if long else 1)) | nw.col("unit").is_null()
        return units.with_columns(
            faults=(faulty | (nw.col("unit") == "") if self.named_by_text else faulty).cast(nw.Int64)
        )

    def parts(self, frame: Lazy) -> Any:
        """A query on this table in parts that each hold whole units."""
        return self.table.parts(frame, "unit" if "unit" in self else None)

    def faults_in(self, part: Lazy) -> FaultyUnits:
        """The faults that `by_unit` flagged."""
        keys = ["group", "unit", "observer"] if "observer" in self else ["group", "unit"]
        twice = part.filter(~nw.col("unit").is_null()).group_by(keys).agg(nw.len()).filter(nw.col("len") > 1)
        return FaultyUnits(collect(twice.head(10)).filter(pl.col("unit").cast(pl.String) != "").select(keys[1:]))
