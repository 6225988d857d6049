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


def ratio(command, marks, weight, power):
    """Do/De and its ceiling from weighted units, written densely. marks[unit, observer, category]."""
    counts, q = marks.sum(1), marks.shape[2]
    m = counts.sum(1).round()
    shares = counts * (m >= 2)[:, None] if command == "alpha" else counts / np.maximum(m, 1)[:, None]
    p = weight @ shares / (weight @ shares).sum()
    x = p.cumsum() - p / 2 if power == "ordinal" else np.arange(q) / (q - 1)
    delta = 1 - np.eye(q) if power == 0 else abs(x[:, None] - x) ** (2 if power == "ordinal" else power)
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
    return observed / expected, 2 if command in ("fleiss", "cohen", "alpha") else 1 / expected


def limit_by_differences(command, matrix, power, probability, cluster):
    """The recipe with every pseudo-unit listed, and each unit's influence found by nudging its weight."""
    kept = (~np.isnan(matrix)).sum(1) >= (2 if command == "alpha" else 1)
    real = (matrix[kept, :, None] == np.arange(1, 5)).astype(float)
    (n, r, q), sizes = real.shape, real.sum((1, 2))
    m, eye = int(sizes[sizes >= 2].mean() + 0.5), np.eye(4)
    pseudo = np.array([[(m // 2 * eye[a] + (m - m // 2) * eye[b]) / r] * r for a, b in product(range(q), repeat=2)])
    c = n if cluster is None else len(set(cluster[kept]))
    steps = np.array([1, 1, 1, 2, 2, 3]) ** (2 if power == "ordinal" else power)
    caution = (np.mean(steps**2) / np.mean(steps) ** 2) ** min(1, 30 / c)
    agreeing, split = (0.75, caution) if probability > 0.5 else (0.75 * caution, 0.25 / caution)
    prior = np.where(eye.ravel(), agreeing / q, split / (q * (q - 1)))
    marks, weight = np.concatenate([real, pseudo]), np.r_[np.ones(n), prior * np.sqrt(n / c)]
    rho, top = ratio(command, marks, weight, power)
    nudged = [
        [ratio(command, marks, weight + sign * step, power)[0] for sign in (1, -1)]
        for step in 1e-5 * np.eye(len(weight))
    ]
    influence = np.subtract(*np.transpose(nudged)) / 2e-5
    squares = (influence[:n] ** 2).sum()
    if cluster is not None:
        squares = (np.bincount(cluster[kept], influence[:n]) ** 2).sum() * c / (c - 1)
        squares *= (stats.t.ppf(probability, c - 1) / stats.norm.ppf(probability)) ** 2
    total = n + agreeing + split
    strength = rho * (top - rho) / ((squares + prior @ influence[n:] ** 2 * n / c) * total / (total + 1)) - 1
    return 1 - top * stats.beta.ppf(probability, strength * rho / top, strength * (1 - rho / top))


CASES = [
    (command, power) for command in ("percent", "brennan_prediger", "ac1", "fleiss", "cohen") for power in (0, 1, 2)
]


@pytest.mark.parametrize(("command", "power"), [*CASES, ("alpha", 0), ("alpha", 2), ("alpha", "ordinal")])
@pytest.mark.parametrize("cluster", [None, np.arange(36) % 6])
def test_closed_form_gradients_equal_finite_differences(command, power, cluster):
    matrix = noisy(7, 36, 3, 4, missing=0.15)
    if command == "alpha":
        options = {"level": {0: "nominal", 2: "interval"}.get(power, power)}
    else:
        options = {"weights": ["none", "linear", "quadratic"][power], "incomplete": True}
    found = getattr(coincide, command)(matrix, confidence=0.9, cluster=cluster, **options).ci
    assert found.low == approx(limit_by_differences(command, matrix, power, 0.95, cluster), abs=1e-7)
    assert found.high == approx(limit_by_differences(command, matrix, power, 0.05, cluster), abs=1e-7)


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
