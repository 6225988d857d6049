"""From two observers' events to rows that can be compared. Every function handles all comparisons at once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Ints, run_starts
from coincide.messages import Note, Remedy
from coincide.methods.sessions.rows import Rows, bounds
from coincide.methods.sessions.times import SECOND, spoken

UNPAIRED = "unpaired-episodes"  # the kind of reason, where episodes or gaps cannot be paired in order
# The methods that need no pairing in order, each with what it does.
_FOR_EPISODES = {"overlap": "Compare the two records second by second.", "total-duration": "Compare the total times."}
_FOR_GAPS = {"time-window": "Match the responses that lie close in time.", "total-count": "Compare the total counts."}


class Events(NamedTuple):
    """One side's events, sorted by comparison and start. An event that does not last stops where it starts."""

    pair: Ints
    start: Ints
    stop: Ints

    def where(self, kept: Flags | Ints | slice) -> "Events":
        """Only these events."""
        return Events(self.pair[kept], self.start[kept], self.stop[kept])


@dataclass(frozen=True, eq=False)
class Log:
    """Per comparison: the observation's `length` (0 if unknown), and whether the behavior is `lasting`."""

    first: Events
    second: Events
    length: Ints
    lasting: Flags

    @property
    def size(self) -> int:
        """The number of comparisons."""
        return len(self.length)

    @property
    def sides(self) -> tuple[Events, Events]:
        """Both observers' events."""
        return self.first, self.second

    @cached_property
    def origin(self) -> Ints:
        """Where each comparison begins on one time axis that holds them all, so that one search serves them all."""
        ends = self.length.copy()
        for side in self.sides:
            np.maximum.at(ends, side.pair, side.stop)
        return np.concatenate([[0], np.cumsum(ends + 1)])

    @cached_property
    def n_events(self) -> Ints:
        """Per comparison, both observers' events together."""
        return np.asarray(np.diff(bounds(self.first.pair, self.size) + bounds(self.second.pair, self.size)))

    @property
    def instant(self) -> Flags:
        """The comparisons that have events, of a behavior that does not last."""
        return np.asarray(~self.lasting & (self.n_events > 0))

    def take(self, pairs: Ints) -> "Log":
        """These comparisons, which are given in rising order."""
        if len(pairs) == self.size:
            return self
        place = np.full(self.size, -1)
        place[pairs] = np.arange(len(pairs))
        renumbered = (side._replace(pair=place[side.pair]) for side in self.sides)
        first, second = (side.where(side.pair >= 0) for side in renumbered)
        return Log(first, second, self.length[pairs], self.lasting[pairs])

    def part(self, low: int, high: int) -> "Log":
        """The comparisons from `low` up to `high`."""
        cut = [side.where(slice(*np.searchsorted(side.pair, [low, high]))) for side in self.sides]
        first, second = (side._replace(pair=side.pair - low) for side in cut)
        return Log(first, second, self.length[low:high], self.lasting[low:high])

    def n_intervals(self, width: int) -> Ints:
        """A short last interval counts as one."""
        return -(-self.length // width)


def counts(log: Log, width: int) -> Rows:
    """Events per interval. An episode is one event, at its start."""
    number, grid = log.n_intervals(width), intervals(log, width)
    offset = np.cumsum(number) - number
    first, second = (
        np.bincount(offset[pair] + np.minimum(start // width, number[pair] - 1), minlength=len(grid.pair))
        for pair, start, _ in log.sides
    )
    return replace(grid, first=first, second=second)


def seconds(log: Log, width: int) -> Rows:
    """The time that episodes spend in each interval."""
    return _time_within(log, intervals(log, width))


def marks(log: Log, width: int) -> Rows:
    """Whether the behavior occurred in each interval: any event, or any time of an episode."""
    rows = counts(log, width)
    if log.lasting.any():
        timed, lasting = _time_within(log, rows), log.lasting[rows.pair]
        first, second = np.where(lasting, timed.first, rows.first), np.where(lasting, timed.second, rows.second)
        rows = replace(rows, first=first, second=second)
    return rows.marks()


def filled(log: Log, width: int) -> Rows:
    """Whole-interval recording: whether the behavior lasted throughout each interval."""
    rows = seconds(log, width)
    start, stop = spans(rows)
    length = stop - start
    return replace(rows, first=rows.first == length, second=rows.second == length).marks()


def sampled(log: Log, width: int) -> Rows:
    """Momentary time sampling: whether the behavior was in progress in each interval's last instant."""
    rows = intervals(log, width)
    first, second = (in_progress(log, side, rows.pair, spans(rows)[1] - 1) >= 0 for side in log.sides)
    return replace(rows, first=first, second=second).marks()


SCORINGS = {"whole-interval": filled, "momentary": sampled}


def in_progress(log: Log, side: Events, pair: Ints, times: Ints) -> Ints:
    """For a time in each of some comparisons, the episode of this side that covers it, or −1."""
    origin, moments = log.origin[side.pair], log.origin[pair] + times
    latest = np.searchsorted(origin + side.start, moments, "right") - 1
    return np.where(np.append(origin + side.stop, 0)[latest] > moments, latest, -1)


def total_counts(log: Log) -> Rows:
    """One row with each observer's number of events."""
    first, second = (np.bincount(side.pair, minlength=log.size) for side in log.sides)
    return Rows(log.size, np.arange(log.size), first, second)


def total_seconds(log: Log) -> Rows:
    """One row with each observer's summed time."""
    first, second = (np.bincount(pair, stop - start, log.size).astype(np.int64) for pair, start, stop in log.sides)
    return Rows(log.size, np.arange(log.size), first, second)


def episodes(log: Log) -> Rows:
    """The lengths of episodes, paired by order of starting. Two that never overlap are not the same episode."""
    a, b, undefined = _in_order(log.size, log.first, log.second, "episodes", _FOR_EPISODES)
    shared = np.minimum(a.stop, b.stop) - np.maximum(a.start, b.start)
    apart = np.flatnonzero((shared < 0) | ((shared == 0) & (a.stop > a.start) & (b.stop > b.start)))
    for i in apart[run_starts(a.pair[apart])]:
        one, other = (f"{spoken(side.start[i] / SECOND)} to {spoken(side.stop[i] / SECOND)}" for side in (a, b))
        why = f"paired in order, the episodes from {one} and from {other} never overlap, so they are not the same one"
        undefined[int(a.pair[i])] = _unpaired(why, _FOR_EPISODES)
    return _lengths(log.size, a, b, undefined)


def gaps(log: Log) -> Rows:
    """The times from the end of one response to the start of the next, paired by order."""
    first, second = (
        Events(pair[1:], stop[:-1], start[1:]).where(pair[1:] == pair[:-1]) for pair, start, stop in log.sides
    )
    return _lengths(log.size, *_in_order(log.size, first, second, "gaps between responses", _FOR_GAPS))


def stretches(log: Log) -> Rows:
    """Time cut wherever an episode starts or stops. The stretches that neither observer marked are left out."""
    edges = np.sort(np.concatenate([log.origin[side.pair] + edge for side in log.sides for edge in side[1:]]))
    first, second = (np.diff(_time_before(log, side, edges)) for side in log.sides)
    marked = np.flatnonzero(first + second)
    pair = np.searchsorted(log.origin, edges[marked], "right") - 1
    start, stop = edges[marked] - log.origin[pair], edges[marked + 1] - log.origin[pair]
    return Rows(log.size, pair, first[marked], second[marked], start, stop)


def matches(log: Log, window: int) -> Rows:
    """The most one-to-one pairs within the window, and the lone events. A row runs from first's time to second's."""
    a, b = log.sides
    partner = _partners(log, window)
    paired = partner >= 0
    lone = np.ones(len(b.pair), bool)
    lone[partner[paired]] = False
    other_time = a.start.copy()
    other_time[paired] = b.start[partner[paired]]
    pair, start = np.concatenate([a.pair, b.pair[lone]]), np.concatenate([a.start, b.start[lone]])
    order = np.argsort(log.origin[pair] + start, kind="stable")
    first = (order < len(a.pair)).astype(np.int8)
    second = np.concatenate([paired, lone[lone]])[order].astype(np.int8)
    return Rows(log.size, pair[order], first, second, start[order], np.concatenate([other_time, b.start[lone]])[order])


def _partners(log: Log, window: int) -> Ints:
    """For each of first's events, the earliest unused one of second's within the window, or -1.

    If event i can reach second's events from low up to high, the next unused one moves from p to
    min(max(p, low) + 1, high). For p − i that is a clamp, and clamps compose, so doubling replaces the loop.
    """
    a, b = log.sides
    times, others, limits = log.origin[a.pair] + a.start, log.origin[b.pair] + b.start, bounds(b.pair, log.size)
    low = np.maximum(np.searchsorted(others, times - window), limits[a.pair])
    high = np.minimum(np.searchsorted(others, times + window, "right"), limits[a.pair + 1])
    index = np.arange(len(times))
    floor, ceiling = np.minimum(low, high - 1) - index, high - 1 - index
    ceiling[:1] = floor[:1]
    step = 1
    while len(open_ := np.flatnonzero(floor != ceiling)):
        limit = floor[open_], ceiling[open_]
        floor[open_], ceiling[open_] = np.clip(floor[open_ - step], *limit), np.clip(ceiling[open_ - step], *limit)
        step *= 2
    candidate = np.maximum(np.concatenate([[0], floor + index + 1])[:-1], low)
    return np.where(candidate < high, candidate, -1)


def intervals(log: Log, width: int) -> Rows:
    """A row per interval, with no values yet."""
    number = log.n_intervals(width)
    pair = np.repeat(np.arange(log.size), number)
    start = (np.arange(len(pair)) - (np.cumsum(number) - number)[pair]) * width
    return Rows(log.size, pair, np.empty(0), np.empty(0), start, np.minimum(start + width, log.length[pair]))


def spans(rows: Rows) -> tuple[Ints, Ints]:
    """Where the rows of a log start and stop."""
    assert rows.start is not None
    assert rows.stop is not None
    return rows.start, rows.stop


def _time_within(log: Log, grid: Rows) -> Rows:
    edges = np.append(log.origin[grid.pair] + spans(grid)[0], log.origin[-1])
    first, second = (np.diff(_time_before(log, side, edges)) for side in log.sides)
    return replace(grid, first=first, second=second)


def _time_before(log: Log, side: Events, moments: Ints) -> Ints:
    """The time that one side's episodes take up before each moment of the common axis."""
    origin = log.origin[side.pair]
    begun = np.searchsorted(origin + side.start, moments, "right")
    whole = np.concatenate([[0], np.cumsum(side.stop - side.start)])
    still_to_run = np.maximum(np.concatenate([[0], origin + side.stop])[begun] - moments, 0)
    return np.asarray(whole[begun] - still_to_run)


def _in_order(
    size: int, first: Events, second: Events, noun: str, instead: dict[str, str]
) -> tuple[Events, Events, dict[int, str]]:
    """Both sides without the comparisons in which their numbers differ, and the reason for each of those."""
    ones, others = np.bincount(first.pair, minlength=size), np.bincount(second.pair, minlength=size)
    why = "the observers recorded different numbers of {} ({:,} and {:,}), so they cannot be paired in order"
    undefined: dict[int, str] = {
        int(k): _unpaired(why.format(noun, ones[k], others[k]), instead) for k in np.flatnonzero(ones != others)
    }
    a, b = (side.where((ones == others)[side.pair]) for side in (first, second))
    return a, b, undefined


def _unpaired(why: str, instead: dict[str, str]) -> Note:
    remedies = [Remedy(says, {"method": method}) for method, says in instead.items()]
    return Note(f"{why}. Use {' or '.join(instead)}", UNPAIRED, remedies=remedies)


def _lengths(size: int, a: Events, b: Events, undefined: dict[int, str]) -> Rows:
    start, stop = np.minimum(a.start, b.start), np.maximum(a.stop, b.stop)
    return Rows(size, a.pair, a.stop - a.start, b.stop - b.start, start, stop, undefined=undefined)
