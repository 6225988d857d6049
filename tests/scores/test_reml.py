"""REML, against the likelihood written out with dense matrices."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from coincide import Refusal, icc
from coincide.stats import reml

A1 = {"agreement": "absolute", "measure": "single", "incomplete": True}


def gappy(seed, n=10, k=4, kept=0.7):
    rng = np.random.default_rng(seed)
    y = 2 * rng.normal(size=(n, 1)) + rng.normal(size=k) + rng.normal(size=(n, k))
    return np.where(rng.random((n, k)) < kept, y, np.nan)


def dense_icc(matrix, raters):
    target, rater = np.nonzero(~np.isnan(matrix))
    y, one = matrix[target, rater], np.ones(len(target))

    def deviance(roots):
        v = np.eye(len(y)) + roots[0] ** 2 * (target[:, None] == target)
        v += raters * roots[1] ** 2 * (rater[:, None] == rater)
        w = np.linalg.inv(v)
        squares = y @ w @ y - (one @ w @ y) ** 2 / w.sum()
        return np.linalg.slogdet(v)[1] + np.log(w.sum()) + (len(y) - 1) * np.log(squares)

    t, r = minimize(deviance, [1, 1], method="Nelder-Mead", options={"xatol": 1e-7}).x ** 2
    return t / (t + raters * r + 1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("n", "k"), [(10, 4), (4, 10)])
def test_equals_the_dense_likelihood(seed, n, k):
    y = gappy(seed, n, k)
    result = icc(y + 1e6, **A1)
    assert result.estimate == pytest.approx(dense_icc(y, True), abs=1e-5)
    assert all(control.passed for control in result.controls)
    one_way = icc(y, model="one-way", measure="single", incomplete=True)
    assert one_way.estimate == pytest.approx(dense_icc(y, False), abs=1e-5)


@pytest.mark.parametrize("raters", ["fixed", "random"])
def test_complete_data_give_the_analysis_of_variance(raters):
    y = gappy(1, kept=1)
    ours, anova = icc(y, raters=raters, **A1), icc(y, raters=raters, **A1 | {"incomplete": False})
    figures = [[each.estimate, each.ci.low, each.ci.high, each.test.p] for each in (ours, anova)]
    assert figures[0] == pytest.approx(figures[1], abs=1e-6)


def test_scores_without_error():
    targets, levels = np.arange(10.0) ** 2 / 10, np.array([0, 1, 3, 7.0])
    y = targets[:, None] + 0 * gappy(0)
    assert icc(y, **A1).estimate == pytest.approx(1)
    share = targets.var(ddof=1) / (targets.var(ddof=1) + levels.var(ddof=1))
    assert icc(y + levels, **A1).estimate == pytest.approx(share, abs=1e-5)
    with pytest.raises(Refusal, match="denominator is zero"):
        icc(levels + 0 * y, **A1 | {"agreement": "consistency"})


def test_an_average_says_its_k():
    y, average = gappy(0), A1 | {"measure": "average"}
    single, counts = icc(y, **A1).estimate, (~np.isnan(y)).sum(1)
    assert icc(y, k=2, **average).estimate == pytest.approx(2 * single / (1 + single))
    assert icc(y, **average).working.k == pytest.approx(1 / (1 / counts[counts > 0]).mean())
    assert "harmonic mean" in " ".join(icc(y, **average).notes)


def test_bootstrap_draws_the_same_targets_as_for_complete_data():
    y, options = gappy(1, n=30, kept=1), A1 | {"ci": "bootstrap", "resamples": 100}
    ours, anova = icc(y, **options).ci, icc(y, **options | {"incomplete": False}).ci
    assert [ours.low, ours.high] == pytest.approx([anova.low, anova.high], abs=1e-5)


def test_designs_that_allow_no_fit():
    with pytest.raises(Refusal, match="one-way"):
        icc([[1, 2, None, None], [None, None, 4, 6]], **A1)
    with pytest.raises(Refusal, match="at most 3,000"):
        reml.fit(np.arange(4000), np.arange(4000), np.arange(4000.0))


def test_each_control_can_fail():
    working = icc(gappy(0), **A1).working
    broken = [
        replace(working, scores=replace(working.scores, n_ratings=99)),
        replace(working, fit=replace(working.fit, slope=1.0)),
        replace(working, fit=replace(working.fit, raters=-1.0)),
    ]
    assert [each.controls()[place].passed for place, each in enumerate(broken)] == [False] * 3
