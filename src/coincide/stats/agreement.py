"""Every agreement coefficient as 1 − Do/De: observed over expected disagreement.

The coefficients differ only in their chance model, which gives De from the category shares. One gradient then
serves the standard error and every interval. Arrays have the shape [..., groups] or [..., panels, categories];
the leading axes hold resamples, or the two limits of an interval.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from coincide.arrays import Floats, Ints, renumber, sum_by
from coincide.stats.chance import ChanceModel, Panels
from coincide.stats.distances import Distance, MidRanks, Squared
from coincide.stats.profiles import Profiles


class Sample:
    """What each profile adds to the totals.

    A panel is whoever has their own category shares: each observer for Cohen, and otherwise the whole group.
    Alpha weighs a unit by its number of values; the other coefficients weigh units alike.
    """

    def __init__(self, profiles: Profiles, chance: ChanceModel, distance: Distance | MidRanks) -> None:
        self.profiles, self.chance, self.distance = profiles, chance, distance
        size, q = profiles.size, profiles.n_categories
        self.pairable = size >= 2
        self.used = self.pairable if chance.by_value else size >= 1
        self.weight = self.pairable * (size if chance.by_value else 1.0)
        self.per_pair = self.weight / np.maximum(size * (size - 1), 1)
        self.panel_group: Ints = np.arange(profiles.n_groups)
        self.row, self.slot = profiles.row, profiles.slot
        self.share: Floats
        if chance.by_observer:
            assert profiles.marks is not None
            self.row, category, _, observer = profiles.marks
            assert observer is not None
            bound = int(observer.max(initial=0)) + 1
            panels, panel = renumber(profiles.group[self.row] * bound + observer, profiles.n_groups * bound)
            self.panel_group, self.slot, self.share = panels // bound, panel * q + category, np.ones(len(panel))
        else:
            whole = chance.by_value and self.pairable.all()
            self.share = (
                profiles.count
                if whole
                else profiles.count * (self.pairable if chance.by_value else 1 / np.maximum(size, 1))[self.row]
            )

    @property
    def panels(self) -> Panels:
        """Each panel's group."""
        return Panels(self.panel_group, self.profiles.n_groups)

    @property
    def n_totals(self) -> int:
        """The length of the longest array that one fit makes."""
        return max(len(self.slot), len(self.panel_group) * self.profiles.n_categories)

    def by_group(self, values: Any) -> Floats:
        """Totals of per-profile values."""
        return sum_by(self.profiles.group, values, self.profiles.n_groups)

    def by_category(self, values: Floats) -> Floats:
        """Totals of per-share values, as [..., panels, categories]."""
        shape = (len(self.panel_group), self.profiles.n_categories)
        return sum_by(self.slot, values, shape[0] * shape[1]).reshape(*values.shape[:-1], *shape)

    def by_profile(self, values: Floats) -> Floats:
        """Each profile's total of values given as [..., panels, categories], weighted by its shares."""
        flat = values.reshape(*values.shape[:-2], -1)
        return sum_by(self.row, flat.take(self.slot, -1) * self.share, len(self.profiles.group))

    def sum_of_squares(self, influence: Floats) -> Floats:
        """The sum of squared influence over independent units."""
        frequency = self.profiles.frequency
        if self.clusters is None:
            return self.by_group(frequency * influence**2)
        cluster, group = self.clusters
        return sum_by(group, sum_by(cluster, frequency * influence, len(group)) ** 2, self.profiles.n_groups)

    def over_panels(self, values: Floats) -> Floats:
        """Sum [..., panels, categories] to [..., groups, categories]."""
        return self.panels.totals(values) if self.chance.by_observer else values

    @cached_property
    def n_units(self) -> Floats:
        """The units used, in each group."""
        return self.by_group(self.profiles.frequency * self.used)

    @cached_property
    def n_pairable(self) -> Floats:
        """The units with two ratings or more."""
        return self.by_group(self.profiles.frequency * self.pairable)

    @cached_property
    def clusters(self) -> tuple[Ints, Ints] | None:
        """Each profile's cluster, and each cluster's group."""
        if self.profiles.cluster is None:
            return None
        present, cluster = renumber(self.profiles.cluster, int(self.profiles.cluster.max()) + 1)
        group = np.empty(len(present), np.intp)
        group[cluster] = self.profiles.group
        return cluster, group

    @cached_property
    def n_independent(self) -> Floats:
        """The clusters that have a unit in use, or the units where there are no clusters."""
        if self.clusters is None:
            return self.n_units
        cluster, group = self.clusters
        return sum_by(group, sum_by(cluster, self.used, len(group)) > 0, self.profiles.n_groups)

    @cached_property
    def n_panels(self) -> Ints:
        """The panels of each group."""
        return np.bincount(self.panel_group, minlength=self.profiles.n_groups)

    @cached_property
    def disagreement(self) -> Floats:
        """Each profile's mean distance between two of its ratings, times its weight."""
        assert isinstance(self.distance, Distance)
        return np.asarray(self.distance.within(self.profiles) * self.per_pair)


class Padding(NamedTuple):
    """Pseudo-units: what they add to the total weight and to each panel's category totals, and to Do per unit of δ."""

    weight: Floats
    share: Floats
    per_distance: Floats


class Padded(NamedTuple):
    """A coefficient and its summed squared influence; then Do/De, its ceiling and its variance with pseudo-units.

    The last three have a row for the lower limit and one for the upper.
    """

    estimate: Floats
    observed: Floats
    expected: Floats
    squares: Floats
    ratio: Floats
    ceiling: Floats
    variance: Floats


@dataclass(frozen=True, eq=False)
class AgreementFit:
    """A coefficient and the terms behind it. `slope` is the gradient of De in the panels' shares."""

    sample: Sample
    frequency: Floats
    distance: Distance
    disagreement: Floats
    weight: Floats
    panel_size: Floats
    shares: Floats
    observed: Floats
    expected: Floats
    slope: Floats | None

    @cached_property
    def ratio(self) -> Floats:
        """Do/De, or NaN where nothing can be paired or no disagreement is expected."""
        typical = self.distance.row_sums.sum(-1) / self.distance.q**2
        return np.where(self.expected > 1e-24 * typical, self.observed / self.expected, np.nan)

    @property
    def replacement(self) -> Floats:
        """The factor on Do/De for drawing chance pairs without replacement, as alpha does."""
        return 1 - 1 / self.weight if self.sample.chance.by_value else np.ones_like(self.weight)

    @property
    def estimate(self) -> Floats:
        """The coefficient."""
        return 1 - self.ratio * self.replacement

    @property
    def ceiling(self) -> Floats:
        """The greatest value that Do/De can take."""
        if self.sample.chance.from_ratings:
            return np.full_like(self.expected, 2.0)
        return np.asarray(self.distance.largest / self.expected)

    @property
    def centered_slope(self) -> Floats:
        """The slope, given that each panel's shares add up to 1."""
        assert self.slope is not None
        return np.asarray(self.slope - np.vecdot(self.slope, self.shares)[..., None])

    @property
    def gradient(self) -> Floats | None:
        """How Do/De changes with each panel's category totals."""
        if self.slope is None:
            return None
        centered = self.centered_slope
        factor = (self.ratio / self.expected).take(self.sample.panel_group, -1) / self.panel_size
        centered *= -factor[..., None]
        return centered

    @property
    def rank_gradient(self) -> Floats:
        """What the gradient gains because mid-ranks move with the totals."""
        sample, ranks = self.sample, self.sample.distance
        assert isinstance(ranks, MidRanks)
        assert isinstance(self.distance, Squared)
        profiles, (x,) = sample.profiles, self.distance.axes
        change = self.distance.deviations(profiles, x) * profiles.count
        change *= (self.frequency * sample.per_pair * profiles.size).take(profiles.row, -1)
        change = sample.by_category(change)
        change /= self.weight[..., None]
        change -= self.ratio[..., None] * self.shares * (x - np.vecdot(self.shares, x)[..., None])
        return ranks.running(change, downward=True) * (4 / self.expected[..., None])

    @property
    def full_gradient(self) -> Floats | None:
        """The gradient with that gain, where there is one."""
        gradient = self.gradient
        if gradient is None or not isinstance(self.sample.distance, MidRanks):
            return gradient
        return self.rank_gradient + gradient

    def influence(self, gradient: Floats | None) -> Floats:
        """How much one more unit of each profile would change Do/De."""
        sample, group = self.sample, self.sample.profiles.group
        change = self.disagreement - self.observed.take(group, -1) * sample.weight
        change /= (self.weight * self.expected).take(group, -1)
        if gradient is not None:
            change += sample.by_profile(gradient)
        return change


def fit(sample: Sample, frequency: Floats | None = None, padding: Padding | None = None) -> AgreementFit:
    """Evaluate the coefficient, at other frequencies or with pseudo-units if given. Call with `quiet` arithmetic."""
    frequency = sample.profiles.frequency if frequency is None else frequency
    totals = sample.by_category(frequency.take(sample.row, -1) * sample.share)
    weight = sample.by_group(frequency * sample.weight)
    if padding is not None:
        totals, weight = totals + padding.share[..., None], weight + padding.weight
    if isinstance(sample.distance, MidRanks):
        distance: Distance = sample.distance.at(totals)
        disagreement = distance.within(sample.profiles) * sample.per_pair
    else:
        distance, disagreement = sample.distance, sample.disagreement
    observed = sample.by_group(frequency * disagreement)
    if padding is not None:
        observed = observed + padding.per_distance * distance.row_sums.sum(-1)
    size = totals.sum(-1)
    totals /= np.where(size > 0, size, 1)[..., None]
    expected, slope = sample.chance.expected(distance, totals, sample.panels)
    expected = expected + np.zeros_like(weight)
    return AgreementFit(
        sample, frequency, distance, disagreement, weight, size, totals, observed / weight, expected, slope
    )


def quiet() -> np.errstate:
    """Let an undefined group's 0/0 be NaN, to be reported by the caller."""
    return np.errstate(divide="ignore", invalid="ignore")
