"""The calibrated interval's pseudo-units where categories lie at different distances. The data set their size.

Do/De is written as ΣD / ΣE over the independent pieces of a group, which are its units or clusters. A piece's D is its
part of Do, and its E is its part of De, to first order. Both are in units of De, so that ΣE is 1. A pseudo-unit is
then only one more D and E, whatever the distance and the chance model.
"""

from typing import NamedTuple

import numpy as np

from coincide.arrays import Flags, Floats, Ints, max_by, sum_by
from coincide.stats import special
from coincide.stats.agreement import AgreementFit, Padded, Sample, fit
from coincide.stats.distances import MidRanks

NEGLIGIBLE = 1e-12  # a share of De that rounding could have made
BEYOND = 1.75  # a disagreement that was not seen, over the largest that was
LOWER_SPLIT, UPPER_SPLIT, UPPER_AGREEING = 1.25, 0.25, 1.5  # weights of the pseudo-units


class Caution(NamedTuple):
    """The constants of the lower limit that depend on the chance model."""

    most: float  # the greatest unseen disagreement, in chance slips
    fading: float  # how fast the fear of a chance slip fades, as fewer ratings match exactly
    agreeing: float  # the weight of the agreeing pseudo-unit
    student: bool  # whether the variance is raised by (t/z)²


# A large error also raises the De of a kappa or alpha. Where De comes from the scale, nothing softens it.
FROM_RATINGS = Caution(most=1.0, fading=3.0, agreeing=1.0, student=False)
FROM_SCALE = Caution(most=1.5, fading=2.0, agreeing=0.0, student=True)


class Pieces(NamedTuple):
    """`frequency[i]` pieces of `group[i]` each have this D and E. `drift` is what they add to D by moving the ranks."""

    group: Ints
    frequency: Floats
    d: Floats
    e: Floats
    drift: Floats | float
    pairable: Flags


def padded(sample: Sample, tail: float) -> Padded:
    """Do/De and its variance for each limit. `tail` is the chance that one limit may miss."""
    found = fit(sample)
    pieces, n_groups, ratio = _pieces(found), sample.profiles.n_groups, 1 - found.estimate
    group, frequency, moved = pieces.group, pieces.frequency, pieces.d + pieces.drift
    n = sum_by(group, frequency * pieces.pairable, n_groups)
    inflation = special.t_inflation(tail, np.maximum(n - 1, 1))

    def squares(at: Floats, divisor: Floats | float) -> Floats:
        return sum_by(group, frequency * ((moved - at[group] * pieces.e) / divisor) ** 2, n_groups)

    def limit(added: list[tuple[float, Floats | float, Floats]], *, leave_out: bool) -> tuple[Floats, Floats]:
        """With pseudo-units, each a weight, D and E. `leave_out` measures each piece against the E of the others."""
        total = np.asarray(1 + sum(weight * e for weight, _, e in added))
        at = (ratio + sum(weight * d for weight, d, _ in added)) / total
        real = squares(at, np.maximum(total[group] - pieces.e, NEGLIGIBLE)) if leave_out else squares(at, 1) / total**2
        pseudo = sum(weight * ((d - at * e) / (total - e if leave_out else total)) ** 2 for weight, d, e in added)
        size = n + sum(weight for weight, _, _ in added)
        return at, (real + pseudo) * size / (size + 1)

    caution = FROM_RATINGS if sample.chance.from_ratings else FROM_SCALE
    pair_share = sample.by_group(sample.profiles.frequency * sample.per_pair * (sample.profiles.size - 1))
    pair_share *= 2 / found.weight  # of a unit's pairs, those that one of its ratings is in
    unseen = _unseen(found, max_by(group, pieces.d, n_groups), n, pair_share, caution)
    n_split = sum_by(group, frequency * (pieces.d > (NEGLIGIBLE / n)[group]), n_groups)
    typical = np.where(n_split > 0, ratio / n_split, unseen)
    unseen_e = typical_e = extreme_e = average_e = 1 / n
    if sample.chance.from_ratings:
        unseen_e, typical_e = unseen, average_e + typical * (1 - pair_share / 2)
        extreme_e = max_by(group, pieces.e, n_groups)
    low, low_variance = limit([(LOWER_SPLIT, unseen, unseen_e), (caution.agreeing, 0, average_e)], leave_out=True)
    high, high_variance = limit([(UPPER_SPLIT, typical, typical_e), (UPPER_AGREEING, 0, extreme_e)], leave_out=False)
    variance = np.array([low_variance * inflation if caution.student else low_variance, high_variance * inflation])
    real = squares(ratio, 1) / found.replacement**2
    return Padded(found.estimate, found.observed, found.expected, real, np.array([low, high]), found.ceiling, variance)


def _pieces(found: AgreementFit) -> Pieces:
    sample, profiles = found.sample, found.sample.profiles
    d = found.disagreement * (found.replacement / (found.weight * found.expected))[profiles.group]
    e = sample.weight / found.weight[profiles.group]
    if found.slope is not None:
        e += sample.by_profile(found.centered_slope / (found.expected[sample.panel_group] * found.panel_size)[:, None])
    drift: Floats | float = 0.0
    if isinstance(sample.distance, MidRanks):
        drift = sample.by_profile(found.rank_gradient * found.replacement[:, None])
    if sample.clusters is None:
        return Pieces(profiles.group, profiles.frequency, d, e, drift, sample.pairable)
    cluster, group = sample.clusters
    d, e, drift, paired = (sum_by(cluster, profiles.frequency * x, len(group)) for x in (d, e, drift, sample.pairable))
    return Pieces(group, np.ones(len(group)), d, e, drift, paired > 0)


def _unseen(found: AgreementFit, largest: Floats, n: Floats, pair_share: Floats, caution: Caution) -> Floats:
    """The D of a disagreement that the sample may have missed.

    It lies beyond the largest one seen. But where most ratings match exactly, the few errors say little about the
    next, which could then be a slip: one rating of a unit as far off as chance would put it. That distance is the
    root mean square of δ between two different categories.
    """
    sample, profiles = found.sample, found.sample.profiles
    shares, distance = _chance_shares(found), found.distance
    per_distance = found.replacement / found.expected * pair_share / n  # D for one rating off in each unit of a piece
    slip = per_distance * np.sqrt(distance.mean_square(shares) / np.vecdot(shares, 1 - shares))
    split = found.disagreement > NEGLIGIBLE * found.expected[profiles.group]
    matching = (1 - sample.by_group(profiles.frequency * split) / sample.n_pairable) ** pair_share
    least = np.maximum(slip * matching**caution.fading, per_distance * distance.costliest_step(shares))
    least *= np.sqrt(n / sample.n_pairable)
    most = caution.most * slip
    if not sample.chance.from_ratings:
        most = np.minimum(most, found.ceiling / n)
    return np.asarray(np.minimum(np.maximum(BEYOND * largest, least), most))


def _chance_shares(found: AgreementFit) -> Floats:
    """How often chance gives each category: as the ratings do, or all alike."""
    sample, q = found.sample, found.distance.q
    if sample.chance.from_ratings:
        return sample.over_panels(found.shares) / sample.n_panels[:, None]
    return np.full((1, q), 1 / q)
