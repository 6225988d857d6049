"""The cells of one table, in the rows and columns where the user sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from coincide.arrays import Ints
from coincide.messages import Note, Refusal
from coincide.sources.columns import Column

MOST_COLUMNS = 20_000
MOST_CELLS = 20_000_000  # in a table that is read cell by cell


@dataclass(frozen=True, eq=False)
class Grid:
    """Cell `columns[j][i]` stands in the source's row i + 1 and column j + 1.

    A text file or a sheet has its header somewhere among its rows. A dataframe or JSON has `headings` apart from them:
    a list for each level. An array has neither, and is `bare`.
    """

    columns: list[Column]
    file: str = ""  # as it is shown: the name, below the folder if one was given
    sheet: str | None = None
    headings: list[list[str]] | None = None
    bare: bool = False
    index: int = 0  # leading columns that were a dataframe's index or a dict's keys, and so name the rows
    either_way: bool = False  # a dict of dicts, whose rows could as well be its columns
    partial: bool = False  # only the first rows of a larger table
    clean: bool = False  # it was read before, as a record's data were, so nothing is left to find out
    rows: Ints | None = None  # its rows' numbers in that earlier source
    notes: tuple[Note, ...] = ()  # on how that source was read
    reading: dict[str, Any] | None = None  # the options by which it was
    delimiter: str = ""
    encoding: str = "UTF-8"
    lengths: Ints | None = None  # the cells in each row, if the rows of a text differ

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.columns[0]) if self.columns else 0

    @property
    def path(self) -> str:
        """The file's path without its ending."""
        stem, dot, ending = self.file.rpartition(".")
        return stem if dot and ending.isalnum() and not ending.isdigit() else self.file

    @property
    def name(self) -> str:
        """The file and the sheet, as a message names them."""
        return self.file if self.sheet is None else f"{self.file}, sheet '{self.sheet}'"


def columns_of(rows: Sequence[Sequence[str | None]]) -> list[Column]:
    """Rows of any lengths as columns."""
    check_size(len(rows), max(map(len, rows), default=0))
    return [Column.of(cells) for cells in zip_longest(*rows)]


def fits(height: int, width: int) -> bool:
    """Whether a table is small enough to be read cell by cell."""
    return width <= MOST_COLUMNS and height * width <= MOST_CELLS


def check_size(height: int, width: int) -> None:
    """Refuse a table that is not."""
    if not fits(height, width):
        raise Refusal(
            f"The table spans {height:,} rows and {width:,} columns; the limits are {MOST_COLUMNS:,} columns and "
            f"{MOST_CELLS:,} cells. Delete stray cells far from the table, or save it with a row per rating as CSV.",
            kind="limit",
        )
