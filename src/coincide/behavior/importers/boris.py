"""BORIS events, tabular or aggregated, under the older headers and the newer."""

import re
from collections.abc import Mapping
from pathlib import PureWindowsPath

from coincide.behavior.columns import meaning
from coincide.behavior.importers.grid import Grid, word
from coincide.behavior.importers.recording import Event, Recording, time_in
from coincide.messages import Refusal, quoted

VARIABLES = ("observer", "role", "client", "phase", "condition", "observation")
MODIFIERS = "BORIS modifiers were not compared: events agree if they have the same subject and behavior."
SHIFTED = "A BORIS observation has a time offset, so the length of its media was not taken as its length."


def from_rows(rows: list[list[str]]) -> list[Recording]:
    """A record per observation id, which stands for the observer unless an independent variable names one."""
    grid = Grid.under(rows, ["subject"], ["behavior"], ["time", "start (s)"], ["status", "behavior type"])
    if grid is None:
        return []
    # BORIS writes three decimals and never separates thousands, so a comma can only be a decimal mark.
    starts, stops = grid.times("start (s)", "time", decimal_comma=True), grid.times("stop (s)", decimal_comma=True)
    subjects = [None if word(name) in ("", "no focal subject") else name for name in grid.column("subject")]
    events = list(map(Event, grid.column("behavior"), starts, stops, grid.numbers, subjects))
    kinds = list(map(word, grid.column("status", "behavior type")))
    columns = [grid.column(name) for name in grid.header if name.startswith("modifier")]
    modifiers = list(map("".join, zip(*columns, strict=True))) or [""] * len(events)
    members: dict[str, list[int]] = {}
    for i, name in enumerate(grid.column("observation id")):
        members.setdefault(name, []).append(i)
    return [
        _recording(
            _episodes([(events[i], kinds[i], modifiers[i]) for i in own]),
            grid.above | (dict(zip(grid.header, map(str.strip, grid.body[own[0]]), strict=False)) if own else {}),
            [MODIFIERS] if any(modifiers) else [],
        )
        for own in list(members.values()) or [[]]
    ]


def _episodes(marks: list[tuple[Event, str, str]]) -> list[Event]:
    """Join each START to its STOP."""
    events: list[Event] = []
    running: dict[tuple[str | None, ...], list[Event]] = {}
    for event, kind, modifier in sorted(marks, key=lambda mark: mark[0].time or 0):
        started = running.setdefault((event.subject, event.behavior, modifier), [])
        if event.time is None:
            raise Refusal(f"Row {event.row} has no time. Correct or delete it; only timed events can be compared.")
        if kind == "start":
            started.append(event)
        elif kind == "stop" and started:
            events.append(started.pop(0)._replace(stop=event.time))
        elif kind in ("point", "state"):
            events.append(event._replace(stop=None) if kind == "point" and event.stop is not None else event)
        else:
            what = "a STOP with no START" if kind == "stop" else f"{quoted(kind)}, not START, STOP, STATE or POINT"
            raise Refusal(f"Row {event.row} has {what}. Correct the observation in BORIS and export it again.")
    for started in filter(None, running.values()):
        raise Refusal(f"Row {started[0].row} has a START with no STOP. Correct it in BORIS and export it again.")
    return events


def _recording(events: list[Event], fields: Mapping[str, str], notes: list[str]) -> Recording:
    """The length is the first player's media. 'Observation duration' may span only the first to the last event."""
    media = (fields.get("total length") or fields.get("media duration (s)", "")).split("|")[0].split(";")
    length = sum(time_in(text.replace(",", "."), "The media duration") or 0.0 for text in media)
    if re.search("[1-9]", fields.get("time offset (s)", "")):
        length, notes = 0.0, [*notes, SHIFTED]
    video = next(filter(None, map(fields.get, ("source", "media file", "player #1"))), "")
    facts = {"observer": fields.get("observation id"), "date": fields.get("observation date"), "duration": length}
    for name, value in fields.items():
        if (found := meaning(name)) in VARIABLES and value and name not in ("subject", "observation id"):
            facts[found] = value
    video = "" if video == "NA" else PureWindowsPath(re.split("[;|]", re.sub(r"^player #\d+: ?", "", video))[0]).name
    return Recording.of("BORIS", events, notes, video, **facts)
