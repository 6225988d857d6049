"""The bootstrap and the cluster jackknife, for statistics that follow from totals over units."""

from collections.abc import Iterator

import numpy as np

from coincide.arrays import Floats, Ints, row_blocks
from coincide.stats.anova import Values
from coincide.stats.special import t_inflation

MOST_DRAWN = 2000  # more units or clusters than this are resampled in as many random pools


def pooled(clusters: Ints, most: int, seed: int) -> tuple[Ints, int]:
    """Each unit's pool, and the number of pools. Clusters are dealt at random into `most` pools if there are more."""
    count = int(clusters.max()) + 1
    if count <= most:
        return clusters, count
    return (np.random.default_rng(seed).permutation(count) % most)[clusters], most


def draws(count: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Batches of resamples × count: how often each of `count` things is drawn, with replacement."""
    rng = np.random.default_rng([seed, 1])
    for batch in row_blocks(resamples, count):
        rows = len(range(resamples)[batch])
        drawn = rng.integers(count, size=(rows, count)) + count * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=rows * count).reshape(rows, count).astype(np.float64)


def percentiles(values: Floats, level: float) -> tuple[float, float]:
    """The bootstrap's percentile limits. They are values that occurred, so an infinite one stays infinite."""
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], method="inverted_cdf")
    return float(low), float(high)


def jackknife_variance(left_out: Floats) -> Values:
    """The variance of a statistic, from its values (on the last axis) with each cluster left out in turn."""
    with np.errstate(invalid="ignore"):
        return (left_out.shape[-1] - 1) * left_out.var(-1)


def clustered_df(df: float, mean_square: float, left_out: Floats, level: float) -> float:
    """The degrees of freedom of a mean square that varies as much as the jackknife finds: from 1 to `df`.

    The variance is raised by (t/z)², because it is itself estimated from few clusters.
    """
    if mean_square == 0:
        return df
    variance = t_inflation((1 - level) / 2, len(left_out) - 1) * jackknife_variance(left_out / mean_square)
    return float(max(2 / max(variance, 2 / df), 1)) if np.isfinite(variance) else 1.0
