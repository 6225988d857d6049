"""The tidy tables that were read, as one table of entries with the roles that `ioa` and `study` know."""

from dataclasses import replace

import numpy as np

from coincide.arrays import Floats
from coincide.data.tidy import COLUMN, ROW, TABLE, Tidy
from coincide.messages import Refusal, Remedy, listed, mention
from coincide.methods.sessions.data.entries import NAMES, SessionEntries, place_in_group
from coincide.methods.sessions.roster import UNSTATED
from coincide.methods.sessions.times import read_log_times, refuse_any
from coincide.options.sessions import BehaviorOptions, StudyOptions
from coincide.reading.dates import without_time
from coincide.reading.labels import BLANKS, NO_VALUE
from coincide.reading.names import written_once
from coincide.reading.patterns import UNMARKED
from coincide.reading.sessions.draft import CONTEXT
from coincide.reading.sessions.propose import Batch, SessionsRead
from coincide.reading.sessions.words import standing
from coincide.sources.columns import Column, stack
from coincide.sources.spelling import key

_ROLE_OF = {"behavior": "variable", "interval": "unit", "table": TABLE}
_TIMES = ("time", "stop", "length", "duration", "begin")
_DITTOS = frozenset({'"', "''", "\u201d", "\u3003", "ditto"})
_NOTHING = frozenset({"none", "nothing", *BLANKS, *NO_VALUE})


def entries_of(read: SessionsRead, options: BehaviorOptions, notes: list[str]) -> SessionEntries:
    """One below another. A role that only some of the tables have is blank in the others."""
    parts = [_entries(batch, options, notes) for batch in read.batches]
    if len(parts) == 1:
        return parts[0]
    if not isinstance(options, StudyOptions):  # one session needs no context, and a part of it would part the pair
        partial = [name for name in CONTEXT if not all(part.has(name) for part in parts)]
        parts = [part.with_names(**dict.fromkeys(partial, _blank(len(part)))) for part in parts]
    for name in ("client", "phase"):
        if any(part.has(name) for part in parts):
            parts = [
                each if each.has(name) else each.with_names(**{name: Column.constant(UNSTATED, len(each))})
                for each in parts
            ]
    kinds = [name for name in _TIMES if any(name in part.times for part in parts)]
    times = {name: np.concatenate([part.numbers(name) for part in parts]) for name in kinds}
    row, column = (np.concatenate([getattr(part, name) for part in parts]) for name in ("row", "column"))
    names = {name: stack([part.coded(name) for part in parts]) for name in NAMES}
    return SessionEntries({}, {}, times, row, column).with_names(**names)


def _blank(size: int) -> Column:
    return Column(np.broadcast_to(np.int32(-1), size), [])


def _entries(batch: Batch, options: BehaviorOptions, notes: list[str]) -> SessionEntries:
    tidy, is_log = batch.tidy.flat() if batch.tidy.across else batch.tidy, "time" in batch.tidy
    if unknown := sorted(batch.reading.roles() - {*NAMES, *_ROLE_OF.values(), *_TIMES}):
        roles = ", ".join([*CONTEXT, "observer", "behavior", "interval", "value", *_TIMES[:4]])
        raise Refusal(f"{listed(unknown)} is no role here. The roles are {roles}.", kind="option")
    size = len(tidy.marks)
    columns = {
        name: tidy[role] if (role := _ROLE_OF.get(name, name)) in tidy else _blank(size)
        for name in NAMES
        if name != "interval"
    }
    columns["interval"] = tidy["unit"] if "unit" in batch.reading.roles() and not is_log else _blank(size)
    columns["value"] = _blank(size) if is_log else tidy.value()
    for name in (*CONTEXT, "observer", "behavior"):
        columns[name] = _without_dittos(columns[name])
    for name in CONTEXT:
        columns[name] = _context(columns[name], name, tidy, notes)
    column = tidy.numbers(COLUMN) if COLUMN in tidy else np.broadcast_to(np.int64(0), size)
    entries = SessionEntries({}, {}, {}, tidy.numbers(ROW), column).with_names(**columns)
    if is_log:
        entries = _without_placeholders(replace(entries, times=_times(tidy, batch, entries, options, notes)))
    entries = _with_defaults(entries, batch, options)
    return entries if is_log or entries.has("interval") else _by_position(entries, batch, options)


def _without_dittos(column: Column) -> Column:
    """A ditto mark is the name above it."""
    marks = [i for i, text in enumerate(column.values) if text in _DITTOS]
    if not marks:
        return column
    rows = np.where(np.isin(column.codes, marks), 0, np.arange(len(column.codes)))
    return column.take(np.maximum.accumulate(rows))


def _context(column: Column, name: str, tidy: Tidy, notes: list[str]) -> Column:
    """A name may stand once for a block of rows. A part that a path lacks leaves the role unstated."""
    if not len(column.values):
        return column
    column = column.mapped(
        lambda text: text.replace(f", {UNMARKED}", "").replace(f"{UNMARKED}, ", "").replace(UNMARKED, UNSTATED)
    )
    if column.empty().any():
        rows = np.flatnonzero(np.diff(tidy.numbers(ROW), prepend=-1) | np.diff(tidy[TABLE].codes, prepend=-1))
        starts = np.flatnonzero(np.diff(tidy[TABLE].codes, prepend=-1))
        if not column.empty(starts).any() and (written_once(column.take(rows)) or _heads_blocks(column, tidy)):
            notes.append(f"Each {name} is named once for a block of rows, and was filled down.")
            return column.filled_down()
    return column


def _heads_blocks(column: Column, tidy: Tidy) -> bool:
    """Whether a name stands on each row where the intervals start again, and on no other."""
    return "unit" in tidy and np.array_equal(~column.empty(), tidy["unit"].codes == tidy["unit"].codes[0])


def _times(
    tidy: Tidy, batch: Batch, entries: SessionEntries, options: BehaviorOptions, notes: list[str]
) -> dict[str, Floats]:
    times = {role: read_log_times(tidy, role, batch, entries, options, notes) for role in _TIMES if role in tidy}
    if "length" in times:
        times.setdefault("stop", np.round(times["time"] + times.pop("length"), 6))
    return times


def _without_placeholders(entries: SessionEntries) -> SessionEntries:
    """In a row with no time, 'none' or 'NA' is no behavior. Nor is it an observer, unless they have events."""
    quiet = np.isnan(entries.numbers("time"))
    if not quiet.any():
        return entries
    observer, behavior = (
        np.array([key(each) in _NOTHING and bool(each) for each in entries.names[name]])
        for name in ("observer", "behavior")
    )
    observer[entries.codes["observer"][~quiet]] = False
    refuse_any(
        observer[entries.codes["observer"]],
        "These rows would count as an observer who watched and saw nothing:",
        lambda i: entries.place(i, "", "observer"),
        "Delete them if there was no second observer. Otherwise give the observer another name.",
    )
    codes = np.where(quiet & behavior[entries.codes["behavior"]], -1, entries.codes["behavior"])
    return entries.with_names(behavior=Column(codes, entries.names["behavior"][:-1]).take(slice(None)))


def _with_defaults(entries: SessionEntries, batch: Batch, options: BehaviorOptions) -> SessionEntries:
    """A condition stands in for a phase, a date for a session's name, and a file for its observer."""
    if getattr(options, "each_row", False):
        rows = np.unique(entries.codes["table"].astype(np.int64) * 2**40 + entries.row, return_inverse=True)[1]
        entries = entries.with_names(observation=Column.of(map(str, (rows + 1).tolist())))
    stand_ins = {"phase": entries.coded("condition"), "observation": entries.coded("date").mapped(without_time)}
    if isinstance(options, StudyOptions):
        stand_ins["observer"] = Column.constant(UNSTATED, len(entries))
    else:
        if len(entries.groups("table", "observer", "date")[1]) == len(entries.groups("table", "observer")[1]):
            del stand_ins["observation"]  # each record has one date, so two dates are a doubt about the pair
        stand_ins["observer"] = entries.coded("table").mapped(lambda name: name.rpartition(".")[0] or name)
    entries = entries.with_names(**{name: each for name, each in stand_ins.items() if not entries.has(name)})
    in_headings = "{observer}" in (batch.reading.columns or "")
    if not entries.has("role") and ("observer" not in batch.reading.column or "name" in batch.reading.column):
        role = entries.coded("observer").mapped(standing)
        entries = entries.with_names(
            role=entries.coded("table").mapped(standing) if not len(role.values) and not in_headings else role
        )
    return entries


def _by_position(entries: SessionEntries, batch: Batch, options: BehaviorOptions) -> SessionEntries:
    """Rows that nothing names are a session's one value or, where a record has several, its intervals in order."""
    record, _ = entries.groups("table", "client", "phase", "observation", "observer", "behavior")
    place = place_in_group(record)
    in_columns = {"observation", "date", "observer"} & batch.reading.column.keys()
    side_by_side = "{observer}" in (batch.reading.columns or "")
    if not place.any():
        return entries
    if (in_columns or not side_by_side) and not batch.reading.no_id and not options.as_is:
        remedies = [Remedy("The rows are intervals or trials, and match in order.", {"no_id": True})]
        if side_by_side:
            remedies.insert(0, Remedy("Each row is a session of its own.", {"each_row": True}, "study"))
        rows = [entries.place(int(i), "", "observer") for i in np.flatnonzero(place)[:3]]
        why = "An observer has several values in one session, and no column numbers them:"
        advice = "Add a column of intervals or trials, or name it with " + mention("unit") + "."
        raise Refusal.at(why, rows, advice, int((place > 0).sum()), remedies=remedies, kind="position")
    return entries.with_names(interval=Column(place, [str(i + 1) for i in range(int(place.max()) + 1)]))
