"""DataTracker's browser edition: a JSON file per observer and session."""

from itertools import zip_longest
from typing import Any

from coincide.behavior.importers.recording import Event, Recording, required_time
from coincide.data.names import label_text

LEFT_ON = "A duration key was still on when the session ended. Its episode was closed at the end, as DataTracker does."


def from_json(session: dict[str, Any]) -> list[Recording]:
    """Frequency keys are events. A duration key's presses turn it on and off in turn."""
    if "SessionSettings" not in session:
        return []
    settings, keys = session["SessionSettings"], session.get("Keyset") or {}
    length = round(required_time(session["TimerMain"], "TimerMain"), 3)
    listed = [each["KeyDescription"] for kind in ("FrequencyKeys", "DurationKeys") for each in keys.get(kind, [])]
    events = [Event(str.strip(name)) for name in listed]
    events += [Event(name, time) for name, found in _presses(session["FrequencyKeyPresses"]).items() for time in found]
    toggles = _presses(session["DurationKeyPresses"])
    for name, found in toggles.items():
        events += [Event(name, *episode) for episode in zip_longest(found[::2], found[1::2], fillvalue=length)]
    return [
        Recording.of(
            "DataTracker",
            events,
            [LEFT_ON] if any(len(found) % 2 for found in toggles.values()) else [],
            observer=settings.get("Initials"),
            role=settings.get("Role"),
            condition=settings.get("Condition"),
            observation=label_text(settings["Session"]),
            date=session.get("SessionStart"),
            duration=length,
            lists=bool(listed),
        )
    ]


def _presses(presses: list[dict[str, Any]]) -> dict[str, list[float]]:
    """Each key's times. The timer adds up fractions of a second, so digits past the millisecond are noise."""
    found: dict[str, list[float]] = {}
    for press in presses:
        time = required_time(press["TimeIntoSession"], "A key press")
        found.setdefault(str.strip(press["KeyDescription"]), []).append(round(time, 3))
    return {name: sorted(times) for name, times in found.items()}
