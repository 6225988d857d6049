"""An agreement coefficient with its standard error and interval, for every group at once."""

from typing import Any, NamedTuple

import numpy as np

from coincide.arrays import Floats, row_blocks
from coincide.stats import graded_pseudo_units, nominal_pseudo_units, special
from coincide.stats.agreement import Sample, fit, quiet
from coincide.stats.distances import Nominal


class Estimates(NamedTuple):
    """One value per group, NaN where undefined. Disagreements are in the units of δ."""

    estimate: Floats
    se: Floats
    low: Floats
    high: Floats
    observed: Floats
    expected: Floats


def point(sample: Sample) -> Estimates:
    """The estimate and its linearized standard error, with no interval."""
    with quiet():
        found = fit(sample)
        se = _standard_error(sample, sample.sum_of_squares(found.influence(found.full_gradient)))
        nothing = np.full_like(se, np.nan)
        return Estimates(found.estimate, se, nothing, nothing, found.observed, found.expected)


def classic(sample: Sample, level: float) -> Estimates:
    """Gwet's (2014) standard error with Student's t. It takes the distances and the pairable share as fixed."""
    with quiet():
        found = fit(sample)
        group, estimate = sample.profiles.group, found.estimate
        unpaired = sample.pairable / sample.n_pairable[group] - sample.used / sample.n_units[group]
        se = _standard_error(
            sample, sample.sum_of_squares(found.influence(found.gradient) - estimate[group] * unpaired)
        )
        margin = se * special.t_quantile((1 + level) / 2, sample.n_independent - 1)
        low = estimate - margin if sample.chance.corrects else np.maximum(estimate - margin, 0)
        return Estimates(estimate, se, low, np.minimum(estimate + margin, 1), found.observed, found.expected)


def calibrated(sample: Sample, level: float) -> Estimates:
    """Beta limits for Do/De, each after adding a few pseudo-units. Our own method: see docs/intervals.md."""
    tail = (1 - level) / 2
    padded = nominal_pseudo_units.padded if isinstance(sample.distance, Nominal) else graded_pseudo_units.padded
    with quiet():
        estimate, observed, expected, squares, ratio, top, variance = padded(sample, tail)
        strength = ratio * (top - ratio) / variance - 1
        ends = special.beta_quantile([[1 - tail], [tail]], strength * ratio / top, strength * (1 - ratio / top))
        low, high = 1 - top * np.where(strength > 0, ends, [[1.0], [0.0]])  # else no Beta has that variance
        se = _standard_error(sample, squares)
        return Estimates(estimate, se, np.minimum(low, estimate), np.maximum(high, estimate), observed, expected)


def bootstrap(sample: Sample, level: float, resamples: int, seed: int) -> tuple[Estimates, int]:
    """Percentile limits for one group, drawing profiles (or whole clusters). Also counts the undefined resamples."""
    profiles, rng = sample.profiles, np.random.default_rng(seed)
    frequency = profiles.frequency * sample.used
    n = int(sample.n_independent[0])
    chances: Any = frequency if profiles.cluster is None else np.bincount(profiles.cluster, frequency) > 0
    kept = np.flatnonzero(chances)
    values = np.empty(resamples)
    with quiet():
        for block in row_blocks(resamples, sample.n_totals):
            drawn = np.zeros((len(values[block]), len(chances)))
            drawn[:, kept] = rng.multinomial(n, chances[kept] / n, len(drawn))
            weights = drawn if profiles.cluster is None else drawn[:, profiles.cluster] * frequency
            values[block] = fit(sample, weights).estimate[:, 0]
        found = fit(sample)
        estimate = found.estimate
    defined = values[np.isfinite(values)]
    spread = [np.nan] * 3
    if len(defined) > 1 and n > 1:
        spread = [defined.std(ddof=1), *np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])]
    se, low, high = np.array(spread)[:, None]
    return Estimates(estimate, se, low, high, found.observed, found.expected), resamples - len(defined)


def _standard_error(sample: Sample, squares: Floats) -> Floats:
    n = sample.n_independent
    return np.where(n > 1, np.sqrt(squares * n / (n - 1)), np.nan)
