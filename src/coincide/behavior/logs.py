"""The checks on a log, the length of each observation, and the events that are then compared."""

import numpy as np

from coincide.arrays import Flags, Floats, Ints
from coincide.behavior.events import Events, Log
from coincide.behavior.naming import Named
from coincide.behavior.observations import Observations
from coincide.behavior.times import SECOND, refuse_any, spoken, tick, ticks
from coincide.data.coding import combine
from coincide.messages import Place, Refusal, counted
from coincide.options.behavior import BehaviorOptions


def read_log(data: Observations, options: BehaviorOptions, notes: list[str]) -> Log:
    """The events of every pair. The records of a lone observer are not compared, so they are not checked."""
    named, used = data.named, data.pair >= 0
    times, stops = named.numbers("time"), named.numbers("stop")
    _refuse(named, used & np.isnan(times) & ~np.isnan(stops), "An episode has a stop but no start", "Fill it in.")
    _refuse(named, used & (stops < times), "An episode's stop is before its start", "Correct the times.")
    _refuse(
        named,
        _lost_times(data, used & np.isnan(times), used & ~np.isnan(times), notes),
        "An event's time is blank",
        "Fill it in, or delete the row. A row with no time is only for an observer who saw none of the behavior.",
    )
    entry = np.flatnonzero(used & ~np.isnan(times))
    pair, start, stop = data.pair[entry], ticks(times[entry]), ticks(np.fmax(times, stops)[entry])
    if (np.abs(times[entry] * SECOND - start) > 0.01).any():
        notes.append("Times with more than six decimals were rounded to the microsecond.")
    lasting = _lasting(data, pair[stop > start])
    _refuse(
        named,
        _flagged(entry[lasting[pair] & np.isnan(stops[entry])], used),
        "An episode has no stop, though the behavior has stops elsewhere",
        "Give its stop; if it ran to the end, that is the length of the observation.",
    )
    if instants := int((lasting[pair] & (stop == start)).sum()):
        notes.append(f"{counted(instants, 'episode')} of no length: each counts as an event, but marks no interval.")
    length = _lengths(data, options)
    limit = np.where(length > 0, length, np.iinfo(np.int64).max)[pair]
    if not options.cut:
        _refuse(
            named,
            _flagged(entry[stop > limit], used),
            "An event lies after the end of the observation",
            "Correct the time or the length (--duration), or give --cut to leave out what comes after the end.",
        )
    group = pair * 2 + data.side[entry]
    order = _order(group, start, stop)
    entry, group, limit, events = entry[order], group[order], limit[order], Events(pair, start, stop).where(order)
    _refuse(
        named,
        _flagged(entry[1:][(group[1:] == group[:-1]) & (events.start[1:] < events.stop[:-1])], used),
        "An episode overlaps the same observer's previous episode of that behavior",
        "Correct the times, or join the two episodes.",
    )
    kept, late = (events.start < limit) | (events.stop == limit), events.stop > limit
    if options.cut:
        gone, shortened = counted(int((~kept).sum()), "event"), counted(int((kept & late).sum()), "episode")
        notes.append(f"The records were cut to one length: {gone} left out, and {shortened} shortened.")
    events = events._replace(stop=np.minimum(events.stop, limit))
    return Log(events.where(kept & (group % 2 == 0)), events.where(kept & (group % 2 == 1)), length, lasting)


def _lost_times(data: Observations, blank: Flags, timed: Flags, notes: list[str]) -> Flags:
    """A row with no time beside others that have one, unless every record has just one such row to announce it."""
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


def _refuse(named: Named, wrong: Flags, why: str, remedy: str) -> None:
    def place(i: int) -> Place:
        times = [named.numbers(column)[i] for column in ("time", "stop")]
        span = " to ".join(spoken(time) for time in times if not np.isnan(time))
        return named.place(i, span or "blank", "observer", "behavior")

    refuse_any(wrong, why + ":", place, remedy)


def _order(group: Ints, start: Ints, stop: Ints) -> Ints:
    """By record and start; among equal starts, an episode of no length comes first."""
    span = 2 * (int(stop.max(initial=0)) + 1)
    if (int(group.max(initial=0)) + 2) * span >= 2**62:
        raise Refusal("There are too many observations of this length to compare at once. Split the study by client.")
    return np.argsort(group * span + 2 * start + (stop > start))


def _lasting(data: Observations, with_length: Ints) -> Flags:
    """A behavior lasts if any of that client's events of it has a length."""
    series = data.column("client").astype(np.int64) * len(data.named.names["behavior"]) + data.column("behavior")
    series = series[data.checked]
    return np.isin(series, series[np.flatnonzero(np.bincount(with_length))])


def stated_lengths(data: Observations) -> tuple[Floats, Floats]:
    """Per cell, the length that each observer's record states, or NaN."""
    named, stated = data.named, data.named.numbers("duration")
    watcher, starts = combine(data.occasion, named.codes["observer"] + 1, len(named.names["observer"]))
    longest = np.full(len(starts), np.nan)
    np.fmax.at(longest, watcher, stated)
    refuse_any(
        (stated < longest[watcher]) | (stated == 0),
        "The duration column holds the length of the whole observation: above 0, and the same on an observer's rows:",
        lambda i: named.place(i, f"{spoken(stated[i])}, and at most {spoken(longest[watcher[i]])}", "observer"),
        "Correct it. The end of an episode belongs in a column called stop.",
    )
    first, second = (
        np.where(entry >= 0, longest[watcher[entry]], np.nan) for entry in map(data.column, ("first", "second"))
    )
    return first, second


def _lengths(data: Observations, options: BehaviorOptions) -> Ints:
    """Per pair, in microseconds, or 0 if unknown. Time that one observer did not watch is never taken as empty."""
    first, second = (ticks(np.nan_to_num(each[data.checked])) for each in stated_lengths(data))
    longer = np.maximum(first, second)
    shorter = np.where(np.minimum(first, second) > 0, np.minimum(first, second), longer)
    occasion, entry = data.column("occasion")[data.checked], data.column("first")[data.checked]
    leading = np.diff(occasion, prepend=-1) != 0

    def refuse(wrong: Flags, why: str, remedy: str) -> None:
        def place(i: int) -> Place:
            lengths = dict.fromkeys(spoken(each[i] / SECOND) for each in (first, second) if each[i])
            return data.named.place(int(entry[i]), " and ".join(lengths))

        refuse_any(wrong & leading, why, place, remedy)

    asked = tick(options.duration)
    if not options.cut:
        remedy = "Give --cut to compare only the time that both watched, or --cut with --duration for a shorter time."
        refuse(shorter != longer, "The two records differ in length:", remedy)
    if asked is None:
        if options.cut and not longer.any():
            raise Refusal("--cut needs the length to cut to. Give --duration.")
        return shorter
    why = f"--duration is {spoken(asked / SECOND)}, but the records state"
    refuse((shorter > 0) & (shorter < asked), f"{why} less:", "Unwatched time is not empty time. Leave --duration out.")
    if not options.cut:
        refuse(longer > asked, f"{why} more:", "Add --cut to leave out the rest, or leave --duration out.")
    return np.full(len(first), asked)
