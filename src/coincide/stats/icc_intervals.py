"""Confidence limits for an intraclass correlation, from mean squares and their degrees of freedom."""

from dataclasses import replace

import numpy as np

from coincide.stats.anova import MeanSquares, Values
from coincide.stats.icc import Form, estimate, step_up
from coincide.stats.special import chi2_upper_quantile, f_quantile

HALVINGS = 50
MOST_RATIO = 1e9  # of the raters' mean square to the error's; past it their levels are as good as known


def limits(squares: MeanSquares, form: Form, averaged: Values, level: float, *, new_raters: bool) -> tuple[Values, ...]:
    """The lower and upper limit, extended if need be to hold the estimate. An unbounded limit is minus infinity."""
    single, tail = Form(form.kind), (1 - level) / 2
    point = estimate(squares, single, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        if new_raters and form.kind == "A":
            low, high = _modified_large_sample(squares, point, tail)
        else:
            low, high = _f_based(squares, single, point, tail)
    found = np.minimum(low, point), np.maximum(high, point)
    return tuple(step_up(limit, averaged) for limit in found) if form.average else found


def with_fixed_raters(squares: MeanSquares) -> MeanSquares:
    """With the degrees of freedom that the raters' mean square has when only error, and not who rates, can vary.

    It is then a noncentral chi-squared. These are the degrees of freedom of a central one with its mean and variance.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.minimum(np.fmax(np.divide(squares.raters, squares.error), 1), MOST_RATIO)
    return replace(squares, df_raters=squares.df_raters * ratio**2 / (2 * ratio - 1))


def _f_based(squares: MeanSquares, single: Form, point: Values, tail: float) -> tuple[Values, Values]:
    """Exact for the one-way and consistency forms; McGraw and Wong's approximation for absolute agreement."""
    df = squares.df_error
    if single.kind == "A":
        weight = squares.k * point / squares.n
        raters, error = weight * squares.raters, (1 - point + (squares.n - 1) * weight) * squares.error
        # Satterthwaite's degrees of freedom. A negative estimate can bring them near zero, where F has no use.
        df = np.fmax((raters + error) ** 2 / (raters**2 / squares.df_raters + error**2 / df), 1)

    def limit(probability: float) -> Values:
        targets = squares.targets / f_quantile(probability, squares.df_targets, df)
        found = estimate(replace(squares, targets=targets), single, 1)
        return np.where(np.isnan(found) & ~np.isnan(point), -np.inf, found)

    return limit(1 - tail), limit(tail)


def _modified_large_sample(squares: MeanSquares, point: Values, tail: float) -> tuple[Values, Values]:
    """ICC(A,1) exceeds x when a sum of three expected mean squares is positive. Bound that sum, and solve for x."""

    def stacked(*three: Values) -> Values:
        return np.stack(np.broadcast_arrays(*three, point)[:3], -1)

    n, k = squares.n, squares.k
    mean_squares = stacked(squares.targets, squares.raters, squares.error)
    above, below = stacked(n, 0, -n) * mean_squares, stacked(n, k, k * n - k - n) * mean_squares
    df = np.stack(np.broadcast_arrays(squares.df_targets, squares.df_raters, squares.df_error), -1)
    g, h = 1 - df / chi2_upper_quantile(tail, df), df / chi2_upper_quantile(1 - tail, df) - 1
    f = f_quantile(1 - tail, df[..., :, None], df[..., None, :])
    cross = ((f - 1) ** 2 - (g[..., :, None] * f) ** 2 - h[..., None, :] ** 2) / f

    sign = np.array([1.0, -1.0]).reshape(2, *[1] * np.ndim(point))  # the lower limit, then the upper
    inside, outside = point + 0 * sign, -sign
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        terms = sign[..., None] * (above - middle[..., None] * below)
        plus, minus = np.maximum(terms, 0), np.maximum(-terms, 0)
        margin = ((g * plus + h * minus) ** 2).sum(-1) + np.einsum("...i,...ij,...j", plus, cross, minus)
        rejected = terms.sum(-1) > np.sqrt(np.maximum(margin, 0))
        inside, outside = np.where(rejected, inside, middle), np.where(rejected, middle, outside)
    return inside[0], inside[1]
