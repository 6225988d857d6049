"""The two-way analysis of variance of a complete targets × raters matrix.

Each formula takes numbers, or arrays with one entry per group, resample or simulated study.
"""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from coincide.arrays import Floats, row_blocks

Values: TypeAlias = Any  # a float, or an array of them

ROUNDING = 4 * float(np.finfo(float).eps)  # the error that storing and centering leave in a score, over its size
FINEST = 1e-12  # scores that differ by less than this share of their size keep under four digits of the difference
SMALLEST, LARGEST = 1e-60, 1e60  # sizes of score whose fourth powers are safe


@dataclass(frozen=True)
class MeanSquares:
    """Mean squares with their degrees of freedom, for `n` scores per rater and `k` per target.

    They estimate σ²e + k·σ²t, σ²e + n·σ²r and σ²e. `blur` is their relative error from rounding.
    """

    n: Values
    k: Values
    targets: Values
    raters: Values
    error: Values
    df_targets: Values
    df_raters: Values
    df_error: Values
    blur: Values = FINEST

    def one_way(self) -> "MeanSquares":
        """With the raters' differences counted as error."""
        df = self.df_raters + self.df_error
        within = (self.raters * self.df_raters + self.error * self.df_error) / df
        return replace(self, raters=within, error=within, df_raters=0, df_error=df)


@dataclass(frozen=True)
class Anova:
    """All that the estimate, its test and its default interval need of the data. Raters are on the first axis."""

    n: Values
    k: int
    ss_targets: Values
    ss_raters: Values
    ss_error: Values
    rater_means: Floats

    @property
    def grand_mean(self) -> Values:
        """The mean of all scores."""
        return self.rater_means.sum(0) / self.k

    @property
    def spread(self) -> Values:
        """The scores' root mean square distance from the grand mean."""
        return np.sqrt((self.ss_targets + self.ss_raters + self.ss_error) / (self.n * self.k))

    @property
    def size(self) -> Values:
        """How large the scores are."""
        return abs(self.grand_mean) + self.spread

    def mean_squares(self) -> MeanSquares:
        """The mean squares. One that rounding alone could have made is zero."""
        n, k, size = self.n, self.k, self.size
        df = n - 1, k - 1, (n - 1) * (k - 1)
        noise = n * k * (ROUNDING * size) ** 2
        sums = self.ss_targets, self.ss_raters, self.ss_error
        with np.errstate(divide="ignore", invalid="ignore"):
            targets, raters, error = (ss * (ss > noise) / np.float64(d) for ss, d in zip(sums, df, strict=True))
            blur = np.fmin(FINEST + ROUNDING * size / self.spread, 1)
        return MeanSquares(n, k, targets, raters, error, *df, blur)


def resolved(size: Values, spread: Values) -> Values:
    """Whether scores of this size and spread differ by enough, and are of a size, to compute with."""
    return (spread > FINEST * size) & (size > SMALLEST) & (size < LARGEST)


def _centered(matrix: Floats, origin: Floats) -> tuple[Floats, Floats]:
    """Target means, and raters × targets deviations from them, after taking `origin` from each rater's scores."""
    deviations = np.subtract(matrix.T, origin, order="C" if matrix.shape[1] < 32 else "K")
    means = deviations.sum(0)
    means /= len(deviations)
    deviations -= means
    return means, deviations


def target_terms(matrix: Floats, origin: Floats) -> Floats:
    """(4 + raters) × targets terms, whose totals over any choice of targets give its analysis.

    `origin` is one target's scores as a column, or one such column per target. Measuring from it keeps precision.
    """
    means, deviations = _centered(matrix, origin)
    return np.vstack([np.ones(len(means)), means, means**2, np.einsum("ji,ji->i", deviations, deviations), deviations])


def from_totals(totals: Floats, origin: Floats) -> Anova:
    """The analysis from totals of `target_terms`. `origin` broadcasts against the raters' totals."""
    (n, level, squares, within), drift, k = totals[:4], totals[4:], len(origin)
    anchor = origin - origin[0]
    offsets = anchor - anchor.sum(0) / k + drift / n
    between, residual = squares - level**2 / n, within - (drift**2).sum(0) / n
    return Anova(
        n=n,
        k=k,
        ss_targets=k * between * (between > ROUNDING * squares),
        ss_raters=n * (offsets**2).sum(0),
        ss_error=residual * (residual > ROUNDING * within),
        rater_means=origin + (level + drift) / n,
    )


def two_way(matrix: Floats) -> Anova:
    """The analysis of one matrix, in a single pass. Scores too large to square give values that are not `resolved`."""
    n, k = matrix.shape
    totals = np.zeros(4 + k)
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in row_blocks(n, k):
            means, deviations = _centered(matrix[rows], matrix[:1].T)
            flat = deviations.ravel("K")
            totals[:4] += len(means), means.sum(), np.einsum("i,i", means, means), np.einsum("i,i", flat, flat)
            totals[4:] += deviations.sum(1)
        return from_totals(totals, matrix[0])


def without_each_rater(matrix: Floats) -> Anova:
    """The analyses with one rater left out in turn, at the cost of one. It needs three raters."""
    n, k = matrix.shape
    whole = two_way(matrix)
    means, residuals = _centered(matrix, matrix[:1].T)
    residuals -= residuals.mean(1, keepdims=True)
    offsets, share = whole.rater_means - whole.grand_mean, k / (k - 1)
    error = whole.ss_error - share * (residuals**2).sum(1)
    return Anova(
        n=n,
        k=k - 1,
        ss_targets=(k - 1) * ((means - means.mean() - residuals / (k - 1)) ** 2).sum(1),
        ss_raters=np.maximum(n * ((offsets**2).sum() - share * offsets**2), 0),
        ss_error=error * (error > FINEST * whole.ss_error),
        rater_means=np.broadcast_to(whole.rater_means, (k, k))[~np.eye(k, dtype=bool)].reshape(k, k - 1).T,
    )
