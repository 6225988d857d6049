"""Lin's concordance correlation, and Bland and Altman's limits of agreement, for two observers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coincide.arrays import Floats
from coincide.stats.anova import Anova, Values, from_totals, resolved, target_terms
from coincide.stats.special import chi2_upper_quantile, normal_quantile, t_quantile

REACH = 1.959963984540054  # standard deviations that hold 95% of normal differences


@dataclass(frozen=True)
class Pair:
    """Two observers' scores in brief. `tilt` is the covariance of each unit's mean with half its difference."""

    anova: Anova
    bias: Values
    tilt: Values

    @classmethod
    def of(cls, totals: Floats, origin: Floats) -> "Pair":
        """From totals of `pair_terms`."""
        n, level, half, product = totals[0], totals[1], totals[4], totals[-1]
        bias = origin[0] - origin[1] + 2 * half / n
        return cls(from_totals(totals[:-1], origin), bias, product / n - level * half / n**2)

    @property
    def sd(self) -> Values:
        """The standard deviation of the differences, with divisor n − 1."""
        return np.sqrt(2 * self.anova.mean_squares().error)

    def moments(self) -> tuple[Values, Values, Values]:
        """The two variances and the covariance, with divisor n."""
        means, halves = self.anova.ss_targets / (2 * self.anova.n), self.anova.ss_error / (2 * self.anova.n)
        first, second = (means + halves + sign * 2 * self.tilt for sign in (1, -1))
        noise = self.anova.mean_squares().blur * (means + halves)
        return first * (first > noise), second * (second > noise), means - halves


def limits_of_agreement(bias: Values, sd: Values) -> tuple[Values, Values]:
    """The lower and upper limit that hold 95% of normal differences."""
    return bias - REACH * sd, bias + REACH * sd


def pair_terms(matrix: Floats, origin: Floats) -> Floats:
    """`target_terms`, and one more for the tilt."""
    terms = target_terms(matrix, origin)
    return np.vstack([terms, terms[1] * terms[4]])


def concordance(anova: Anova) -> Values:
    """2·covariance / (both variances + the squared bias), from the sums of squares. NaN where no score differs."""
    total = anova.ss_targets + anova.ss_error + 2 * anova.ss_raters
    return (anova.ss_targets - anova.ss_error) / np.where(resolved(anova.size, anova.spread), total, np.nan)


def fisher_z(rho: Values) -> Values:
    """The scale on which a correlation is nearest to normal. Infinite at ±1."""
    with np.errstate(divide="ignore"):
        return np.arctanh(rho)


def lin_variance(pair: Pair) -> Values:
    """The variance of Fisher's z of the concordance (Lin, as corrected in 2000), arranged not to divide by r."""
    rho, (first, second, covariance) = concordance(pair.anova), pair.moments()
    total = first + second + pair.bias**2
    scatter, shift, room = 4 * (first * second - covariance**2) / total**2, 2 * pair.bias**2 / total, 1 - rho**2
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = scatter / room + rho**2 * shift * (2 * (1 - rho) - shift / 2) / room**2
        return np.where(room > 0, np.maximum(variance, 0), 0) / (pair.anova.n - 2)


def z_limits(rho: Values, variance: Values, df: Values | None, level: float) -> tuple[Values, Values, Values]:
    """The standard error and limits, from the variance of Fisher's z. Student's t is used if `df` is given."""
    upper = (1 + level) / 2
    margin = np.sqrt(variance) * (normal_quantile(upper) if df is None else t_quantile(upper, df))
    return np.sqrt(variance) * (1 - rho**2), np.tanh(fisher_z(rho) - margin), np.tanh(fisher_z(rho) + margin)


def recovered_margins(bias_margin: float, parts: Sequence[tuple[float, float]], level: float) -> tuple[float, float]:
    """How far a limit of agreement's interval reaches toward the bias, and away from it.

    The differences' variance is a sum of `parts`, each given with its degrees of freedom. Their margins are added in
    squares, and so are those of the bias and of the standard deviation (the MOVER method).
    """
    tail, (variances, df) = (1 - level) / 2, np.array(parts).T
    down, up = (np.hypot.reduce(variances * (df / chi2_upper_quantile(p, df) - 1), initial=0) for p in (tail, 1 - tail))
    total = variances.sum()
    inward, outward = np.hypot(bias_margin, REACH * (np.sqrt([total - down, total + up]) - np.sqrt(total)))
    return float(inward), float(outward)


def classic_margin(sd: float, n: int, level: float) -> float:
    """Bland and Altman's symmetric margin around a limit of agreement."""
    return float(t_quantile((1 + level) / 2, n - 1) * sd * np.sqrt(1 / n + REACH**2 / (2 * (n - 1))))
