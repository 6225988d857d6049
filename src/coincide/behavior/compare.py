"""Checked data, ready for one method. `ioa` and `study` both go through here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from coincide.arrays import Ints, run_starts
from coincide.behavior import events
from coincide.behavior.events import Log
from coincide.behavior.logs import read_log
from coincide.behavior.methods import Method
from coincide.behavior.observations import Observations
from coincide.behavior.rows import Rows
from coincide.behavior.tables import read_table
from coincide.behavior.times import SECOND, refuse_any, spoken, tick
from coincide.messages import Note, Refusal, Remedy, counted, mention
from coincide.options.base import declared
from coincide.options.behavior import BehaviorOptions, StudyOptions

MOST_INTERVALS = 1_000_000  # in one observation
MOST_KEPT, MOST_IN_STUDY = 5_000_000, 200_000_000  # over all behaviors; `ioa` keeps every row, and `study` none
BATCH = 1 << 19  # intervals held in memory at a time


@dataclass(frozen=True, eq=False)
class Comparison:
    """`content` is a log, or a table's rows with the entry that each came from. `width` and `window` are None
    unless they apply, and are in microseconds; `tolerance` is in units."""

    data: Observations
    method: Method
    content: Log | Rows
    entries: Ints | None
    width: int | None
    window: int | None
    tolerance: int
    notes: list[str]

    def batches(self) -> Iterator[Rows]:
        """The rows of all pairs, in order, a bounded number at a time."""
        log = self.content
        if isinstance(log, Rows):
            yield log
            return
        sizes = log.n_intervals(self.width) if self.width else np.zeros(log.size, int)
        starts = run_starts(np.cumsum(sizes) // BATCH).tolist()
        for low, high in zip(starts, [*starts[1:], log.size], strict=False):
            yield self.rows_of(log.part(low, high))

    def rows_of(self, log: Log) -> Rows:
        """What the method compares in these pairs of a log."""
        method, timed = self.method, self.method.amount == "time"
        match method.from_log:
            case "total":
                rows = events.total_seconds(log) if timed else events.total_counts(log)
            case "interval":
                binned = events.seconds if timed else events.counts if method.amount == "count" else events.marks
                rows = binned(log, self.width or 0)
            case "event":
                rows = events.matches(log, self.window or 0)
            case "gap":
                return events.gaps(log)
            case _:
                rows = events.episodes(log) if method.from_log == "episode" else events.stretches(log)
        if not timed:
            return rows
        instant = ~log.lasting & (np.bincount(np.append(log.first.pair, log.second.pair), minlength=log.size) > 0)
        reason = "the events have no stop times, so they have no duration. Use a count method or time-window"
        return replace(rows, undefined=rows.undefined | dict.fromkeys(np.flatnonzero(instant).tolist(), reason))

    def conventions(self) -> list[str]:
        """The rules that the result depends on, as sentences."""
        method, log = self.method, self.content if isinstance(self.content, Log) else None
        rules = [
            f"{method.title} is {method.rule}."
            if method.is_kappa
            else f"{method.title} agreement is {method.rule}. It is not corrected for chance."
        ]
        if self.width:
            rules.append(f"{'Units' if method.is_kappa else 'Intervals'} are {spoken(self.width / SECOND)} wide.")
        if log and self.width:
            rules.append("An event on an edge belongs to the later interval, and one at the very end to the last.")
            if short := int((log.length % self.width > 0).sum()):
                where = "" if log.size == short else f" in {counted(short, 'comparison')}"
                rules.append(f"The last interval is shorter than the others{where}, and has full weight.")
        if log and log.lasting.any() and method.amount != "time":
            rules.append(
                "An episode is one event, at its start."
                if method.amount == "count"
                else "An episode marks every interval in which it spends any time."
            )
        if method.is_kappa:
            rules.append(f"The tolerance is {counted(self.tolerance, 'unit')} on either side.")
            rules.append("No standard error is given, because neighboring units are not independent.")
        elif self.window is not None:
            rules.append(f"Events match if they lie {spoken(self.window / SECOND)} apart or less.")
        elif method.amount in ("count", "time") and method.from_log != "stretch":
            rules.append("0 against 0 counts as full agreement.")
        return rules


def prepare(data: Observations, method: Method, options: BehaviorOptions) -> Comparison:
    """Check that the data and the options suit the method."""
    notes, width, window = list(data.notes), tick(options.bin), tick(options.window)
    if data.is_log and not method.from_log:
        raise Refusal(f"{method.name} needs a table with a row per trial and a column per observer, not a log.")
    if not data.is_log and not method.row:
        raise Refusal(
            f"{method.name} needs a log of events, with the columns observer, behavior and time (and stop, for "
            "behavior that lasts). This is a table of intervals or trials."
        )
    unused = {
        "bin": width is not None and method.from_log != "interval",
        "window": window is not None and not (method.is_kappa or method.from_log == "event"),
        "duration": options.duration is not None and not data.is_log,
        "cut": options.cut and not data.is_log,
    }
    labels = [declared(type(options))[name].label for name, idle in unused.items() if idle]
    notes += [
        Note(f"The setting '{label}' plays no part in {method.name} for these data.", "unused") for label in labels
    ]
    width, window = None if unused["bin"] else width, None if unused["window"] else window
    content: Log | Rows
    if data.is_log:
        content, entries = read_log(data, options, notes), None
        if method.from_log == "interval":
            _check_intervals(data, content, width, options)
    else:
        content, entries = read_table(data, method, notes)
    tolerance, rest = divmod(window or 0, width or SECOND) if method.is_kappa else (0, 0)
    if rest:
        nearest = [units * (width or SECOND) / SECOND for units in (tolerance, tolerance + 1)]
        raise Refusal(
            "The tolerance must be a whole number of units: "
            + mention("window")
            + " must be a multiple of "
            + mention("bin")
            + ".",
            remedies=[Remedy(f"Allow {spoken(time)} on either side.", {"window": time}) for time in nearest],
            kind="option",
        )
    return Comparison(data, method, content, entries, width, window, tolerance, notes)


def _check_intervals(data: Observations, log: Log, width: int | None, options: BehaviorOptions) -> None:
    if width is None:
        raise Refusal(
            f"{options.method} compares intervals. Give their width in seconds with " + mention("bin") + ".",
            remedies=[Remedy("Use intervals of 10 seconds, the most usual width.", {"bin": 10})],
            kind="option",
        )
    remedy = (
        "Give "
        + mention("duration")
        + ", in seconds or m:ss, or a duration column. Empty intervals at the end count too."
    )
    if log.size and not log.length.any():
        raise Refusal("Intervals cannot be counted without the length of the observation. " + remedy, kind="length")
    entry = data.column("first")[data.checked]
    why = "The length of these observations is not stated:"
    refuse_any(log.length == 0, why, lambda i: data.named.place(int(entry[i]), "no duration"), remedy)
    number = log.n_intervals(width)
    for found, most, where in (
        (number.max(initial=0), MOST_INTERVALS, "one observation"),
        (number.sum(), MOST_IN_STUDY if isinstance(options, StudyOptions) else MOST_KEPT, "all"),
    ):
        if found > most:
            raise Refusal(
                f"A width of {spoken(width / SECOND)} makes {found:,} intervals in {where}, and the limit is "
                f"{most:,}. Give a wider " + mention("bin") + ", in seconds.",
                kind="limit",
            )
