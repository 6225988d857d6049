"""Variance components of an incomplete matrix, by restricted maximum likelihood (REML)."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from coincide.arrays import Floats, Ints, renumber, sum_by
from coincide.messages import Undefined
from coincide.stats.anova import ROUNDING, MeanSquares
from coincide.stats.reml_likelihood import ONE_WAY, Crossed

LEAST_ERROR = 1e-9  # error variance, over that of a rater's scores, below which the fit is at its error-free limit
FLAT = 1e-3  # the steepest slope, in standard errors, that counts as a maximum
FEW_DF = 10  # with less than this for the error, the likelihood can have several peaks


@dataclass(frozen=True)
class REMLFit:
    """The three variances, and `squares`: those of a complete design that is as informative about them.

    `adjusted` and `residual` are the least-squares mean squares for targets after raters, and for error.
    `panels` counts the sets of raters who share no target with each other; `slope` is what is left of the gradient.
    """

    targets: float
    raters: float
    error: float
    squares: MeanSquares
    adjusted: float
    df_adjusted: int
    residual: float
    panels: int
    slope: float


def fit(target: Ints, rater: Ints | None, value: Floats) -> REMLFit:
    """REMLFit score = mean + target + rater + error, all random. Without `rater` it is the one-way model."""
    target = renumber(target, int(target.max()) + 1)[1]
    rater = np.zeros_like(target) if rater is None else renumber(rater, int(rater.max()) + 1)[1]
    n, k, scores = int(target.max()) + 1, int(rater.max()) + 1, len(value)
    noise = scores * (ROUNDING * float(abs(value).max())) ** 2
    value = value - value[0]
    order = slice(None, None, 1 if n >= k else -1)  # turns (targets, raters) into (rows, columns), and back
    row, column = (target, rater)[order]
    design = Crossed(row, column, value)

    *effects, residual, panels = design.least_squares()
    df_error = scores - n - k + panels
    if df_error < 1 or n == panels:
        raise _inseparable(k)
    within_raters = float(((value - (sum_by(rater, value, k) / np.bincount(rater))[rater]) ** 2).sum())
    residual, within_raters = (ss if ss > noise else 0.0 for ss in (residual, within_raters))
    least = LEAST_ERROR * df_error * (within_raters / (scores - k) or float(value.var()))
    if not least:
        raise Undefined("The ICC is undefined: every score is the same.")

    added = max(least - residual, 0)
    guess = np.array([each.var() for each in effects]) * df_error / (residual + added)
    highest = 100 * float(np.ptp(value)) ** 2 * scores / (residual + added)
    ratios, slope = _maximize(design, guess, highest, added, search=min(df_error, n) < FEW_DF)
    error = design.deviance(ratios, added)[2]
    target_ratio, rater_ratio = ratios[order]
    variances = float(target_ratio * error * bool(within_raters)), float(rater_ratio * error)
    if added:
        error = residual / df_error

    per_target, df_targets = _equivalent(target, rater, target_ratio, rater_ratio)
    per_rater, df_raters = _equivalent(rater, target, rater_ratio, target_ratio) if k > 1 else (1.0, 0.0)
    squares = MeanSquares(
        n=per_rater,
        k=per_target,
        targets=np.float64(error + per_target * variances[0]),
        raters=np.float64(error + per_rater * variances[1]),
        error=np.float64(error),
        df_targets=df_targets,
        df_raters=df_raters,
        df_error=df_error,
    )
    adjusted = max(within_raters - residual, 0) / (n - panels)
    return REMLFit(*variances, error, squares, adjusted, n - panels, residual / df_error, panels, slope)


def _inseparable(raters: int) -> Undefined:
    if raters == 1:
        return Undefined("The ICC is undefined: it needs at least two targets, and a target with two scores.")
    return Undefined(
        "The ICC is undefined: no two raters are linked through two targets, so error cannot be told from the "
        "raters' levels. The one-way model suits targets that each have their own raters.",
        remedies=[ONE_WAY],
        kind="design",
    )


def _maximize(design: Crossed, guess: Floats, highest: float, added: float, *, search: bool) -> tuple[Floats, float]:
    """The variance ratios at the peak of the likelihood, and the slope there.

    The search runs over log(1 + ratio × scores per level), in units of about one standard error.
    """
    from scipy.optimize import minimize

    levels = np.array([len(design.per_row), design.width])
    typical, scale = len(design.row) / levels, np.sqrt(levels)
    top = scale * np.log1p(highest * typical) * (levels > 1)

    def ratios(point: Floats) -> Floats:
        return np.asarray(np.expm1(point / scale) / typical)

    def objective(point: Floats) -> tuple[float, Floats]:
        value, gradient, _ = design.deviance(ratios(point), added)
        return value, gradient * np.exp(point / scale) / (typical * scale) * (levels > 1)

    def climb(start: Floats) -> Any:
        settings = {"ftol": 1e-15, "gtol": 1e-8, "maxls": 10}
        return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=[(0, t) for t in top], options=settings)

    first = np.minimum(scale * np.log1p(guess * typical), top)
    starts = product(*({each, 0.0} if search else {each} for each in first))
    try:
        best = min((climb(np.array(start)) for start in starts), key=lambda found: found.fun)
        point = best.x
        gradient = objective(point)[1]
        slope = float(abs(np.where(point > 0, gradient, np.minimum(gradient, 0))).max())
    except np.linalg.LinAlgError:
        slope = np.inf
    if not slope <= FLAT:
        raise Undefined(
            "The REML fit did not settle, so there is no ICC to give. The raters overlap too little, or the "
            "variances differ too much in size. Check for a mistyped score.",
            remedies=[ONE_WAY],
            kind="fit",
        )
    return ratios(point), slope


def _equivalent(own: Ints, other: Ints, own_ratio: float, other_ratio: float) -> tuple[float, float]:
    """Scores per level, and degrees of freedom, of the complete design with the same information on a factor."""
    levels, others = int(own.max()) + 1, np.bincount(other)
    shrink = 1 / (1 + others * other_ratio)
    # Each level's count, less what goes into estimating the other factor's effects and the mean.
    count = sum_by(own, 1 - other_ratio * shrink[other], levels)
    count -= sum_by(own, shrink[other], levels) ** 2 / (others * shrink).sum()
    count = np.maximum(count, 0) * levels / (levels - 1)
    weight = count / (1 + count * own_ratio) ** 2
    size = (weight * count).sum() / weight.sum()
    df = (1 + size * own_ratio) ** 2 * weight.sum() / size * (levels - 1) / levels
    return float(size), float(np.clip(df, 1, levels - 1))
