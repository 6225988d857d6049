"""Limits of agreement for units in clusters."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from coincide import ccc, icc

Z = stats.norm.ppf(0.975)


def replicates(sizes, between=1.0, seed=0):
    rng, client = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    first = rng.normal(50, 10, len(client))
    gaps = 2 + between * rng.normal(size=len(sizes))[client] + rng.normal(size=len(client)) / 2
    return np.column_stack([first, first - gaps]), gaps, client


def test_equal_clusters_give_bland_and_altmans_analysis_of_variance_and_zous_intervals():
    data, gaps, client = replicates([4] * 6)
    table, working = gaps.reshape(6, 4), ccc(data, cluster=client).working
    means, within = table.mean(1).var(ddof=1), table.var(1, ddof=1).mean()
    sd = np.sqrt(means + 0.75 * within)
    assert (working.lower_limit, working.upper_limit) == approx((gaps.mean() - Z * sd, gaps.mean() + Z * sd))
    bias = stats.ttest_1samp(table.mean(1), 0).confidence_interval()
    assert (working.bias_ci.low, working.bias_ci.high) == approx(tuple(bias))
    up = np.hypot(means * (5 / stats.chi2.ppf(0.025, 5) - 1), 0.75 * within * (18 / stats.chi2.ppf(0.025, 18) - 1))
    outward = np.hypot(bias.high - gaps.mean(), Z * (np.sqrt(sd**2 + up) - sd))
    assert working.upper_limit_ci.high == approx(working.upper_limit + outward)


@pytest.mark.parametrize(("seed", "between"), [(0, 1.0), (1, 0.2), (2, 0.0), (3, 0.0), (4, 300.0)])
def test_unequal_clusters_give_the_variances_of_the_general_reml_fit(seed, between):
    sizes = np.array([1, 2, 2, 3, 5, 9, 14])
    data, gaps, client = replicates(sizes, between, seed)
    table = np.full((7, 14), np.nan)
    table[np.arange(14) < sizes[:, None]] = gaps
    parts = icc(table, model="one-way", measure="single", incomplete=True, layout="units").working.variance_components
    result = ccc(data, cluster=client)
    working, weights = result.working, 1 / (parts["targets"] + parts["error"] / sizes)
    assert (working.sd_between**2, working.sd_within**2) == approx((parts["targets"], parts["error"]), 1e-4, 1e-7)
    assert working.bias == approx(np.average(np.nanmean(table, 1), weights=weights), 1e-5)
    assert (result.estimate, working.mean_difference) == approx((ccc(data).estimate, gaps.mean()))
    assert all(control.passed for control in result.controls)
    assert working.upper_limit == ccc(data, cluster=client, ci="none").working.upper_limit


def test_clusters_of_one_unit_change_nothing():
    data, _, client = replicates([1] * 12)
    nested, plain = ccc(data, cluster=client).working, ccc(data).working
    assert (nested.upper_limit, nested.upper_limit_ci.high) == approx((plain.upper_limit, plain.upper_limit_ci.high))


def test_copies_of_a_unit_count_as_one():
    data, _, _ = replicates([1] * 8)
    client = np.repeat(np.arange(8), [1, 2, 3, 4, 9, 2, 2, 1])
    nested, plain = ccc(data[client], cluster=client).working, ccc(data).working
    assert (nested.upper_limit, nested.upper_limit_ci.high) == approx((plain.upper_limit, plain.upper_limit_ci.high))


@pytest.mark.parametrize("ci", ["calibrated", "bootstrap"])
def test_a_constant_difference_is_its_own_limit(ci):
    working = ccc(np.arange(12)[:, None] + np.array([3, 0]), cluster=np.arange(12) % 4, ci=ci).working
    assert (working.lower_limit, working.upper_limit, working.upper_limit_ci.high) == (3, 3, 3)


def test_the_bootstrap_meets_the_formula_on_many_clusters():
    data, _, client = replicates(np.arange(400) % 5 + 1)
    formula, resampled = (ccc(data, cluster=client, ci=ci).working.lower_limit_ci for ci in ("calibrated", "bootstrap"))
    assert (resampled.low, resampled.high) == approx((formula.low, formula.high), abs=0.04)
