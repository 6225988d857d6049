"""cometrics: a JSON file per observer and session, or the CSV that it converts this to."""

from collections.abc import Mapping, Sequence
from typing import Any

from coincide.sources.importers.recording import Event, Recording, seconds_in, stated, with_unseen
from coincide.sources.importers.rows import ExportTable, Lines, trimmed


def from_json(session: dict[str, Any]) -> list[Recording]:
    """An event's second item is its time, or its start and stop. The keystroke file lists what was watched for."""
    if "Event History" not in session:
        return []
    events = []
    for tag, when, *_ in session["Event History"]:
        start, stop = when if isinstance(when, list) else (when, None)
        events.append(Event(str.strip(tag), seconds_in(start), None if stop is None else seconds_in(stop)))
    keys = session.get("KSF") or {}
    return [_recording(events, [key[1] for kind in ("Frequency", "Duration") for key in keys.get(kind, [])], session)]


def from_rows(lines: Lines) -> list[Recording]:
    """The session's fields stand above the events. Newer files end, after a gap, in each behavior and its total."""
    table = ExportTable.under(lines, ["tag"], ["onset", "time onset"], ["offset", "time offset"])
    if table is None or "Session Time" not in table.above:
        return []
    columns = table.column("tag"), table.column("onset", "time onset"), table.column("offset", "time offset")
    rows, watched = list(zip(table.numbers, *columns, strict=True)), []
    if len(rows) > 1 and not any(lines[table.numbers[-2] - 2]) and "".join(trimmed(table.body[-1])).isdecimal():
        rows, watched = rows[:-2], trimmed(table.body[-2])
    events = [
        Event(tag, seconds_in(start, row), None if stop in ("", "None") else seconds_in(stop, row), row)
        for row, tag, start, stop in rows
    ]
    return [_recording(events, watched, table.above)]


def _recording(events: list[Event], watched: Sequence[str], fields: Mapping[str, Any]) -> Recording:
    facts = stated(
        observer=fields.get("Data Recorder"),
        role=fields.get("Primary Data"),
        condition=fields.get("Condition Name"),
        observation=fields.get("Session Number"),
        date=fields.get("Session Date"),
    )
    length = seconds_in(fields["Session Time"])
    return Recording("cometrics", with_unseen(events, watched), facts, length=length or None, lists=bool(watched))
