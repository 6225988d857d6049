"""The interval that was asked for around an intraclass correlation, and whom it speaks of."""

from dataclasses import replace

import numpy as np

from coincide.arrays import Floats, renumber
from coincide.messages import Refusal, mention
from coincide.methods.scores.icc_reml import REMLWorking
from coincide.methods.scores.icc_working import ICCWorking
from coincide.methods.scores.intervals import Draws, Uncertainty, interval, no_interval
from coincide.options.scores import DEFAULT_INTERVAL, ICCOptions
from coincide.stats import icc
from coincide.stats.anova import MeanSquares, from_totals, target_terms
from coincide.stats.icc_intervals import limits, with_fixed_raters
from coincide.stats.score_resampling import clustered_df, draws

MOST_LEFT_OUT = 20  # pools of clusters in the jackknife of a REML fit
MOST_RESAMPLED = 10**7  # resamples × scores, and a hundredth of resamples × levels³, in the bootstrap of a REML fit


def of_new_raters(options: ICCOptions) -> bool:
    """Whether the interval must allow for the raters' levels being a sample."""
    return options.ci == "calibrated" and options.raters == "random" and options.agreement == "absolute"


def of_fixed_levels(options: ICCOptions) -> bool:
    """Whether the raters' levels count as error, and the interval takes them as fixed."""
    return options.ci == "calibrated" and options.raters == "fixed" and options.agreement == "absolute"


def uncertainty(working: ICCWorking, options: ICCOptions) -> Uncertainty:
    """The interval of the declared form."""
    if options.ci == "none":
        return no_interval(options)
    if options.ci == "bootstrap":
        return _bootstrap(working, options)
    squares, method = working.squares, _method(working, options)
    if of_fixed_levels(options):
        squares = with_fixed_raters(squares)
    if working.scores.clusters is not None:
        squares, clusters = _clustered(working, squares, options)
        method += f", with degrees of freedom from a jackknife over {clusters}"
    low, high = limits(squares, working.form, working.k, options.confidence, new_raters=of_new_raters(options))
    if isinstance(working, REMLWorking):  # its variances cannot be negative
        low = max(low, 0)
    return Uncertainty(interval(low, high, options, method))


def _method(working: ICCWorking, options: ICCOptions) -> str:
    if of_new_raters(options):
        name = "modified large-sample, for other raters like these"
    elif working.one_way:
        name = "F-based, for raters drawn afresh for each target"
    elif of_fixed_levels(options):
        name = "F-based, with Coincide's degrees of freedom for fixed raters"
    elif working.form.kind == "A":
        name = "F-based (McGraw and Wong)"
    else:
        name = f"F-based, for {'these raters' if options.raters == 'fixed' else 'other raters like these'}"
    return name + (", on the equivalent complete design" if isinstance(working, REMLWorking) else "")


def _draws(working: ICCWorking, options: ICCOptions, **most: int) -> Draws:
    """Pools of the targets that have a score."""
    scored, clusters = working.scores.per_unit > 0, working.scores.clusters
    return Draws.of(int(scored.sum()), None if clusters is None else clusters.codes[scored], options, **most)


def _squares(working: ICCWorking, totals: Floats) -> MeanSquares:
    return working.form.view(from_totals(totals, working.scores.packed[:1].T).mean_squares())


def _terms(working: ICCWorking) -> Floats:
    return target_terms(working.scores.packed, working.scores.packed[:1].T)


def _clustered(working: ICCWorking, squares: MeanSquares, options: ICCOptions) -> tuple[MeanSquares, str]:
    """The mean squares with the degrees of freedom that the clusters leave them, and the clusters in words."""
    if isinstance(working, REMLWorking):
        pools = _draws(working, options, most=MOST_LEFT_OUT)
        pool = pools.pool[renumber(working.scores.entries.unit, len(working.scores.units))[1]]
        fits = [working.refit(pool != each) for each in range(pools.count)]
        error = np.array([fit.error if fit else np.nan for fit in fits])
        targets = error + squares.k * np.array([fit.targets if fit else np.nan for fit in fits])
        levels = np.array([fit.raters if fit else np.nan for fit in fits])
    else:
        pools = _draws(working, options)
        left_out = _squares(working, pools.left_out(_terms(working)))
        targets, error, levels = left_out.targets, left_out.error, icc.components(left_out)[1]
    if of_fixed_levels(options):
        df = clustered_df(squares.df_raters, squares.raters, error + squares.n * levels, options.confidence)
        squares = replace(squares, df_raters=df)
    return replace(
        squares,
        df_targets=clustered_df(squares.df_targets, squares.targets, targets, options.confidence),
        df_error=clustered_df(squares.df_error, squares.error, error, options.confidence),
    ), pools.describe()


def _bootstrap(working: ICCWorking, options: ICCOptions) -> Uncertainty:
    pools, single = _draws(working, options), icc.Form(working.form.kind)
    if isinstance(working, REMLWorking):
        values = _refitted(working, pools, single)
    else:
        values = icc.estimate(_squares(working, pools.resampled(_terms(working))), single, 1)
    return pools.bootstrap(icc.step_up(values, working.k) if working.form.average else values)


def _refitted(working: REMLWorking, pools: Draws, single: icc.Form) -> Floats:
    """The ICC of each resample, by a new fit in which a target drawn twice is two targets."""
    scores, options = working.scores, pools.options
    levels = 1 if working.one_way else min(len(scores.units), scores.n_columns)
    if options.resamples * max(scores.n_ratings, levels**3 / 100) > MOST_RESAMPLED:
        raise Refusal(
            f"A bootstrap with missing scores fits the model once per resample, and {options.resamples:,} fits to "
            f"{scores.n_ratings:,} scores would take too long. Give fewer " + mention("resamples") + ".",
            remedies=[DEFAULT_INTERVAL],
            kind="size",
        )
    unit = renumber(scores.entries.unit, len(scores.units))[1]
    values = []
    for batch in draws(pools.count, options.resamples, options.seed):
        for times in batch.astype(np.int64)[:, pools.pool]:
            copies = times[unit]
            chosen = np.repeat(np.arange(len(unit)), copies)
            copy = np.arange(len(chosen)) - (copies.cumsum() - copies)[chosen]
            fit = working.refit(chosen, (times.cumsum() - times)[unit[chosen]] + copy)
            values.append(icc.estimate(fit.squares, single, 1) if fit else np.nan)
    return np.array(values)
