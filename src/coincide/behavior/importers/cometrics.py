"""cometrics: a JSON file per observer and session, or the CSV that it converts this to."""

from collections.abc import Mapping
from typing import Any

from coincide.behavior.importers.grid import Grid, word
from coincide.behavior.importers.recording import Event, Recording, required_time, time_in


def from_json(session: dict[str, Any]) -> list[Recording]:
    """An event's second item is its time, or its start and stop. The keystroke file lists what was watched for."""
    if "Event History" not in session:
        return []
    history, keys = session["Event History"], session.get("KSF") or {}
    spans = [event[1] if isinstance(event[1], list) else [event[1], None] for event in history]
    starts, stops = (
        [required_time(span[0], "An event") for span in spans],
        [time_in(span[1], "An event") for span in spans],
    )
    listed = [Event(str.strip(binding[1])) for kind in ("Frequency", "Duration") for binding in keys.get(kind, [])]
    events = [*listed, *map(Event, [str.strip(event[0]) for event in history], starts, stops)]
    return [_recording(events, {word(name): value for name, value in session.items()}, lists=bool(listed))]


def from_rows(rows: list[list[str]]) -> list[Recording]:
    """The session's fields stand above the events."""
    grid = Grid.under(rows, ["tag"], ["onset", "time onset"], ["offset", "time offset"])
    if grid is None or "session time" not in grid.above:
        return []
    starts = map(required_time, grid.column("onset", "time onset"), (f"Row {row}" for row in grid.numbers))
    stops = grid.times("offset", "time offset")
    return [_recording(list(map(Event, grid.column("tag"), starts, stops, grid.numbers)), grid.above)]


def _recording(events: list[Event], fields: Mapping[str, Any], lists: bool = False) -> Recording:
    return Recording.of(
        "cometrics",
        events,
        observer=fields.get("data recorder"),
        role=fields.get("primary data"),
        condition=fields.get("condition name"),
        observation=fields.get("session number"),
        date=fields.get("session date"),
        duration=time_in(fields.get("session time"), "Session Time"),
        lists=lists,
    )
