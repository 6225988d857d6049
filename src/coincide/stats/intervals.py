"""An agreement coefficient with its standard error and interval, for every group at once."""

from typing import Any, NamedTuple

import numpy as np

from coincide.arrays import Floats, row_blocks, sum_by
from coincide.stats import special
from coincide.stats.agreement import Fit, Padding, Sample, fit, quiet
from coincide.stats.distances import MidRanks, Nominal, Squared

# Total weights of the pseudo-units: none for the estimate, then those of the lower and the upper limit.
AGREEING = np.array([[0.0], [0.75], [0.75]])
SPLIT = np.array([[0.0], [1.0], [0.25]])
# The power of `_caution` by which each of those weights is multiplied. All three widen the interval.
AGREEING_POWER = np.array([[0], [0], [1]])
SPLIT_POWER = np.array([[0], [1], [-1]])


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
        se = _standard_error(sample, _squares(sample, found.influence(found.full_gradient)))
        nothing = np.full_like(se, np.nan)
        return Estimates(found.estimate, se, nothing, nothing, found.observed, found.expected)


def classic(sample: Sample, level: float) -> Estimates:
    """Gwet's (2014) standard error with Student's t. It takes the distances and the pairable share as fixed."""
    with quiet():
        found = fit(sample)
        group, estimate = sample.profiles.group, found.estimate
        unpaired = sample.pairable / sample.n_pairable[group] - sample.used / sample.n_units[group]
        se = _standard_error(sample, _squares(sample, found.influence(found.gradient) - estimate[group] * unpaired))
        margin = se * special.t_quantile((1 + level) / 2, sample.n_independent - 1)
        low = np.maximum(estimate - margin, 0) if sample.chance == "percent" else estimate - margin
        return Estimates(estimate, se, low, np.minimum(estimate + margin, 1), found.observed, found.expected)


def calibrated(sample: Sample, level: float) -> Estimates:
    """Beta limits for Do/De, each after adding a few pseudo-units. Our own method: see docs/intervals.md."""
    with quiet():
        caution = _caution(sample)
        agreeing, split = AGREEING * caution**AGREEING_POWER, SPLIT * caution**SPLIT_POWER
        parts = [_padded(sample, agreeing[rows], split[rows]) for rows in row_blocks(len(SPLIT), sample.n_totals)]
        estimate, observed, expected, ratio, top, real, pseudo = map(np.concatenate, zip(*parts, strict=True))
        se = _standard_error(sample, real[0])
        tail = (1 - level) / 2
        if sample.profiles.cluster is not None:
            c = sample.n_independent
            real = real * c / (c - 1) * (special.t_quantile(tail, c - 1) / special.normal_quantile(tail)) ** 2
        n = sample.n_units + agreeing + split
        ratio, top, variance = ratio[1:], top[1:], ((real + pseudo) * n / (n + 1))[1:]
        strength = ratio * (top - ratio) / variance - 1
        ends = special.beta_quantile([[1 - tail], [tail]], strength * ratio / top, strength * (1 - ratio / top))
        low, high = 1 - top * np.where(strength <= 0, [[1.0], [0.0]], ends)  # no Beta has that much variance
        return Estimates(
            estimate[0], se, np.minimum(low, estimate[0]), np.maximum(high, estimate[0]), observed[0], expected[0]
        )


def _caution(sample: Sample) -> Any:
    """1 for nominal categories; up to 4 where a few large distances carry the sum, and a small sample may miss them."""
    distance, q = sample.distance, sample.profiles.n_categories
    if isinstance(distance, Nominal):
        return 1.0
    if isinstance(distance, MidRanks):
        distance = Squared(np.arange(float(q))[None])
    unevenness = distance.square_sum * q * (q - 1) / distance.row_sums.sum(-1) ** 2  # mean δ² over (mean δ)²
    return np.fmin(unevenness, 4) ** np.minimum(30 / sample.n_independent, 1)


def _padded(sample: Sample, agreeing: Floats, split: Floats) -> tuple[Floats, ...]:
    """The fit with one pseudo-unit per ordered pair of categories, and the real and pseudo-units' squared influence.

    Pseudo-unit (k, l) has a typical number of ratings, half of them k and the rest l. They are never listed:
    their influence is linear in δ and in one value per category, so its squares add up in closed form.
    """
    profiles, q = sample.profiles, np.float64(sample.profiles.n_categories)
    size = np.floor(sample.by_group(profiles.frequency * sample.pairable * profiles.size) / sample.n_pairable + 0.5)
    first = size // 2 / size
    mixing = 2 * first * (1 - first)
    scale = 1 if profiles.cluster is None else np.sqrt(sample.n_units / sample.n_independent)
    weight = scale * (size if sample.chance == "alpha" else np.ones_like(size))
    share = (scale * size / sample.n_panels if sample.chance == "cohen" else weight)[sample.panel_group]
    per_distance = weight * mixing * size / (size - 1)
    each_split = split / (q * (q - 1))
    added = (agreeing + split) * np.ones_like(size)
    padding = Padding(added * weight, added[:, sample.panel_group] * share / q, each_split * per_distance)
    found = fit(sample, padding=padding)

    gradient, distance, divisor = found.full_gradient, found.distance, found.weight * found.expected
    real = _squares(sample, found.influence(gradient))
    steep = per_distance / divisor
    flat = (-found.observed * weight / divisor)[..., None]
    if gradient is None:
        flat = np.broadcast_to(flat, (*flat.shape[:-1], int(q)))
    else:
        gradient *= share[:, None]
        flat = sample.over_panels(gradient) + flat
    diagonal = np.vecdot(flat, flat)
    off_diagonal = steep * (steep * distance.square_sum + 2 * np.vecdot(flat, distance.row_sums))
    off_diagonal += ((1 - mixing) * q - 1) * diagonal + mixing * flat.sum(-1) ** 2
    pseudo = agreeing / q * diagonal + each_split * off_diagonal
    return found.estimate, found.observed, found.expected, found.ratio, _ceiling(found), real, pseudo


def _ceiling(found: Fit) -> Floats:
    """The greatest value that Do/De can take."""
    if found.sample.chance in ("fleiss", "cohen", "alpha"):
        return np.full_like(found.expected, 2.0)
    return np.asarray(found.distance.largest / found.expected)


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


def _squares(sample: Sample, influence: Floats) -> Floats:
    """The sum of squared influence over independent units."""
    frequency = sample.profiles.frequency
    if sample.clusters is None:
        return sample.by_group(frequency * influence**2)
    cluster, group = sample.clusters
    return sum_by(group, sum_by(cluster, frequency * influence, len(group)) ** 2, sample.profiles.n_groups)


def _standard_error(sample: Sample, squares: Floats) -> Floats:
    n = sample.n_independent
    return np.where(n > 1, np.sqrt(squares * n / (n - 1)), np.nan)
