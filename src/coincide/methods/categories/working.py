"""The working that every coefficient on categories shares: each unit's counts, and the category totals."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.ratings import Ratings
from coincide.methods.categories.method import Method
from coincide.results import Deferred, Exclusion, Interval, Working
from coincide.stats import intervals
from coincide.stats.agreement import AgreementFit, Sample, fit, quiet

TOLERANCE = 1e-9


class CategoryWorking(Working):
    """Everything here is computed when first read. Arrays that are per unit follow the order of the input."""

    ratings: Deferred[Ratings] = Deferred()
    method: Deferred[Method] = Deferred()

    def __init__(self, ratings: Ratings | Callable[[], Ratings], method: Method | Callable[[], Method]) -> None:
        self.ratings, self.method = ratings, method

    @cached_property
    def counted(self) -> tuple[Sample, Ints | None]:
        """The profiles under the method, and each row's profile."""
        profiles, of_row = self.ratings.profiles(by_observer=self.method.chance.by_observer)
        return self.method.sample(profiles, self.ratings.scale), of_row

    @property
    def sample(self) -> Sample:
        """The profiles under the method."""
        return self.counted[0]

    @cached_property
    def fit(self) -> AgreementFit:
        """The terms of the coefficient."""
        with quiet():
            return fit(self.sample)

    @cached_property
    def profile_of_unit(self) -> Ints:
        """The profile of each unit that can be named."""
        of_row, rows = self.counted[1], self.ratings.row_of_named
        return rows if of_row is None else of_row[rows]

    def of_rows(self, by_profile: Any) -> Any:
        """From a value for each profile to one for each row of the ratings."""
        of_row = self.counted[1]
        return by_profile if of_row is None else by_profile[of_row]

    def of_every_unit(self, by_profile: Any) -> list[Any]:
        """From a value for each profile to one for each unit. It refuses where the units were only counted."""
        return list(self.of_rows(by_profile)[self.ratings.row_of_unit].tolist())

    @cached_property
    def profile_distance(self) -> Floats:
        """Each profile's mean distance between two of its ratings; NaN where it has no pair."""
        with quiet():
            return self.fit.disagreement / self.sample.weight / self.unit_of_distance

    @cached_property
    def unit_of_distance(self) -> float:
        """Gwet's weights run from 0 to 1; alpha's distances are left as they are."""
        return 1.0 if self.method.chance.uses_distances else float(np.ravel(self.fit.distance.largest)[0])

    @cached_property
    def unit_values(self) -> list[int]:
        """Each unit's number of ratings."""
        return self.of_every_unit(self.sample.profiles.size.astype(np.int64))

    def totals(self, counted: Any = True) -> list[int]:
        """The ratings in each category, over the profiles flagged in `counted`."""
        profiles = self.sample.profiles
        weights = (profiles.frequency * counted)[profiles.row] * profiles.count
        return list(np.bincount(profiles.category, weights, len(self.ratings.scale)).astype(np.int64).tolist())

    def counts(self, profile: int) -> dict[int, int]:
        """One profile's count in each category that it has."""
        profiles = self.sample.profiles
        own = slice(*np.searchsorted(profiles.row, [profile, profile + 1]))
        return dict(zip(profiles.category[own].tolist(), map(int, profiles.count[own]), strict=True))

    def unit_counts(self, units: Ints) -> Ints:
        """These units' rows of the unit-by-category table."""
        table = np.zeros((len(units), len(self.ratings.scale)), np.int64)
        for row, profile in zip(table, self.profile_of_unit[units], strict=True):
            counts = self.counts(int(profile))
            row[list(counts)] = list(counts.values())
        return table

    def most_disagreeing(self, most: int) -> Ints:
        """The units whose ratings lie furthest apart, furthest first. Those with no pair come last."""
        if not len(self.profile_of_unit):
            return np.arange(0)
        closeness = np.nan_to_num(-self.profile_distance, nan=1.0)[self.profile_of_unit]
        near = np.flatnonzero(closeness <= np.partition(closeness, min(most, len(closeness)) - 1)[:most].max())
        return near[np.argsort(closeness[near], kind="stable")[:most]]

    def distances(self) -> Floats:
        """δ as categories × categories, in the units of `profile_distance`."""
        q = len(self.ratings.scale)
        return self.fit.distance.between(*np.divmod(np.arange(q * q), q)).reshape(q, q) / self.unit_of_distance

    def textbook_interval(self, level: float) -> Interval:
        found, source = intervals.classic(self.sample, level), "which is irrCAC's formula applied to these data"
        if self.ratings.clusters is not None:
            source = "which is irrCAC's formula summed over clusters"
        elif self._same_in_irrcac():
            source = "as the R package irrCAC would print it"
        return Interval.of(found.low[0], found.high[0], level, f"Gwet's standard error with Student's t, {source}")

    def _same_in_irrcac(self) -> bool:
        """It ranks declared numbers, divides a contingency table's variance by n², and has alpha only in part."""
        method, scale, sizes = self.method, self.ratings.scale, self.sample.profiles.size
        ranked = False
        if scale.declared and scale.numbers is not None and method.metric not in ("nominal", "ordinal", "own"):
            ranked = method.metric == "ratio" or bool((np.diff(scale.numbers) != 1).any())
        if ranked or self.ratings.origin.layout == "table":
            return False
        return not method.chance.by_value or (method.metric in ("nominal", "interval", "ratio") and not np.ptp(sizes))

    def categories(self) -> Sequence[str | float]:
        return self.ratings.scale.values()  # type: ignore[no-any-return]

    def excluded(self, most: int | None = None) -> list[Exclusion]:
        if self.sample.used.all():
            return []
        units = np.flatnonzero(~self.sample.used[self.profile_of_unit])[:most]
        sizes = self.sample.profiles.size[self.profile_of_unit[units]]
        reasons = ("no ratings", "only one value, so not pairable")
        return [
            Exclusion(name, reasons[int(size)])
            for name, size in zip(self.ratings.units.take(units), sizes, strict=True)
        ]


def agrees(found: float, expected: float) -> bool:
    """Whether two ways to one figure meet, rounding aside."""
    return bool(abs(found - expected) <= TOLERANCE * max(abs(found), abs(expected), 1e-3))
