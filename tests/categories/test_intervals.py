from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import coincide

from samples import noisy


@pytest.mark.parametrize(
    ("table", "ac1", "cohen"),
    [([[17, 0], [0, 3]], (0.7620, 1), (0.4477, 1)), ([[15, 1], [1, 3]], (0.4987, 0.9803), (0.1412, 0.9520))],
)
def test_reference_values_of_the_calibrated_interval(table, ac1, cohen):
    for function, limits in ((coincide.ac1, ac1), (coincide.cohen, cohen)):
        found = function(table, layout="table").ci
        assert (found.low, found.high) == approx(limits, abs=5e-5)


def terms(command, marks, weight, power, *, fixed_ranks=None):
    """Do, De, δ and the category shares from weighted units, written densely. marks[unit, observer, category]."""
    counts, q = marks.sum(1), marks.shape[2]
    m = counts.sum(1).round()
    shares = counts * (m >= 2)[:, None] if command == "alpha" else counts / np.maximum(m, 1)[:, None]
    p = weight @ shares / (weight @ shares).sum()
    x = p.cumsum() - p / 2 if power == "ordinal" else np.arange(q) / (q - 1)
    delta = 1 - np.eye(q) if power == 0 else abs(x[:, None] - x) ** (2 if power == "ordinal" else power)
    delta = delta if fixed_ranks is None else fixed_ranks
    counted = weight * (m >= 2) * (m if command == "alpha" else 1)
    observed = counted @ (np.einsum("uk,kl,ul->u", counts, delta, counts) / np.maximum(m * (m - 1), 1)) / counted.sum()
    own = np.einsum("u,ugk->gk", weight, marks)
    own /= own.sum(1, keepdims=True)
    expected = {
        "percent": 1,
        "brennan_prediger": delta.mean(),
        "ac1": 1 - (1 - delta).sum() / (q * (q - 1)) * (1 - p @ p),
        "cohen": (own @ delta @ own.T)[~np.eye(len(own), dtype=bool)].mean(),
    }.get(command, p @ delta @ p)
    return observed, expected, delta, own.mean(0) if command == "cohen" else p


def nudged(function, weight):
    """The derivative in each unit's weight."""
    return np.array([function(weight + step) - function(weight - step) for step in 1e-5 * np.eye(len(weight))]) / 2e-5


def beta_limit(command, rho, expected, variance, probability):
    top = 2 if command in KAPPAS else 1 / expected
    strength = rho * (top - rho) / variance - 1
    return 1 - top * stats.beta.ppf(probability, strength * rho / top, strength * (1 - rho / top))


def inflation(probability, count):
    return (stats.t.ppf(probability, count - 1) / stats.norm.ppf(probability)) ** 2


def nominal_limit(command, real, power, probability, cluster):
    """The recipe with every pseudo-unit listed, and each unit's influence found by nudging its weight."""
    (n, r, q), sizes = real.shape, real.sum((1, 2))
    m, eye = int(sizes[sizes >= 2].mean() + 0.5), np.eye(4)
    pseudo = np.array([[(m // 2 * eye[a] + (m - m // 2) * eye[b]) / r] * r for a, b in product(range(q), repeat=2)])
    c, split = n if cluster is None else len(set(cluster)), 1 if probability > 0.5 else 0.25
    prior = np.where(eye.ravel(), 0.75 / q, split / (q * (q - 1)))
    marks, weight = np.concatenate([real, pseudo]), np.r_[np.ones(n), prior * np.sqrt(n / c)]
    observed, expected, *_ = terms(command, marks, weight, power)
    influence = nudged(lambda w: np.divide(*terms(command, marks, w, power)[:2]), weight)
    squares = (influence[:n] ** 2).sum()
    if cluster is not None:
        squares = (np.bincount(cluster, influence[:n]) ** 2).sum() * c / (c - 1) * inflation(probability, c)
    total = n + 0.75 + split
    variance = (squares + prior @ influence[n:] ** 2 * n / c) * total / (total + 1)
    return beta_limit(command, observed / expected, expected, variance, probability)


def graded_limit(command, marks, power, probability, cluster):
    """The recipe of docs/intervals.md, with each unit's D and E found by nudging its weight."""
    ones, m, kappa = np.ones(len(marks)), marks.sum((1, 2)), command in KAPPAS
    observed, expected, delta, shares = terms(command, marks, ones, power)
    u = (m >= 2) * (m if command == "alpha" else 1) / ((m >= 2) @ (m if command == "alpha" else ones))
    scale = (1 - 1 / m.sum() if command == "alpha" else 1) / expected
    by_observed, by_expected = nudged(
        lambda w: np.array(terms(command, marks, w, power, fixed_ranks=delta)[:2]), ones
    ).T
    d, e = (by_observed + observed * u) * scale, by_expected / expected + u
    moved = nudged(lambda w: np.divide(*terms(command, marks, w, power)[:2]), ones) * expected * scale + d.sum() * e
    b, matching, pairable = u @ (2 / m), np.mean(d[m >= 2] < 1e-9), (m >= 2).sum()
    d, e, moved, u = (np.bincount(np.arange(len(m)) if cluster is None else cluster, x) for x in (d, e, moved, u))
    n, p = (u > 0).sum(), shares if kappa else np.full(4, 0.25)
    slip = b / n * scale * np.sqrt(p @ delta**2 @ p / (1 - p @ p))
    if probability > 0.5:
        least = slip * matching ** (b * (3 if kappa else 2)) * np.sqrt(n / pairable)
        size = min(max(1.75 * d.max(), least), slip if kappa else min(1.5 * slip, scale / n))
        added = [(1.25, size, size), (1, 0, 1 / n)] if kappa else [(1.25, size, 1 / n)]
    else:
        size = d.sum() / (d > 1e-9).sum()
        added = [(0.25, size, 1 / n + kappa * size * (1 - b / 2)), (1.5, 0, e.max() if kappa else 1 / n)]
    w, moved, e = np.array([*zip(np.ones(len(d)), moved, e, strict=True), *added]).T
    rho, total = w @ moved / (w @ e), n + w[len(d) :].sum()
    variance = w @ ((moved - rho * e) / (w @ e - e * (probability > 0.5))) ** 2 * total / (total + 1)
    variance *= 1 if kappa and probability > 0.5 else inflation(probability, n)
    return beta_limit(command, rho, expected, variance, probability)


def near_misses(seed, n=36):
    """Three observers who seldom differ, and then by one grade of four."""
    rng = np.random.default_rng(seed)
    grades = np.clip(rng.integers(1, 5, (n, 1)) + rng.choice([-1, 0, 1], (n, 3), p=[0.04, 0.92, 0.04]), 1, 4)
    return np.where(rng.random((n, 3)) < 0.15, np.nan, grades)


KAPPAS = ("fleiss", "cohen", "alpha")
CASES = [
    (command, power) for command in ("percent", "brennan_prediger", "ac1", "fleiss", "cohen") for power in (0, 1, 2)
]


@pytest.mark.parametrize(("command", "power"), [*CASES, ("alpha", 0), ("alpha", 2), ("alpha", "ordinal")])
@pytest.mark.parametrize("cluster", [None, np.arange(36) % 6])
@pytest.mark.parametrize("matrix", [noisy(7, 36, 3, 4, missing=0.15), near_misses(1)])
def test_closed_form_gradients_equal_finite_differences(command, power, cluster, matrix):
    if command == "alpha":
        options = {"level": {0: "nominal", 2: "interval"}.get(power, power)}
    else:
        options = {"weights": ["none", "linear", "quadratic"][power], "incomplete": True}
    result = getattr(coincide, command)(matrix, confidence=0.9, cluster=cluster, **options)
    kept = (~np.isnan(matrix)).sum(1) >= (2 if command == "alpha" else 1)
    marks, limit = (matrix[kept, :, None] == np.arange(1, 5)).astype(float), graded_limit if power else nominal_limit
    low, high = (limit(command, marks, power, p, None if cluster is None else cluster[kept]) for p in (0.95, 0.05))
    assert (result.ci.low, result.ci.high) == approx((low, high), abs=1e-7)
    assert result.se == approx(getattr(coincide, command)(matrix, ci="none", cluster=cluster, **options).se)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        *product(
            [coincide.cohen, coincide.fleiss], [{"weights": w, "incomplete": True} for w in ("linear", "quadratic")]
        ),
        *product([coincide.alpha], [{"level": level} for level in ("ordinal", "interval", "ratio")]),
    ],
)
def test_grades_that_nobody_used_leave_the_limits_of_kappa_and_alpha(function, options):
    first, *others = (function(near_misses(2), categories=range(1, top), **options).ci for top in (5, 8, 101))
    for ci in others:
        assert (ci.low, ci.high) == approx((first.low, first.high))


def test_a_count_of_zero_that_was_never_missed_still_widens_the_ratio_interval():
    counts = np.arange(10, 50)[:, None] + np.array([0, 1])
    far, near = (coincide.alpha([*counts.tolist(), [low, low]], level="ratio") for low in (9, 0))
    assert near.estimate > far.estimate
    assert near.ci.low < 0.9 < 0.95 < far.ci.low


def test_close_measurements_have_a_lower_limit_near_that_of_the_exact_f_interval():
    rng = np.random.default_rng(0)
    scores = rng.normal(450, 110, (17, 1)) + rng.normal(0, 15, (17, 2))
    exact = coincide.icc(scores, model="one-way", measure="single").ci.low
    assert 1 - exact < 1 - coincide.alpha(scores, level="interval").ci.low < 2 * (1 - exact)


@pytest.mark.parametrize("function", [coincide.ac1, coincide.cohen, coincide.percent])
def test_perfect_agreement_on_grades_is_no_certainty_and_rounding_is_no_disagreement(function):
    same = np.repeat(np.arange(20) % 5 + 1.0, 2).reshape(20, 2)
    few, many = (function(np.tile(same, (copies, 1)), weights="quadratic").ci for copies in (1, 10))
    assert few.low < 0.92 < many.low < many.high == few.high == 1
    blurred = coincide.alpha(same + np.array([0, 1e-13]), level="interval").ci
    assert blurred.low == approx(coincide.alpha(same, level="interval").ci.low, abs=0.02)


@pytest.mark.parametrize("options", [{"level": "interval"}, {"level": "ordinal"}, {"level": "circular", "period": 9}])
def test_clusters_of_one_unit_change_no_graded_limit(options):
    alone, clustered = (coincide.alpha(near_misses(3), cluster=c, **options).ci for c in (None, np.arange(36)))
    assert (clustered.low, clustered.high) == approx((alone.low, alone.high))


def test_classic_interval_of_pair_agreement_is_the_t_interval_of_a_mean():
    result = coincide.percent(noisy(1), ci="classic", confidence=0.9)
    expected = stats.ttest_1samp(result.working.unit_agreement, 0).confidence_interval(0.9)
    assert (result.ci.low, result.ci.high) == approx(tuple(expected))


def test_classic_interval_over_equal_clusters_is_the_t_interval_of_their_means():
    result = coincide.percent(noisy(1), ci="classic", cluster=np.arange(40) // 5)
    expected = stats.ttest_1samp(np.reshape(result.working.unit_agreement, (8, 5)).mean(1), 0).confidence_interval()
    assert (result.ci.low, result.ci.high) == approx(tuple(expected))


def test_classic_error_counts_single_rated_units_as_gwet_does():
    assert coincide.percent([[1, 1], [2, 2]] * 4 + [[1, None]], incomplete=True, ci="classic").se == approx(0.125)


@pytest.mark.parametrize("options", [{}, {"level": "ordinal"}, {"cluster": np.arange(2000) // 20}])
def test_bootstrap_is_seeded_and_meets_the_linearized_error_in_a_large_sample(options):
    matrix = noisy(2, 2000, missing=0.1)
    first, again, other = (coincide.alpha(matrix, ci="bootstrap", seed=seed, **options) for seed in (1, 1, 2))
    assert first.ci == again.ci != other.ci
    linear = coincide.alpha(matrix, **options)
    assert first.se == approx(linear.se, rel=0.06)
    assert (first.ci.low, first.ci.high) == approx((linear.ci.low, linear.ci.high), abs=0.004)


def test_bootstrap_says_how_many_resamples_were_undefined():
    result = coincide.fleiss([["a", "a"]] * 5 + [["b", "b"]], ci="bootstrap")
    assert any("undefined in" in note for note in result.notes)


def test_no_interval():
    assert coincide.ac1(noisy(1), ci="none").to_dict()["ci"] == {
        "low": None,
        "high": None,
        "level": 0.95,
        "method": "none",
    }


@pytest.mark.parametrize("function", [coincide.ac1, coincide.cohen, coincide.alpha])
def test_the_standard_error_owes_nothing_to_pseudo_units(function):
    matrix = noisy(3, 15)
    classic = function(matrix, ci="classic")
    assert function(matrix).se == approx(classic.se)
    assert classic.ci.low == approx(classic.estimate - stats.t.ppf(0.975, 14) * classic.se)


def test_one_unit_has_no_standard_error():
    result = coincide.ac1([["a", "a", "b"]], ci="classic")
    assert (result.se, result.ci.low, result.ci.high) == (None, None, None)


def test_a_cluster_with_no_rating_does_not_count():
    matrix, cluster = noisy(4, 20), np.arange(22) // 5
    padded = np.vstack([matrix, np.full((2, 3), np.nan)])
    assert coincide.alpha(padded, cluster=cluster).ci == coincide.alpha(matrix, cluster=cluster[:20]).ci


def test_bootstrap_limits_of_a_proportion_are_binomial_quantiles():
    rows = [["a", "a"]] * 70 + [["a", "b"]] * 30
    expected = stats.binom.ppf([0.05, 0.95], 100, 0.7) / 100
    for options in ({}, {"cluster": np.arange(100)}):
        found = coincide.percent(rows, ci="bootstrap", resamples=20_000, confidence=0.9, **options).ci
        assert (found.low, found.high) == approx(expected, abs=0.0101)
