"""The checks on a log, and the events that are then compared."""

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.messages import Place, Refusal, Remedy, counted, mention
from coincide.methods.sessions.data.entries import SessionEntries
from coincide.methods.sessions.data.lengths import DAY, Watched, watched
from coincide.methods.sessions.data.observations import Observations
from coincide.methods.sessions.events import Events, Log
from coincide.methods.sessions.times import SECOND, refuse_any, spoken, ticks
from coincide.options.sessions import MOST_SECONDS, BehaviorOptions

_NEED_NO_STOPS = {"time-window", "total-count", "mean-count", "exact-count"}
_MINUTE = 60 * SECOND


def read_log(data: Observations, options: BehaviorOptions, notes: list[str]) -> Log:
    """The events of every pair. The records of a lone observer are not compared, so they are not checked."""
    entries, used = data.entries, data.pair >= 0
    times, stops = entries.numbers("time"), entries.numbers("stop")
    blank = np.isnan(times)
    _refuse(entries, used & blank & ~np.isnan(stops), "An episode has a stop but no start", "Fill it in.")
    _refuse(entries, used & (stops < times), "An episode's stop is before its start", "Correct the times.")
    _refuse(
        entries,
        _lost_times(data, used & blank, used & ~blank, notes),
        "An event's time is blank",
        "Fill it in, or delete the row. A row with no time is only for an observer who saw none of the behavior.",
    )
    entry = np.flatnonzero(used & ~blank)
    pair, start, stop = data.pair[entry], ticks(times[entry]), ticks(np.fmax(times, stops)[entry])
    if start.max(initial=0) < DAY and (np.abs(times[entry] * SECOND - start) > 0.01).any():
        notes.append("Times with more than six decimals were rounded to the microsecond.")
    lasting = _lasting(data, pair[stop > start])
    if not (options.starts and options.methods <= _NEED_NO_STOPS):
        _refuse(
            entries,
            _flagged(entry[lasting[pair] & np.isnan(stops[entry])], used),
            "An episode has no stop, though the behavior has stops elsewhere",
            "Give its stop; if it ran to the end, that is the length of the observation.",
            Remedy("Compare only the starts of the episodes.", {"starts": True}),
        )
        if instants := int((lasting[pair] & (stop == start)).sum()):
            notes.append(
                f"{counted(instants, 'episode')} of no length: each counts as an event, but marks no interval."
            )
    events, span = _from_the_start(data, entry, Events(pair, start, stop), options, notes)
    group = pair * 2 + data.side[entry]
    order = _order(group, events.start, events.stop)
    entry, group, events = entry[order], group[order], events.where(order)
    _refuse(
        entries,
        _flagged(entry[1:][(group[1:] == group[:-1]) & (events.start[1:] < events.stop[:-1])], used),
        "An episode overlaps the same observer's previous episode of that behavior",
        "Correct the times, or join the two episodes.",
    )
    kept = np.ones(len(group), bool)
    if options.cut:
        events, kept = _cut(events, span.length, notes)
    return Log(events.where(kept & (group % 2 == 0)), events.where(kept & (group % 2 == 1)), span.length, lasting)


def _from_the_start(
    data: Observations, entry: Ints, events: Events, options: BehaviorOptions, notes: list[str]
) -> tuple[Events, Watched]:
    """With times that count from the start of the observation. One outside it is a stop, unless it is to be cut."""
    occasion = data.cells["occasion"][data.checked]
    first = np.full(int(occasion.max(initial=0)) + 1, np.iinfo(np.int64).max)
    np.minimum.at(first, data.occasion[entry], events.start)
    earliest = np.where(first < np.iinfo(np.int64).max, first, 0)[occasion]
    span = watched(data, earliest, options)
    if options.start is None and (far := (earliest > MOST_SECONDS * SECOND) & (span.length == 0)).any():
        span = span._replace(begin=np.where(far, earliest // _MINUTE * _MINUTE, span.begin))
        notes.append("The times are those of a clock. They are shown from the minute in which the first event fell.")
    if span.begin.any():
        events = Events(events.pair, events.start - span.begin[events.pair], events.stop - span.begin[events.pair])
    limit = np.where(span.length > 0, span.length, MOST_SECONDS * SECOND)[events.pair]
    if span.slack.any():
        near = (events.stop > limit) & (events.stop <= limit + span.slack[events.pair]) & (not options.cut)
        events = Events(events.pair, *(np.where(near, np.minimum(each, limit), each) for each in events[1:]))
    outside = (events.stop > limit) | (events.start < 0)
    all_after = len(entry) > 0 and bool((events.start > limit).all())
    if outside.any() and (all_after or not options.cut):
        remedies = [] if all_after else [Remedy("Leave out what lies outside the observation.", {"cut": True})]
        if all_after and len(first) == 1:
            minute = int(first[0]) // _MINUTE * 60
            clock = f"{minute // 3600 % 24}:{minute // 60 % 60:02}:00"
            remedies.append(
                Remedy(f"The observation began at {clock}, the minute of its first event.", {"start": clock})
            )
        before = bool((events.start < 0).any())
        _refuse(
            data.entries,
            _flagged(entry[outside], data.cell >= 0),
            f"An event lies {'before the start' if before else 'after the end'} of the observation",
            "Correct the time, the " + mention("duration") + " or, for times of day, the " + mention("start") + ".",
            *remedies,
        )
    return events, span


def _cut(events: Events, length: Ints, notes: list[str]) -> tuple[Events, Flags]:
    """The events within the observation, and which of them have any part in it."""
    limit = np.where(length > 0, length, MOST_SECONDS * SECOND)[events.pair]
    kept = ((events.start < limit) | (events.stop == limit)) & ((events.stop > 0) | (events.start == 0))
    shortened = int((kept & ((events.stop > limit) | (events.start < 0))).sum())
    gone = counted(int((~kept).sum()), "event")
    notes.append(f"The records were cut to one length: {gone} left out, and {counted(shortened, 'episode')} shortened.")
    return Events(events.pair, np.maximum(events.start, 0), np.minimum(events.stop, limit)), kept


def _lost_times(data: Observations, blank: Flags, timed: Flags, notes: list[str]) -> Flags:
    """A row with no time beside others that have one, unless every record has just one such row to announce it."""
    if not blank.any():
        return blank
    record = (2 * data.cell + data.side).clip(0)
    blanks, has_events = np.bincount(record, blank), np.bincount(record, timed) > 0
    lost = np.asarray(blank & has_events[record])
    if lost.any() and (blanks[has_events] == 1).all() and has_events.sum() > 1:
        notes.append("Every record has one row with no time. It was taken to say that the observer watched.")
        return np.zeros_like(lost)
    return lost


def _flagged(entries: Ints, like: Flags) -> Flags:
    flags = np.zeros_like(like)
    flags[entries] = True
    return flags


def _refuse(entries: SessionEntries, wrong: Flags, why: str, advice: str, *remedies: Remedy) -> None:
    def place(i: int) -> Place:
        times = [entries.numbers(column)[i] for column in ("time", "stop")]
        span = " to ".join(spoken(time) for time in times if not np.isnan(time))
        return entries.place(i, span or "blank", "observer", "behavior")

    refuse_any(wrong, why + ":", place, advice, *remedies)


def _order(group: Ints, start: Ints, stop: Ints) -> Ints:
    """By record and start; among equal starts, an episode of no length comes first."""
    low = int(start.min(initial=0))
    span = 2 * (int(stop.max(initial=0)) - low + 1)
    if (int(group.max(initial=0)) + 2) * span >= 2**62:
        raise Refusal("There are too many observations of this length to compare at once. Split the study by client.")
    return np.argsort(group * span + 2 * start + (stop > start))


def _lasting(data: Observations, with_length: Ints) -> Flags:
    """A behavior lasts if any of that client's events of it has a length."""
    series = (
        data.of_side("first", "client").astype(np.int64) * len(data.entries.names["behavior"]) + data.cells["behavior"]
    )
    series = series[data.checked]
    return np.isin(series, series[np.flatnonzero(np.bincount(with_length))])
