"""Columns of names: units, observers, groups and clusters."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coincide.arrays import Ints
from coincide.data.coding import code_names
from coincide.data.frames import from_values
from coincide.data.names import Grouping, Names
from coincide.data.sheet import Sheet
from coincide.messages import Refusal, counted, listed, quoted
from coincide.options.ratings import ReadingOptions


class Context(NamedTuple):
    """The group and cluster of each row, and the columns that they came from."""

    groups: Grouping | None
    clusters: Grouping | None
    columns: list[int]

    def codes(self) -> list[tuple[Ints, int]]:
        """Each grouping's codes, with their bound."""
        return [(each.codes, len(each.names)) for each in (self.groups, self.clusters) if each]


def with_labels(sheet: Sheet, option: str, labels: Iterable[object]) -> Sheet:
    """The sheet with one more column, from labels given in Python."""
    column = from_values(labels)
    if len(column) != len(sheet.rows):
        raise Refusal(f"{option}= has {counted(len(column), 'label')}, but there are {len(sheet.rows):,} rows.")
    return replace(
        sheet,
        header=[*sheet.header, f"({option})"],
        columns=[*sheet.columns, column],
        positions=[*sheet.positions, max(sheet.positions, default=0) + 1],
    )


def context_columns(sheet: Sheet, options: ReadingOptions) -> list[int | None]:
    """The columns of --by and --cluster."""
    return [
        None if given is None else sheet.find(given if isinstance(given, str) else f"({option})", f"--{option}")
        for option, given in (("by", options.by), ("cluster", options.cluster))
    ]


def read_context(sheet: Sheet, options: ReadingOptions) -> tuple[Sheet, Context]:
    """Code the --by and --cluster columns."""
    columns = context_columns(sheet, options)
    found: list[Grouping | None] = []
    for column in columns:
        sheet, grouping = (sheet, None) if column is None else read_names(sheet, column, options)
        found.append(grouping)
    return sheet, Context(found[0], found[1], [column for column in columns if column is not None])


def read_names(sheet: Sheet, column: int, options: ReadingOptions) -> tuple[Sheet, Grouping]:
    """Code a column of names, and note the spellings that were merged."""
    grouping, merged = code_context(sheet, column)
    for spellings in merged:
        which = "two spellings" if options.pseudonymize else listed(spellings).replace(", ", " and ", 1)
        sheet = sheet.noting(f"In column {quoted(sheet.header[column])}, took {which} as one name.")
    return sheet, grouping


def code_context(sheet: Sheet, column: int) -> tuple[Grouping, list[list[str]]]:
    """Code a column in which every row needs a name."""
    (codes, values), merged = code_names(sheet.columns[column])
    if codes.min() < 0:
        blank = np.flatnonzero(codes < 0)
        raise Refusal.at(
            "Every row with ratings needs a name in this column, but:",
            [sheet.place(int(row), column, "empty") for row in blank[:10]],
            "Fill it in, on each row of merged cells too, or delete the row if it holds no ratings.",
            len(blank),
        )
    return Grouping(sheet.header[column], Names(values), codes), merged


def column_names(sheet: Sheet, columns: Iterable[int], options: ReadingOptions) -> str:
    """Columns as a note names them: by number if names are to stay private, since one may be an observer's."""
    if options.pseudonymize:
        return ", ".join(f"number {sheet.positions[i]}" for i in columns)
    return listed([sheet.header[i] for i in columns])


def repeated(codes: Ints, bound: int) -> Ints:
    """The rows whose code stands more than once, ordered by code."""
    if bound <= 8 * len(codes):
        seen = np.zeros(bound, bool)
        seen[codes] = True
        distinct = np.count_nonzero(seen)
    else:
        ordered = np.sort(codes.astype(np.min_scalar_type(bound)))
        distinct = 1 + np.count_nonzero(ordered[1:] != ordered[:-1])
    if distinct == len(codes):
        return np.array([], int)
    _, place, counts = np.unique(codes, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(counts[place] > 1)
    return rows[np.argsort(codes[rows], kind="stable")]
