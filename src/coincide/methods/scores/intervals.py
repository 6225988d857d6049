"""What the intervals of the ICC and of concordance share: clusters, the bootstrap, and how they are reported."""

from dataclasses import dataclass, field

import numpy as np

from coincide.arrays import Floats, Ints, renumber, sum_by
from coincide.messages import Refusal, counted
from coincide.methods.scores.checks import require_clusters
from coincide.options.scores import DEFAULT_INTERVAL, ScoreOptions
from coincide.results import Interval
from coincide.stats.score_resampling import MOST_DRAWN, draws, percentiles, pooled

FEW_DRAWN = 50


@dataclass(frozen=True)
class Uncertainty:
    """An interval, the standard error if its method has one, and what a reader should know of them."""

    ci: Interval
    se: float | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def all_notes(self) -> list[str]:
        """The notes, after one that names the method."""
        return self.notes if self.ci.method == "none" else [f"The interval's method: {self.ci.method}.", *self.notes]


def interval(low: float, high: float, options: ScoreOptions, method: str) -> Interval:
    """At the level that was asked for."""
    return Interval.of(low, high, options.confidence, method)


def no_interval(options: ScoreOptions) -> Uncertainty:
    """What stands in when no interval was asked for."""
    return Uncertainty(Interval(None, None, options.confidence, "none"))


@dataclass(frozen=True)
class Draws:
    """The things taken to be independent, units or clusters, in `count` pools. Unit i is in `pool[i]`."""

    pool: Ints
    count: int
    independent: int
    noun: str
    options: ScoreOptions

    @classmethod
    def of(cls, units: int, clusters: Ints | None, options: ScoreOptions, most: int = MOST_DRAWN) -> "Draws":
        """A pool for each cluster, or each unit without `clusters`; random pools when there are over `most`."""
        codes = np.arange(units) if clusters is None else renumber(clusters, int(clusters.max()) + 1)[1]
        independent = int(codes.max()) + 1
        require_clusters(independent)
        return cls(*pooled(codes, most, options.seed), independent, "unit" if clusters is None else "cluster", options)

    def left_out(self, terms: Floats) -> Floats:
        """Terms × pools: the totals of per-unit terms with each pool left out."""
        pools = sum_by(self.pool, terms, self.count)
        return np.asarray(pools.sum(1, keepdims=True) - pools)

    def resampled(self, terms: Floats) -> Floats:
        """Terms × resamples: the totals of per-unit terms in each bootstrap resample."""
        return self.resampled_pools(sum_by(self.pool, terms, self.count))

    def resampled_pools(self, totals: Floats) -> Floats:
        """The same from totals by pool, which is their last axis."""
        batches = draws(self.count, self.options.resamples, self.options.seed)
        return np.concatenate([totals @ times.T for times in batches], -1)

    def describe(self) -> str:
        """As in '12 clusters'."""
        pools = f" in {self.count:,} random pools" if self.count < self.independent else ""
        return counted(self.independent, self.noun) + pools

    def bootstrap(self, values: Floats) -> Uncertainty:
        """The percentile interval of a statistic's resampled values, which are NaN where it was undefined."""
        options, kept = self.options, values[~np.isnan(values)]
        if 2 * len(kept) < len(values):
            raise Refusal(
                "The coefficient is undefined in most bootstrap resamples.",
                remedies=[DEFAULT_INTERVAL],
                kind="interval",
            )
        notes = []
        if len(kept) < len(values):
            notes.append(f"The coefficient is undefined in {counted(len(values) - len(kept), 'resample')}, left out.")
        if self.independent < FEW_DRAWN:
            notes.append(f"With {self.describe()}, a bootstrap interval tends to be too narrow.")
        method = f"percentile bootstrap over {self.describe()}, {options.resamples:,} resamples, seed {options.seed}"
        se = float(kept.std(ddof=1)) if np.isfinite(kept).all() else None
        return Uncertainty(interval(*percentiles(kept, options.confidence), options, method), se, notes)
