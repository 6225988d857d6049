"""The numbers of a result on categories, for every group of a sample at once."""

from typing import NamedTuple

import numpy as np

from coincide.arrays import Floats
from coincide.messages import Refusal, mention
from coincide.options.categories import CategoryOptions
from coincide.options.scores import DEFAULT_INTERVAL
from coincide.stats import intervals
from coincide.stats.agreement import Sample, quiet
from coincide.stats.distances import Distance, Nominal

MOST_DRAWS = 1_000_000_000  # resamples × counts in a bootstrap: about a minute's work


class Figures(NamedTuple):
    """`estimate` is NaN where undefined, and `agreement` where distances have no upper bound."""

    estimate: float
    se: float
    low: float
    high: float
    agreement: float
    n_read: float
    n_units: float
    n_pairable: float
    n_independent: float
    n_ratings: float
    n_categories: float
    panel: float  # more than two, if the kappas take their names for many observers
    n_failed: float  # resamples with no coefficient


def figures(sample: Sample, options: CategoryOptions) -> Floats:
    """The fields of `Figures`, in a row for each group."""
    profiles, distance = sample.profiles, sample.distance
    found, n_failed = _estimates(sample, options)
    bounded = isinstance(distance, Nominal) or not sample.chance.uses_distances
    with quiet():
        agreement = 1 - found.observed / distance.largest if bounded and isinstance(distance, Distance) else np.nan
    columns = (
        *found[:4],
        agreement,
        sample.by_group(profiles.frequency),
        sample.n_units,
        sample.n_pairable,
        sample.n_independent,
        sample.by_group(profiles.frequency * profiles.size),
        profiles.n_categories,
        sample.n_panels if sample.chance.by_observer else 2 + sample.by_group(profiles.size > 2),
        n_failed,
    )
    table = np.empty((len(columns), profiles.n_groups))
    for place, column in enumerate(columns):
        table[place] = column
    if profiles.cluster is not None:
        table[0, sample.n_independent < 2] = np.nan
    table[1:4, np.isnan(table[0])] = np.nan
    return table.T


def _estimates(sample: Sample, options: CategoryOptions) -> tuple[intervals.Estimates, int]:
    if options.ci == "calibrated":
        return intervals.calibrated(sample, options.confidence), 0
    if options.ci == "classic":
        return intervals.classic(sample, options.confidence), 0
    if options.ci == "none" or not sample.n_pairable.all():
        return intervals.point(sample), 0
    if sample.n_totals * options.resamples > MOST_DRAWS:
        raise Refusal(
            f"A bootstrap of {options.resamples:,} resamples would take minutes on these data. "
            "Give fewer " + mention("resamples") + ".",
            remedies=[DEFAULT_INTERVAL],
            kind="size",
        )
    return intervals.bootstrap(sample, options.confidence, options.resamples, options.seed)
