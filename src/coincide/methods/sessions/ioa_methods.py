"""The methods. Each names the rows that it compares, the credit that a row earns and the weight that it carries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Floats
from coincide.messages import Refusal, mention
from coincide.methods.sessions import time_unit_kappa
from coincide.methods.sessions.rows import Rows
from coincide.options.ioa_methods import BLOCK_BY_BLOCK

Rule: TypeAlias = Callable[[NDArray[Any], NDArray[Any]], NDArray[Any]]
Amount: TypeAlias = Literal["count", "mark", "label", "time"]
FromLog: TypeAlias = Literal["total", "interval", "episode", "gap", "stretch", "event"]


def ratio(a: NDArray[Any], b: NDArray[Any]) -> Floats:
    """The smaller amount over the larger, and 1 where they are equal, as 0 and 0 are."""
    return np.asarray(np.divide(np.minimum(a, b), np.maximum(a, b), out=np.ones(len(a)), where=a != b))


def _each(a: NDArray[Any], b: NDArray[Any]) -> Floats:
    return np.ones(len(a))


def _not_both(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 - np.minimum(a, b))


@dataclass(frozen=True)
class IOAMethod:
    """`from_log` says what a row is when the data are a log, and `row` when they are a table; None refuses them.

    `rule` is the definition as a report states it. `empty` says why there is no result when no row has weight.
    `variant` says how a log is taken where there is a choice, and `exclusive` that its states become one code.
    """

    name: str
    title: str
    amount: Amount
    from_log: FromLog | None
    row: str | None
    rule: str
    credit: Rule = np.equal
    weight: Rule = _each
    empty: str = ""
    variant: str = ""
    exclusive: bool = False

    @property
    def label(self) -> str:
        """The title with the variant, which tells it from other methods in one table."""
        details = ", ".join(filter(None, ["states" if self.exclusive else "", self.variant]))
        return f"{self.title} ({details})" if details else self.title

    @property
    def marks_intervals(self) -> bool:
        """Whether a log's intervals are only marked or not, so that there is a choice of scoring."""
        return self.from_log == "interval" and self.amount in ("mark", "label")

    @property
    def zeros_agree(self) -> bool:
        """Whether two amounts of 0 count as full agreement."""
        return self.amount in ("count", "time") and self.from_log not in ("stretch", "event")

    @property
    def is_kappa(self) -> bool:
        """Whether the result is a coefficient, not a percentage."""
        return self.name == "time-unit-kappa"

    @property
    def counts_misses(self) -> bool:
        """Whether an amount above the other observer's means that more of the behavior was recorded."""
        return self.amount != "label" and self.name not in ("mean-latency", "mean-irt")


_RATIO = "the smaller {0} divided by the larger"
_ALL = [
    IOAMethod("total-count", "Total count", "count", "total", "interval", _RATIO.format("total count")),
    IOAMethod(
        *("mean-count", "Mean count-per-interval", "count", "interval", "interval"),
        rule=f"{_RATIO.format('count')} in each interval, averaged over the intervals",
        credit=ratio,
    ),
    IOAMethod(
        *("exact-count", "Exact count-per-interval", "count", "interval", "interval"),
        rule="the share of intervals in which the two counts are the same",
    ),
    IOAMethod(
        *("interval-by-interval", "Interval-by-interval", "mark", "interval", "interval"),
        rule="the share of intervals that both observers marked or both left unmarked",
    ),
    IOAMethod(
        *("scored-interval", "Scored-interval", "mark", "interval", "interval"),
        rule="the intervals that both observers marked, divided by those that at least one marked",
        weight=np.maximum,
        empty="neither observer marked any interval",
    ),
    IOAMethod(
        *("unscored-interval", "Unscored-interval", "mark", "interval", "interval"),
        rule="the intervals that both observers left unmarked, divided by those that at least one left unmarked",
        weight=_not_both,
        empty="both observers marked every interval",
    ),
    IOAMethod("trial-by-trial", "Trial-by-trial", "label", None, "trial", "the share of trials given the same label"),
    IOAMethod("total-duration", "Total duration", "time", "total", "occurrence", _RATIO.format("total duration")),
    IOAMethod(
        *("mean-duration", "Mean duration-per-occurrence", "time", "episode", "occurrence"),
        rule=f"{_RATIO.format('duration')} for each occurrence, averaged over the occurrences",
        credit=ratio,
        empty="neither observer recorded an episode",
    ),
    IOAMethod(
        *("mean-latency", "Mean latency-per-response", "time", None, "trial"),
        rule=f"{_RATIO.format('latency')} in each trial, averaged over the trials",
        credit=ratio,
    ),
    IOAMethod(
        *("mean-irt", "Mean interresponse time", "time", "gap", "gap"),
        rule=f"{_RATIO.format('time')} for each gap between responses, averaged over the gaps",
        credit=ratio,
        empty="neither observer recorded two responses, so there is no gap",
    ),
    IOAMethod(
        *("duration-per-interval", "Duration-per-interval", "time", "interval", "interval"),
        rule=f"{_RATIO.format('duration')} in each interval, averaged over the intervals",
        credit=ratio,
    ),
    IOAMethod(
        *("overlap", "Overlap", "time", "stretch", None),
        rule="the time that both observers marked, divided by the time that at least one marked",
        weight=np.maximum,
        empty="neither observer marked any time",
    ),
    IOAMethod(
        *("time-window", "Time-window", "count", "event", None),
        rule="the events matched one to one within the window, divided by those matches plus the unmatched events",
        empty="neither observer recorded an event",
    ),
    IOAMethod(
        *("time-unit-kappa", "Time-unit kappa", "label", "interval", "unit"),
        rule="Cohen's kappa over time units, where a unit agrees if the other observer used its code within the "
        "tolerance, averaged over the two directions",
        empty="one code takes up every unit, so chance agreement is 1",
    ),
]
METHODS = {method.name: method for method in _ALL}
OCCURRENCE = [method for method in _ALL if method.amount == "mark"]


def applied(name: str, *, lasting: bool, starts: bool, scoring: str | None) -> IOAMethod:
    """The method that a name stands for. Two names mean another calculation for behavior that is `lasting`."""
    if name == BLOCK_BY_BLOCK:
        return METHODS["duration-per-interval" if lasting else "mean-count"]
    method = METHODS[name]
    if name == "time-window" and lasting:
        seconds = replace(METHODS["overlap"], name=name, title=method.title, variant="seconds")
        return replace(method, variant="starts") if starts else seconds
    if method.marks_intervals and scoring in ("whole-interval", "momentary"):
        return replace(method, variant=scoring)
    return method


def over_states(methods: Sequence[IOAMethod]) -> IOAMethod:
    """The one method of the behaviors that exclude one another, made to compare their codes."""
    if len(methods) > 1 or methods[0].variant == "whole-interval":
        raise Refusal(
            "A unit gets the state at its middle or, with " + mention("scoring", "momentary") + " for every state, "
            "at its end. No other scoring applies to states.",
            kind="option",
        )
    return replace(methods[0], amount="label", exclusive=True)


class PairAgreement(NamedTuple):
    """Per comparison: `estimate` is 100 × `agreed` / `possible`, or a kappa, and NaN where it is undefined."""

    estimate: Floats
    agreed: Floats
    possible: Floats


def score(method: IOAMethod, rows: Rows, tolerance: int = 0) -> PairAgreement:
    """Apply a method to every comparison. `tolerance` is time-unit kappa's, in units."""
    if method.is_kappa:
        agreed, possible = np.add(*time_unit_kappa.directions(rows, tolerance)), np.full(rows.size, 2.0)
        estimate = agreed / possible
    elif method.from_log == "total":
        totals = rows.total(rows.first), rows.total(rows.second)
        estimate, agreed, possible = 100 * ratio(*totals), np.minimum(*totals), np.maximum(*totals)
    else:
        weight = method.weight(rows.first, rows.second)
        agreed, possible = rows.total(weight * method.credit(rows.first, rows.second)), rows.total(weight)
        estimate = 100 * agreed / np.where(possible > 0, possible, np.nan)
    estimate[list(rows.undefined)] = np.nan
    return PairAgreement(estimate, agreed, possible)
