"""Totals, means and the like on a paper worksheet. One is skipped only when both its name and its arithmetic say so."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.data.coding import as_text, factorize
from coincide.data.context import column_names
from coincide.data.names import label_text
from coincide.data.sheet import Sheet
from coincide.data.summaries import MAYBE_DERIVED, Marks, hinted_kind, kind_of
from coincide.data.words import has_digit, key, names_observers
from coincide.messages import Refusal, quoted
from coincide.options.ratings import ReadingOptions

__all__ = ["MAYBE_DERIVED", "kind_of", "without_derived"]

MOST_SUMMARIES = 50
LONGEST_WORKSHEET = 100_000  # rows; in a longer table a summary can stand only near the end
_SUMS = ("total", "count")
_ALSO_NAMES = ("max", "min", "m", "pa")


@dataclass(frozen=True)
class Line:
    """A row or column that may be a summary. A name that only `hinted` at one counts at the table's end alone."""

    kind: str
    hinted: bool = False


def without_derived(
    sheet: Sheet, names: int, columns: list[int], options: ReadingOptions, *, check_columns: bool = True
) -> tuple[Sheet, list[int]]:
    """The sheet without derived rows, and `columns` without derived ones. Column `names` holds the rows' names."""
    down = _rows_named(sheet, names, columns, options)
    across = _columns_named([sheet.header[i] for i in columns], options) if check_columns else {}
    if not (down or across) or len(down) == len(sheet.rows):
        return sheet, columns
    codes, texts = factorize(pl.concat([as_text(sheet.columns[i]) for i in columns]))
    grid, marks = codes.reshape(len(columns), -1).T, Marks.of(texts, sheet.delimiter, options)
    plain = np.delete(np.arange(len(grid)), list(down))

    data = [i for i in range(len(columns)) if i not in across]
    for i, line in sorted(across.items(), key=lambda item: (item[1].kind in _SUMS, item[1].kind == "total")):
        if not _is_derived_column(sheet, columns[i], line, marks, grid[plain, i], grid[plain][:, data], plain):
            data = sorted([*data, i])
    if skipped := [columns[i] for i in sorted(across.keys() - data)]:
        sheet = sheet.noting(f"Skipped as derived from the ratings: {column_names(sheet, skipped, options)}.")

    derived = []
    for i, line in down.items():
        wrong = marks.first_mismatch(line.kind, grid[i, data], grid[plain][:, data].T, hinted=line.hinted)
        if wrong is None and (len(plain) > 1 or line.kind == "total"):
            derived.append(i)
        elif wrong is not None and _must_add_up(line, named=names not in columns):
            raise _does_not_add_up(sheet, i, columns[data[wrong]], line.kind)
        else:
            plain = np.append(plain, i)
    sheet = sheet.without_rows(np.array(sorted(derived), int), "Skipped as derived from the ratings: {}.")
    return sheet, [columns[i] for i in data]


def _must_add_up(line: Line, *, named: bool) -> bool:
    return not line.hinted and (line.kind == "total" or (named and line.kind not in ("count", "pairable")))


def _is_derived_column(
    sheet: Sheet, column: int, line: Line, marks: Marks, cells: Ints, beside: Ints, rows: Ints
) -> bool:
    """A summary is of two columns or more. One that is only hinted at may be an observer who agrees with another."""
    plain_total = line == Line("total")
    if beside.shape[1] < (1 if plain_total else 2) or (line.hinted and (cells == beside.T).all(1).any()):
        return False
    wrong = marks.first_mismatch(line.kind, cells, beside, hinted=line.hinted)
    if wrong is not None and (plain_total or (line == Line("mean") and not marks.counts)):
        option = "declare it with --categories" if marks.counts else "name it with --observers"
        raise _does_not_add_up(sheet, int(rows[wrong]), column, line.kind, option)
    if not marks.counts and _may_be_either(line, key(sheet.header[column]), adds_up=wrong is None):
        raise Refusal.at(
            "This may be an observer, or may be worked out from the ratings beside it:",
            [sheet.heading(column, "it is named like a summary")],
            "Name the observers with --observers.",
        )
    return wrong is None


def _may_be_either(line: Line, name: str, *, adds_up: bool) -> bool:
    """Max or Count A may match the arithmetic by chance, and Total time may sum something else."""
    if name in _ALSO_NAMES or line == Line("count", hinted=True):
        return adds_up
    return line.hinted and not adds_up and line.kind in ("total", "mean", "agreement")


def _columns_named(names: list[str], options: ReadingOptions) -> dict[int, Line]:
    found = {i: Line(kind) for i, name in enumerate(names) if (kind := kind_of(name))}
    for i in range(len(names) - 1, 1, -1):
        kind = "count" if options.layout == "counts" and names_observers(names[i]) else hinted_kind(names[i])
        if i not in found and (kind is None or kind == hinted_kind(names[0])):  # Total A, Total B are observers
            break
        if kind and (options.layout != "counts" or kind in _SUMS):
            found.setdefault(i, Line(kind, hinted=True))
    return _without_categories(found, names, options) if options.layout in ("counts", "table") else found


def _without_categories(found: dict[int, Line], names: list[str], options: ReadingOptions) -> dict[int, Line]:
    """A declared category is no summary, nor is N beside Y. A contingency table has no summaries but its totals."""
    categories = {key(name) for name in getattr(options, "categories", None) or ()}
    categories |= {"n"} if {"y", "n"} in map(set, pairwise(map(key, names))) else set()
    return {
        i: line
        for i, line in found.items()
        if key(names[i]) not in categories and (options.layout == "counts" or line.kind in _SUMS)
    }


def _rows_named(sheet: Sheet, names: int, columns: list[int], options: ReadingOptions) -> dict[int, Line]:
    labels = sheet.columns[names]
    if options.layout == "table":
        return _columns_named([label_text(cell) for cell in labels], options)
    found = {row: Line(kind) for row, name in _likely(labels) if (kind := kind_of(name))}
    for other in sorted({*range(len(sheet.columns))} - {names, *columns}):  # 'Total' may stand under Client or Date
        likely = _likely(sheet.columns[other])
        for row, name in likely if len(likely) < len(labels) / 2 else ():
            kind, own = kind_of(name), label_text(labels[row]).strip()
            if kind in ("total", "mean") and (not own or (names in columns and row + len(likely) >= len(labels))):
                found.setdefault(row, Line(kind))
    if names not in columns and labels.dtype == pl.String and has_digit(labels[0] or ""):
        for row in range(len(labels) - 1, max(len(labels) - MOST_SUMMARIES, 1), -1):
            kind = hinted_kind(labels[row] or "")
            if row not in found and (kind is None or kind == hinted_kind(labels[0])):
                break
            if kind:
                found.setdefault(row, Line(kind, hinted=True))
    return found


def _likely(names: pl.Series) -> list[tuple[int, str]]:
    """The last rows with a word of a summary in their names."""
    if names.dtype != pl.String:
        return []
    start = max(len(names) - LONGEST_WORKSHEET, 0)
    rows = names[start:].str.contains(MAYBE_DERIVED).arg_true().tail(MOST_SUMMARIES).to_list()
    return [(start + row, names[start + row]) for row in rows]


def _does_not_add_up(sheet: Sheet, row: int, column: int, kind: str, option: str = "rename it") -> Refusal:
    return Refusal.at(
        f"A line is named as a summary ({kind}), but does not add up from the ratings beside it:",
        [sheet.place(row, column, quoted(sheet.columns[column][row]))],
        f"Check the ratings against it. Then correct it, delete it, or {option} if it holds ratings.",
    )
