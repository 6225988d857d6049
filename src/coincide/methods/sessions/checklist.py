"""Checks that the user may select. Each is met, not met or cannot be judged, and none is a verdict on the data."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from coincide.arrays import run_starts
from coincide.methods.sessions.roster import UNSTATED
from coincide.methods.sessions.session_results import SessionResults
from coincide.options.sessions import StudyOptions

LEAST_SHARE = 20  # percent of a condition's observations


@dataclass(frozen=True)
class Check:
    """One requirement for one client's behavior. `met` is None if the data cannot tell.

    `detail` names the phases or conditions that decide it.
    """

    client: str | None
    behavior: str | None
    requirement: str
    met: bool | None
    detail: str


class _Session(NamedTuple):
    phase: str | None
    condition: str | None
    checked: bool
    estimate: float
    at_odds: bool


class _Part(NamedTuple):
    """A phase or condition, or the sessions that state none. `met` is None where the figure cannot tell."""

    name: str | None
    met: bool | None
    figure: str


def checklist(results: SessionResults, options: StudyOptions) -> list[Check]:
    """A behavior that was never recorded is not checked, unless the client has no other."""
    if not options.checklist and options.minimum is None:
        return []
    roster, series = results.roster, results.roster.series
    phases, conditions = (
        [None if name == UNSTATED else name for name in column.texts()] for column in (roster.phase, roster.condition)
    )
    outcomes = (each.tolist() for each in (roster.checked, results.estimate, results.at_odds))
    sessions = list(map(_Session, phases, conditions, *outcomes))
    cells = np.argsort(series, kind="stable")
    passed_over = results.never & np.isin(roster.client.codes, roster.client.codes[~results.never])
    return [
        Check(roster.client.at(own[0]), roster.behavior.at(own[0]), requirement, *_judged(parts, noun))
        for own in np.split(cells, run_starts(series[cells])[1:])
        if not passed_over[own[0]]
        for requirement, noun, parts in _requirements([sessions[i] for i in own], options)
    ]


def _requirements(sessions: Sequence[_Session], options: StudyOptions) -> Iterator[tuple[str, str, list[_Part]]]:
    """A phase with no condition is a condition of its own, which can only make the check stricter."""
    phases = _grouped(sessions, _stretches([each.phase for each in sessions]))
    if options.checklist:
        yield "A second observer in every phase", "phase", [_coverage(name, own, 0) for name, own in phases]
        conditions = _grouped(sessions, [each.condition or each.phase for each in sessions])
        parts = [_coverage(name, own, LEAST_SHARE) for name, own in conditions]
        yield f"A second observer in at least {LEAST_SHARE}% of each condition", "condition", parts
    if options.minimum is not None:
        parts = [_level(name, own, options.minimum) for name, own in phases]
        yield f"A mean of at least {options.minimum:g} in every phase", "phase", parts


def _grouped(sessions: Sequence[_Session], names: Sequence[str | None]) -> list[tuple[str | None, list[_Session]]]:
    groups: dict[str | None, list[_Session]] = {}
    for name, session in zip(names, sessions, strict=True):
        groups.setdefault(name, []).append(session)
    return list(groups.items())


def _stretches(phases: Sequence[str | None]) -> Sequence[str | None]:
    """A name that returns, as in a reversal, is a new phase each time. Conditions that alternate by session are not."""
    runs = [(name, len(list(run))) for name, run in groupby(phases)]
    if median(length for _, length in runs) < 2:
        return phases
    times, seen = Counter(name for name, _ in runs), Counter[str | None]()
    numbered: list[str | None] = []
    for name, length in runs:
        seen[name] += 1
        numbered += [f"{name} ({seen[name]})" if name and times[name] > 1 else name] * length
    return numbered


def _coverage(name: str | None, sessions: Sequence[_Session], share: int) -> _Part:
    checked = sum(each.checked for each in sessions)
    return _Part(name, checked > 0 and 100 * checked >= share * len(sessions), f"{checked} of {len(sessions)}")


def _level(name: str | None, sessions: Sequence[_Session], minimum: float) -> _Part:
    estimates = [each.estimate for each in sessions if not math.isnan(each.estimate)]
    if not estimates:
        return _Part(name, None, "no result")
    mean, digits = fmean(estimates), 1 if minimum > 1 else 3
    met = mean >= minimum - 1e-9
    while digits < 9 and (round(mean, digits) >= minimum) != met:  # 79.96 is not shown as 80.0
        digits += 1
    if at_odds := sum(each.at_odds for each in sessions):  # the sessions left out may well be the worst
        return _Part(name, None if met else False, f"{mean:.{digits}f}, without {at_odds} that could not be paired")
    return _Part(name, met, f"{mean:.{digits}f}")


def _judged(parts: Sequence[_Part], noun: str) -> tuple[bool | None, str]:
    """Sessions that state no phase may hide one that falls short, so they can never show that a requirement is met.

    Where no session states one, what fails over all must fail in some phase.
    """
    failed = [part for part in parts if part.met is False and (part.name or len(parts) == 1)]
    unknown = [part for part in parts if part.met is None or not part.name]
    deciding = [part for part in parts if not (part.met and part.name)] or parts
    detail = "; ".join(f"{part.name or f'no {noun} stated'}: {part.figure}" for part in deciding)
    return False if failed else None if unknown else True, detail
