"""What an importer gives, and the tools that importers share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from coincide.data.cells import Cells
from coincide.data.names import label_text
from coincide.data.words import key, tidy
from coincide.errors import Refusal, quoted
from coincide.options.behavior import MOST_SECONDS, seconds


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
        events = [event for event in events if event.time is not None or event.behavior not in seen]
        columns = dict(zip(SCHEMA, zip(*events or [Event(None)], strict=True), strict=True))
        stated = {
            name: value if name == "duration" and isinstance(value, float) else tidy(label_text(value))
            for name, value in facts.items()
            if value
        }
        return cls(program, pl.DataFrame(columns, schema=SCHEMA), stated, notes, video)

    def has(self, column: str) -> bool:
        """Whether the file states this, row by row or once."""
        return column in self.facts or column in self.rows.columns


class Grid:
    """An export's table, and the rows above its header."""

    def __init__(self, rows: list[list[str]], header: int) -> None:
        self.header = [key(cell) for cell in rows[header]]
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
                return cls(rows, i)
        return None

    def column(self, *names: str) -> list[str]:
        """The first of these columns that exists; otherwise blanks."""
        index = next((self.header.index(name) for name in names if name in self.header), None)
        return ["" if index is None else row[index] for row in self.body]

    def times(self, *names: str, decimal_comma: bool = False) -> list[float | None]:
        """A column of times, with None for a blank."""
        texts = [text.replace(",", ".") if decimal_comma else text for text in self.column(*names)]
        return [time_in(text, f"Row {row}") for text, row in zip(texts, self.numbers, strict=True)]


def time_in(value: object, where: str) -> float | None:
    """Checked seconds, or None for a blank."""
    if value is None or value in ("", "NA"):
        return None
    found = value if isinstance(value, float | int) else seconds(str(value))
    if found is None or isinstance(found, bool) or not 0 <= round(found, 6) <= MOST_SECONDS:
        raise Refusal(f"{where} has {quoted(value)} where a time belongs, in seconds from the start. Correct it.")
    return abs(float(found))


def required_time(value: object, where: str) -> float:
    """The time of something that cannot lack one."""
    found = time_in(value, where)
    if found is None:
        raise Refusal(f"{where} has no time. Correct it, or export the session again.")
    return found
