"""Datavyu columns as the datavyu2csv script writes them: a row per cell, with times in milliseconds."""

import re

from coincide.behavior.importers.recording import Event, Grid, Recording
from coincide.data.cells import Cells
from coincide.data.words import key
from coincide.errors import Refusal, quoted

FIXED = ("file", "column", "ordinal", "onset", "offset")
_RELIABILITY = re.compile(r"^rel(iability)?[_. ]|[_. ]rel(iability)?$", re.IGNORECASE)


def from_cells(cells: Cells) -> list[Recording]:
    """A column is a behavior, and so is each value of its codes. `rel_x` or `x_rel` is a second observer of `x`."""
    grid = Grid.under(cells, *([name] for name in FIXED))
    if grid is None:
        return []
    codes = [(i, name) for i, name in enumerate(grid.header) if name and name not in FIXED]
    records: dict[tuple[str, bool], list[Event]] = {}
    for number, row, file, column, onset, offset in zip(
        grid.numbers, grid.body, *map(grid.column, ("file", "column", "onset", "offset")), strict=True
    ):
        behavior = _RELIABILITY.sub("", column)
        names = [behavior, *(f"{behavior}: {code} = {key(row[i]).removesuffix('.0')}" for i, code in codes if row[i])]
        start, stop = _seconds(onset, number), _seconds(offset, number)
        events = records.setdefault((file, behavior != column), [])
        events += [Event(name, start, stop or None, number) for name in names]  # an offset never set is 0
    return [
        Recording.of("Datavyu", events, video=file, observer=file + " rel" * second, role="Reliability" * second)
        for (file, second), events in records.items()
    ]


def _seconds(text: str, row: int) -> float:
    found = re.fullmatch(r"(\d{1,10})([.,]0)?", text, re.ASCII)
    if not found:
        raise Refusal(f"Row {row} has {quoted(text)} where Datavyu writes whole milliseconds. Export the column again.")
    return int(found[1]) / 1000
