"""Each observer's agreement over time, and who may be due for a review. The rule is our own; see docs/studies.md."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from coincide.arrays import Flags, Floats, Ints
from coincide.methods.sessions.roster import Roster, in_order
from coincide.methods.sessions.session_results import SessionResults
from coincide.results import plain
from coincide.sources.files import natural_order
from coincide.stats.special import t_quantile

LEAST_CHECKS = 5
LEAST_FALL = 10  # percentage points, or hundredths of kappa
FALSE_ALARMS = 0.05  # the most that the chance of pointing out anyone in a steady team should be
BORROWED = 4  # degrees of freedom that the team's scatter lends to each observer's own

Finding: TypeAlias = Literal["review", "possible fall", "no clear fall", "not tested"]


@dataclass(frozen=True)
class Trend:
    """A straight line through one observer's checks runs from `start` to `end`; None with too few checks.

    `missed` is what only the partner recorded and `extra` what only this observer did, as percentages of all that
    either recorded. `shared_with` names those who took part in every one of a pointed-out observer's checks.
    A possible fall is large enough for a review, but could be chance.
    """

    observer: str
    n_checks: int
    mean: float
    start: float | None
    end: float | None
    missed: float | None
    extra: float | None
    review: bool
    shared_with: list[str]
    finding: Finding


class Checks(NamedTuple):
    """An item per observer and checked session, with the mean over its behaviors, which are not independent.

    `observer` is a code of the roster. `time` counts days if `dated`, and otherwise the client's sessions.
    """

    observer: Ints
    session: Ints
    time: Ints
    estimate: Floats
    dated: bool

    def where(self, kept: Flags) -> "Checks":
        """Only these checks."""
        return Checks(self.observer[kept], self.session[kept], self.time[kept], self.estimate[kept], self.dated)


class _Lines(NamedTuple):
    """Least squares for each observer. `t` is the slope over its standard error, with `df` degrees of freedom."""

    n_checks: Ints
    mean: Floats
    start: Floats
    end: Floats
    t: Floats
    df: Floats
    testable: Flags


def _informative(results: SessionResults) -> Ints:
    """Two observers who both recorded nothing agree for free, and many such results would hide a fall in the rest."""
    return np.flatnonzero(~np.isnan(results.estimate) & ~results.unrecorded)


def checks_over_time(results: SessionResults) -> Checks:
    """By date if every check has one."""
    roster, cells = results.roster, _informative(results)
    dated = not np.isnat(roster.date[cells]).any()
    if dated:
        time = roster.date[cells].astype(np.int64)
    else:
        (client, first), place = in_order(roster.client.codes), in_order(roster.session)[0]
        time = (place - place[first][client] + 1)[cells]
    observer = np.concatenate([roster.first.codes[cells], roster.second.codes[cells]])
    session, time, estimate = np.tile(roster.session[cells], 2), np.tile(time, 2), np.tile(results.estimate[cells], 2)
    check, first = in_order(observer, session)
    return Checks(
        observer[first], session[first], time[first], np.bincount(check, estimate) / np.bincount(check), dated
    )


def trends(results: SessionResults, checks: Checks) -> tuple[list[Trend], list[str]]:
    """Every observer who has a check, those to review first, and notes."""
    names, is_kappa = results.roster.first.names, results.countings[0].method.is_kappa
    least_fall, bounds = (LEAST_FALL / 100, (-1, 1)) if is_kappa else (LEAST_FALL, (0, 100))
    lines = _lines(checks, len(names))
    review, rest = _to_review(checks, lines, least_fall)
    start, end = (np.where(lines.testable, np.clip(each, *bounds), np.nan) for each in (lines.start, lines.end))
    missed, extra = _missed_and_extra(results, len(names))

    def finding(k: int) -> Finding:
        if k in review:
            return "review"
        if not rest.testable[k]:
            return "not tested"
        return "possible fall" if rest.start[k] - rest.end[k] >= least_fall else "no clear fall"

    found = [
        Trend(
            observer=names[k],
            n_checks=int(lines.n_checks[k]),
            mean=float(lines.mean[k]),
            start=plain(start[k]),
            end=plain(end[k]),
            missed=plain(missed[k]),
            extra=plain(extra[k]),
            review=k in review,
            shared_with=sorted(names[partner] for partner in review.get(k, ())),
            finding=finding(k),
        )
        for k in np.flatnonzero(lines.n_checks).tolist()
    ]
    notes = []
    if not checks.dated and lines.testable.any():
        notes.append("Not every session has a date, so trends follow the order of each client's sessions.")
    return sorted(found, key=lambda trend: (not trend.review, natural_order(trend.observer))), notes


def untested(roster: Roster, found: list[Trend]) -> list[str]:
    """Everyone who observed and was not tested for a fall, also those who never had a second observer."""
    tested = {trend.observer for trend in found if trend.finding != "not tested"}
    return sorted({*roster.first.distinct(), *roster.second.distinct()} - tested, key=natural_order)


def _missed_and_extra(results: SessionResults, size: int) -> tuple[Floats, Floats]:
    """Counts and seconds do not add up, so each method gives its own share, weighted by its number of results."""
    roster, cells = results.roster, _informative(results)
    cells = cells[results.either[cells] > 0]
    observer = np.concatenate([roster.first.codes[cells], roster.second.codes[cells]])
    part = in_order(observer, np.tile(results.which[cells], 2))[0]
    weight = (np.bincount(part) / np.bincount(part, np.tile(results.either[cells], 2)))[part]
    number, only = np.bincount(observer, minlength=size), (results.only_first[cells], results.only_second[cells])
    missed, extra = (
        100 * np.bincount(observer, weight * np.concatenate(amounts), size) / np.where(number, number, np.nan)
        for amounts in (only[::-1], only)
    )
    return missed, extra


@np.errstate(divide="ignore", invalid="ignore")  # for those who are not testable, and for a perfect line
def _lines(checks: Checks, size: int) -> _Lines:
    who = checks.observer

    def total(values: Floats | Ints) -> Floats:
        return np.bincount(who, values, size).astype(np.float64)

    number = np.bincount(who, minlength=size)
    mean = total(checks.estimate) / number
    x, y = checks.time - (total(checks.time) / number)[who], checks.estimate - mean[who]
    spread = total(x * x)
    slope = total(x * y) / spread
    earliest, latest = np.zeros((2, size))
    np.minimum.at(earliest, who, x)
    np.maximum.at(latest, who, x)
    times = np.bincount(who[in_order(who, checks.time - checks.time.min(initial=0))[1]], minlength=size)
    testable = (number >= LEAST_CHECKS) & (times > 2)
    own, residual = number - 2.0, total((y - slope[who] * x) ** 2)
    team = residual[testable].sum() / own[testable].sum()
    borrowed = np.clip(own[testable].sum() / 2 - own, 0, BORROWED)  # each check counts twice
    t = slope / np.sqrt((residual + borrowed * team) / (own + borrowed) / spread)
    return _Lines(number, mean, mean + slope * earliest, mean + slope * latest, t, own + borrowed, testable)


def _to_review(checks: Checks, lines: _Lines, least_fall: float) -> tuple[dict[int, list[int]], _Lines]:
    """The clearest fall first. Its checks are then set aside, so that it does not also count against partners.

    Each observer comes with their constant partners. The lines are those through the checks that remain.
    """
    review: dict[int, list[int]] = {}
    tested, size = int(lines.testable.sum()), len(lines.testable)
    while len(falling := np.flatnonzero(lines.testable & (lines.start - lines.end >= least_fall))):
        clarity = lines.t[falling] / t_quantile(FALSE_ALARMS / tested, lines.df[falling])
        if clarity.max() < 1:
            break
        observer = int(falling[np.argmax(clarity)])
        involved = np.isin(checks.session, checks.session[checks.observer == observer])
        shared = np.bincount(checks.observer[involved], minlength=size)
        review[observer] = [k for k in np.flatnonzero(shared == shared[observer]).tolist() if k != observer]
        review |= {twin: [observer] for twin in review[observer] if lines.n_checks[twin] == shared[twin]}
        checks = checks.where(~involved)
        lines = _lines(checks, size)
    return review, lines
