import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

import coincide

from samples import noisy


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_alpha_equals_krippendorff(level):
    matrix = noisy(1, 5000, 4, 6, missing=0.3)
    expected = krippendorff.alpha(matrix.T, level_of_measurement=level)
    assert coincide.alpha(matrix, level=level).estimate == pytest.approx(expected, abs=1e-12)


def test_alpha_on_continuous_scores_equals_krippendorff():
    rng = np.random.default_rng(2)
    matrix = rng.normal(size=(40, 1)) + rng.normal(size=(40, 3))
    for level in ("interval", "ordinal"):
        expected = krippendorff.alpha(matrix.T, level_of_measurement=level)
        assert coincide.alpha(matrix, level=level).estimate == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_cohen_equals_scikit_learn(weights):
    matrix = noisy(3, 3000, 2, 5).astype(int)
    expected = cohen_kappa_score(*matrix.T, weights=weights)
    assert coincide.cohen(matrix, weights=weights).estimate == pytest.approx(expected, abs=1e-12)


def test_fleiss_and_brennan_prediger_equal_statsmodels():
    matrix = noisy(4, 500, 5)
    table, _ = inter_rater.aggregate_raters(matrix)
    assert coincide.fleiss(table, layout="counts").estimate == pytest.approx(inter_rater.fleiss_kappa(table))
    assert coincide.brennan_prediger(matrix).estimate == pytest.approx(inter_rater.fleiss_kappa(table, "randolph"))


def test_classic_error_of_kappa_equals_statsmodels_but_for_the_divisor():
    table = np.array([[22, 4, 1], [3, 17, 5], [0, 6, 12]])
    expected = inter_rater.cohens_kappa(table).std_kappa * np.sqrt(70 / 69)
    assert coincide.cohen(table, layout="table", ci="classic").se == pytest.approx(expected)
