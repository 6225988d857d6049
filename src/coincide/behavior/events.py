"""From two observers' events to rows that can be compared. Every function handles all comparisons at once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Ints
from coincide.behavior.rows import Rows, bounds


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
    number, grid = log.n_intervals(width), _intervals(log, width)
    offset = np.cumsum(number) - number
    first, second = (
        np.bincount(offset[pair] + np.minimum(start // width, number[pair] - 1), minlength=len(grid.pair))
        for pair, start, _ in log.sides
    )
    return replace(grid, first=first, second=second)


def seconds(log: Log, width: int) -> Rows:
    """The time that episodes spend in each interval."""
    return _time_within(log, _intervals(log, width))


def marks(log: Log, width: int) -> Rows:
    """Whether the behavior occurred in each interval: any event, or any time of an episode."""
    rows = counts(log, width)
    if log.lasting.any():
        timed, lasting = _time_within(log, rows), log.lasting[rows.pair]
        first, second = np.where(lasting, timed.first, rows.first), np.where(lasting, timed.second, rows.second)
        rows = replace(rows, first=first, second=second)
    return rows.marks()


def total_counts(log: Log) -> Rows:
    """One row with each observer's number of events."""
    first, second = (np.bincount(side.pair, minlength=log.size) for side in log.sides)
    return Rows(log.size, np.arange(log.size), first, second)


def total_seconds(log: Log) -> Rows:
    """One row with each observer's summed time."""
    first, second = (np.bincount(pair, stop - start, log.size).astype(np.int64) for pair, start, stop in log.sides)
    return Rows(log.size, np.arange(log.size), first, second)


def episodes(log: Log) -> Rows:
    """The lengths of episodes, paired by order of starting."""
    return _in_order(log.size, log.first, log.second, "episodes", "overlap or total-duration")


def gaps(log: Log) -> Rows:
    """The times from the end of one response to the start of the next, paired by order."""
    first, second = (
        Events(pair[1:], stop[:-1], start[1:]).where(pair[1:] == pair[:-1]) for pair, start, stop in log.sides
    )
    return _in_order(log.size, first, second, "gaps between responses", "time-window or total-count")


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


def _intervals(log: Log, width: int) -> Rows:
    number = log.n_intervals(width)
    pair = np.repeat(np.arange(log.size), number)
    start = (np.arange(len(pair)) - (np.cumsum(number) - number)[pair]) * width
    return Rows(log.size, pair, np.empty(0), np.empty(0), start, np.minimum(start + width, log.length[pair]))


def _time_within(log: Log, grid: Rows) -> Rows:
    assert grid.start is not None
    edges = np.append(log.origin[grid.pair] + grid.start, log.origin[-1])
    first, second = (np.diff(_time_before(log, side, edges)) for side in log.sides)
    return replace(grid, first=first, second=second)


def _time_before(log: Log, side: Events, moments: Ints) -> Ints:
    """The time that one side's episodes take up before each moment of the common axis."""
    origin = log.origin[side.pair]
    begun = np.searchsorted(origin + side.start, moments, "right")
    whole = np.concatenate([[0], np.cumsum(side.stop - side.start)])
    still_to_run = np.maximum(np.concatenate([[0], origin + side.stop])[begun] - moments, 0)
    return np.asarray(whole[begun] - still_to_run)


def _in_order(size: int, first: Events, second: Events, noun: str, alternatives: str) -> Rows:
    ones, others = np.bincount(first.pair, minlength=size), np.bincount(second.pair, minlength=size)
    undefined = {
        int(k): f"the observers recorded different numbers of {noun} ({ones[k]:,} and {others[k]:,}), "
        f"so they cannot be paired in order. Use {alternatives}"
        for k in np.flatnonzero(ones != others)
    }
    a, b = (side.where((ones == others)[side.pair]) for side in (first, second))
    start, stop = np.minimum(a.start, b.start), np.maximum(a.stop, b.stop)
    return Rows(size, a.pair, a.stop - a.start, b.stop - b.start, start, stop, undefined=undefined)
