"""The tables of a source, with each export as a table of events, and the files that hold none."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from coincide.messages import Refusal, mention, printable, quoted
from coincide.reading.body import Body
from coincide.reading.reading import Skipped
from coincide.reading.sessions.exports import Export, export_bodies
from coincide.sources import importers
from coincide.sources.files import Found, Source, Upload, find_files, is_file, load, natural_order
from coincide.sources.frames import from_python
from coincide.sources.grid import Grid
from coincide.sources.opened import ENDINGS, Opened, read_file

SESSION_ENDINGS = (*ENDINGS, ".boris", ".boris.gz", ".opf", ".eaf")  # of the files that are read in a folder
NO_OBSERVATIONS = "not a table of observations or an export that can be read"
_HEAD = 250  # rows that show whether a long table is an export


@dataclass(frozen=True)
class SetAside:
    """A file or sheet that adds nothing to the agreement, and why."""

    file: str
    reason: str


@dataclass(frozen=True, eq=False)
class SessionTable:
    """A file, sheet or frame. It is `optional` if the user did not name it, as in a folder or among several sheets.

    An export names its `program`, and its `body` is the importer's table of events.
    """

    body: Body
    optional: bool = False
    program: str = ""
    notes: Sequence[str] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def name(self) -> str:
        """The file and the sheet."""
        return self.body.grid.name


def open_tables(source: Source, sheet: str | None) -> tuple[list[SessionTable], list[SetAside]]:
    """Every table, as yet with no header. A file of a folder that is no table is set aside; a damaged one stops."""
    opened = Opened.of(source)
    if sheet not in opened.sessions:
        opened.sessions[sheet] = _open(opened.source, sheet)
    tables, aside = opened.sessions[sheet]
    return tables, list(aside)


def _open(source: Source, sheet: str | None) -> tuple[list[SessionTable], list[SetAside]]:
    if source is None or (isinstance(source, list | tuple) and not source):
        raise Refusal("Give the data: a table, one file per observer, or a folder.")
    given = _sources(source)
    found = found_files([each for each in given if is_file(each)])
    tables, exports, aside = list[SessionTable](), list[Export](), list[SetAside]()
    for each in _with_progress(found):
        try:
            grids, recorded = _read(each, sheet)
        except Refusal as refusal:
            if each.in_folder and _holds_no_data(each, refusal):
                aside.append(SetAside(each.name, NO_OBSERVATIONS))
                continue
            where = f"In {each.name}: " if len(found) > 1 or refusal.kind == "damaged" else ""
            raise Refusal(where + refusal.message, refusal.places, kind=refusal.kind) from None
        tables += [SessionTable(Body.of(grid), each.in_folder or len(grids + recorded) > 1) for grid in grids]
        exports += recorded
        if not grids and not recorded:
            aside.append(SetAside(each.name, NO_OBSERVATIONS))
    for number, frame in enumerate((each for each in given if not is_file(each)), 1):
        grid = frame if isinstance(frame, Grid) else from_python(frame)
        tables.append(SessionTable(Body.of(replace(grid, file=f"table {number}") if len(given) > 1 else grid)))
    if sheet is not None and found and not any(each.body.grid.sheet for each in tables) and not exports and not aside:
        raise Refusal("This file is not a workbook, so it has no sheets. Leave " + mention("sheet") + " out.")
    for export, body in zip(exports, export_bodies(exports), strict=True):
        notes = [note for each in export.recordings for note in each.notes]
        tables.append(SessionTable(body, program=export.recordings[0].program, notes=notes))
    return tables, aside


def session_files(source: Source) -> list[Found]:
    """The files that would be read."""
    found = found_files([each for each in _sources(source) if is_file(each)])
    return [each for each in found if not each.in_folder or each.name.lower().endswith(SESSION_ENDINGS)]


def _sources(source: Source) -> list[Any]:
    return list(source) if isinstance(source, list | tuple) and all(map(_is_source, source)) else [source]


def _is_source(item: Any) -> bool:
    """As opposed to a row of a nested list."""
    if isinstance(item, list | tuple):
        return bool(item) and isinstance(item[0], list | tuple)
    return is_file(item) or isinstance(item, dict) or len(getattr(item, "shape", ())) == 2


def found_files(files: Sequence[Any]) -> list[Found]:
    """Each file under a name of its own. A browser sends a folder as files whose names start with the folder's."""
    found = find_files(files)
    if files and all(isinstance(each, Upload) and "/" in each.name for each in files):
        one_folder = len({each.name.partition("/")[0] for each in files}) == 1
        shown = [each for each in files if not any(map(_is_hidden, each.name.split("/")[1:]))]
        found = [Found(each.name.partition("/")[2] if one_folder else each.name, each, True) for each in shown]
        found.sort(key=lambda each: natural_order(each.name))
    if files and not found:
        raise Refusal(f"The folder {quoted(getattr(files[0], 'name', files[0]))} is empty.", kind="file")
    times, seen = Counter(each.name for each in found), Counter[str]()
    for i, each in enumerate(found):
        seen[each.name] += 1
        name = printable(each.name)  # a file's name need not be valid text
        found[i] = each._replace(name=name if times[each.name] == 1 else f"{seen[each.name]}/{name}")
    return found


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def _read(found: Found, sheet: str | None) -> tuple[list[Grid], list[Any]]:
    if found.in_folder and not found.name.lower().endswith(SESSION_ENDINGS):
        return [], []
    file = load(found.file)
    if recordings := importers.from_content(file.content):
        return [], [Export(Grid([], found.name.removesuffix(".gz")), recordings)]
    grids, exports = [], []
    for grid in read_file(file, sheet):
        grid = replace(grid, file=found.name)
        is_export = grid.headings is None and (grid.height <= _HEAD or _starts_as_export(grid))
        if is_export and (recordings := importers.from_rows(_lines(grid, grid.height))):
            exports.append(Export(grid, recordings))
        elif grid.columns:
            grids.append(grid)
    return grids, exports


def _lines(grid: Grid, count: int) -> list[tuple[str, ...]]:
    return list(zip(*(column.texts(slice(count)) for column in grid.columns), strict=True))


def _starts_as_export(grid: Grid) -> bool:
    try:
        return bool(importers.from_rows(_lines(grid, _HEAD)))
    except Refusal:  # the cut may part a start from its stop
        return True


def _holds_no_data(found: Found, refusal: Refusal) -> bool:
    """Notes and settings lie beside the data, and so may a workbook that lacks the sheet which was named."""
    return refusal.kind == "option" or (
        refusal.kind != "damaged" and found.name.lower().endswith((".txt", ".json", ".dat"))
    )


def _with_progress(files: Sequence[Found]) -> Iterable[Found]:
    """The files, behind a progress bar if they come from a folder and standard error is a terminal."""
    if not (any(each.in_folder for each in files) and sys.stderr is not None and sys.stderr.isatty()):
        return files
    from rich.console import Console
    from rich.progress import track

    return track(files, "Reading files", console=Console(stderr=True), transient=True)
