"""Any mix of tables and exports as one table of entries, under the standard column names."""

import os
import re
from collections import Counter
from dataclasses import dataclass, replace

import polars as pl

from coincide.behavior import pairing
from coincide.behavior.columns import standard_columns, standard_rows
from coincide.behavior.importers import Unrecognized, read_export
from coincide.behavior.importers.recording import Recording, rows_of
from coincide.behavior.sources import ENDINGS, Input, inputs, with_progress
from coincide.behavior.times import clock_notes
from coincide.behavior.wide import names_intervals, read_wide
from coincide.data.cells import WORKBOOK_MARKS
from coincide.data.dataset import Source, Upload
from coincide.data.files import load
from coincide.data.sheet import Sheet, read_sheet
from coincide.messages import Refusal, counted, listed, printable, quoted
from coincide.options.behavior import BehaviorOptions, IOAOptions

_HEADINGS = re.compile(rb"(observer|behaviou?r|interval|trial)\W?[,;\t]", re.IGNORECASE)  # meant as data
STUDY_COLUMNS = (
    "A study's table has the columns client, behavior, phase, observation and observer, and then either "
    "interval and value, or time, stop and duration."
)


@dataclass(frozen=True)
class SetAside:
    """A file that adds nothing to the agreement, and why."""

    file: str
    reason: str


@dataclass(frozen=True, eq=False)
class Entries:
    """`rows` has a row per event or value. Its `file` column indexes `files`; other columns exist only if stated."""

    rows: pl.DataFrame
    files: list[str]
    formats: list[str]
    skipped: list[SetAside]
    notes: list[str]


def read_entries(source: Source, options: BehaviorOptions) -> Entries:
    """Read every source. A file found in a folder is listed and passed over if it holds no observations."""
    given = inputs(source)
    recordings, skipped = [], []
    for each in with_progress(given):
        name = printable(each.name)  # a file's name need not be valid text
        try:
            recordings += [replace(found, file=name) for found in _read(each, options, len(given) > 1)]
        except Refusal as refusal:
            if each.found and isinstance(refusal, Unrecognized):
                skipped.append(SetAside(name, refusal.reason))
            elif each.found or len(given) > 1:
                raise Refusal(f"In {name}: {refusal}", refusal.places) from None
            else:
                raise
    if not recordings:
        raise Refusal(
            f"No file holds observations: {listed([each.file for each in skipped])}. "
            f"Exports from BORIS, cometrics, DataTracker and Datavyu are read, and plain tables. {STUDY_COLUMNS}"
        )
    _check_one_kind(recordings)
    if isinstance(options, IOAOptions):
        recordings, copies, notes = pairing.as_one_observation(recordings)
    else:
        recordings, copies, notes = pairing.as_study(recordings, chosen=bool(options.observers))
    skipped += [SetAside(file, "holds the same record as another file") for file in copies]
    files = list(dict.fromkeys(each.file for each in recordings))
    formats = list(dict.fromkeys(each.program for each in recordings))
    return Entries(_stacked(recordings, files), files, formats, skipped, _notes(recordings, options) + notes)


class _OtherSheets(Unrecognized):
    reason = "a workbook in which no sheet was chosen; if it holds observations, name their sheet with --sheet"


def _read(given: Input, options: BehaviorOptions, several: bool) -> list[Recording]:
    source = given.source
    if given.found and not given.name.lower().endswith(ENDINGS):
        raise Unrecognized("")
    if isinstance(source, str | os.PathLike | Upload):
        source = load(source)
        if options.sheet and several and not source.content.startswith(WORKBOOK_MARKS):
            options = replace(options, sheet=None)
    elif isinstance(source, list | tuple) or hasattr(source, "dtype"):
        return [_wide(source, options)]
    try:
        if isinstance(source, Upload) and (exported := read_export(source, options.sheet)):
            return exported
    except Refusal as refusal:
        if given.found and "--sheet" in str(refusal):  # a workbook of charts or notes beside the data
            raise _OtherSheets(str(refusal)) from None
        raise
    sheet = _sheet(source, options, given.found)
    if columns := standard_columns(sheet):
        if "time" in columns and "duration" not in columns:
            _check_clock(sheet.columns[columns["time"]], options)
        rows, notes = standard_rows(sheet, columns)
        return [Recording("event log" if "time" in columns else "table", rows, notes=notes)]
    if given.found and not names_intervals(sheet):
        raise Unrecognized("")
    return [_wide(sheet, options)]


def _check_clock(times: pl.Series, options: BehaviorOptions) -> None:
    """Times taken for 60 times their size would miss the window, and no length is there to expose them."""
    if options.duration is None and 0 < float(options.window or 0) < 60 and (doubt := clock_notes(times)):
        raise Refusal(f"{doubt[0]} If it did not, give the length of the observation with --duration.")


def _sheet(source: Source, options: BehaviorOptions, found: bool) -> Sheet:
    try:
        return read_sheet(source, options.sheet, getattr(options, "no_header", False))
    except Refusal:
        if found and isinstance(source, Upload) and not _HEADINGS.search(source.content[:2000]):
            raise Unrecognized("") from None
        raise


def _wide(source: Source, options: BehaviorOptions) -> Recording:
    if not isinstance(options, IOAOptions) and not (isinstance(source, Sheet) and names_intervals(source)):
        has = f"This table has {listed(source.header, 20)}. " if isinstance(source, Sheet) else ""
        raise Refusal(has + STUDY_COLUMNS)
    rows, notes = read_wide(source, options)
    return Recording("table", rows, notes=notes)


def _check_one_kind(recordings: list[Recording]) -> None:
    kinds = {each.has("time"): each.file for each in recordings}
    if len(kinds) > 1:
        raise Refusal(
            f"{quoted(kinds[True])} is a log of events, and {quoted(kinds[False])} is a table of intervals or trials. "
            "Give files of one kind."
        )


def _stacked(recordings: list[Recording], files: list[str]) -> pl.DataFrame:
    """The facts are spread over the rows once, for all files together."""
    number = {file: i for i, file in enumerate(files)}
    rows = rows_of(recordings)
    facts = pl.DataFrame([each.facts | {"file": number[each.file]} for each in recordings], infer_schema_length=None)
    owner = pl.int_range(len(recordings), eager=True).to_numpy().repeat([each.height for each in recordings])
    return rows.with_columns(
        rows[fact.name].fill_null(fact.gather(owner)) if fact.name in rows.columns else fact.gather(owner)
        for fact in facts
    )


def _notes(recordings: list[Recording], options: BehaviorOptions) -> list[str]:
    """Each note once. Those on a plain table may quote its cells; an importer's never do."""
    plain = [each for each in recordings if not each.is_export and each.notes]
    withheld = set(plain if options.pseudonymize else [])
    files = Counter(note for each in recordings if each not in withheld for note in each.notes)
    notes = [note + (f" ({counted(n, 'record')})" if len(recordings) > 1 else "") for note, n in files.items()]
    if withheld:
        notes.append("Notes on how the table was read may quote names. Run without --pseudonymize to see them.")
    return notes
