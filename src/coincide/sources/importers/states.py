"""Episodes from the marks that start and stop a state, as BORIS and Observer XT write them."""

from collections.abc import Iterable
from typing import NamedTuple

from coincide.messages import quoted
from coincide.sources.importers.recording import Event, damaged

MODIFIERS = (
    "Modifiers were not compared: events agree if they have the same subject and behavior. A state that was on under "
    "two modifiers at once is one episode."
)


class Mark(NamedTuple):
    """`kind` is start, stop, or whole for an event or episode that is complete. A start may know its own stop."""

    event: Event
    kind: str
    modifiers: str


def episodes(marks: Iterable[Mark], *, unfinished: bool = False) -> list[Event]:
    """Each start joined to the next stop of its subject, behavior and modifiers.

    With `unfinished`, a start that has none is kept without one, and is a fault only if it comes to be compared.
    """
    whole: list[Mark] = []
    running: dict[tuple[str, str, str], list[Mark]] = {}
    for mark in sorted(marks, key=lambda mark: mark.event.time or 0):
        started = running.setdefault((mark.event.subject, mark.event.behavior, mark.modifiers), [])
        if mark.kind == "start":
            started.append(mark)
        elif mark.kind == "whole":
            whole.append(mark)
        elif started:
            first = started.pop(0)
            whole.append(first._replace(event=first.event._replace(stop=mark.event.time)))
        else:
            raise damaged(mark.event.row, f"has a STOP with no START, {_at(mark.event)}")
    for started in running.values():
        for mark in started:
            if mark.event.stop is None and not unfinished:
                raise damaged(mark.event.row, f"has a START with no STOP, {_at(mark.event)}")
        whole += started
    return _joined(whole) if any(mark.modifiers for mark in whole) else [mark.event for mark in whole]


def _at(event: Event) -> str:
    return f"of {quoted(event.behavior)} at {event.time} s"


def _joined(marks: list[Mark]) -> list[Event]:
    """Episodes of one behavior that overlap under different modifiers, as one."""
    events: list[Event] = []
    latest: dict[tuple[str, str], tuple[int, str]] = {}
    for event, _, modifiers in sorted(marks, key=lambda mark: mark.event.time or 0):
        index, before = latest.get((event.subject, event.behavior), (0, modifiers))
        if before != modifiers and event.stop and (event.time or 0) < (stop := events[index].stop or 0):
            events[index] = events[index]._replace(stop=max(stop, event.stop))
            latest[event.subject, event.behavior] = index, f"{before}\n{modifiers}"
        else:
            latest[event.subject, event.behavior] = len(events), modifiers
            events.append(event)
    return events
