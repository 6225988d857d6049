"""Sessions as `coincide read` shows them: the entries as a tidy table, with no method applied."""

from dataclasses import fields, replace

import numpy as np

from coincide.data.tidy import ROW, TABLE, Tidy
from coincide.messages import Note, Refusal
from coincide.methods.sessions.data.observed import observe
from coincide.options.ratings import ReadOptions
from coincide.options.reading import SourceOptions
from coincide.options.sessions import StudyOptions
from coincide.reading.reading import Reading
from coincide.reading.sessions.draft import Task
from coincide.reading.sessions.propose import read_sessions
from coincide.sources.columns import NumberColumn
from coincide.sources.files import Source
from coincide.sources.opened import Opened

_SHOWN = ("client", "phase", "condition", "observation", "date", "observer", "behavior", "interval")


def holds_sessions(source: Source, options: ReadOptions) -> bool:
    """Whether the data are plainly for `ioa` or `study`: exports, logs of behavior, or files named for sessions."""
    declared = Reading.declared(options)
    if options.method is not None or declared.roles() & {"observation", "time"}:
        return True
    if options.layout or options.lists or options.by is not None or options.cluster is not None or options.pool:
        return False
    try:
        batch = read_sessions(source, replace(declared, as_is=True), Task(many=True)).batches[0]
    except Refusal:
        return False
    reading, names = batch.reading, f"{batch.reading.paths} {batch.reading.sheets}"
    in_sessions = "{observation" in names or "{date" in names or reading.lines.keys() & {"observation", "date"}
    by_interval = any(word in " ".join(reading.column.get("unit", ())).lower() for word in ("interval", "trial"))
    return {"time", "variable"} <= reading.roles() or bool(in_sessions and by_interval)


def read_as_sessions(source: Source, options: ReadOptions) -> tuple[str, Reading, Tidy]:
    """The files' names, the Reading and the tidy table. Records that do not pair are shown, and are no stop."""
    opened = Opened.of(source)
    given = {each.name: getattr(options, each.name) for each in fields(SourceOptions)}
    accepted = (*options.accept, "no-pairs", "near-names", "different-sessions", "two-primaries", "one-session")
    asked = {
        "method": options.method or "interval-by-interval",
        "window": 0,
        "accept": accepted,
        "dates": options.dates,
    }
    data = observe(opened, StudyOptions.of(given | asked | {"reading": None}))
    entries = data.arranged.entries
    down = {name: entries.coded(name) for name in _SHOWN if entries.has(name)}
    down |= {name: NumberColumn(times) for name, times in entries.times.items() if name in ("time", "stop")}
    down |= {TABLE: entries.coded("table"), ROW: NumberColumn(entries.row)}
    notes = ["These are read as sessions, for ioa and study.", *data.how_read, *data.notes]
    notes += [f"Not used: {each.file} ({each.reason})." for each in data.skipped]
    notes += [f"No second observer's file goes with {name}." for name in data.unpaired]
    value = entries.coded("behavior" if entries.is_log else "value")
    tidy = Tidy(np.asarray(value.codes)[:, None], value.values, down, notes=tuple(map(Note, notes)))
    opened.reading = replace(opened.reading, accept=tuple(options.accept))
    return "; ".join(data.files[:10]) + (" and more" if len(data.files) > 10 else ""), opened.reading, tidy
