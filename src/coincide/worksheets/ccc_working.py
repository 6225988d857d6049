"""The working behind concordance and the limits of agreement."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.data.scores import Scores
from coincide.results import Control, Exclusion, Interval, Working
from coincide.stats.concordance import Pair, concordance, lin_variance, z_limits
from coincide.worksheets.score_diagnostics import ScoreDiagnostics, diagnose


@dataclass(frozen=True)
class AgreementIntervals:
    """The intervals of the bias and of the two limits of agreement."""

    bias: Interval
    lower: Interval
    upper: Interval


@dataclass(frozen=True, repr=False, eq=False)
class CCCWorking(Working):
    """`matrix` holds the two scores of the units at positions `used`. A difference is first minus second."""

    scores: Scores
    used: Ints
    matrix: Floats
    pair: Pair
    intervals: AgreementIntervals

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
        return 2 * math.sqrt(math.prod(self.variances)) / (sum(self.variances) + self.bias**2)

    @property
    def bias(self) -> float:
        """The mean difference."""
        return float(self.pair.bias)

    @property
    def sd_differences(self) -> float:
        """With divisor n − 1."""
        return float(self.pair.sd)

    @property
    def lower_limit(self) -> float:
        """The limits of agreement hold 95% of normal differences, whatever the confidence level."""
        return float(self.pair.limits[0])

    @property
    def upper_limit(self) -> float:
        return float(self.pair.limits[1])

    @property
    def bias_ci(self) -> Interval:
        return self.intervals.bias

    @property
    def lower_limit_ci(self) -> Interval:
        return self.intervals.lower

    @property
    def upper_limit_ci(self) -> Interval:
        return self.intervals.upper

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
        moments = ["observer_means", "variances", "covariance", "pearson", "bias_correction", "sd_differences"]
        limits = [name + part for name in ("bias", "lower_limit", "upper_limit") for part in ("", "_ci")]
        points = dict.fromkeys(["unit_means", "differences"], len(self.used))
        return dict.fromkeys([*moments, *limits, "n_outside"], 1) | points

    def excluded(self, most: int | None = None) -> list[Exclusion]:
        counts = self.scores.per_unit
        return [
            Exclusion(self.scores.units[i], "scored by one observer only" if counts[i] else "no score")
            for i in (counts < 2).nonzero()[0][:most]
        ]

    def controls(self) -> list[Control]:
        total = sum(self.variances) + self.bias**2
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
