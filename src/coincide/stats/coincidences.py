"""Which categories, and which observers, meet in the same units."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coincide.arrays import Floats, Ints, renumber, run_starts
from coincide.stats.distances import Distance
from coincide.stats.profiles import Profiles, pairs_within


def coincidences(profiles: Profiles) -> tuple[Ints, Ints, Floats]:
    """Krippendorff's coincidences as rows, columns and amounts, for the cells that are not zero."""
    q, category, count = profiles.n_categories, profiles.category.astype(np.int64), profiles.count
    weight = (profiles.frequency * (profiles.size >= 2) / np.maximum(profiles.size - 1, 1))[profiles.row] * count
    sums = _Sums(q * q, 1)
    sums.add(category * (q + 1), weight * (count - 1))
    for i, j in pairs_within(profiles.row):
        sums.add(category[i] * q + category[j], weight[i] * count[j])
        sums.add(category[j] * q + category[i], weight[j] * count[i])
    keys, (amount,) = sums.totals()
    return keys // q, keys % q, amount


class _Sums:
    """Totals by key, merged often enough that memory follows the distinct keys."""

    def __init__(self, bound: int, width: int) -> None:
        self.bound, self.waiting = bound, 0
        self.keys: list[Ints] = [np.zeros(0, np.int64)]
        self.values: list[tuple[Floats, ...]] = [(np.zeros(0),) * width]

    def add(self, keys: Ints, *values: Floats) -> None:
        self.keys.append(keys)
        self.values.append(values)
        self.waiting += len(keys)
        if self.waiting > max(len(self.keys[0]), 1 << 22):
            self.totals()

    def totals(self) -> tuple[Ints, tuple[Floats, ...]]:
        keys, place = renumber(np.concatenate(self.keys), self.bound)
        parts = zip(*self.values, strict=True)
        sums = tuple(np.bincount(place, np.concatenate(part), len(keys)).astype(np.float64) for part in parts)
        self.keys, self.values, self.waiting = [keys], [sums], 0
        return keys, sums


class Pairs(NamedTuple):
    """For each two observers who share a unit: how many they share, match on, and their summed distance."""

    first: Ints
    second: Ints
    units: Floats
    matches: Floats
    distance: Floats


def in_order(profiles: Profiles) -> Profiles:
    """With the marks ordered like the counts, by profile and category, as the comparisons of observers need them."""
    assert profiles.marks is not None
    keys = profiles.marks.row.astype(np.int64) * profiles.n_categories + profiles.marks.category
    return replace(profiles, marks=profiles.marks.take(np.argsort(keys)))


def observer_pairs(profiles: Profiles, distance: Distance, n_observers: int) -> Pairs:
    """Compare observers two at a time. The cost is the sum over units of their ratings squared."""
    assert profiles.marks is not None
    row, category, _, observer = profiles.marks
    assert observer is not None
    observer, category, sums = observer.astype(np.int64), category.astype(np.int64), _Sums(n_observers**2, 3)
    for i, j in pairs_within(row):
        units, apart = profiles.frequency[row[i]], distance.between(category[i], category[j])
        keys = np.minimum(observer[i], observer[j]) * n_observers + np.maximum(observer[i], observer[j])
        sums.add(keys, units, units * (category[i] == category[j]), units * apart)
    keys, totals = sums.totals()
    return Pairs(keys // n_observers, keys % n_observers, *totals)


class AgainstTheRest(NamedTuple):
    """Per observer, over their ratings of pairable units, beside the other ratings of the same units."""

    units: Floats
    agreement: Floats
    distance: Floats
    offset: Floats


def _weights(profiles: Profiles, n_observers: int) -> tuple[Floats, Floats]:
    """Each observer's pairable units, and each mark's weight in a mean over those and over the other ratings."""
    assert profiles.marks is not None
    row, _, _, observer = profiles.marks
    assert observer is not None
    size = profiles.size[row]
    weight = profiles.frequency[row] * (size >= 2)
    units = np.bincount(observer, weight, n_observers).astype(np.float64)
    return units, weight / np.maximum(size - 1, 1) / np.maximum(units, 1)[observer]


def against_the_rest(profiles: Profiles, distance: Distance, n_observers: int, scores: Floats | None) -> AgainstTheRest:
    """Compare each observer with the others. `offset` is in the unit of `scores`."""
    assert profiles.marks is not None
    row, category, _, observer = profiles.marks
    assert observer is not None
    q, n = profiles.n_categories, len(profiles.size)
    at = np.repeat(np.arange(len(profiles.count)), profiles.count.astype(np.intp))
    units, each_other = _weights(profiles, n_observers)

    def mean(values: Floats) -> Floats:
        return np.where(units > 0, np.bincount(observer, each_other * values, n_observers), np.nan)

    x = np.zeros(q) if scores is None else scores - scores[q // 2]
    unit_sums = np.bincount(profiles.row, profiles.count * x[profiles.category], n)
    return AgainstTheRest(
        units,
        mean(profiles.count[at] - 1),
        mean(distance.toward(profiles)[at]),
        mean(profiles.size[row] * x[category] - unit_sums[row]),
    )


def leanings(profiles: Profiles, n_observers: int) -> tuple[Ints, Floats]:
    """The category that each observer gives most in excess of the others on the same units, and that share."""
    assert profiles.marks is not None
    row, category, _, observer = profiles.marks
    assert observer is not None
    q, weight = profiles.n_categories, _weights(profiles, n_observers)[1]
    start, sums = observer.astype(np.int64) * q, _Sums(n_observers * q, 1)
    sums.add(start + category, weight * profiles.size[row])
    kinds = np.bincount(profiles.row, minlength=len(profiles.size))
    end = kinds.cumsum()[row]
    at = end - kinds[row]
    while len(at):  # each mark against the first count of its profile, then the second, and so on
        sums.add(start + profiles.category[at], -weight * profiles.count[at])
        at += 1
        if not (more := at < end).all():
            at, end, start, weight = at[more], end[more], start[more], weight[more]
    keys, (excess,) = sums.totals()
    order = np.lexsort((-excess, keys // q))
    greatest = order[run_starts(keys // q)]
    lean, share = np.zeros(n_observers, np.int64), np.zeros(n_observers)
    lean[keys[greatest] // q], share[keys[greatest] // q] = keys[greatest] % q, excess[greatest]
    return lean, share
