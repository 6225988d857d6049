"""Datavyu: a project, its exports by cell, by frame and as JSON, and the tables of the datavyu2csv script.

A column is a behavior, and so is each value of its codes. `rel_x` or `x_rel` is a second observer of `x`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from coincide.messages import quoted
from coincide.sources.importers.recording import Event, Recording, damaged, seconds_in, stated, with_unseen
from coincide.sources.importers.rows import ExportTable, Lines, trimmed
from coincide.sources.importers.tracks import without_reliability

CODES = "Each value of a Datavyu code is compared as a behavior of its own."
NOT_CODES = "Datavyu codes named like a person, a date, a time or a comment were not read."
_SCRIPT = ("file", "column", "ordinal", "onset", "offset")
_NO_CODE = re.compile(
    r"(?<![a-z])(notes?|comments?|remarks?|transcript|name|id|subj(ect)?|participant|child|client|[bt]?date|dob|coder"
    r"|rater|observer|scorer|session|time|start|stop|end|onset|offset|duration|length|unnamed)(?![a-z])"
)
_COLUMN = re.compile(r"(?P<name>.+) \((?P<type>[A-Z_]+)(,.*?)?\)(-(?P<codes>.*))?", re.DOTALL)
_CELL = re.compile(r"(\d+:\d\d:\d\d:\d{3}),(\d+:\d\d:\d\d:\d{3}),(.*)", re.DOTALL)


class Cell(NamedTuple):
    """A stretch of one column, in seconds, with the value of each code."""

    column: str
    onset: float
    offset: float
    codes: Mapping[str, str]
    row: int | None = None


def from_rows(lines: Lines) -> list[Recording]:
    """The script's table has a row per cell. Datavyu's own has its columns side by side."""
    if table := ExportTable.under(lines, *([key] for key in _SCRIPT)):
        return _from_script(table)
    header = trimmed(lines[0]) if lines else []
    starts = [
        i
        for i, heading in enumerate(header)
        if heading.endswith(".ordinal") and header[i + 1 : i + 3] == [heading[:-7] + end for end in ("onset", "offset")]
    ]
    return _side_by_side(ExportTable(lines, 0), starts) if starts else []


def _from_script(table: ExportTable) -> list[Recording]:
    table.check_width()
    codes = {key: table.cells(i) for i, key in enumerate(table.keys) if key and key not in _SCRIPT}
    files: dict[str, list[Cell]] = {}
    columns = map(table.column, ("file", "column", "onset", "offset"))
    for i, (row, file, column, onset, offset) in enumerate(zip(table.numbers, *columns, strict=True)):
        values = {name: cells[i] for name, cells in codes.items()}
        files.setdefault(file, []).append(Cell(column, _seconds(onset, row), _seconds(offset, row), values, row))
    return [each for file, cells in (files or {"": []}).items() for each in _recordings(cells, [], file)]


def _side_by_side(table: ExportTable, starts: list[int]) -> list[Recording]:
    """By frame, a cell is repeated on every frame that it covers, and a column with no cells shifts the later ones."""
    table.check_width()
    cells: dict[tuple[str, str], Cell] = {}
    names = [table.headings[start].removesuffix(".ordinal") for start in starts]
    for column, start, end in zip(names, starts, [*starts[1:], len(table.headings)], strict=True):
        codes = [heading.removeprefix(column + ".") for heading in table.headings[start + 3 : end]]
        own = zip(table.numbers, *map(table.cells, range(start, end)), strict=True)
        for row, ordinal, onset, offset, *values in own:
            if (onset or offset) and (column, ordinal or str(row)) not in cells:
                coded = dict(zip(codes, values, strict=True))
                cells[column, ordinal or str(row)] = Cell(
                    column, _seconds(onset, row), _seconds(offset, row), coded, row
                )
    if table.keys[0] == "nframe" and len(names) > 1 and not any(table.cells(starts[-1])):
        advice = "Export it by cell, or give the .opf file."
        raise damaged(None, "was exported by frame with an empty column, which moves cells to other columns", advice)
    return _recordings(cells.values(), names)


def from_json(document: dict[str, Any]) -> list[Recording]:
    """Each pass is a column."""
    if "passes" not in document:
        return []
    cells = []
    for column in document["passes"]:
        for cell in column["cells"]:
            codes = dict(zip(column["arguments"] or ["value"], map(str, cell["values"]), strict=False))
            cells.append(Cell(column["name"], seconds_in(cell["onset"]), seconds_in(cell["offset"]), codes))
    return _recordings(cells, [column["name"] for column in document["passes"]])


def from_project(database: str) -> list[Recording]:
    """The text `db` within an .opf file: each column's heading, then its cells. A backslash escapes."""
    cells, names, codes = list[Cell](), list[str](), list[str]()
    for line in re.findall(r"(?:\\.|[^\\\r\n])++", database, re.DOTALL)[1:]:
        if (cell := _CELL.fullmatch(line)) and names:
            values = _items(cell[3][1:-1]) if codes else [_unescaped(cell[3])]
            coded = dict(zip(codes or ["value"], values, strict=False))
            cells.append(Cell(names[-1], seconds_in(cell[1]), seconds_in(cell[2]), coded))
        elif column := _COLUMN.fullmatch(line):
            names.append(_unescaped(column["name"]))
            codes = [each.rpartition("|")[0] for each in _items(column["codes"])] if column["codes"] else []
        elif names:  # the lines before the first column define predicates
            raise damaged(None, f"has the line {quoted(line)}, which is no column or cell", "Save it again in Datavyu.")
    return _recordings(cells, names)


def _items(text: str) -> list[str]:
    return [_unescaped(item) for item in re.findall(r"((?:\\.|[^\\,])*+),", text + ",", re.DOTALL)]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text, flags=re.DOTALL)


def _seconds(milliseconds: str, row: int) -> float:
    found = re.fullmatch(r"(\d{1,10})([.,]0)?", milliseconds, re.ASCII)
    if not found:
        raise damaged(row, f"has {quoted(milliseconds)} where Datavyu writes whole milliseconds")
    return int(found[1]) / 1000


def _recordings(cells: Iterable[Cell], columns: Sequence[str], name: str = "") -> list[Recording]:
    """The second observer watched only for the columns that have a reliability column."""
    sides: tuple[list[Event], list[Event]] = [], []
    notes = {}
    for cell in cells:
        behavior = without_reliability(cell.column)
        events = list(_events(behavior, cell))
        sides[behavior != cell.column].extend(events)
        if len(events) > 1:
            notes[CODES] = True
        if any(value and _NO_CODE.search(code.lower()) for code, value in cell.codes.items()):
            notes[NOT_CODES] = True
    watched = [column for column in columns if column == without_reliability(column)]
    facts = stated(name=name, role="Primary" if sides[1] else None)
    first = Recording("Datavyu", with_unseen(sides[0], watched), facts, notes=list(notes))
    if not sides[1]:
        return [first]
    second = Recording("Datavyu", sides[1], stated(name=name, role="Reliability"), lists=True, notes=list(notes))
    return [first, second] if first.events else [second]


def _events(behavior: str, cell: Cell) -> Iterator[Event]:
    """An offset of 0 was never set, and a code in angle brackets never filled in."""
    event = Event(behavior, cell.onset, cell.offset or None, cell.row)
    yield event
    for code, value in cell.codes.items():
        if value.strip() not in ("", f"<{code}>") and not _NO_CODE.search(code.lower()):
            yield event._replace(code=f"{code.lower()} = {value.strip().lower().removesuffix('.0')}")
