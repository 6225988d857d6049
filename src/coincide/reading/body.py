"""A grid's rows of data, under their headings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from coincide.arrays import Ints
from coincide.messages import Place, Refusal, listed, mention, quoted
from coincide.options import kinds
from coincide.sources.columns import Column, NumberColumn, Numbering, Rows
from coincide.sources.grid import Grid
from coincide.sources.spelling import key, tidy

LEVELS = " / "  # between the parts of a heading that takes several rows
_LONGEST_LINE = 1000  # characters in a form's line above a table


@dataclass(frozen=True, eq=False)
class Body:
    """`rows` holds the source's row numbers. Every one of `headings` is distinct."""

    grid: Grid
    header_rows: tuple[int, ...]
    written: list[str]  # the headings as they stand, blank or repeated
    columns: list[Column]
    rows: NumberColumn

    @classmethod
    def of(cls, grid: Grid, header_rows: tuple[int, ...] = ()) -> "Body":
        """The rows below these header rows. A dataframe has its own headings."""
        if grid.headings is not None:
            rows = Numbering(grid.height) if grid.rows is None else NumberColumn(grid.rows)
            return cls(grid, (), _joined(grid.headings), grid.columns, rows)
        start = max(header_rows, default=0)
        if start > grid.height:
            beyond = f" names row {start:,}, but {grid.name} ends at row {grid.height:,}."
            raise Refusal(mention("header_rows") + beyond, kind="option")
        levels = [row_of(grid, row - 1) for row in header_rows] or [[""] * len(grid.columns)]
        columns = [column.take(slice(start, None)) for column in grid.columns]
        return cls(grid, header_rows, _joined(levels), columns, Numbering(grid.height - start, start + 1))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def headings(self) -> list[str]:
        """A blank heading is 'Column 3', and the second 'Ann' is 'Ann (2)'."""
        times: Counter[str] = Counter()
        found = []
        for position, name in enumerate(self.written, 1):
            name = name or f"Column {position}"
            times[key(name)] += 1
            found.append(name if times[key(name)] == 1 else f"{name} ({times[key(name)]})")
        return found

    @cached_property
    def _places(self) -> dict[str, int]:
        by_position = {f"column {i + 1}": i for i in range(len(self.columns))}
        return by_position | {key(name): i for i, name in enumerate(self.headings)}

    def index(self, heading: str) -> int | None:
        """The column with this heading, in any letter case. 'Column 3' is always the third."""
        return self._places.get(key(heading))

    def find(self, heading: str, option: str) -> int:
        """The column that an option names."""
        if (found := self.index(heading)) is None:
            where = f" in {self.grid.name}" if self.grid.file else ""
            choices = f" one of {listed(self.headings, 20)}."
            raise Refusal(
                f"No column is called {quoted(heading)}{where}. Give " + mention(option) + choices, kind="option"
            )
        return found

    def take(self, rows: Rows) -> "Body":
        """Only these rows, counted from 0."""
        numbers = self.rows.take(rows)
        assert isinstance(numbers, NumberColumn)
        return replace(self, columns=[column.take(rows) for column in self.columns], rows=numbers)

    def without(self, numbers: Iterable[int]) -> "Body":
        """Without the rows of these source numbers."""
        if not (numbers := list(numbers)) or not len(self):
            return self
        own, flags = self.rows.numbers, np.ones(len(self) + 1, bool)
        places = np.searchsorted(own, numbers)
        flags[np.where(own[places.clip(max=len(own) - 1)] == numbers, places, -1)] = False
        kept = np.flatnonzero(flags[:-1])
        together = len(kept) and kept[-1] - kept[0] + 1 == len(kept)
        return self.take(slice(int(kept[0]), int(kept[-1]) + 1) if together else kept)

    def numbers_of(self, rows: Ints | Sequence[int]) -> tuple[int, ...]:
        """The source's numbers for rows counted from 0."""
        return tuple(self.rows.numbers[rows].tolist()) if len(rows) else ()

    def empty_rows(self, columns: Sequence[int]) -> Ints:
        """The rows with nothing in any of these columns."""
        rows = np.flatnonzero(self.columns[columns[0]].empty())
        for column in columns[1:]:
            rows = rows[self.columns[column].empty(rows)] if len(rows) else rows
        return rows

    def is_empty(self, column: int) -> bool:
        """Whether a column has no value."""
        cells = self.columns[column]
        return bool(cells.empty(slice(50)).all() and cells.empty().all())

    def place(self, row: int, column: int, what: str) -> Place:
        """A cell, and what is wrong with it."""
        number = int(self.rows.numbers[row])
        return Place(f"row {number}, column {quoted(self.headings[column])}: {what}", number, column + 1)

    def column_place(self, column: int, what: str) -> Place:
        """A whole column, and what is wrong with it."""
        return Place(f"column {quoted(self.headings[column])}: {what}", max(self.header_rows, default=None), column + 1)

    @cached_property
    def lines(self) -> dict[str, str]:
        """What the rows above the header state, by the key of each label: 'Client: JM', or 'Client' beside 'JM'."""
        found: dict[str, str] = {}
        for row in range(min(self.header_rows, default=1) - 1):
            cells = [each for column in self.grid.columns for each in _statements(column.text(row))]
            while cells:
                label, value = re.fullmatch(r"([^:]*):?(.*)", cells.pop(0), re.DOTALL).groups()  # type: ignore[union-attr]
                if not value.strip() and cells and not cells[0].endswith(":"):
                    value = cells.pop(0)
                if value.strip():
                    found.setdefault(key(label), value.strip())
        return found


def _statements(cell: str) -> list[str]:
    """One cell may hold a whole line of a form: 'Client: JM   Session date: 3/4', or 'Client: JM Date: 3/4'."""
    if cell.count(":") < 2 or len(cell) > _LONGEST_LINE:
        return [tidy(cell)] if tidy(cell) else []
    parts = re.split(r"(?:\s{2,}|[|;,\t\n] ?)(?=[^\W\d]+(?: [^\s:]+){0,2}:(?:\s|$))", cell)
    parted = (re.sub(r"(: \S[^:]*?) (?=[^\W\d]+(?: #)?: )", r"\1\n", tidy(part)) for part in parts)
    return [each.rstrip(" |;,") for part in parted for each in part.split("\n") if each]


def row_of(grid: Grid, row: int) -> list[str]:
    """One row of a grid, counted from 0."""
    return [tidy(column.text(row)) for column in grid.columns]


def _joined(levels: Sequence[Sequence[str]]) -> list[str]:
    """A heading in an upper row reaches to the right, as one in merged cells does, over those that have one below."""
    rows = [[tidy(cell) for cell in level] for level in levels]
    for row in rows[:-1]:
        for i in range(1, len(row)):
            row[i] = row[i] or (row[i - 1] if rows[-1][i] and rows[-1][i - 1] else "")
    return [LEVELS.join(filter(None, parts)) for parts in zip(*rows, strict=True)]


def among(given: Iterable[str], known: Iterable[str]) -> list[str]:
    """The items of a list as it was typed. A text that is exactly a known name is that name, commas and all."""
    names = {key(name) for name in known}
    return [item.strip() for text in given for item in ([text] if key(text) in names else kinds.split(text) or [""])]
