"""A table with its header found, and its titles and empty lines set aside."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.data.cells import Cells, read_cells
from coincide.data.coding import as_text
from coincide.data.dataset import Source, Upload
from coincide.data.files import MOST_COLUMNS, load
from coincide.data.frames import from_frame, from_parquet
from coincide.data.names import label_text
from coincide.data.titles import MOST_TITLE_ROWS, Top
from coincide.data.words import is_heading, key, tidy
from coincide.messages import Place, Refusal, counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Sheet:
    """`rows` and `positions` hold the source's row and column numbers, from 1.

    Columns are text when read from a text file or workbook. A frame is `typed`: its header is beyond doubt. It is
    `indexed` if its first column was its index, `bare` if it was an array, and `partial` if it holds only
    the first rows of a larger table. In a `turned` sheet the source's rows
    are the columns, and `corner` is the name of the column that named them.
    """

    name: str
    header: list[str]
    columns: list[pl.Series]
    rows: Ints
    positions: list[int]
    header_row: int | None = None
    delimiter: str = ""
    typed: bool = False
    indexed: bool = False
    bare: bool = False
    partial: bool = False
    turned: bool = False
    corner: str | None = None
    notes: tuple[str, ...] = ()

    def find(self, name: str, flag: str) -> int:
        """The column that an option names, in any letter case."""
        found = [i for i, each in enumerate(self.header) if each == name]
        found = found or [i for i, each in enumerate(self.header) if key(each) == key(name)]
        if len(found) > 1:
            raise Refusal(f"More than one column is called {quoted(name)}. Give each its own name.")
        if not found:
            raise Refusal(f"No column is called {quoted(name)}. Give {flag} one of {listed(self.header, 20)}.")
        return found[0]

    def place(self, row: int, column: int, what: str) -> Place:
        """A cell of the body, and what is wrong with it."""
        number = int(self.rows[row])
        if self.turned:
            return Place(f"row {self.positions[column]}, column {number}: {what}", self.positions[column], number)
        return Place(f"row {number}, column {quoted(self.header[column])}: {what}", number, self.positions[column])

    def heading(self, column: int, what: str) -> Place:
        """A whole column, and what is wrong with it."""
        name = quoted(self.header[column]) if self.header[column] else self.positions[column]
        if self.turned:
            return Place(f"row {name}: {what}", self.positions[column])
        return Place(f"column {name}: {what}", self.header_row, self.positions[column])

    def turn(self, names: int | None) -> "Sheet":
        """Rows as columns, headed by the values of column `names`. The old header becomes the first column."""
        if len(self.rows) > MOST_COLUMNS:
            raise Refusal(f"There are {len(self.rows):,} rows, and at most {MOST_COLUMNS:,} observers. Check --layout.")
        body = self.select([i for i in range(len(self.columns)) if i != names])
        cells = pl.concat([as_text(column) for column in body.columns], rechunk=True)
        heads = map(str, range(1, len(self.rows) + 1)) if names is None else as_text(self.columns[names])
        return replace(
            self,
            header=["unit", *(tidy(head or "") for head in heads)],
            columns=[pl.Series(body.header), *(cells.gather_every(len(self.rows), i) for i in range(len(self.rows)))],
            rows=np.array(body.positions),
            positions=[self.header_row or 0, *self.rows.tolist()],
            turned=True,
            corner=None if names is None else self.header[names],
        )

    def select(self, columns: Sequence[int]) -> "Sheet":
        """Only these columns."""
        return replace(
            self,
            header=[self.header[i] for i in columns],
            columns=[self.columns[i] for i in columns],
            positions=[self.positions[i] for i in columns],
        )

    def without_rows(self, rows: Ints, note: str) -> "Sheet":
        """The sheet without these rows of its body. `note` has a {} for their numbers."""
        if not len(rows):
            return self
        kept = np.ones(len(self.rows), bool)
        kept[rows] = False
        mask = pl.Series(kept)
        fewer = replace(self, columns=[column.filter(mask) for column in self.columns], rows=self.rows[kept])
        return fewer.noting(note.format(row_numbers(self.rows[rows], "column" if self.turned else "row")))

    def noting(self, note: str) -> "Sheet":
        """The sheet with one more note."""
        return replace(self, notes=(*self.notes, note))


def row_numbers(rows: Ints, noun: str = "row") -> str:
    """As in 'row 4' and 'rows 1, 2, 3'."""
    more = f" and {len(rows) - 10:,} more" if len(rows) > 10 else ""
    return f"{noun}{'s' if len(rows) > 1 else ''} {', '.join(map(str, rows[:10]))}{more}"


def read_sheet(source: Source, sheet: str | None = None, no_header: bool = False) -> Sheet:
    """The table in a file, an upload or a dataframe."""
    if isinstance(source, Sheet):
        return source
    file = load(source) if isinstance(source, str | os.PathLike | Upload) else None
    if file is None or file.content.startswith(b"PAR1"):
        header, columns, indexed = from_frame(source) if file is None else from_parquet(file.content)
        rows, positions = np.arange(1, len(columns[0]) + 1 if columns else 1), list(range(1, len(columns) + 1))
        found = Sheet(file.name if file else "", header, columns, rows, positions, typed=True, indexed=indexed)
    else:
        found = _from_cells(file.name, read_cells(file, sheet), no_header)
    if not len(found.rows) or not found.columns:
        raise Refusal("There are no ratings: the table is empty, or has only a header.")
    return found


def empty_rows(columns: Sequence[pl.Series]) -> Ints:
    """The rows with nothing but spaces in every one of these columns."""
    first = columns[0]
    maybe = (first < "!").fill_null(True) if first.dtype == pl.String else _blank(first)  # spaces sort before "!"
    rows: Ints = np.flatnonzero(maybe.to_numpy())
    for column in columns:
        if len(rows):
            rows = rows[_blank(column.gather(rows)).to_numpy()]
    return rows


def is_empty(column: pl.Series) -> bool:
    """Whether a column has nothing but spaces."""
    return not label_text(column[0]).strip() and bool(_blank(column.head(50)).all() and _blank(column).all())


def _blank(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return ~column.str.contains(r"\S").fill_null(False)
    return column.is_nan().fill_null(True) if column.dtype.is_float() else column.is_null()


def _from_cells(name: str, cells: Cells, no_header: bool) -> Sheet:
    height, width = len(cells.columns[0]) if cells.columns else 0, len(cells.columns)
    sheet = Sheet(name, [""] * width, cells.columns, np.arange(1, height + 1), list(range(1, width + 1)))
    if width:
        empty = empty_rows(sheet.columns)
        sheet = sheet.without_rows(empty, f"Skipped {counted(len(empty), 'empty row')}.")
    if not len(sheet.rows):
        return sheet
    top = [[tidy(cell or "") for cell in row] for row in zip(*(c.head(2 * MOST_TITLE_ROWS) for c in sheet.columns))]  # noqa: B905
    titles = 0 if no_header else Top(top, sheet.rows).count_titles()
    if titles:
        sheet = sheet.noting(f"Skipped {row_numbers(sheet.rows[:titles])} above the header.")
    start = titles + (not no_header)
    sheet = replace(
        sheet,
        header=sheet.header if no_header else top[titles],
        header_row=None if no_header else int(sheet.rows[titles]),
        columns=[column[start:] for column in sheet.columns],
        rows=sheet.rows[start:],
        delimiter=cells.delimiter,
    )
    if not len(sheet.rows):
        return sheet
    if cells.lengths is not None:
        _check_lengths(sheet, cells.lengths)
    used = [i for i in range(width) if sheet.header[i] or not is_empty(sheet.columns[i])]
    if len(used) < width:
        sheet = sheet.select(used).noting(f"Skipped {counted(width - len(used), 'empty column')}.")
    if no_header:
        return replace(sheet, header=[f"Column {position}" for position in sheet.positions])
    return sheet.without_rows(_repeated_headers(sheet), "Skipped the header where it is repeated, in {}.")


def _check_lengths(sheet: Sheet, lengths: Ints) -> None:
    """A row may run past the header only with empty cells, and may not stop short of it."""
    first = int(lengths[(sheet.header_row or sheet.rows[0]) - 1])
    named = max((i + 1 for i, name in enumerate(sheet.header) if name), default=first)
    found = lengths[sheet.rows - 1]
    wrong = found < named
    for column in sheet.columns[first:]:
        wrong |= ~_blank(column).to_numpy()
    rows = np.flatnonzero(wrong)
    if len(rows):
        places = [
            Place(f"row {sheet.rows[i]} ({quoted(sheet.columns[0][int(i)] or '')}) has {found[i]}", int(sheet.rows[i]))
            for i in rows[:10]
        ]
        raise Refusal.at(
            f"Row {sheet.header_row or sheet.rows[0]} has {counted(first, 'cell')}, but:",
            places,
            "Give every row one cell per column, empty where a rating is missing, and remove remarks below the table.",
            len(rows),
        )


def _repeated_headers(sheet: Sheet) -> Ints:
    """Rows that repeat the header, as when blocks are pasted one below another."""
    start = next((i for i, name in enumerate(sheet.header) if is_heading(name)), None)
    if start is None:
        return np.array([], int)
    rows = np.flatnonzero((sheet.columns[start] == sheet.header[start]).fill_null(False).to_numpy())
    same = [
        [key(column[int(row)] or "") for column in sheet.columns] == list(map(key, sheet.header)) for row in rows[:1000]
    ]
    return np.compress(same, rows)
