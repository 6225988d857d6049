"""Datavyu columns as the datavyu2csv script writes them: a row per cell, with times in milliseconds."""

import re

from coincide.behavior.columns import meaning
from coincide.behavior.importers.grid import Grid, word
from coincide.behavior.importers.recording import Event, Recording
from coincide.data.words import words
from coincide.messages import Refusal, quoted

FIXED = ("file", "column", "ordinal", "onset", "offset")
CODES = "Each value of a Datavyu code is compared as a behavior of its own."
NOT_CODES = "Datavyu columns headed like a person, a date, a time or a comment were not read as codes."
_RELIABILITY = re.compile(r"^rel(iability)?[_. ]|[_. ]rel(iability)?$", re.IGNORECASE)
_ABOUT = {"note", "comment", "remark", "transcript", "name", "id", "subj", "date", "bdate", "tdate", "dob", "unnamed"}


def from_rows(rows: list[list[str]]) -> list[Recording]:
    """A column is a behavior, and so is each value of its codes. `rel_x` or `x_rel` is a second observer of `x`."""
    grid = Grid.under(rows, *([name] for name in FIXED))
    if grid is None:
        return []
    others = {name: grid.column(name) for name in grid.header if name and name not in FIXED}
    codes = {name: values for name, values in others.items() if _is_code(name) and any(values)}
    notes = [CODES] * bool(codes) + [NOT_CODES] * (not all(map(_is_code, others)))
    files: dict[str, tuple[list[Event], list[Event]]] = {}
    for i, (number, file, column, onset, offset) in enumerate(
        zip(grid.numbers, *map(grid.column, ("file", "column", "onset", "offset")), strict=True)
    ):
        behavior = _RELIABILITY.sub("", column)
        event = Event(behavior, _seconds(onset, number), _seconds(offset, number) or None, number)  # 0 is never set
        coded = ((name, word(values[i]).removesuffix(".0")) for name, values in codes.items() if values[i])
        files.setdefault(file, ([], []))[behavior != column].extend(
            [event, *(event._replace(behavior=f"{behavior}: {name}", code=value) for name, value in coded)]
        )
    return [each for file, sides in files.items() for each in _recordings(file, *sides, notes)]


def _is_code(header: str) -> bool:
    return meaning(header) in (None, "behavior", "value", "interval") and not _ABOUT.intersection(words(header))


def _recordings(file: str, first: list[Event], second: list[Event], notes: list[str]) -> list[Recording]:
    """The second observer watched only for the columns that have a reliability column, and for all of their codes."""
    own = Recording.of("Datavyu", first, notes, file, observer=file)
    if not second:
        return [own]
    columns = {event.row: event.behavior for event in reversed(first + second)}  # a cell comes before its codes
    shared = {columns[event.row] for event in second}
    watched = dict.fromkeys(Event(each.behavior, code=each.code) for each in first if columns[each.row] in shared)
    other = Recording.of(
        "Datavyu", [*watched, *second], notes, file, observer=f"{file} rel", role="Reliability", lists=True
    )
    return [own, other] if first else [other]


def _seconds(text: str, row: int) -> float:
    found = re.fullmatch(r"(\d{1,10})([.,]0)?", text, re.ASCII)
    if not found:
        raise Refusal(f"Row {row} has {quoted(text)} where Datavyu writes whole milliseconds. Export the column again.")
    return int(found[1]) / 1000
