"""The numbers of a result, apart from its wording, and whether two sets of them agree."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from coincide.messages import quoted
from coincide.results import Outcome, Results, Working, plain

TOLERANCE = 1e-6  # far above what machines differ by, even in an iterative fit, and below the four decimals shown
LISTED = "listed"  # what differs when a result stands on one side only


class Figure(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One estimate. In a study it is a group's mean, and `low` and `high` are its range. `name` is never compared."""

    role: Literal["result", "comparison", "what-if"] = "result"
    name: str
    group: list[str] = []
    estimate: float | None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    n_units: int
    n_ratings: int | None = None
    working: dict[str, float | None] = {}


def figures_of(outcome: Any) -> list[Figure]:
    """Every estimate in an outcome."""
    if isinstance(outcome, Results):
        return [figure for result in outcome for figure in _figures(result, "result", result.group)]
    if outcome.command != "study":
        return list(_figures(outcome, "result", outcome.group))
    return [
        Figure(
            name=outcome.coefficient,
            group=[name or "" for name in (group.client, group.behavior, group.phase)],
            estimate=group.mean,
            low=group.min,
            high=group.max,
            n_units=group.n_checked,
            working={"n_observations": group.n_observations, "n_undefined": group.n_undefined},
        )
        for group in outcome.groups
    ]


def _figures(result: Any, role: Any, group: str | None) -> Iterator[Figure]:
    interval = getattr(result, "ci", None)
    yield Figure(
        role=role,
        name=result.coefficient,
        group=[group] if group else [],
        estimate=plain(result.estimate),
        se=plain(getattr(result, "se", None)),
        low=plain(interval and interval.low),
        high=plain(interval and interval.high),
        n_units=int(result.n_units),
        n_ratings=plain(getattr(result, "n_ratings", None)),
        working={} if group else _single_numbers(result),
    )
    for inner, others in (("comparison", "comparisons"), ("what-if", "what_ifs")):
        for other in getattr(result, others, ()):
            yield from _figures(other, role if role == "what-if" else inner, group)


def _single_numbers(result: Outcome) -> dict[str, float | None]:
    working = getattr(result, "working", None)
    if not isinstance(working, Working):
        return {}
    values = {name: plain(getattr(working, name)) for name, size in working.sizes().items() if size == 1}
    return {name: value for name, value in values.items() if type(value) in (int, float)}


@dataclass(frozen=True)
class Difference:
    """One number of `figure` on which a record and its data disagree. For `LISTED`, each side is true or false."""

    figure: Figure
    name: str
    stored: float | None
    found: float | None

    def __str__(self) -> str:
        which = f"the {self.figure.role}" + (
            f" for {quoted(', '.join(self.figure.group))}" if self.figure.group else ""
        )
        if self.name != LISTED:
            return f"{which} has {self.name} {self.stored}, but the data give {self.found}"
        return f"{which} is not one that the data and the plan give" if self.stored else f"{which} is missing"


def differences(stored: Sequence[Figure], found: Sequence[Figure]) -> Iterator[Difference]:
    """Every number on which they disagree. Steps of the working count only if both have them."""
    ours, theirs = keyed(stored), keyed(found)
    for place, one in (theirs | ours).items():
        if place not in ours or place not in theirs:
            yield Difference(one, LISTED, place in ours, place in theirs)
            continue
        other = theirs[place]
        names = ("estimate", "n_units", "n_ratings", "se", "low", "high")
        pairs = {name: (getattr(one, name), getattr(other, name)) for name in names}
        pairs |= {name: (value, other.working[name]) for name, value in one.working.items() if name in other.working}
        for name, (a, b) in pairs.items():
            if a != b and (a is None or b is None or not math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)):
                yield Difference(one, name, a, b)


def difference(stored: Sequence[Figure], found: Sequence[Figure]) -> Difference | None:
    """The first of those, if there is any."""
    return next(differences(stored, found), None)


def keyed(figures: Sequence[Figure]) -> dict[tuple[object, ...], Figure]:
    """Each figure under its role, its group and its place among those that share both."""
    seen, found = Counter[tuple[str, ...]](), dict[tuple[object, ...], Figure]()
    for figure in figures:
        kind = (figure.role, *figure.group)
        seen[kind] += 1
        found[*kind, seen[kind]] = figure
    return found
