"""The calibrated interval's pseudo-units for nominal categories: one for each ordered pair of them."""

import numpy as np

from coincide.arrays import Floats, row_blocks
from coincide.stats import special
from coincide.stats.agreement import Padded, Padding, Sample, fit

# Total weights of the pseudo-units: none for the estimate, then those of the lower and the upper limit.
AGREEING = np.array([[0.0], [0.75], [0.75]])
SPLIT = np.array([[0.0], [1.0], [0.25]])


def padded(sample: Sample, tail: float) -> Padded:
    """Do/De and its variance for each limit. `tail` is the chance that one limit may miss."""
    parts = [_with(sample, AGREEING[rows], SPLIT[rows]) for rows in row_blocks(len(SPLIT), sample.n_totals)]
    estimate, observed, expected, ratio, top, real, pseudo = map(np.concatenate, zip(*parts, strict=True))
    squares = real[0]
    if sample.profiles.cluster is not None:
        c = sample.n_independent
        real = real * c / (c - 1) * special.t_inflation(tail, c - 1)
    n = sample.n_units + AGREEING + SPLIT
    variance = (real + pseudo) * n / (n + 1)
    return Padded(estimate[0], observed[0], expected[0], squares, ratio[1:], top[1:], variance[1:])


def _with(sample: Sample, agreeing: Floats, split: Floats) -> tuple[Floats, ...]:
    """The fit with one pseudo-unit per ordered pair of categories, and the real and pseudo-units' squared influence.

    Pseudo-unit (k, l) has a typical number of ratings, half of them k and the rest l. They are never listed:
    their influence is linear in δ and in one value per category, so its squares add up in closed form.
    """
    profiles, q = sample.profiles, np.float64(sample.profiles.n_categories)
    size = np.floor(sample.by_group(profiles.frequency * sample.pairable * profiles.size) / sample.n_pairable + 0.5)
    first = size // 2 / size
    mixing = 2 * first * (1 - first)
    scale = 1 if profiles.cluster is None else np.sqrt(sample.n_units / sample.n_independent)
    weight = scale * (size if sample.chance.by_value else np.ones_like(size))
    share = (scale * size / sample.n_panels if sample.chance.by_observer else weight)[sample.panel_group]
    per_distance = weight * mixing * size / (size - 1)
    each_split = split / (q * (q - 1))
    added = (agreeing + split) * np.ones_like(size)
    padding = Padding(added * weight, added[:, sample.panel_group] * share / q, each_split * per_distance)
    found = fit(sample, padding=padding)

    gradient, distance, divisor = found.gradient, found.distance, found.weight * found.expected
    real = sample.sum_of_squares(found.influence(gradient))
    steep = per_distance / divisor
    flat = (-found.observed * weight / divisor)[..., None]
    if gradient is None:
        flat = np.broadcast_to(flat, (*flat.shape[:-1], int(q)))
    else:
        gradient *= share[:, None]
        flat = sample.over_panels(gradient) + flat
    diagonal = np.vecdot(flat, flat)
    off_diagonal = steep * (steep * (q * (q - 1)) + 2 * np.vecdot(flat, distance.row_sums))
    off_diagonal += ((1 - mixing) * q - 1) * diagonal + mixing * flat.sum(-1) ** 2
    pseudo = agreeing / q * diagonal + each_split * off_diagonal
    return found.estimate, found.observed, found.expected, found.ratio, found.ceiling, real, pseudo
