"""What was observed, as the methods take it. This is their only way to the files: it hands over arrays and names."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from coincide.arrays import Flags
from coincide.data.codes import QUOTES_NOTHING
from coincide.messages import Refusal, Remedy
from coincide.methods.sessions.data.codes import with_codes
from coincide.methods.sessions.data.duplicates import as_two_observers, with_roles_apart, without_copies
from coincide.methods.sessions.data.entries import SessionEntries
from coincide.methods.sessions.data.exclusions import (
    SAMPLED,
    complete_only,
    sampled_only,
    without_absences,
    without_excluded,
)
from coincide.methods.sessions.data.from_tidy import entries_of
from coincide.methods.sessions.data.log_checks import read_log
from coincide.methods.sessions.data.names import name_changes, with_names_settled
from coincide.methods.sessions.data.observations import Observations, arrange
from coincide.methods.sessions.data.pairing import Paired, check_pairing, pairing, unpaired
from coincide.methods.sessions.data.plain_table import plain_columns
from coincide.methods.sessions.data.table_checks import read_table
from coincide.methods.sessions.events import Log
from coincide.methods.sessions.frames import as_frame
from coincide.methods.sessions.ioa_methods import IOAMethod
from coincide.methods.sessions.roster import NameColumn, Roster
from coincide.methods.sessions.rows import Rows
from coincide.options.sessions import BehaviorOptions, StudyOptions
from coincide.reading.name_search import codes_for
from coincide.reading.reading import Reading
from coincide.reading.sessions.account import in_words, notes_on_sessions
from coincide.reading.sessions.draft import Task
from coincide.reading.sessions.evidence import MARKS
from coincide.reading.sessions.opening import SetAside
from coincide.reading.sessions.propose import SessionsRead, read_sessions
from coincide.sources.columns import Column
from coincide.sources.files import Source
from coincide.sources.opened import Opened
from coincide.sources.spelling import key

if TYPE_CHECKING:
    import polars as pl

__all__ = ["Observed", "Paired", "SetAside", "observe"]

_TIMED = {"total-duration", "mean-duration", "mean-latency", "mean-irt", "duration-per-interval", "overlap"}


@dataclass(frozen=True, eq=False)
class Observed:
    """`unpaired` lists the files with no second observer, and `skipped` those that were not used at all.

    `reading_notes` are those of `notes` that reading `table()` would not give again. `reading` has the options that
    say how the source was read, `how_read` says it in sentences, and `pairing` shows what each file became.
    `options` name the behaviors as the roster does, which may be by codes.
    """

    roster: Roster
    is_log: bool
    notes: list[str]
    reading_notes: list[str]
    files: list[str]
    formats: list[str]
    skipped: list[SetAside]
    unpaired: list[str]
    reading: dict[str, Any] | None
    how_read: list[str]
    pairing: list[Paired]
    arranged: Observations
    options: BehaviorOptions

    def log(self, notes: list[str]) -> Log:
        """The events of every pair of the roster, in its order."""
        return read_log(self.arranged, self.options, notes)

    def rows(self, cells: Flags, method: IOAMethod, notes: list[str]) -> tuple[Rows, NameColumn]:
        """A table's values in the pairs among these cells, read as the method needs them, and the rows' names."""
        second = np.where(cells, self.arranged.cells["second"], -1)
        data = replace(self.arranged, cells=self.arranged.cells | {"second": second})
        rows, first = read_table(data, method, self.options, notes)
        names = data.entries.names["interval"][:-1] or ["total"]
        return rows, NameColumn(np.maximum(data.entries.codes["interval"][first], 0), names)

    def table(self) -> "pl.DataFrame":
        """The data that were used, as one plain table."""
        return as_frame(plain_columns(self.arranged))


def observe(source: Source, options: BehaviorOptions) -> Observed:
    """Read the source, and pair its records."""
    opened, declared = Opened.of(source), Reading.declared(options)
    names = name_changes(declared.recode)
    labels = {old: new for old, new in declared.recode.items() if old not in names}
    read = read_sessions(opened, replace(declared, recode=labels), _task(options))
    aside, notes = list(read.aside), notes_on_sessions(read, declared, QUOTES_NOTHING)
    entries = _entries(read, declared, options, aside, notes)
    on_reading = list(notes)
    data = arrange(entries, options, notes)
    reading, how = replace(read.reading, recode=declared.recode), in_words(read)
    opened.reading = reading
    opened.seen = [(table.body, batch.reading) for batch in read.batches for table in batch.tables]
    check_pairing(data, reading, options)
    seen_alone = _seen_alone(data)
    if codes := codes_for(opened, options):
        codes.known.mentions += [each.file for each in aside]
        data, options = with_codes(data, options, codes)
        files = codes.for_names("file", [each.file for each in aside])
        aside = [SetAside(file, each.reason) for file, each in zip(files, aside, strict=True)]
        notes = [codes.notice("Numbers, times and dates"), *codes.for_notes(notes)]
        how, on_reading = [], codes.for_notes(on_reading)
    records, is_log = pairing(data), entries.is_log
    programs = (
        table.program or ("event log" if is_log else "table") for batch in read.batches for table in batch.tables
    )
    return Observed(
        roster=_roster(data, seen_alone),
        is_log=is_log,
        notes=notes,
        reading_notes=on_reading,
        files=data.entries.names["table"][:-1] or [""],
        formats=list(dict.fromkeys(programs)),
        skipped=aside,
        unpaired=unpaired(records),
        reading=None if codes else reading.to_dict(),
        how_read=how,
        pairing=records,
        arranged=data,
        options=options,
    )


def _task(options: BehaviorOptions) -> Task:
    totals = options.methods <= {"total-count", "total-duration"}
    return Task(
        many=isinstance(options, StudyOptions),
        totals=totals,
        timed=options.methods <= _TIMED,
        trials=options.methods == {"trial-by-trial"},
        needs_log=bool(options.methods & {"time-window", "overlap"}),
    )


def _entries(
    read: SessionsRead, declared: Reading, options: BehaviorOptions, aside: list[SetAside], notes: list[str]
) -> SessionEntries:
    """The entries that take part, under their final names."""
    entries = with_names_settled(entries_of(read, options, notes), declared.recode, options, notes)
    entries = with_roles_apart(without_excluded(entries, declared.exclude, notes))
    if not isinstance(options, StudyOptions):
        entries = as_two_observers(entries, notes)
    elif not entries.has("observation"):
        entries = _as_one_session(entries, asking=declared.doubts("one-session"))
    if not entries.is_log:
        entries = without_copies(without_absences(entries, options, notes), aside)
        return complete_only(entries, options, notes) if options.complete_cases else entries
    entries = without_copies(entries, aside)
    in_tracks = any(batch.tables[0].program in ("Datavyu", "ELAN") for batch in read.batches)
    if options.sampled or (in_tracks and declared.doubts(SAMPLED)):
        return sampled_only(entries, options, notes)
    return entries


def _as_one_session(entries: SessionEntries, *, asking: bool) -> SessionEntries:
    """A file for each observer makes a study of one session. One table that names no session is for `ioa`."""
    if (
        not asking
        or len(entries.names["table"]) > 2
        or entries.has("name")
        or not (entries.is_log or entries.has("interval"))
    ):
        return entries.with_names(observation=Column.constant("1", len(entries)))
    remedies = [Remedy("Compare the two records as one session.", {"checklist": None, "minimum": None}, "ioa")]
    if not entries.is_log and len(entries) <= 2 * len(entries.names["interval"]):
        remedies.append(Remedy("Each row is a session.", {"each_row": True}))
    raise Refusal("A study needs a column called observation, session or date.", remedies=remedies, kind="command")


def _roster(data: Observations, seen_alone: Flags) -> Roster:
    names = {column: found[:-1] for column, found in data.entries.names.items()}
    return Roster(
        session=np.unique(data.cells["occasion"], return_inverse=True)[1].astype(np.int64),
        date=data.cells["date"],
        seen_alone=seen_alone,
        **{name: NameColumn(data.of_side("first", name), names[name]) for name in ("client", "phase", "observation")},
        **{name: NameColumn(data.cells[name], names[name]) for name in ("behavior", "condition")},
        **{
            side + suffix: NameColumn(data.of_side(side, column), names[column])
            for side in ("first", "second")
            for suffix, column in (("", "observer"), ("_role", "role"))
        },
    )


def _seen_alone(data: Observations) -> Flags:
    """A lone observer's values are not checked. Any with a digit above 0, or a word for yes, is an occurrence."""
    entries, entry = data.entries, np.flatnonzero((data.cell >= 0) & (data.pair < 0))
    if entries.is_log:
        seen = ~np.isnan(entries.numbers("time")[entry])
    else:
        occurs = [bool(re.search("[1-9|/]", text) or MARKS.get(key(text))) for text in entries.names["value"]]
        seen = np.array(occurs)[entries.codes["value"][entry]]
    return np.bincount(data.cell[entry[seen]], minlength=len(data.checked)) > 0
