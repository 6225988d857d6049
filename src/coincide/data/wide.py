"""Tables with a row per unit and a column per observer, or the other way round."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from coincide.data import doubts, strays, words
from coincide.data.arranged import Arranged
from coincide.data.coding import as_text, combine, factorize
from coincide.data.context import Context, column_names, context_columns, read_context, read_names, repeated
from coincide.data.dataset import Dataset, Origin
from coincide.data.derived import without_derived
from coincide.data.glance import Glance
from coincide.data.names import Names
from coincide.data.sheet import Sheet, empty_rows, is_empty
from coincide.messages import Refusal, listed, quoted
from coincide.options.ratings import ReadingOptions


def arrange_units(sheet: Sheet, options: ReadingOptions) -> Arranged:
    """A row per unit."""
    columns = free_columns(sheet, options)
    glance = Glance(sheet, options)
    if options.observers is None and options.id is None:
        doubts.header_is_ratings(glance, columns)
    if options.observers is None and options.layout is None and not sheet.bare:
        doubts.observers_in_rows(glance, columns)
    if options.id is not None:
        names: int | None = sheet.find(options.id, "--id")
    elif options.no_id or sheet.bare:
        names = None
    elif options.observers is not None:
        names = _spare_identifier(sheet, columns, options)
    else:
        names = columns[0] if doubts.first_column_names_rows(glance, columns) else None
    return _arrange(sheet, names, [i for i in columns if i != names], options, glance)


def arrange_observers(sheet: Sheet, options: ReadingOptions) -> Arranged:
    """A row per observer: the sheet is turned, and then read like any other."""
    columns = list(range(len(sheet.columns)))
    glance = Glance(sheet, options)
    if options.id is not None:
        names: int | None = sheet.find(options.id, "--id")
    elif options.no_id:
        names = None
    else:
        if options.observers is None:
            doubts.header_is_ratings(glance, columns)
        names = 0 if doubts.first_column_names_rows(glance, columns) else None
    if len(columns) == (names is not None):
        raise Refusal("There are no ratings: the table has only a column of names.")
    sheet = sheet.turn(names)
    return _arrange(sheet, 0, free_columns(sheet, options)[1:], options, glance)


def free_columns(sheet: Sheet, options: ReadingOptions) -> list[int]:
    """The columns that --by and --cluster have not taken."""
    taken = context_columns(sheet, options)
    columns = [i for i in range(len(sheet.columns)) if i not in taken]
    if not columns:
        raise Refusal("There are no ratings: --by and --cluster leave no other column.")
    return columns


def _spare_identifier(sheet: Sheet, columns: list[int], options: ReadingOptions) -> int | None:
    """With the observers named, the first column only labels the units, if it can."""
    first = columns[0]
    if first in [sheet.find(name, "--observers") for name in options.observers or ()]:
        return None
    column = sheet.columns[first]
    usual = sheet.indexed or words.names_units(sheet.header[first])
    others = any(words.names_units(sheet.header[i]) or words.names_context(sheet.header[i]) for i in columns[1:])
    return first if (usual and not others) or (column.n_unique() == len(column) and not column.has_nulls()) else None


def _arrange(sheet: Sheet, names: int | None, columns: list[int], options: ReadingOptions, glance: Glance) -> Arranged:
    if options.observers is not None:
        sheet, columns = _chosen(sheet, columns, options)
    elif unused := [i for i in columns if not sheet.partial and is_empty(sheet.columns[i])]:
        sheet = sheet.noting(f"Skipped as empty: {column_names(sheet, unused, options)}.")
        columns = sorted({*columns} - {*unused})
    if not columns:
        raise Refusal("There are no ratings: no observer column has a value.")
    rated = columns if names is None else [names, *columns]
    if not sheet.bare:
        sheet = sheet.without_rows(empty_rows([sheet.columns[i] for i in rated]), "Skipped {}, with no name or rating.")
    if not len(sheet.rows):
        raise Refusal("There are no ratings: the observers' columns are empty.")
    sheet, columns = without_derived(sheet, rated[0], columns, options, check_columns=options.observers is None)
    if sheet.turned:
        strays.stray_units(sheet)
    if names is not None:
        sheet = strays.without_remarks(sheet, names, columns, settled=options.id is not None and not sheet.turned)
    glance = glance if glance.sheet is sheet else Glance(sheet, options)
    strays.second_header(glance, columns)
    if names is None:
        strays.names_among_words(glance, columns)
    strays.unnamed_total(glance, names, columns)
    if options.layout is None and getattr(options, "categories", None) is None:
        doubts.tabulated(glance, names, columns)
    if options.observers is None and not sheet.bare:
        strays.stray_columns(glance, columns)
    check_distinct(sheet, columns, "observer")
    observers = Names([sheet.header[i] for i in columns])
    marks, texts = read_marks([sheet.columns[i] for i in columns])
    return Arranged(name_units(sheet, names, columns, observers, options), marks, texts, delimiter=sheet.delimiter)


def _chosen(sheet: Sheet, columns: list[int], options: ReadingOptions) -> tuple[Sheet, list[int]]:
    chosen = [sheet.find(name, "--observers") for name in options.observers or ()]
    if taken := [sheet.header[i] for i in chosen if i not in columns]:
        raise Refusal(f"{listed(taken)} cannot be both an observer and the --id, --by or --cluster column.")
    if ignored := [i for i in columns if i not in chosen]:
        sheet = sheet.noting(f"Ignored, as not among the observers named: {column_names(sheet, ignored, options)}.")
    return sheet, chosen


def check_distinct(sheet: Sheet, columns: list[int], what: str) -> None:
    """No two columns may share a name."""
    names = Counter(words.key(sheet.header[i]) for i in columns)
    if len(names) < len(columns):
        twice = [i for i in columns if names[words.key(sheet.header[i])] > 1]
        places = [sheet.heading(i, f"number {sheet.positions[i]}") for i in twice]
        raise Refusal.at(f"The same {what} is named more than once:", places, "Give each its own name.")


def name_units(
    sheet: Sheet, names: int | None, columns: list[int], observers: Names | None, options: ReadingOptions
) -> Dataset:
    """The units of a table with one row for each, with their groups and clusters."""
    sheet, context = read_context(sheet, options)
    if names is None:
        units = Names.numbered(len(sheet.rows))
    elif _plainly_distinct(sheet.columns[names]):
        units = Names(sheet.columns[names])
    else:
        sheet, found = read_names(sheet, names, options)
        _check_units(sheet, names, found.codes, len(found.names), context)
        units = found.names.take(found.codes)
    rows, positions = sheet.rows, np.array([sheet.positions[i] for i in columns])
    origin = Origin(
        sheet.name,
        options.layout or "units",
        None if names is None else sheet.corner if sheet.turned else sheet.header[names],
        *((positions, rows) if sheet.turned else (rows, positions)),
    )
    groups, clusters, _ = context
    return Dataset(units=units, observers=observers, groups=groups, clusters=clusters, origin=origin, notes=sheet.notes)


def _plainly_distinct(column: pl.Series) -> bool:
    return column.dtype.is_integer() and not column.has_nulls() and bool(((x := column.to_numpy())[1:] > x[:-1]).all())


def _check_units(sheet: Sheet, names: int, codes: Any, bound: int, context: Context) -> None:
    """A name may recur only in another group or cluster."""
    for outer, _ in context.codes():
        codes, first = combine(outer, codes, bound)
        bound = len(first)
    if len(twice := repeated(codes, bound)):
        remedy = "Ratings are never averaged. Keep one row per unit, or use --by or --cluster if the names restart "
        remedy += (
            "for each client. If each row is one rating, give --layout long; if this column holds ratings, --no-id."
        )
        places = [sheet.place(int(row), names, quoted(sheet.columns[names][int(row)])) for row in twice[:10]]
        raise Refusal.at("The same unit stands more than once:", places, remedy, len(twice))


def _fits_a_float(column: pl.Series) -> bool:
    return column.dtype.is_float() or (column.dtype != pl.Int128 and bool(column.is_between(-(2**53), 2**53).all()))


def read_marks(columns: list[pl.Series]) -> tuple[NDArray[Any], pl.Series | None]:
    """Columns side by side: as numbers if they are typed so, and otherwise as codes of their distinct texts."""
    alike = all(column.dtype == columns[0].dtype != pl.Int128 and not column.has_nulls() for column in columns)
    if all(column.dtype.is_numeric() and (alike or _fits_a_float(column)) for column in columns):
        return pl.DataFrame({str(i): column for i, column in enumerate(columns)}).to_numpy(), None
    codes, texts = factorize(pl.concat([as_text(column) for column in columns]))
    return codes.reshape(len(columns), -1).T, texts
