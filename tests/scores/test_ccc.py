"""Concordance and limits of agreement, against their textbook formulas."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from coincide import Refusal, ccc


def pairs(seed=0, n=20):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 1)) * [3, 2] + rng.normal(size=(n, 2)) + [0, 1]


@pytest.mark.parametrize("offset", [0, 1e9])
def test_equals_lins_formulas(offset):
    data = pairs() + offset
    x, y = (data - offset).T
    r, bias = np.corrcoef(x, y)[0, 1], (x - y).mean()
    rho, u2 = 2 * r * x.std() * y.std() / (x.var() + y.var() + bias**2), bias**2 / (x.std() * y.std())
    variance = (1 - r**2) * rho**2 / ((1 - rho**2) * r**2)
    variance += (2 * rho**3 * (1 - rho) * u2 / r - rho**4 * u2**2 / (2 * r**2)) / (1 - rho**2) ** 2
    limits = np.tanh(np.arctanh(rho) + np.sqrt(variance / 18) * stats.norm.ppf([0.025, 0.975]))
    result = ccc(data, ci="classic")
    assert [result.estimate, result.ci.low, result.ci.high] == pytest.approx([rho, *limits], abs=1e-10)
    assert [result.working.pearson, result.working.bias] == pytest.approx([r, bias], abs=1e-10)
    assert all(control.passed for control in result.controls)


def test_limits_of_agreement_are_near_the_exact_intervals():
    gaps, working = -np.diff(pairs()).ravel(), ccc(pairs()).working
    exact = gaps.mean() + gaps.std(ddof=1) / 20**0.5 * stats.nct.ppf([0.025, 0.975], 19, 1.959964 * 20**0.5)
    assert [working.upper_limit_ci.low, working.upper_limit_ci.high] == pytest.approx(exact, abs=np.ptp(exact) / 20)
    assert [working.bias_ci.low, working.bias_ci.high] == pytest.approx(
        stats.ttest_1samp(gaps, 0).confidence_interval()
    )


def test_gaps_are_refused_or_listed():
    data = np.vstack([pairs(), [1, np.nan]])
    with pytest.raises(Refusal, match="incomplete=True"):
        ccc(data)
    result = ccc(data, incomplete=True)
    assert result.estimate == pytest.approx(ccc(pairs()).estimate)
    assert [each.unit for each in result.excluded] == ["21"]


@pytest.mark.parametrize(
    ("data", "words"),
    [(np.eye(3), "two observers"), (np.eye(2), "three units"), ([[0.7, 0.7]] * 4, "0.7"), ([[1, 2]] * 4, "same score")],
)
def test_stops(data, words):
    with pytest.raises(Refusal, match=words):
        ccc(data)


@pytest.mark.parametrize("ci", ["calibrated", "bootstrap"])
def test_copies_in_a_cluster_add_no_certainty(ci):
    copies = np.repeat(pairs(), 10, 0)
    ignored, honored = ccc(copies, ci=ci), ccc(copies, ci=ci, cluster=np.repeat(range(20), 10))
    assert honored.se > 2 * ignored.se
    assert honored.working.bias_ci.high > ignored.working.bias_ci.high


def test_groups_in_one_pass_equal_groups_alone():
    results = ccc(np.vstack([pairs(1), pairs(2, 2)]), by=["a"] * 20 + ["b"] * 2)
    frame = results.to_frame()
    assert frame["ci_low"].to_list() == pytest.approx([ccc(pairs(1)).ci.low, None])
    assert "three units" in frame["undefined"][1]


def test_each_control_can_fail():
    working = ccc(pairs()).working
    assert not replace(working, matrix=working.matrix * np.nan).controls()[0].passed
    assert not replace(working, matrix=working.matrix * 2).controls()[1].passed
