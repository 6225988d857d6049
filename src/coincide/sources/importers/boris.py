"""BORIS: a project, or its events exported as a table, tabular or aggregated, under older headers or newer."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from coincide.messages import Refusal, quoted
from coincide.sources.importers.recording import Event, Recording, damaged, seconds_in, stated, with_unseen
from coincide.sources.importers.rows import ExportTable, Lines, heading_key
from coincide.sources.importers.states import MODIFIERS, Mark, episodes

SHIFTED = "A BORIS observation has a time offset, which was taken off: times count from the start of its media."
UNFINISHED = "A state in a BORIS observation was started and never stopped."
_KINDS = {"start": "start", "stop": "stop", "point": "whole", "state": "whole"}
_OWN = re.compile(
    r"observation (id|date|duration|type)|description|source|time offset \(s\)|coding duration|total length|time"
    r"|media (duration \(s\)|file.*)|fps.*|player #\d+|(independent )?variables?|live observation|"
)
_SINCE_1970 = 1e8  # no observation lasts three years


def from_rows(lines: Lines) -> list[Recording]:
    """A recording for each observation id. With only a header, the observer saw nothing."""
    table = ExportTable.under(lines, ["subject"], ["behavior"], ["time", "start (s)"], ["behavior type", "status"])
    if table is None:
        return []
    modifiers = table.modifiers()
    columns = [table.column(*keys) for keys in (["behavior"], ["start (s)", "time"], ["stop (s)"], ["subject"])]
    kinds, names = table.column("behavior type", "status"), table.column("observation id")
    marks: dict[str, list[Mark]] = {}
    first: dict[str, int] = {}
    for i, (row, behavior, start, stop, subject) in enumerate(zip(table.numbers, *columns, strict=True)):
        if (kind := kinds[i].lower()) not in _KINDS:
            raise damaged(row, f"has {quoted(kinds[i])}, not START, STOP, STATE or POINT")
        end = seconds_in(stop, row) if kind == "state" else None
        event = Event(behavior, seconds_in(start, row), end, row, _subject(subject))
        marks.setdefault(names[i], []).append(Mark(event, _KINDS[kind], modifiers[i]))
        first.setdefault(names[i], i)
    variables = {*table.above, *table.headings[: table.find("subject")]}
    exported = [_exported(marks[name], table.above | table.fields(row), variables) for name, row in first.items()]
    return exported or [_exported([], table.above, variables)]


def _exported(marks: list[Mark], fields: Mapping[str, str], variables: Collection[str]) -> Recording:
    """'Observation duration', and a live observation's 'Total length', span only the events, so they are no length."""
    own = {heading_key(name): value for name, value in fields.items() if value not in ("", "NA")}
    media = next(filter(None, map(own.get, ("source", "player #1", "media file", "media file path"))), "")
    lengths = "" if media == "LIVE" else own.get("total length") or own.get("media duration (s)", "")
    video = "" if media == "LIVE" else re.split("[;|]", re.sub(r"^player #\d+: ?", "", media))[0]
    return _recording(
        episodes(marks),
        any(mark.modifiers for mark in marks),
        seconds_in(own.get("time offset (s)", 0)),
        [sum(map(seconds_in, player.split(";"))) for player in lengths.split("|") if player],
        stated(name=own.get("observation id"), date=own.get("observation date"), video=video),
        {name: value for name, value in fields.items() if name in variables and not _OWN.fullmatch(heading_key(name))},
    )


def from_json(project: dict[str, Any]) -> list[Recording]:
    """A project also states the ethogram, the part of the media that was coded, and observations with no events."""
    if not project.keys() >= {"observations", "behaviors_conf"}:
        return []
    lasts = {each["code"]: "state" in each["type"].lower() for each in project["behaviors_conf"].values()}
    recordings = []
    for name, observation in project["observations"].items():
        try:
            recordings.append(_observation(name, observation, lasts))
        except Refusal as refusal:
            raise Refusal(f"In the observation {quoted(name)}: " + refusal.message, kind=refusal.kind) from None
    if not recordings:
        raise damaged(None, "is a BORIS project with no observations", "Give the project in which they were coded.")
    return recordings


def _observation(name: str, observation: dict[str, Any], lasts: Mapping[str, bool]) -> Recording:
    """A state's events start and stop it in turn, for each subject and set of modifiers."""
    marks, running = [], set[tuple[str, str, str]]()
    for time, subject, behavior, modifiers, *_ in sorted(observation["events"], key=lambda event: seconds_in(event[0])):
        kind = "whole"
        if lasts.get(behavior):
            running ^= {(subject, behavior, modifiers)}
            kind = "start" if (subject, behavior, modifiers) in running else "stop"
        marks.append(Mark(Event(str.strip(behavior), seconds_in(time), subject=_subject(subject)), kind, modifiers))
    players = [files for _, files in sorted((observation.get("file") or {}).items()) if files]
    lengths = observation.get("media_info", {}).get("length", {})
    known = all(file in lengths for files in players for file in files)
    recording = _recording(
        episodes(marks, unfinished=True),
        any(mark.modifiers for mark in marks),
        seconds_in(observation.get("time offset", 0)),
        [sum(seconds_in(lengths[file]) for file in files) for files in players if known],
        stated(name=name, date=observation.get("date"), video=players[0][0] if players else None),
        {label: str(value) for label, value in observation.get("independent_variables", {}).items()},
    )
    begin, end = map(seconds_in, observation.get("observation time interval") or (0, 0))
    if end := end or recording.length or 0:
        recording = replace(recording, begin=begin or None, length=round(end - begin, 6))
    notes = [*recording.notes, UNFINISHED] if running else recording.notes
    return replace(recording, events=with_unseen(recording.events, lasts), lists=True, notes=notes)


def _subject(name: str) -> str:
    return "" if name.strip().lower() == "no focal subject" else name.strip()


def _recording(
    events: list[Event],
    modified: bool,
    offset: float,
    players: Sequence[float],
    facts: dict[str, str],
    fields: dict[str, str],
) -> Recording:
    """The length is that of the first player's media, or of the longest if events go on after the first has ended."""
    notes = [MODIFIERS] if modified else []
    if offset:
        notes.append(SHIFTED)
        events = [each._replace(time=_less(each.time, offset), stop=_less(each.stop, offset)) for each in events]
    last = max((event.stop or event.time or 0 for event in events), default=0)
    length = None if not players or last > _SINCE_1970 else players[0] if last <= players[0] else max(players)
    return Recording("BORIS", events, facts, stated(**fields), length or None, notes=notes)


def _less(time: float | None, offset: float) -> float | None:
    return None if time is None else round(time - offset, 6)
