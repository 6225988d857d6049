"""Each interval on scores, against its formula written out with scipy.stats."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from coincide import ccc, icc
from coincide.stats.icc import Form
from coincide.stats.sample_size import ScoreStudy, ac1_by_chance

ABSOLUTE = {"agreement": "absolute", "measure": "single"}


def scores(n, k, seed=0):
    rng = np.random.default_rng(seed)
    return 2 * rng.normal(size=(n, 1)) + rng.normal(np.arange(k), size=(n, k))


def test_bland_and_altman():
    data = scores(15, 2)
    gaps, z, t = data[:, 0] - data[:, 1], stats.norm.ppf(0.975), stats.t.ppf(0.95, 14)
    result, sd = ccc(data, ci="classic", confidence=0.9), gaps.std(ddof=1)
    working, margin = result.working, t * sd * np.sqrt(1 / 15 + z**2 / 28)
    assert (working.lower_limit, working.upper_limit) == approx((gaps.mean() - z * sd, gaps.mean() + z * sd))
    assert (working.upper_limit_ci.low, working.upper_limit_ci.high) == approx(
        working.upper_limit + np.array([-margin, margin])
    )
    on_z_scale = (np.arctanh(result.ci.high) - np.arctanh(result.estimate)) / stats.norm.ppf(0.95)
    assert result.se == approx(on_z_scale * (1 - result.estimate**2))


@pytest.mark.parametrize("ci", ["classic", "calibrated"])
def test_mcgraw_and_wong_and_the_same_for_fixed_raters(ci):
    result, (n, k) = icc(scores(12, 3), ci=ci, **ABSOLUTE), (12, 3)
    mt, mr, me, rho = result.working.ms_targets, result.working.ms_raters, result.working.ms_error, result.estimate
    mean, variance = stats.ncx2.stats(k - 1, (k - 1) * (mr / me - 1))
    df = k - 1 if ci == "classic" else 2 * mean**2 / variance
    a = k * rho / (n * (1 - rho))
    b = 1 + (n - 1) * a
    v = (a * mr + b * me) ** 2 / ((a * mr) ** 2 / df + (b * me) ** 2 / ((n - 1) * (k - 1)))
    ends = np.array([mt / stats.f.ppf(0.975, n - 1, v), mt * stats.f.ppf(0.975, v, n - 1)])
    assert (result.ci.low, result.ci.high) == approx(n * (ends - me) / (k * mr + (k * n - k - n) * me + n * ends))


@pytest.mark.parametrize("options", [{}, {"cluster": np.arange(30_000) // 30}, {"incomplete": True}])
def test_the_interval_for_fixed_raters_meets_the_bootstrap_on_many_targets(options):
    data = scores(30_000, 2)
    resampled, found = icc(data, ci="bootstrap", resamples=500, **ABSOLUTE).ci, icc(data, **options, **ABSOLUTE)
    assert (found.ci.low, found.ci.high) == approx((resampled.low, resampled.high), abs=0.002)
    assert found.textbook_ci.high - found.textbook_ci.low > 0.3


def test_a_steady_gap_with_no_error_leaves_only_the_targets_uncertain():
    values = scores(12, 1)
    found, spread = icc(values + np.array([0, 1]), **ABSOLUTE).ci, 11 * values.var(ddof=1)
    ends = spread / stats.chi2.ppf([0.975, 0.025], 11)
    assert (found.low, found.high) == approx(ends / (ends + 0.5), rel=1e-6)


def test_modified_large_sample():
    result, (n, k) = icc(scores(12, 4), raters="random", **ABSOLUTE), (12, 4)
    mt, mr, me = result.working.ms_targets, result.working.ms_raters, result.working.ms_error
    df = [n - 1, k - 1, (n - 1) * (k - 1)]
    g, h = [1 - d / stats.chi2.ppf(0.975, d) for d in df], [d / stats.chi2.ppf(0.025, d) - 1 for d in df]

    def bound(x, sign):
        terms = sign * np.array([n * (1 - x) * mt, -k * x * mr, -(n + (k * n - k - n) * x) * me])
        square = sum((t * (g[i] if t > 0 else h[i])) ** 2 for i, t in enumerate(terms))
        for i in np.flatnonzero(terms > 0):
            for j in np.flatnonzero(terms < 0):
                f = stats.f.ppf(0.975, df[i], df[j])
                square -= ((f - 1) ** 2 - (g[i] * f) ** 2 - h[j] ** 2) / f * terms[i] * terms[j]
        return terms.sum() - np.sqrt(square)

    assert result.ci.low == approx(optimize.brentq(bound, 0, result.estimate, (1,)))
    assert result.ci.high == approx(optimize.brentq(bound, result.estimate, 1, (-1,)))


def test_clusters_set_the_degrees_of_freedom_by_a_jackknife():
    data, client, options = scores(24, 3), np.arange(24) // 4, {"agreement": "consistency", "measure": "single"}

    def squares(rows):
        working = icc(data[rows], **options).working
        return np.array([working.ms_targets, working.ms_error])

    whole, left_out = squares(client >= 0), np.array([squares(client != each) for each in range(6)])
    variance = 5 * left_out.var(0) * (stats.t.ppf(0.975, 5) / stats.norm.ppf(0.975)) ** 2
    f = whole[0] / whole[1] / stats.f.ppf(0.975, *np.clip(2 * whole**2 / variance, 1, [23, 46]))
    assert icc(data, cluster=client, **options).ci.low == approx((f - 1) / (f + 2))


def test_degrees_of_freedom_of_an_unbalanced_one_way_fit():
    data = scores(14, 5)
    data[np.arange(5) > np.arange(14)[:, None] % 5] = np.nan
    working = icc(data, model="one-way", measure="single", incomplete=True).working
    targets, error, m = (
        working.variance_components["targets"],
        working.variance_components["error"],
        np.arange(14) % 5 + 1,
    )
    m = (m - m**2 / m.sum()) * 14 / 13
    weight = m / (error + m * targets) ** 2
    size = weight @ m / weight.sum()
    df = min(13 / 14 * (error + size * targets) ** 2 * weight.sum() / size, 13)
    assert (working.squares.k, working.squares.df_targets) == approx((size, df))


@pytest.mark.parametrize("raters", ["fixed", "random"])
def test_studies_drawn_as_mean_squares_have_the_limits_of_studies_drawn_as_scores(raters):
    rng, (studies, n, k) = np.random.default_rng(0), (3000, 8, 3)
    levels = rng.normal(size=(studies, 1, k)) if raters == "random" else np.array([-1, 0, 1])
    data = np.sqrt(0.6) * rng.normal(size=(studies, n, 1)) + np.sqrt(0.2) * (levels + rng.normal(size=(studies, n, k)))
    found = icc(data.reshape(-1, k), by=np.arange(studies * n) // n, raters=raters, **ABSOLUTE).to_frame()
    drawn = ScoreStudy(Form("A"), 0.6, k, 0.5, raters == "random").simulate(n, 0.95, rng)
    assert np.mean(drawn, 1) == approx([found["ci_low"].mean(), found["ci_high"].mean()], abs=0.012)


def test_ac1_of_observers_who_only_guess():
    assert ac1_by_chance(np.array([0.5, 0.25, 0.25])) == approx((3 / 8 - 5 / 16) / (1 - 5 / 16))
