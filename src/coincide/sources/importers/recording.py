"""What an importer gives: one observer's events in one observation, and what the file says about them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coincide.messages import Place, Refusal, quoted

LATEST = 2.0**32  # seconds; a clock that counts from 1970 stays below this
_CLOCK = re.compile(r"(\d{1,6}):([0-5]?\d):([0-5]?\d)(?:[.,](\d+)|:(\d{3}))?", re.ASCII)


class Event(NamedTuple):
    """Times are seconds. Without a time, it says only that the behavior was watched for.

    `subject` is who behaved, and `code` a further label, such as 'hand = left'. Each gives a result of its own.
    `row` is the row in the file, if the file has rows.
    """

    behavior: str
    time: float | None = None
    stop: float | None = None
    row: int | None = None
    subject: str = ""
    code: str = ""


@dataclass(frozen=True, eq=False)
class Recording:
    """`facts` are those of observer, role, condition, observation, date, video and name that the file states.

    A name is the user's own title, which may hold both observation and observer. `fields` are variables that the user
    defined. The observer watched for `length` seconds from `begin`; if `lists`, only for the behaviors of `events`.
    """

    program: str
    events: Sequence[Event]
    facts: Mapping[str, str] = field(default_factory=dict)
    fields: Mapping[str, str] = field(default_factory=dict)
    length: float | None = None
    begin: float | None = None
    lists: bool = False
    notes: Sequence[str] = ()


def stated(**facts: object) -> dict[str, str]:
    """The facts that are not blank, as text."""
    return {name: text for name, value in facts.items() if value is not None and (text := str(value).strip())}


def with_unseen(events: Sequence[Event], watched: Iterable[str]) -> list[Event]:
    """The events, after one without a time for each behavior that was watched for and never occurred."""
    seen = {event.behavior for event in events}
    return [*(Event(name) for name in dict.fromkeys(map(str.strip, watched)) if name not in seen), *events]


def damaged(row: int | None, what: str, advice: str = "Correct it, or export the session again.") -> Refusal:
    """The refusal of a file in which something is not as its program writes it."""
    where = f"Row {row}" if row else "The file"
    return Refusal(f"{where} {what}. {advice}", [Place(f"row {row}", row)] if row else [], kind="damaged")


def seconds_in(value: object, row: int | None = None) -> float:
    """A number of seconds, or hours, minutes and seconds. No program groups digits, so a comma is a decimal mark."""
    if value is None or value == "":
        raise damaged(row, "has no time where one belongs")
    try:
        found = float(value) if isinstance(value, float | int) else float(str(value).replace(",", "."))
    except (ValueError, OverflowError):
        found = LATEST
        if clock := _CLOCK.fullmatch(str(value)):
            found = float(f"{3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3])}.{clock[4] or clock[5] or 0}")
    if isinstance(value, bool) or not abs(found) < LATEST:
        raise damaged(row, f"has {quoted(value)} where a time belongs")
    return found
