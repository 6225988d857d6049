"""Small named checks on a wide table, for what could be read in two ways. An explicit option settles each."""

from functools import cached_property

import numpy as np
import polars as pl

from coincide.arrays import Floats
from coincide.data import words
from coincide.data.arranged import counts_doubt, looks_like_counts
from coincide.data.coding import as_text
from coincide.data.labels import BLANKS, ERROR, NO_VALUE
from coincide.data.names import Names, label_text
from coincide.data.numbers import is_number
from coincide.data.sheet import Sheet
from coincide.errors import Refusal, listed, quoted
from coincide.options.ratings import ReadingOptions

GLANCE = 400  # filled cells of a column that show what kind of column it is


class Glance:
    """The first filled cells of a sheet's columns, with each label in one spelling."""

    def __init__(self, sheet: Sheet, options: ReadingOptions) -> None:
        self.sheet, self.options = sheet, options
        self._cells: dict[int, list[str]] = {}
        self._spelled: dict[object, str] = {}

    @cached_property
    def declared(self) -> set[str]:
        return {self.spelling(name) for name in getattr(self.options, "categories", None) or ()}

    @cached_property
    def gaps(self) -> set[str]:
        return {*BLANKS, *NO_VALUE, *map(self.spelling, self.options.marks)} - self.declared

    def spelling(self, cell: object) -> str:
        if cell not in self._spelled:
            text = words.key(label_text(cell))
            self._spelled[cell] = text.removesuffix(".0").removesuffix(",0") if is_number(text) else text
        return self._spelled[cell]

    def cells(self, column: int) -> list[str]:
        if column not in self._cells:
            series = self.sheet.columns[column]
            top = series.head(GLANCE)
            top = series.drop_nulls().head(GLANCE) if top.null_count() > GLANCE // 2 else top
            self._cells[column] = [
                text
                for text in map(self.spelling, top.to_list())
                if text not in self.gaps and not ERROR.fullmatch(text)
            ]
        return self._cells[column]

    def labels(self, columns: list[int]) -> set[str]:
        return {cell for column in columns[:50] for cell in self.cells(column)} | self.declared

    def numeric(self, column: int) -> bool:
        distinct = set(self.cells(column))
        return self.sheet.columns[column].dtype.is_numeric() or 2 * sum(map(is_number, distinct)) > len(distinct)


def header_is_ratings(glance: Glance, columns: list[int]) -> None:
    """A first row that looks like ratings would be lost as a header."""
    sheet = glance.sheet
    if sheet.header_row is None or len(columns) < 2 or words.is_heading(sheet.header[columns[0]]):
        return
    names = [name for i in columns[1:50] if (name := glance.spelling(sheet.header[i])) not in BLANKS]
    first, numeric = glance.cells(columns[0]), all(map(glance.numeric, columns[1:50]))
    distinct = len(set(first)) == len(first)
    labels = glance.labels(columns[1:] if distinct and not sheet.header[columns[0]] else columns)
    series = len(names) > 1 and (
        _lettered(names) or any(names == [str(i + start) for i in range(len(names))] for start in (0, 1))
    )
    cornered = series and not sheet.header[columns[0]] and distinct
    alike = sum(name in labels or name in glance.gaps or (numeric and is_number(name)) for name in names)
    if 2 * alike >= len(names) and not cornered:
        raise Refusal(
            f"Row {sheet.header_row} ({listed(sheet.header, 5)}) looks like ratings, not a header of names. "
            "Give --no-header if it is ratings. If it is the header, name its columns with --id or --observers.",
            [sheet.heading(i, "looks like a rating") for i in columns[:50]],
        )


def _lettered(names: list[str]) -> bool:
    return len(names) > 1 and "abcdefghijklmnopqrstuvwxyz".startswith("".join(names))


def observers_in_rows(glance: Glance, columns: list[int]) -> None:
    """Observers' names down the first column, or units' names along the header."""
    sheet, first = glance.sheet, columns[0]
    corner, heads, names = sheet.header[first], [sheet.header[i] for i in columns[1:]], glance.cells(first)
    if not heads or any(map(words.names_one_observer, heads)) or len(set(names)) < len(names):
        return
    named_rows = not glance.numeric(first) and not set(names) & glance.labels(columns[1:])
    unfamiliar = not corner or not words.names_units(corner)
    if (
        words.names_observers(corner)
        or (names and all(map(words.names_one_observer, names)))
        or all(map(words.names_one_unit, heads))
        or (unfamiliar and named_rows and len(heads) > len(sheet.rows))
    ):
        raise Refusal(
            f"The observers seem to be in rows ({listed(Names(sheet.columns[first]), 3)}). "
            "Give --layout observers if they are, or --layout units if each row is a unit."
        )


def first_column_names_rows(glance: Glance, columns: list[int]) -> bool:
    """Whether the first column is the identifier, as against a column of ratings."""
    sheet, first, others = glance.sheet, columns[0], columns[1:]
    name, cells = sheet.header[first], glance.cells(first)
    turned = glance.options.layout == "observers"
    if sheet.indexed or words.names_units(name) or (turned and words.names_observers(name)):
        return True
    named = sheet.header_row is not None or sheet.typed
    heads = [sheet.header[i] for i in others]
    if not others or words.names_one_observer(name) or (named and _one_series([name, *heads])):
        return False
    labels, distinct = glance.labels(others), len(set(cells)) == len(cells)
    shared = sum(cell in labels for cell in cells)
    if not glance.numeric(first):
        if distinct and not shared and len(cells) > 1:
            return True
        plain = 2 * shared > len(cells)
    elif all(cell.lstrip("-").isdigit() for cell in cells):
        plain = not distinct and 5 * shared >= 4 * len(cells)
    else:
        plain = all(map(glance.numeric, others)) and not any(map(words.names_one_observer, heads))
    if plain and not words.names_context(name):
        return False
    raise Refusal(
        f"The first column, {quoted(name)}, may name the rows or may hold ratings. Give --id {quoted(name)} if it is "
        "the identifier, --no-id if it holds ratings, or --observers to name the columns to use.",
        [sheet.heading(first, "identifier or ratings?")],
    )


def _one_series(names: list[str]) -> bool:
    """As in R1, R2, R3 or A, B, C or 0, 1, 2."""
    stems = {name.rstrip("0123456789") if name[-1:].isdigit() else name[:-1] for name in names}
    return len(stems) == 1 and (
        all(name[-1:].isdigit() for name in names) or _lettered([n[-1:].lower() for n in names])
    )


def stray_columns(glance: Glance, columns: list[int]) -> None:
    """Columns that do not look like observers."""
    sheet = glance.sheet
    found = [(i, reason) for i in columns if (reason := _stray(glance, i, columns))]
    if not found:
        return
    if any(words.names_observers(sheet.header[i]) for i, _ in found):
        remedy = "If each row is one rating, give --layout long, with --unit, --observer and --value for its columns."
    else:
        rest = [sheet.header[i] for i in columns if i not in dict(found)]
        remedy = "Name the observers with --observers" + (f" {quoted(','.join(rest))}." if 1 < len(rest) < 6 else ".")
    kind = "row" if sheet.turned else "column"
    raise Refusal.at(f"Not every {kind} looks like an observer:", [sheet.heading(*each) for each in found], remedy)


def _stray(glance: Glance, column: int, columns: list[int]) -> str | None:
    name, series = glance.sheet.header[column], glance.sheet.columns[column]
    if not name:
        return "it has no name"
    if words.names_units(name) or words.names_context(name) or words.names_observers(name):
        return "it is headed like an identifier or a context"
    if series.dtype.is_numeric() and words.names_one_observer(name):
        return None
    cells = glance.cells(column)
    distinct = set(cells)
    if series.dtype.is_temporal() or 2 * sum(bool(words.DATE.match(cell)) for cell in distinct) > len(distinct):
        return None if distinct <= glance.declared else "it holds dates or times"
    if distinct and not glance.numeric(column) and len(columns) > 1:
        others = [i for i in columns if i != column]
        if not any(distinct & glance.labels(others[i : i + 50]) for i in range(0, len(others), 50)):
            return f"it holds text that no other column uses ({listed(sorted(distinct), 3)})"
    if len(cells) > 7 and cells == [str(i) for i in range(1, len(cells) + 1)] and not words.names_one_observer(name):
        return "it numbers the rows"
    return None


def stray_units(sheet: Sheet, names: int) -> None:
    """With observers in rows, a column of context would be taken for a unit."""
    found = [i for i, name in enumerate(as_text(sheet.columns[names])) if words.names_context(name or "")]
    if found:
        places = [sheet.place(i, names, quoted(sheet.columns[names][i])) for i in found]
        raise Refusal.at("Not every column looks like a unit:", places, "Delete that column, or rename it.")


def tabulated(glance: Glance, names: int | None, columns: list[int]) -> None:
    """A count table or a contingency table, given as ratings."""
    sheet = glance.sheet
    if names is not None and len(columns) == len(sheet.rows):
        heads = {glance.spelling(sheet.header[i]) for i in columns}
        if heads == set(map(glance.spelling, sheet.columns[names])) and all(map(glance.numeric, columns)):
            raise Refusal(
                "The rows and columns have the same labels, so this may be two observers' contingency table. "
                "Give --layout table if it is, or --layout units if each column is an observer."
            )
    if len(sheet.rows) >= 5 and all(map(glance.numeric, columns)) and np.ptp(_numbers(sheet, columns, 5).sum(1)) == 0:
        numbers = _numbers(sheet, columns, len(sheet.rows))
        if looks_like_counts(numbers):
            raise counts_doubt(numbers[0].sum())


def _numbers(sheet: Sheet, columns: list[int], height: int) -> Floats:
    texts = pl.concat([as_text(sheet.columns[i].head(height)) for i in columns])
    numbers = texts.str.strip_chars().cast(pl.Float64, strict=False).to_numpy()
    return np.where(np.isinf(numbers), -1, np.nan_to_num(numbers)).reshape(-1, height).T
