"""The worked examples, whose figures were confirmed in exact fractions, and the stops."""

import pickle

import numpy as np
import pytest
from pytest import approx

import coincide
from coincide import Refusal

from samples import EXAMPLES, noisy

COUNTS, RATINGS, GAPS = (EXAMPLES / name for name in ("ac1-counts.csv", "ac1-ratings.csv", "alpha.csv"))


def test_ac1_working():
    result = coincide.ac1(COUNTS, layout="counts", compare="fleiss", what_if_totals=[27, 4, 1])
    assert (result.estimate, result.n_units, result.n_ratings, result.categories) == (
        approx(73 / 137),
        8,
        32,
        list("ABC"),
    )
    assert result.working.unit_agreement == [1, 0.5, 0.5, 1, 0.5, 0.5, 1, 0.5]
    assert result.working.category_totals == [11, 12, 9]
    assert result.working.proportions == [11 / 32, 12 / 32, 9 / 32]
    assert (result.working.observed_agreement, result.working.chance_agreement) == (11 / 16, 339 / 1024)
    assert result.comparisons[0].estimate == approx(179 / 339)
    (hypothetical,) = result.what_ifs
    assert (hypothetical.estimate, hypothetical.comparisons[0].estimate) == approx((113 / 177, -21 / 139))
    assert "Hypothetical" in hypothetical.label
    assert hypothetical.ci.low is None
    assert any("cannot tell who" in note for note in result.notes)


def test_alpha_working():
    result = coincide.alpha(GAPS, compare="complete-cases")
    assert (result.estimate, result.n_units, result.working.n_values) == (approx(237 / 407), 10, 35)
    assert result.working.coincidence == approx(np.array([[10, 3, 0], [3, 6, 2], [0, 2, 9]]))
    assert result.working.marginals == [13, 11, 11]
    assert (result.working.observed_disagreement, result.working.expected_disagreement) == approx((2 / 7, 407 / 595))
    assert result.working.unit_values == [4, 4, 3, 4, 4, 3, 3, 3, 4, 3, 1]
    assert [each.unit for each in result.excluded] == ["11"]
    (complete,) = result.comparisons
    assert (complete.estimate, complete.n_units) == (approx(74 / 131), 5)
    assert complete.working.went.categories == {"A": 6, "B": 7, "C": 3}
    assert complete.working.went.observers["Observer 4"] == 3


def test_an_unused_declared_category_counts_in_q():
    assert coincide.ac1(RATINGS, categories="A,B,C,D").working.chance_agreement == approx(339 / 1024 * 2 / 3)


def test_observers_may_rotate_for_ac1_but_not_for_cohen():
    rows = [["a", "a", None], [None, "b", "b"], ["a", None, "b"]]
    assert coincide.ac1(rows).estimate == approx(1 / 3)
    with pytest.raises(Refusal, match="every observer to rate every unit"):
        coincide.cohen(rows)


def test_an_undefined_comparison_is_shown_and_the_result_stands():
    result = coincide.ac1([["a", "a"]] * 3, categories="a,b", compare="fleiss")
    assert (result.estimate, result.comparisons[0].estimate) == (1, None)
    assert "chance agreement is 1" in result.comparisons[0].undefined
    result = coincide.alpha([[1, 1, None], [None, 2, 2]], compare="complete-cases")
    assert (result.estimate, result.to_dict()["comparisons"][0]["estimate"]) == (1, None)


@pytest.mark.parametrize(
    ("function", "data", "options", "message"),
    [
        (coincide.ac1, GAPS, {}, r"(?s)unit '3', observer 'Observer 4' \(row 4\).*incomplete=True"),
        (coincide.ac1, [[2, 1], [3, 0], [1, 1]], {"layout": "counts"}, "unit '3'.*total of 2"),
        (coincide.ac1, [["a", "a"]] * 2, {}, "categories="),
        (coincide.ac1, [["a"], ["b"]], {}, "two observers"),
        (coincide.ac1, RATINGS, {"what_if_totals": "27,4,2"}, "33.*32"),
        (coincide.ac1, RATINGS, {"what_if_totals": "31,1"}, "for each of"),
        (coincide.ac1, RATINGS, {"weights": "linear"}, "(?s)order.*categories="),
        (coincide.ac1, RATINGS, {"cluster": [1] * 8}, "single cluster"),
        (coincide.ac1, RATINGS, {"confidence": 95}, "confidence="),
        (coincide.ac1, RATINGS, {"weight": "linear"}, "Did you mean weights"),
        (coincide.cohen, COUNTS, {"layout": "counts"}, "count table"),
        (coincide.alpha, [[0.7, 0.7]] * 3, {"level": "interval"}, "expected disagreement is zero"),
        (coincide.alpha, [[1, -2], [3, 3]], {"level": "ratio"}, "negative"),
        (coincide.alpha, [[1, 2], [3, 3]], {"level": "circular"}, "period="),
        (coincide.alpha, [[1, 2], [3, 1e200]], {"level": "interval"}, "1e\\+200"),
        (coincide.alpha, np.arange(24).reshape(12, 2) / 4, {}, "(?s)icc.*level='interval'"),
        (coincide.alpha, np.arange(30_000).reshape(-1, 2), {"level": "ratio"}, "limited to 20,000"),
    ],
)
def test_stops(function, data, options, message):
    with pytest.raises(Refusal, match=message):
        function(data, **options)


def test_a_surprising_value_gets_its_reason():
    rare = [["no", "no"]] * 18 + [["no", "yes"], ["yes", "no"]]
    assert any("90%, yet the coefficient is negative" in note for note in coincide.fleiss(rare).notes)
    assert any("disagree more than" in note for note in coincide.alpha([["a", "b"], ["b", "a"]]).notes)


def failed(result):
    return [control.name for control in result.working.controls() if not control.passed]


@pytest.mark.parametrize(
    ("spoil", "name"),
    [
        (lambda working: working.sample.profiles.size.put(7, 3), "Every row total equals r"),
        (lambda working: working.sample.profiles.count.put(0, 3.5), "Counts are whole and not negative"),
        (lambda working: working.category_totals.append(1), "Category totals add up to the ratings"),
        (lambda working: working.proportions.append(0.001), "Proportions add up to 1"),
        (lambda working: working.profile_distance.put(1, 0.4), "A mixed row, by hand"),
    ],
)
def test_each_ac1_control_can_fail(spoil, name):
    result = coincide.ac1(RATINGS)
    assert failed(result) == []
    spoil(result.working)
    assert name in failed(result)


@pytest.mark.parametrize(
    ("cells", "values", "name"),
    [
        ([1], [3.5], "The matrix is symmetric"),
        ([0, 4], [11, 5], "Row marginals equal column marginals"),
        ([0], [11], "Marginals add up to the pairable values"),
        ([0, 1, 3, 4], [9, 4, 4, 5], "The matrix gives the same Do as the units"),
    ],
)
def test_each_alpha_control_can_fail(cells, values, name):
    result = coincide.alpha(GAPS)
    assert failed(result) == []
    result.working.coincidence_matrix.put(cells, values)
    assert name in failed(result)


def test_large_parts_are_left_out_unless_asked_for():
    matrix = noisy(1, 20_000)
    brief, full = coincide.ac1(matrix).to_dict(), coincide.ac1(matrix, full=True).to_dict()
    assert "working.unit_agreement" in brief["left_out"]
    assert "unit_agreement" not in brief["working"]
    assert np.mean(full["working"]["unit_agreement"]) == approx(full["working"]["observed_agreement"])


def test_a_table_of_billions_is_never_written_out():
    result = coincide.cohen([[4e9, 1e9], [1e9, 4e9]], layout="table")
    assert (result.estimate, result.to_dict()["n_units"]) == (approx(0.6), 10**10)


def test_results_can_be_pickled():
    for result in (coincide.alpha(GAPS), coincide.ac1(RATINGS, by=[1, 2] * 4)):
        assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
