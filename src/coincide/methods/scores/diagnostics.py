"""Where numeric scores disagree: by target, by rater and by pair of raters. Linear in the scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coincide.arrays import Floats, Ints, sum_by
from coincide.data.scores import ScoreList, Scores
from coincide.stats.anova import two_way
from coincide.stats.concordance import concordance

MOST_TARGETS = 20
MOST_PAIRED = 20  # raters in the table of pairs


@dataclass(frozen=True)
class TargetSpread:
    """How far apart one target's scores lie."""

    unit: str
    n_ratings: int
    mean: float
    sd: float
    lowest: float
    highest: float


@dataclass(frozen=True)
class RaterProfile:
    """One rater against the mean of the others, on the `n_shared` targets that others scored too.

    `offset` is the mean difference, `distance` the mean absolute difference, and `agreement` Lin's concordance.
    `without` is the coefficient with this rater left out. Each is None where it has no value.
    """

    observer: str
    n_ratings: int
    n_missing: int
    n_shared: int
    mean: float | None
    offset: float | None
    distance: float | None
    agreement: float | None
    without: float | None


@dataclass(frozen=True)
class RaterPair:
    """Two raters on the targets that they share. `offset` is first minus second; the rest as in `RaterProfile`."""

    first: str
    second: str
    n_shared: int
    offset: float
    distance: float
    agreement: float | None


@dataclass(frozen=True)
class ScoreDiagnostics:
    """`units` holds the targets with most disagreement, most first. `notes` says what was cut short."""

    units: list[TargetSpread]
    observers: list[RaterProfile]
    pairs: list[RaterPair]
    notes: list[str]


def diagnose(scores: Scores, without: Floats | None = None, notes: Sequence[str] = ()) -> ScoreDiagnostics:
    """`without` holds the coefficient with each rater left out, or NaN."""
    unit, observer, value = scores.entries
    centered = value - value[0]
    means = sum_by(unit, centered, len(scores.units)) / np.maximum(scores.per_unit, 1)
    deviations = centered - means[unit]
    units = _widest(scores, means + value[0], deviations)
    if scores.observers is None:
        return ScoreDiagnostics(units, [], [], ["A count table cannot tell who gave which score."])

    own = np.split(np.argsort(observer, kind="stable"), np.bincount(observer, minlength=scores.n_columns).cumsum()[:-1])
    others = scores.per_unit[unit] - 1
    gaps = deviations * (others + 1) / np.maximum(others, 1)  # each score minus the mean of the target's others
    profiles = []
    for index, (name, given) in enumerate(zip(scores.observers, own, strict=True)):
        shared = given[others[given] > 0]
        offset, distance, agreement = _compare(value[shared], gaps[shared]) if len(shared) else (None, None, None)
        profiles.append(
            RaterProfile(
                name,
                len(given),
                len(scores.units) - len(given),
                len(shared),
                float(value[given].mean()) if len(given) else None,
                offset,
                distance,
                agreement,
                None if without is None else _number(without[index]),
            )
        )
    if len(own) > MOST_PAIRED:
        notes = [*notes, f"Pairs are shown among the {MOST_PAIRED} raters who gave most scores."]
    return ScoreDiagnostics(units, profiles, _pairs(scores.entries, scores.observers, own), list(notes))


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def _compare(scores: Floats, gaps: Floats) -> tuple[float, float, float | None]:
    """The offset, distance and concordance between some scores and those that lie `gaps` below them."""
    agreement = concordance(two_way(np.column_stack([scores, scores - gaps]))) if len(gaps) > 2 else np.nan
    return float(gaps.mean()), float(abs(gaps).mean()), _number(agreement)


def _widest(scores: Scores, means: Floats, deviations: Floats) -> list[TargetSpread]:
    unit, _, value = scores.entries
    sd = np.sqrt(sum_by(unit, deviations**2, len(means)) / np.maximum(scores.per_unit - 1, 1))
    spreads = []
    for index in np.argsort(-sd, kind="stable")[:MOST_TARGETS]:
        given = value[unit == index]
        if len(given) and given.min() < given.max():
            figures = map(float, (means[index], sd[index], given.min(), given.max()))
            spreads.append(TargetSpread(scores.units[index], len(given), *figures))
    return spreads


def _pairs(entries: ScoreList, names: Sequence[str], own: Sequence[Ints]) -> list[RaterPair]:
    unit, _, value = entries
    chosen = sorted(sorted(range(len(own)), key=lambda rater: -len(own[rater]))[:MOST_PAIRED])
    pairs = []
    for place, first in enumerate(chosen):
        by_unit = np.full(unit.max() + 1, np.nan)
        by_unit[unit[own[first]]] = value[own[first]]
        for second in chosen[place + 1 :]:
            theirs = by_unit[unit[own[second]]]
            shared = ~np.isnan(theirs)
            if shared.any():
                figures = _compare(theirs[shared], (theirs - value[own[second]])[shared])
                pairs.append(RaterPair(names[first], names[second], int(shared.sum()), *figures))
    return pairs
