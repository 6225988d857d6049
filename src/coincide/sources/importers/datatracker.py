"""DataTracker's browser edition: a JSON file per observer and session."""

from datetime import datetime
from itertools import zip_longest
from typing import Any

from coincide.sources.importers.recording import Event, Recording, seconds_in, stated, with_unseen

LEFT_ON = "A duration key was still on when the session ended. Its episode was closed at the end, as DataTracker does."
OTHER_DAY = "DataTracker saves its dates in UTC. They are given in this computer's time zone, where the day differs."
_KEYS = ("FrequencyKeys", "DurationKeys", "ScorableDurationKeys")
_TIMERS = ("TimerMain", "TimerOne", "TimerTwo", "TimerThree")
_MOST_OVERRUN = 0.25  # seconds


def from_json(session: dict[str, Any]) -> list[Recording]:
    """Frequency keys are events. A duration key's presses turn it on and off in turn."""
    if "SessionSettings" not in session:
        return []
    settings, keys = session["SessionSettings"], session.get("Keyset") or {}
    stopped = round(seconds_in(session["TimerMain"]), 3)
    length = round(stopped - _overrun(session), 3)
    counted, toggles = (_presses(session[kind + "KeyPresses"], length, stopped) for kind in ("Frequency", "Duration"))
    events = [Event(name, time) for name, times in counted.items() for time in times]
    for name, times in toggles.items():
        events += [Event(name, *episode) for episode in zip_longest(times[::2], times[1::2], fillvalue=length)]
    notes = [LEFT_ON] if any(len(times) % 2 for times in toggles.values()) else []
    day = None
    if started := session.get("SessionStart"):
        day = datetime.fromisoformat(started).astimezone().date().isoformat()
        if not started.startswith(day):
            notes.append(OTHER_DAY)
    facts = stated(
        observer=settings.get("Initials"),
        role=settings.get("Role"),
        condition=settings.get("Condition"),
        observation=settings["Session"],
        date=day,
    )
    watched = [each["KeyDescription"] for kind in _KEYS for each in keys.get(kind) or []]
    events = with_unseen(events, watched)
    return [Recording("DataTracker", events, facts, length=length or None, lists=bool(watched), notes=notes)]


def _overrun(session: dict[str, Any]) -> float:
    """The timer that ends a session ticks once or twice more after reaching the planned length."""
    planned = seconds_in(session["SessionSettings"].get("DurationS") or 0)
    timers = [*map(session.get, _TIMERS), *(session.get("SpecialKeyTimers") or {}).values()]
    past = (round(seconds_in(timer) - planned, 3) for timer in timers if timer and planned)
    return next((each for each in past if 0 <= each <= _MOST_OVERRUN), 0.0)


def _presses(presses: list[dict[str, Any]], length: float, stopped: float) -> dict[str, list[float]]:
    """Each key's times. The timer adds up fractions of a second, so digits past the millisecond are noise."""
    found: dict[str, list[float]] = {}
    for press in presses:
        time = round(seconds_in(press["TimeIntoSession"]), 3)
        found.setdefault(str.strip(press["KeyDescription"]), []).append(length if length < time <= stopped else time)
    return {name: sorted(times) for name, times in found.items()}
