"""The working behind concordance and the limits of agreement."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.scores import Scores
from coincide.methods.scores.diagnostics import ScoreDiagnostics, diagnose
from coincide.results import Control, Exclusion, Interval, Working
from coincide.stats.concordance import Pair, concordance, limits_of_agreement, lin_variance, z_limits
from coincide.stats.nested_differences import Nested


@dataclass(frozen=True)
class Agreement:
    """The differences' bias and standard deviation, with the intervals of the bias and the limits of agreement."""

    bias: float
    sd: float
    bias_ci: Interval
    lower_ci: Interval
    upper_ci: Interval
    nested: Nested | None = None


@dataclass(frozen=True, repr=False, eq=False)
class CCCWorking(Working):
    """`matrix` holds the two scores of the units at positions `used`. A difference is first minus second."""

    scores: Scores
    used: Ints
    matrix: Floats
    pair: Pair
    agreement: Agreement

    @property
    def observer_means(self) -> list[float]:
        return list(self.pair.anova.rater_means.tolist())

    @property
    def variances(self) -> list[float]:
        """Each observer's, with divisor n."""
        return [float(variance) for variance in self.pair.moments()[:2]]

    @property
    def covariance(self) -> float:
        """With divisor n."""
        return float(self.pair.moments()[2])

    @property
    def pearson(self) -> float | None:
        """How near the points lie to some straight line. None if an observer's scores do not vary."""
        scale = math.sqrt(math.prod(self.variances))
        return max(-1, min(1, self.covariance / scale)) if scale else None

    @property
    def bias_correction(self) -> float:
        """How near that line lies to the line of equality. Concordance is this times `pearson`."""
        return 2 * math.sqrt(math.prod(self.variances)) / (sum(self.variances) + self.mean_difference**2)

    @property
    def mean_difference(self) -> float:
        """Over all units alike, as concordance takes it."""
        return float(self.pair.bias)

    @property
    def bias(self) -> float:
        """The mean difference. With clusters, it is the mean of their own, each weighted by its precision."""
        return self.agreement.bias

    @property
    def sd_differences(self) -> float:
        """With divisor n − 1. With clusters, its square is the sum of those of `sd_between` and `sd_within`."""
        return self.agreement.sd

    @property
    def sd_between(self) -> float | None:
        """The standard deviation of the clusters' own biases."""
        return None if self.agreement.nested is None else math.sqrt(self.agreement.nested.between)

    @property
    def sd_within(self) -> float | None:
        """The standard deviation of the differences within a cluster."""
        return None if self.agreement.nested is None else math.sqrt(self.agreement.nested.within)

    @property
    def lower_limit(self) -> float:
        """The limits of agreement hold 95% of normal differences, whatever the confidence level."""
        return float(limits_of_agreement(self.bias, self.sd_differences)[0])

    @property
    def upper_limit(self) -> float:
        return float(limits_of_agreement(self.bias, self.sd_differences)[1])

    @property
    def bias_ci(self) -> Interval:
        return self.agreement.bias_ci

    @property
    def lower_limit_ci(self) -> Interval:
        return self.agreement.lower_ci

    @property
    def upper_limit_ci(self) -> Interval:
        return self.agreement.upper_ci

    @cached_property
    def unit_means(self) -> list[float]:
        """Across the Bland-Altman plot, for each unit used."""
        return list(self.matrix.mean(1).tolist())

    @cached_property
    def differences(self) -> list[float]:
        """Up the Bland-Altman plot, for each unit used."""
        return list(self._gaps().tolist())

    @property
    def n_outside(self) -> int:
        """The units whose difference lies outside the limits of agreement."""
        if not self.sd_differences:
            return 0
        gaps = self._gaps()
        return int(((gaps < self.lower_limit) | (gaps > self.upper_limit)).sum())

    def _gaps(self) -> Floats:
        return self.matrix[:, 0] - self.matrix[:, 1]

    def textbook_interval(self, level: float) -> Interval:
        _, low, high = z_limits(concordance(self.pair.anova), lin_variance(self.pair), None, level)
        method = "Lin's z interval, as he corrected it in 2000"
        return Interval.of(low, high, level, method + (", with no regard to clusters" if self.scores.clusters else ""))

    def sizes(self) -> dict[str, int]:
        moments = ["observer_means", "variances", "covariance", "pearson", "bias_correction", "mean_difference"]
        spread = ["sd_differences", "sd_between", "sd_within"]
        limits = [name + part for name in ("bias", "lower_limit", "upper_limit") for part in ("", "_ci")]
        points = dict.fromkeys(["unit_means", "differences"], len(self.used))
        return dict.fromkeys([*moments, *spread, *limits, "n_outside"], 1) | points

    def excluded(self, most: int | None = None) -> list[Exclusion]:
        counts = self.scores.per_unit
        return [
            Exclusion(self.scores.units[i], "scored by one observer only" if counts[i] else "no score")
            for i in (counts < 2).nonzero()[0][:most]
        ]

    def controls(self) -> list[Control]:
        total = sum(self.variances) + self.mean_difference**2
        direct, estimate = 1 - float((self._gaps() ** 2).mean()) / total, float(concordance(self.pair.anova))
        filled, n = int(np.isfinite(self.matrix).sum()), int(self.pair.anova.n)
        return [
            Control("Every unit used has both scores", filled == 2 * n, f"{filled:,} scores for {n:,} units"),
            Control(
                "The squared differences give the same coefficient",
                abs(direct - estimate) <= 1e-8 + self.pair.anova.mean_squares().blur,
                f"1 − mean squared difference / denominator is {direct:.10g}, and the estimate is {estimate:.10g}",
            ),
        ]

    def diagnostics(self) -> ScoreDiagnostics:
        return diagnose(self.scores)
