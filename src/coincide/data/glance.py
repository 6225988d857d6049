"""A look at the top of each column, which is enough to tell what kind of column it is."""

from functools import cached_property

import numpy as np
import polars as pl

from coincide.arrays import Floats
from coincide.data.coding import as_text
from coincide.data.labels import BLANKS, ERROR, LARGEST, NO_VALUE
from coincide.data.names import label_text
from coincide.data.numbers import is_number
from coincide.data.sheet import Sheet
from coincide.data.words import key
from coincide.options.ratings import ReadingOptions

GLANCE = 400  # filled cells of a column
BREADTH = 50  # columns


class Glance:
    """The first filled cells of a sheet's columns, with each label in one spelling."""

    def __init__(self, sheet: Sheet, options: ReadingOptions) -> None:
        self.sheet, self.options = sheet, options
        self._cells: dict[int, list[str]] = {}
        self._numeric: dict[int, bool] = {}
        self._spelled: dict[object, str] = {}

    @cached_property
    def declared(self) -> set[str]:
        """The declared categories."""
        return {self.spelling(name) for name in getattr(self.options, "categories", None) or ()}

    @cached_property
    def gaps(self) -> set[str]:
        """The marks of a missing rating."""
        return {*BLANKS, *NO_VALUE, *map(self.spelling, self.options.marks)} - self.declared

    def spelling(self, cell: object) -> str:
        """What the spellings of this cell share."""
        if cell not in self._spelled:
            text = key(label_text(cell))
            self._spelled[cell] = text.removesuffix(".0").removesuffix(",0") if is_number(text) else text
        return self._spelled[cell]

    def cells(self, column: int) -> list[str]:
        """The first ratings of a column."""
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
        """The labels that these columns use, or that are declared."""
        return {cell for column in columns[:BREADTH] for cell in self.cells(column)} | self.declared

    def numeric(self, column: int) -> bool:
        """Whether most of a column's labels are numbers."""
        if column not in self._numeric:
            typed = self.sheet.columns[column].dtype.is_numeric()
            distinct = set() if typed else set(self.cells(column))
            self._numeric[column] = typed or 2 * sum(map(is_number, distinct)) > len(distinct)
        return self._numeric[column]

    def numbers(self, columns: list[int], height: int) -> Floats:
        """The first rows as plain numbers: 0 for a gap or text, and -1 for one that is too large."""
        tops = [self.sheet.columns[i].head(height) for i in columns]
        if all(top.dtype == tops[0].dtype and top.dtype.is_numeric() for top in tops):
            cells = pl.concat(tops)
        else:
            cells = pl.concat(map(as_text, tops)).str.strip_chars().str.replace(",", ".", literal=True)
        numbers = cells.cast(pl.Float64, strict=False).to_numpy()
        return np.where(abs(numbers) > LARGEST, -1, np.nan_to_num(numbers)).reshape(len(columns), -1).T
