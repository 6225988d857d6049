"""What an importer gives, and the tools that importers share."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from coincide.behavior.times import read_times
from coincide.data.cells import Cells
from coincide.data.words import key, tidy
from coincide.errors import Place, quoted


class Event(NamedTuple):
    """Without a time, it says only that the behavior was watched for. `row` is its row in the file, if it has one."""

    behavior: str | None
    time: float | None = None
    stop: float | None = None
    row: int | None = None
    subject: str | None = None


SCHEMA = pl.Schema(zip(Event._fields, (pl.String, pl.Float64, pl.Float64, pl.Int64, pl.String), strict=True))


@dataclass(frozen=True, eq=False)
class Recording:
    """Rows under the standard column names. `facts` are the columns that hold one value for all rows.

    `video` pairs recordings that do not number their observation.
    """

    program: str
    rows: pl.DataFrame
    facts: dict[str, str | float] = field(default_factory=dict)
    notes: Sequence[str] = ()
    video: str = ""
    file: str = ""

    @classmethod
    def of(
        cls, program: str, events: Sequence[Event], notes: Sequence[str] = (), video: str = "", **facts: object
    ) -> "Recording":
        """One observer's events. Blank facts are dropped, and an empty record keeps a row to show who watched."""
        seen = {event.behavior for event in events if event.time is not None}
        events = [event for event in events if event.time is not None or event.row or event.behavior not in seen]
        columns = dict(zip(SCHEMA, zip(*events or [Event(None)], strict=True), strict=True))
        stated = {
            name: value if isinstance(value, float) else tidy(str(value)) for name, value in facts.items() if value
        }
        return cls(program, pl.DataFrame(columns, schema=SCHEMA), stated, notes, video)

    def has(self, column: str) -> bool:
        """Whether the file states this, row by row or once."""
        return column in self.facts or column in self.rows.columns


class Grid:
    """An export's table, and the rows above its header."""

    def __init__(self, rows: list[list[str]], header: int, delimiter: str) -> None:
        self.header, self.delimiter = [key(cell) for cell in rows[header]], delimiter
        self.above = {key(row[0]): row[1] for row in rows[:header]}
        self.numbers = [i + 1 for i in range(header + 1, len(rows)) if any(rows[i]) and rows[i] != rows[header]]
        self.body = [rows[number - 1] for number in self.numbers]

    @classmethod
    def under(cls, cells: Cells, *wanted: Iterable[str]) -> "Grid | None":
        """The table whose header has one of each set of names, if there is one."""
        rows = [[(cell or "").strip() for cell in row] for row in zip(*map(list, cells.columns), strict=True)]
        for i, row in enumerate(rows[:200]):
            names = {key(cell) for cell in row}
            if all(names.intersection(each) for each in wanted):
                return cls(rows, i, cells.delimiter)
        return None

    def column(self, *names: str) -> list[str]:
        """The first of these columns that exists; otherwise blanks."""
        index = next((self.header.index(name) for name in names if name in self.header), None)
        return ["" if index is None else row[index] for row in self.body]

    def times(self, *names: str) -> list[float | None]:
        """A column of times, with None for a blank."""

        def place(i: int, what: str) -> Place:
            return Place(f"row {self.numbers[i]}, column {quoted(names[0])}: {what}", self.numbers[i])

        return times(self.column(*names), self.delimiter, place)


def times(
    values: Sequence[object], delimiter: str = "", place: Callable[[int, str], Place] | None = None
) -> list[float | None]:
    """Checked seconds, with None for a blank."""
    texts = pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
    found = read_times(texts, place or (lambda _, what: Place(what)), delimiter)
    return [None if math.isnan(time) else time for time in found.tolist()]
