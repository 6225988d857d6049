"""Where the disagreement lies: in which units, between which categories, and with which observers."""

from dataclasses import dataclass

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.methods.categories.working import CategoryWorking
from coincide.stats.agreement import fit, quiet
from coincide.stats.coincidences import against_the_rest, coincidences, in_order, leanings, observer_pairs
from coincide.stats.profiles import Entries, count_profiles

MOST_ROWS = 10
MOST_PAIRS = 45
MOST_CATEGORIES = 1000
MOST_STEPS = 50_000_000  # pairs of ratings visited for one table
REFIT_STEPS = 5_000_000  # ratings visited in leaving observers out, once the first ten are done


@dataclass(frozen=True)
class UnitDiagnostic:
    """`disagreement` is the mean distance between two of the unit's ratings; `counts` gives them by category."""

    unit: str
    disagreement: float
    counts: dict[str, int]


@dataclass(frozen=True)
class Confusion:
    """Two categories given to the same units. `share` is their part of all coincidences that do not match."""

    first: str
    second: str
    coincidences: float
    share: float


@dataclass(frozen=True)
class CategoryDiagnostic:
    """`agreement` is the chance that another rating of a unit matches one in this category."""

    category: str
    n_ratings: int
    agreement: float | None


@dataclass(frozen=True)
class ObserverDiagnostic:
    """One observer beside the others on the same units.

    `agreement` counts exact matches, and `distance` is the mean δ where the method is not nominal. `without` is
    the coefficient with the observer left out. They give `lean` more often than the others, by the share
    `lean_excess`, and on a numeric scale they run `offset` higher.
    """

    observer: str
    n_ratings: int
    n_missing: int
    agreement: float | None
    distance: float | None
    without: float | None
    lean: str | None
    lean_excess: float | None
    offset: float | None


@dataclass(frozen=True)
class PairDiagnostic:
    """Two observers on the units that they share."""

    first: str
    second: str
    n_units: int
    agreement: float
    distance: float | None


@dataclass(frozen=True)
class Diagnostics:
    """Units, confusions and pairs are the ones that disagree most. `notes` says what was cut or left out."""

    units: list[UnitDiagnostic]
    confusions: list[Confusion]
    categories: list[CategoryDiagnostic]
    observers: list[ObserverDiagnostic]
    pairs: list[PairDiagnostic]
    notes: list[str]


def diagnose(working: CategoryWorking) -> Diagnostics:
    """The diagnostics of one result, in time linear in the ratings."""
    notes: list[str] = []
    ratings, profiles = working.ratings, working.sample.profiles
    categorical = len(ratings.scale) <= MOST_CATEGORIES and (np.bincount(profiles.row) ** 2).sum() <= MOST_STEPS
    if not categorical:
        notes.append("There are too many different values to compare them two at a time.")
    confusions, categories = _by_category(working) if categorical else ([], [])
    observers: list[ObserverDiagnostic] = []
    pairs: list[PairDiagnostic] = []
    if ratings.observers is None or ratings.entries.observer is None:
        notes.append("These data are counts, which cannot tell who gave which rating.")
    else:
        observers, pairs = _by_observer(working, categorical, notes)
    return Diagnostics(_by_unit(working), confusions, categories, observers, pairs, notes)


def _by_unit(working: CategoryWorking) -> list[UnitDiagnostic]:
    names, labels, units = working.ratings.units, working.ratings.scale.labels, working.most_disagreeing(MOST_ROWS)
    return [
        UnitDiagnostic(names[unit], float(apart), {labels[k]: count for k, count in working.counts(profile).items()})
        for unit, profile in zip(units.tolist(), working.profile_of_unit[units].tolist(), strict=True)
        if (apart := working.profile_distance[profile]) > 0
    ]


def _by_category(working: CategoryWorking) -> tuple[list[Confusion], list[CategoryDiagnostic]]:
    labels, (row, column, amount) = working.ratings.scale.labels, coincidences(working.sample.profiles)
    mixed = np.flatnonzero((row < column) & (amount > 0))
    total = amount[mixed].sum()
    confusions = [
        Confusion(labels[row[i]], labels[column[i]], float(2 * amount[i]), float(amount[i] / total))
        for i in mixed[np.argsort(-amount[mixed], kind="stable")[:MOST_ROWS]]
    ]
    matching, paired = np.bincount(row, amount * (row == column), len(labels)), np.bincount(row, amount, len(labels))
    parts = zip(labels, working.totals(), matching.tolist(), paired.tolist(), strict=True)
    return confusions, [CategoryDiagnostic(label, n, same / of if of else None) for label, n, same, of in parts]


def _by_observer(
    working: CategoryWorking, categorical: bool, notes: list[str]
) -> tuple[list[ObserverDiagnostic], list[PairDiagnostic]]:
    ratings, distance, unit = working.ratings, working.fit.distance, working.unit_of_distance
    names, entries, graded = ratings.observers or (), ratings.entries, working.method.metric != "nominal"
    assert entries.observer is not None
    profiles = in_order(ratings.profiles(by_observer=True)[0])
    linear = graded and working.method.metric not in ("circular", "own") and ratings.scale.numbers is not None
    rest = against_the_rest(profiles, distance, len(names), ratings.scale.numbers if linear else None)
    given = np.bincount(entries.observer, profiles.frequency[entries.row], len(names)).astype(np.int64).tolist()
    without = _without(working, np.argsort(-rest.distance, kind="stable"), notes)
    lean, excess = leanings(profiles, len(names)) if categorical else np.zeros((2, len(names)), np.int64)
    leaning = excess > 1e-9
    observers = [
        ObserverDiagnostic(
            name,
            given[i],
            len(ratings.units) - given[i],
            _number(rest.agreement[i]),
            _number(rest.distance[i] / unit) if graded else None,
            _number(without[i]),
            ratings.scale.labels[lean[i]] if leaning[i] else None,
            float(excess[i]) if leaning[i] else None,
            _number(rest.offset[i]) if linear else None,
        )
        for i, name in enumerate(names)
    ]
    if (profiles.size**2).sum() > max(MOST_STEPS, 20 * len(entries.row)):
        notes.append("The units have too many ratings to compare observers two at a time.")
        return observers, []
    first, second, units, matches, apart = observer_pairs(profiles, distance, len(names))
    if len(first) > MOST_PAIRS:
        notes.append(
            f"Of {len(first):,} pairs of observers, the {MOST_PAIRS} with the most disagreement in total are listed."
        )
    return observers, [
        PairDiagnostic(
            names[first[i]],
            names[second[i]],
            int(units[i]),
            float(matches[i] / units[i]),
            float(apart[i] / units[i] / unit) if graded else None,
        )
        for i in np.sort(np.argsort(-apart, kind="stable")[:MOST_PAIRS])
    ]


def _without(working: CategoryWorking, order: Ints, notes: list[str]) -> Floats:
    """The coefficient without each observer, on the same categories, for as many as a linear cost allows."""
    ratings, method, entries = working.ratings, working.method, working.ratings.entries
    most = min(max(MOST_ROWS, REFIT_STEPS // len(entries.row)), 200)
    if len(order) > most:
        notes.append(f"The coefficient without an observer is given for the {most} who lie furthest from the rest.")
    values = np.full(len(order), np.nan)
    for observer in order[:most] if len(order) > 2 else ():
        rest: Entries = entries.take(np.flatnonzero(entries.observer != observer))
        profiles, _ = count_profiles(
            rest, ratings.n_rows, len(ratings.scale), frequency=ratings.frequency, by_observer=method.chance.by_observer
        )
        if len(profiles.row):
            with quiet():
                values[observer] = fit(method.sample(profiles, ratings.scale)).estimate[0]
    return values


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
