"""The intervals that were asked for around concordance, the bias and the limits of agreement."""

import math

import numpy as np

from coincide.arrays import Floats, Ints
from coincide.options.scores import CCCOptions
from coincide.stats import concordance as lin
from coincide.stats.anova import Values
from coincide.stats.concordance import Pair
from coincide.stats.score_resampling import clustered_df, jackknife_variance, percentiles
from coincide.stats.special import t_quantile
from coincide.worksheets.ccc_working import AgreementIntervals
from coincide.worksheets.score_intervals import Draws, Uncertainty, interval, no_interval


def independent_limits(pair: Pair, options: CCCOptions) -> tuple[Values, Values, Values]:
    """The standard error and limits of concordance over independent units."""
    df = None if options.ci == "classic" else pair.anova.n - 2
    return lin.z_limits(lin.concordance(pair.anova), lin.lin_variance(pair), df, options.confidence)


def uncertainty(
    pair: Pair, terms: Floats, origin: Floats, clusters: Ints | None, options: CCCOptions
) -> tuple[Uncertainty, AgreementIntervals]:
    """`terms` are the units' `pair_terms`, measured from `origin`."""
    n = terms.shape[1]
    if options.ci == "none":
        nothing = no_interval(options)
        return nothing, AgreementIntervals(nothing.ci, nothing.ci, nothing.ci)
    if options.ci == "bootstrap":
        pools = Draws.of(n, clusters, options)
        return _bootstrap(Pair.of(pools.resampled(terms), origin), pools)
    if clusters is not None:
        pools = Draws.of(n, clusters, options)
        return _clustered(pair, Pair.of(pools.left_out(terms), origin), pools, options)
    se, low, high = independent_limits(pair, options)
    method = "Lin's z interval" + ("" if options.ci == "classic" else ", with Student's t")
    around = Uncertainty(interval(low, high, options, method), float(se))
    return around, _agreement(pair, pair.sd**2 / n, n - 1, n - 1, options)


def _agreement(
    pair: Pair, bias_variance: float, df_bias: int, df_sd: float, options: CCCOptions, over: str = ""
) -> AgreementIntervals:
    level, (lower, upper) = options.confidence, pair.limits
    margin = float(t_quantile((1 + level) / 2, df_bias)) * math.sqrt(bias_variance)
    if options.ci == "classic":
        inward = outward = lin.classic_margin(pair.sd, pair.anova.n, level)
        method = "Bland and Altman's approximation"
    else:
        inward, outward = lin.recovered_margins(margin, pair.sd, df_sd, level)
        method = "variance recovery (MOVER)" + over
    return AgreementIntervals(
        interval(pair.bias - margin, pair.bias + margin, options, "Student's t" + over),
        interval(lower - outward, lower + inward, options, method),
        interval(upper - inward, upper + outward, options, method),
    )


def _clustered(pair: Pair, left_out: Pair, pools: Draws, options: CCCOptions) -> tuple[Uncertainty, AgreementIntervals]:
    """Each variance is the jackknife's, but never less than that of independent units."""
    n, df, over = pair.anova.n, pools.count - 1, f", with a jackknife over {pools.describe()}"
    rho, variance = lin.concordance(pair.anova), lin.lin_variance(pair)
    if abs(rho) < 1:
        jackknife = jackknife_variance(lin.fisher_z(lin.concordance(left_out.anova)))
        variance = max(variance, np.nan_to_num(jackknife, nan=np.inf, posinf=np.inf))
    se, low, high = lin.z_limits(rho, variance, min(df, n - 2), options.confidence)
    note = "The intervals allow for clusters by Coincide's own method, checked by simulation only."
    around = Uncertainty(
        interval(low, high, options, "Lin's z interval" + over), float(se) if np.isfinite(se) else None, [note]
    )
    bias_variance = max(jackknife_variance(left_out.bias), pair.sd**2 / n)
    df_sd = clustered_df(n - 1, pair.sd**2, left_out.sd**2, options.confidence)
    return around, _agreement(pair, bias_variance, df, df_sd, options, over)


def _bootstrap(resampled: Pair, pools: Draws) -> tuple[Uncertainty, AgreementIntervals]:
    around, options = pools.bootstrap(lin.concordance(resampled.anova)), pools.options
    parts = (
        interval(*percentiles(values[~np.isnan(values)], options.confidence), options, around.ci.method)
        for values in (resampled.bias, *resampled.limits)
    )
    return around, AgreementIntervals(*parts)
