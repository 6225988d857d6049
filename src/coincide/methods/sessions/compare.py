"""Checked data, ready for their methods. `ioa` and `study` both go through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Ints, run_starts
from coincide.messages import MOST_LISTED, Note, Place, Refusal, Remedy, mention, quoted
from coincide.methods.sessions import events, states
from coincide.methods.sessions.conventions import Counting
from coincide.methods.sessions.data.observed import Observed
from coincide.methods.sessions.events import Log
from coincide.methods.sessions.ioa_methods import IOAMethod, over_states
from coincide.methods.sessions.method_choice import choose, chosen_states
from coincide.methods.sessions.roster import NameColumn, Roster
from coincide.methods.sessions.rows import Rows
from coincide.methods.sessions.times import SECOND, spoken, tick
from coincide.options.base import declared
from coincide.options.sessions import BehaviorOptions, StudyOptions

MOST_INTERVALS = 1_000_000  # in one observation
MOST_KEPT, MOST_IN_STUDY = 5_000_000, 200_000_000  # over all behaviors; `ioa` keeps every row, and `study` none
BATCH = 1 << 19  # intervals held in memory at a time

_NO_DURATION = Note(
    "the events have no stop times, so they have no duration. Use a count method or time-window",
    "no-duration",
    remedies=[Remedy("Compare the numbers of events.", {"method": "total-count", "scoring": None})],
)
_NOTHING_TO_SAMPLE = Note(
    "the events have no stop times, so they cannot fill an interval or be in progress at its end",
    "no-duration",
    remedies=[Remedy("Mark each interval in which an event occurred.", {"scoring": None})],
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The pairs that one method applies to. Pair k is cell `cells[k]` of the roster.

    `content` is their log, or rows that need no more work. `names` are a table's own names for its rows.
    """

    cells: Ints
    counting: Counting
    content: Log | Rows
    names: NameColumn | None = None

    def batches(self) -> Iterator[Rows]:
        """The rows of all pairs, in order, a bounded number at a time."""
        log, width = self.content, self.counting.width
        if isinstance(log, Rows):
            yield log
            return
        sizes = log.n_intervals(width) if width else np.zeros(log.size, int)
        starts = run_starts(np.cumsum(sizes) // BATCH).tolist()
        for low, high in zip(starts, [*starts[1:], log.size], strict=False):
            yield self.rows_of(log.part(low, high))

    def rows_of(self, log: Log) -> Rows:
        """What the method compares in these pairs of a log."""
        method, width = self.counting.method, self.counting.width or 0
        timed = method.amount == "time"
        match method.from_log:
            case "total":
                rows = events.total_seconds(log) if timed else events.total_counts(log)
            case "interval" if method.variant in events.SCORINGS:
                return _undefined(events.SCORINGS[method.variant](log, width), log.instant, _NOTHING_TO_SAMPLE)
            case "interval":
                binned = events.seconds if timed else events.counts if method.amount == "count" else events.marks
                rows = binned(log, width)
            case "event":
                rows = events.matches(log, self.counting.window or 0)
            case "gap":
                return events.gaps(log)
            case _:
                rows = events.episodes(log) if method.from_log == "episode" else events.stretches(log)
        return _undefined(rows, log.instant, _NO_DURATION) if timed else rows

    def unrecorded(self) -> Flags:
        """The pairs in which neither observer recorded the behavior. Labels and latencies are always a record."""
        if isinstance(self.content, Log):
            return np.asarray(self.content.n_events == 0)
        rows = self.content
        return np.asarray(self.counting.method.counts_misses & (rows.total(rows.first + rows.second) == 0))


def _undefined(rows: Rows, pairs: Flags, reason: str) -> Rows:
    return replace(rows, undefined=rows.undefined | dict.fromkeys(np.flatnonzero(pairs).tolist(), reason))


class Prepared(NamedTuple):
    """Cell i of the roster, checked or not, falls under the method of `comparisons[which[i]]`."""

    roster: Roster
    which: Ints
    comparisons: list[Comparison]
    notes: list[str]


def prepare(data: Observed, options: BehaviorOptions) -> Prepared:
    """Give each behavior its method, and check that the data and the options suit it."""
    notes, roster = list(data.notes), data.roster
    if options.states and not data.is_log:
        raise Refusal(
            mention("states") + " is for a log. In a table, write each unit's state in the observers' columns.",
            remedies=[Remedy("Compare the values as they stand.", {"states": None})],
            kind="option",
        )
    if data.is_log:
        roster, which, comparisons = _of_log(roster, data.log(notes), options)
    else:
        which, methods = choose(roster, np.zeros(len(roster), bool), options)
        comparisons = [_of_table(data, which == k, method, options, notes) for k, method in enumerate(methods)]
    notes += _unused([each.counting for each in comparisons], options, data.is_log)
    return Prepared(roster, which, comparisons, list(dict.fromkeys(notes)))


def _of_table(
    data: Observed, cells: Flags, method: IOAMethod, options: BehaviorOptions, notes: list[str]
) -> Comparison:
    if not method.row:
        raise Refusal(
            f"{method.name} needs a log of events, with the columns observer, behavior and time (and stop, for "
            "behavior that lasts). This is a table of intervals or trials.",
            kind="method",
        )
    counting = _counting(replace(method, variant=""), options)
    return Comparison(np.flatnonzero(cells & data.roster.checked), counting, *data.rows(cells, method, notes))


def _of_log(roster: Roster, log: Log, options: BehaviorOptions) -> tuple[Roster, Ints, list[Comparison]]:
    series, checked = roster.series, roster.checked
    which, methods = choose(roster, np.isin(series, series[checked][log.lasting]), options)
    is_state = chosen_states(roster, options)
    if is_state.any():
        methods.append(over_states([methods[k] for k in np.unique(which[is_state])]))
        used, which = np.unique(np.where(is_state, len(methods) - 1, which), return_inverse=True)
        methods = [methods[k] for k in used]
    shown, former = states.merged(roster, is_state) if is_state.any() else (roster, np.arange(len(roster)))
    comparisons = []
    for k, method in enumerate(methods):
        if not method.from_log:
            raise Refusal(
                f"{method.name} needs a table with a row per trial and a column per observer, not a log.", kind="method"
            )
        cells = np.flatnonzero(((which == k) & checked)[former])
        own = log.take((np.cumsum(checked) - 1)[former[cells]])
        counting = _counting(method, options).for_log(own)
        if method.from_log == "interval":
            _check_intervals(shown[cells], own, counting, options)
        content: Log | Rows = own
        if method.exclusive:
            at_end = method.variant == "momentary"
            content = states.coded_units(roster, log, is_state, counting.width or 0, at_end=at_end)
        comparisons.append(Comparison(cells, counting, content))
    return shown, which[former], comparisons


def _counting(method: IOAMethod, options: BehaviorOptions) -> Counting:
    width = tick(options.bin) if method.from_log == "interval" else None
    window = tick(options.window) if method.is_kappa or method.from_log == "event" else None
    tolerance, rest = divmod(window or 0, width or SECOND) if method.is_kappa else (0, 0)
    if rest:
        nearest = [units * (width or SECOND) / SECOND for units in (tolerance, tolerance + 1)]
        multiple = mention("window") + " must be a multiple of " + mention("bin")
        raise Refusal(
            "The tolerance must be a whole number of units: " + multiple + ".",
            remedies=[Remedy(f"Allow {spoken(time)} on either side.", {"window": time}) for time in nearest],
            kind="option",
        )
    return Counting(method, width, window, tolerance)


def _unused(countings: Sequence[Counting], options: BehaviorOptions, is_log: bool) -> Iterator[Note]:
    variants = {each.method.variant for each in countings}
    used = {
        "bin": any(each.width for each in countings),
        "window": any(each.window is not None for each in countings) or "seconds" in variants,
        "starts": "starts" in variants,
        "scoring": is_log and any(each.method.marks_intervals for each in countings),
        "duration": is_log,
        "cut": is_log,
    }
    for name, option in declared(type(options)).items():
        if not used.get(name, True) and getattr(options, name) is not option.default:
            yield Note(f"The setting '{option.label}' plays no part in this result.", "unused")


def _check_intervals(roster: Roster, log: Log, counting: Counting, options: BehaviorOptions) -> None:
    width, method = counting.width, counting.method
    if width is None:
        raise Refusal(
            "This method compares intervals. Give their width in seconds with " + mention("bin") + ".",
            remedies=[Remedy("Use intervals of 10 seconds, a usual width.", {"bin": 10})],
            kind="option",
        )
    advice = "Give " + mention("duration") + ", in seconds or m:ss, or a duration column. "
    advice += "Empty intervals at the end count too."
    if log.size and not log.length.any():
        raise Refusal("Intervals cannot be counted without the length of the observation. " + advice, kind="length")
    if len(unknown := np.flatnonzero(log.length == 0)):
        unknown = unknown[run_starts(roster.session[unknown])]
        places = [Place(f"{quoted(roster.session_name(cell))}: no duration") for cell in unknown[:MOST_LISTED]]
        raise Refusal.at("The length of these observations is not stated:", places, advice, len(unknown), kind="length")
    number, streamed = log.n_intervals(width), isinstance(options, StudyOptions) and not method.exclusive
    for found, most, where in (
        (number.max(initial=0), MOST_INTERVALS, "one observation"),
        (number.sum(), MOST_IN_STUDY if streamed else MOST_KEPT, "all"),
    ):
        if found > most:
            raise Refusal(
                f"A width of {spoken(width / SECOND)} makes {found:,} intervals in {where}, and the limit is "
                f"{most:,}. Give a wider " + mention("bin") + ", in seconds.",
                kind="limit",
            )
