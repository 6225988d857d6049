"""Noldus Observer XT: an event log exported as a workbook or as text."""

import re

from coincide.messages import quoted
from coincide.sources.importers.recording import Event, Recording, damaged, seconds_in, stated
from coincide.sources.importers.rows import ExportTable, Lines
from coincide.sources.importers.states import MODIFIERS, Mark, episodes

_TIMES = ("time_relative_sf", "relative time (seconds)", "time_relative_hmsf")
_KINDS = {"state start": "start", "state stop": "stop", "state point": "whole", "point": "whole"}
_DAY_FIRST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")


def from_rows(lines: Lines) -> list[Recording]:
    """A recording for each observation, or for each of its event logs if they score the same behaviors."""
    table = ExportTable.under(lines, _TIMES, ["behavior"], ["event_type", "event type"])
    if table is None:
        return []
    modifiers = table.modifiers()
    keys = ["behavior"], _TIMES, ["duration_sf"], ["subject"], ["event_type", "event type"]
    names, logs = table.column("observation", "observation name"), table.column("event_log", "event log file name")
    marks: dict[str, dict[str, list[Mark]]] = {}
    first: dict[str, int] = {}
    rows = zip(table.numbers, *(table.column(*each) for each in keys), strict=True)
    for i, (row, behavior, time, duration, subject, kind) in enumerate(rows):
        own = marks.setdefault(names[i], {}).setdefault(logs[i], [])
        first.setdefault(names[i], i)
        if not behavior:  # a comment, or a mark of the program's own
            continue
        if kind.lower() not in _KINDS:
            raise damaged(row, f"has {quoted(kind)}, not State start, State stop or State point")
        start = seconds_in(time, row)
        stop = round(start + seconds_in(duration, row), 6) if duration and kind.lower() == "state start" else None
        own.append(Mark(Event(behavior, start, stop, row, subject), _KINDS[kind.lower()], modifiers[i]))
    variables = table.headings[(table.find("comment") or len(table.keys)) + 1 :]
    recordings = []
    for name, row in first.items():
        fields = table.fields(row)
        date = _DAY_FIRST.sub(r"\3-\2-\1", fields.get("Date_dmy", ""))
        own_fields = stated(**{key: fields.get(key) for key in variables})
        for log, own in _by_observer(marks[name]).items():
            facts = stated(observation=name, observer=log, date=date) if log else stated(name=name, date=date)
            notes = [MODIFIERS] if any(mark.modifiers for mark in own) else []
            recordings.append(Recording("Observer XT", episodes(own), facts, own_fields, notes=notes))
    return recordings or [Recording("Observer XT", [])]


def _by_observer(logs: dict[str, list[Mark]]) -> dict[str, list[Mark]]:
    scored = [{(mark.event.subject, mark.event.behavior) for mark in marks} for marks in logs.values()]
    if len(set().union(*scored)) < sum(map(len, scored)):
        return logs
    return {"": [mark for marks in logs.values() for mark in marks]}
