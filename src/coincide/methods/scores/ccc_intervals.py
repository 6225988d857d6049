"""The intervals that were asked for around concordance, the bias and the limits of agreement."""

import math

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.messages import counted
from coincide.methods.scores.ccc_working import Agreement
from coincide.methods.scores.intervals import Draws, Uncertainty, interval, no_interval
from coincide.options.scores import CCCOptions
from coincide.results import Interval
from coincide.stats import concordance as lin
from coincide.stats import nested_differences
from coincide.stats.anova import Values
from coincide.stats.concordance import Pair
from coincide.stats.nested_differences import Clusters
from coincide.stats.score_resampling import jackknife_variance
from coincide.stats.special import t_quantile


def independent_limits(pair: Pair, options: CCCOptions) -> tuple[Values, Values, Values]:
    """The standard error and limits of concordance over independent units."""
    df = None if options.ci == "classic" else pair.anova.n - 2
    return lin.z_limits(lin.concordance(pair.anova), lin.lin_variance(pair), df, options.confidence)


def uncertainty(pair: Pair, terms: Floats, origin: Floats, pools: Draws | None, options: CCCOptions) -> Uncertainty:
    """Around concordance. `terms` are the units' `pair_terms` from `origin`; `pools` are needed to resample them."""
    if options.ci == "none":
        return no_interval(options)
    if pools is None:
        se, low, high = independent_limits(pair, options)
        method = "Lin's z interval" + ("" if options.ci == "classic" else ", with Student's t")
        return Uncertainty(interval(low, high, options, method), float(se))
    if options.ci == "bootstrap":
        return pools.bootstrap(lin.concordance(Pair.of(pools.resampled(terms), origin).anova))
    return _clustered(pair, Pair.of(pools.left_out(terms), origin), pools, options)


def _clustered(pair: Pair, left_out: Pair, pools: Draws, options: CCCOptions) -> Uncertainty:
    """The variance is the jackknife's, but never less than that of independent units."""
    rho, variance = lin.concordance(pair.anova), lin.lin_variance(pair)
    if abs(rho) < 1:
        jackknife = jackknife_variance(lin.fisher_z(lin.concordance(left_out.anova)))
        variance = max(variance, np.nan_to_num(jackknife, nan=np.inf, posinf=np.inf))
    se, low, high = lin.z_limits(rho, variance, min(pools.count - 1, pair.anova.n - 2), options.confidence)
    note = "The interval of concordance allows for clusters by Coincide's own method, checked by simulation only."
    ci = interval(low, high, options, f"Lin's z interval, with a jackknife over {pools.describe()}")
    return Uncertainty(ci, float(se) if np.isfinite(se) else None, [note])


def independent_agreement(
    pair: Pair, terms: Floats, origin: Floats, pools: Draws | None, options: CCCOptions
) -> Agreement:
    """The bias and the limits of agreement of independent units."""
    n, bias, sd = pair.anova.n, float(pair.bias), float(pair.sd)
    if pools is None:
        return Agreement(bias, sd, *_intervals(bias, sd**2 / n, [(sd**2, n - 1)], options))
    resampled = Pair.of(pools.resampled(terms), origin)
    return Agreement(bias, sd, *_percentiles(resampled.bias, resampled.sd, pools))


def nested_agreement(differences: Floats, clusters: Ints, pools: Draws | None, options: CCCOptions) -> Agreement:
    """The same where each cluster has its own bias. `pools` is None if no interval was asked for."""
    summary = Clusters.of(differences, clusters, np.zeros_like(clusters) if pools is None else pools.pool)
    found = nested_differences.fit(summary, summary.totals.sum(-1))
    if pools is not None and options.ci == "bootstrap":
        resampled = nested_differences.fit(summary, pools.resampled_pools(summary.totals))
        intervals = _percentiles(resampled.bias, resampled.sd, pools)
    else:
        over = f", over {counted(int(found.n_clusters), 'cluster')}"
        intervals = _intervals(found.bias, found.bias_variance, found.variance_parts(), options, over)
    return Agreement(float(found.bias), float(found.sd), *intervals, nested=found)


def _intervals(
    bias: float, bias_variance: float, parts: list[tuple[float, float]], options: CCCOptions, over: str = ""
) -> tuple[Interval, Interval, Interval]:
    """Around the bias and each limit. The bias has the degrees of freedom of the first of the variance's `parts`."""
    if options.ci == "none":
        nothing = no_interval(options).ci
        return nothing, nothing, nothing
    level, df, sd = options.confidence, parts[0][1], math.sqrt(sum(variance for variance, _ in parts))
    lower, upper = lin.limits_of_agreement(bias, sd)
    margin = float(t_quantile((1 + level) / 2, df)) * math.sqrt(bias_variance)
    if options.ci == "classic":
        inward = outward = lin.classic_margin(sd, int(df) + 1, level)
        method = "Bland and Altman's approximation"
    else:
        inward, outward = lin.recovered_margins(margin, parts, level)
        method = "variance recovery (MOVER)" + over
    return (
        interval(bias - margin, bias + margin, options, "Student's t" + over),
        interval(lower - outward, lower + inward, options, method),
        interval(upper - inward, upper + outward, options, method),
    )


def _percentiles(bias: Floats, sd: Floats, pools: Draws) -> tuple[Interval, Interval, Interval]:
    """Around the bias and each limit, from their resampled values."""
    middle, lower, upper = (pools.bootstrap(values).ci for values in (bias, *lin.limits_of_agreement(bias, sd)))
    return middle, lower, upper
