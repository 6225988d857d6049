"""Two observers' differences when units lie in clusters: each cluster has its own bias, and its units scatter about it.

This is the model of Bland and Altman (1999, 2007) for repeated measurements of a value that varies. It is fitted by
restricted maximum likelihood (REML). Clusters of one size enter only through their totals, which add up over resamples.
"""

from dataclasses import dataclass

import numpy as np

from coincide.arrays import Floats, Ints, renumber, sum_by
from coincide.stats.anova import Values

RATIOS = np.concatenate([[0.0], np.exp(np.arange(-8.0, 46.0))])  # between over within variance: where the search starts
HALVINGS = 40
LEAST_WITHIN = 1e-13  # share of the squares taken to lie within clusters, so that the likelihood has a peak


@dataclass(frozen=True)
class Clusters:
    """`totals[:, s, p]` is of the clusters of `sizes[s]` units in pool p.

    Its rows are their number, their means' sum and sum of squares about `center`, and the squares within them.
    """

    sizes: Floats
    center: float
    totals: Floats

    @classmethod
    def of(cls, differences: Floats, clusters: Ints, pool: Ints) -> "Clusters":
        """Each unit has a difference, a cluster, and a pool that holds all of that cluster."""
        cluster = renumber(clusters, int(clusters.max()) + 1)[1]
        size, center, n_pools = np.bincount(cluster), float(differences.mean()), int(pool.max()) + 1
        means = np.bincount(cluster, differences - center) / size
        within = np.bincount(cluster, (differences - center - means[cluster]) ** 2)
        sizes, kind = renumber(size, int(size.max()) + 1)
        place = np.empty(len(size), np.int64)
        place[cluster] = kind[cluster] * np.int64(n_pools) + pool
        totals = sum_by(place, np.array([np.ones(len(size)), means, means**2, within]), len(sizes) * n_pools)
        return cls(sizes.astype(np.float64), center, totals.reshape(4, len(sizes), n_pools))


@dataclass(frozen=True)
class Nested:
    """The bias and its variance, and the variances between and within clusters. `size` is their harmonic mean size."""

    bias: Values
    bias_variance: Values
    between: Values
    within: Values
    n_clusters: Values
    n_units: Values
    size: Values

    @property
    def sd(self) -> Values:
        """The standard deviation of one difference, in a new cluster."""
        return np.sqrt(self.between + self.within)

    def variance_parts(self) -> list[tuple[float, float]]:
        """That variance as two independent parts, each with its degrees of freedom (Zou 2013)."""
        return [
            (self.between + self.within / self.size, self.n_clusters - 1),
            (self.within * (1 - 1 / self.size), max(self.n_units - self.n_clusters, 1)),
        ]


def fit(clusters: Clusters, totals: Floats) -> Nested:
    """The fit to totals over two clusters or more, shaped [4, sizes]; or one fit each, if they are [4, sizes, fits]."""
    (count, first, second, scatter), size = totals, clusters.sizes.reshape(-1, *[1] * (totals.ndim - 2))
    n, n_clusters = (size * count).sum(0), count.sum(0)
    repeats = n > n_clusters  # without any, the two variances cannot be told apart
    scatter = np.maximum(scatter.sum(0), LEAST_WITHIN * (size * second).sum(0))

    def at(ratio: Values) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        """The bias, its weight, the weighted squares, and the deviance with its slope."""
        weight = size / (1 + size * ratio)
        total = (weight * count).sum(0)
        bias = (weight * first).sum(0) / total
        apart = np.maximum(second - 2 * bias * first + bias**2 * count, 0)
        squares = scatter + (weight * apart).sum(0)
        deviance = (n - 1) * np.log(squares) + (count * np.log1p(size * ratio)).sum(0) + np.log(total)
        slope = total - (weight**2 * (count / total + (n - 1) * apart / squares)).sum(0)
        return bias, total, squares, deviance, slope

    with np.errstate(divide="ignore", invalid="ignore"):  # all differences may be equal
        best = np.argmin([at(ratio)[3] for ratio in RATIOS], axis=0) * repeats
        low, high = RATIOS[np.maximum(best - 1, 0)], RATIOS[np.minimum(best + 1, len(RATIOS) - 1)]
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            falling = (at(middle)[4] < 0) & repeats
            low, high = np.where(falling, middle, low), np.where(falling, high, middle)
        bias, total, squares, _, _ = at(low)
    within, harmonic = squares / (n - 1), n_clusters / (count / size).sum(0)
    return Nested(clusters.center + bias, within / total, within * low, within, n_clusters, n, harmonic)
