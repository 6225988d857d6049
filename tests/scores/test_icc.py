"""The ICC of complete data, against exact fractions and pingouin."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from coincide import Refusal, icc

A1 = {"agreement": "absolute", "measure": "single"}
FORMS = {
    "1,1": {"model": "one-way", "measure": "single"},
    "A,1": A1,
    "C,1": {"agreement": "consistency", "measure": "single"},
    "1,k": {"model": "one-way", "measure": "average"},
    "A,k": {"agreement": "absolute", "measure": "average"},
    "C,k": {"agreement": "consistency", "measure": "average"},
}


def scores(seed=0, n=12, k=3):
    rng = np.random.default_rng(seed)
    return (rng.integers(0, 30, (n, 1)) + rng.integers(0, 4, k) + rng.integers(0, 9, (n, k))).astype(float)


def exact(matrix):
    y = np.vectorize(Fraction)(matrix)
    n, k = y.shape
    y = y - y.sum() / (n * k)
    t, r = (y.sum(1) ** 2).sum() / k, (y.sum(0) ** 2).sum() / n
    e = (y**2).sum() - t - r
    t, r, e, w = t / (n - 1), r / (k - 1), e / ((n - 1) * (k - 1)), (r + e) / (n * (k - 1))
    return {
        "1,1": (t - w) / (t + (k - 1) * w),
        "A,1": (t - e) / (t + (k - 1) * e + k * (r - e) / n),
        "C,1": (t - e) / (t + (k - 1) * e),
        "1,k": (t - w) / t,
        "A,k": (t - e) / (t + (r - e) / n),
        "C,k": (t - e) / t,
    }


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 1e9), (1e-9, 0), (1e40, 0)])
def test_equals_exact_fractions(form, scale, offset):
    for seed in range(3):
        y = scores(seed, 6 + seed, 2 + seed) * scale + offset
        result = icc(y, **FORMS[form])
        assert result.estimate == pytest.approx(float(exact(y)[form]), abs=1e-12)
        assert all(control.passed for control in result.controls)


def test_limits_and_test_equal_pingouin(monkeypatch):
    import pingouin

    monkeypatch.setitem(pingouin.options, "round.column.CI95", None)
    y = scores()
    table = pingouin.intraclass_corr(pd.DataFrame(y).reset_index().melt("index"), "index", "variable", "value")
    for options, (_, theirs) in zip(FORMS.values(), table.iterrows(), strict=True):
        ours = icc(y, ci="classic", **options)
        assert [ours.test.f, ours.test.p] == pytest.approx([theirs["F"], theirs["pval"]])
        assert [ours.ci.low, ours.ci.high] == pytest.approx(list(theirs["CI95"]))


def test_interval_for_other_raters_holds_its_level():
    rng = np.random.default_rng(0)
    y = 2 * rng.normal(size=(1000, 50, 1)) + rng.normal(size=(1000, 1, 2)) + rng.normal(size=(1000, 50, 2))
    frame = icc(y.reshape(-1, 2), by=np.repeat(range(1000), 50), raters="random", **A1).to_frame()
    assert 0.93 < ((frame["ci_low"] < 2 / 3) & (frame["ci_high"] > 2 / 3)).mean() < 0.98


def test_measurement_error_of_two_raters_follows_from_their_differences():
    y = scores(k=2)
    gaps = y[:, 0] - y[:, 1]
    assert icc(y, **A1).working.sem == pytest.approx(np.sqrt((gaps**2).mean() / 2))
    assert icc(y, **FORMS["C,1"]).working.mdc == pytest.approx(1.959964 * gaps.std(ddof=1))


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (np.full((5, 3), 0.7), A1, "Every score is 0.7"),
        ([[0.1 + 0.2, 0.3], [0.3, 0.3], [0.3, 0.1 + 0.2]], A1, "rounding"),
        ([[0.1, 0.7]] * 4, FORMS["C,1"], "denominator is zero"),
        ([[1, 9], [9, 1], [5, 6]], FORMS["A,k"], "denominator is negative"),
        (scores() * 1e200, A1, "1e|e\\+"),
        (scores() * 1e-200, A1, "1e|e-"),
        ([[1, 2, 3]], A1, "two targets"),
        ([[1, 2], [3, None], [5, 6]], A1, "(?s)unit '2'.*incomplete=True"),
        ([[1, 2], [3, None], [5, 6]], FORMS["1,1"], "1 of 2 scores"),
        (scores(), {}, "(?s)agreement=.*measure="),
        (scores(), A1 | {"cluster": [1] * 12}, "one cluster"),
        (scores(), A1 | {"what_if_shift": {"Zed": 1}}, "Zed"),
        (scores(), A1 | {"what_if_offsets": [1]}, "one amount per target"),
        (scores(), A1 | {"ci": "bootstrap", "raters": "random"}, "other raters"),
    ],
)
def test_stops(data, options, words):
    with pytest.raises(Refusal, match=words):
        icc(data, **options)


def test_each_control_can_fail():
    working, holed = icc(scores(), **A1).working, scores()
    holed[1, 1] = np.nan
    broken = [
        replace(working, scores=replace(working.scores, cells=holed)),
        replace(working, squares=replace(working.squares, error=working.squares.error + 1)),
        replace(working, squares=replace(working.squares, targets=0.0, raters=0.0, error=0.0)),
    ]
    assert [each.controls()[place].passed for place, each in enumerate(broken)] == [False] * 3


def test_what_ifs_change_only_what_they_say():
    frame = pd.DataFrame(scores(), columns=["Rater A", "Rater B", "Rater C"])
    result = icc(frame, what_if_shift={"Rater B": 30}, what_if_spread=0.5, pseudonymize=True, **A1)
    shifted, narrowed = result.what_ifs
    assert shifted.estimate == pytest.approx(icc(scores() + np.array([0, 30, 0]), **A1).estimate)
    assert narrowed.working.ms_targets == pytest.approx(result.working.ms_targets / 4)
    assert "Rater B" not in str(result.to_dict())


@pytest.mark.parametrize("options", [*FORMS.values(), A1 | {"raters": "random"}])
def test_groups_in_one_pass_equal_groups_alone(options):
    y = np.vstack([scores(1), scores(2) + 1e9, np.full((3, 3), 0.7), scores(3, n=1)])
    results = icc(y, by=np.repeat(list("abcd"), [12, 12, 3, 1]), **options)
    assert results[1].estimate == pytest.approx(icc(scores(2), **options).estimate)
    assert [result.undefined is None for result in results] == [True, True, False, False]
    for row, result in zip(results.to_frame().iter_rows(named=True), results, strict=True):
        expected = result.estimate, result.ci.low, result.ci.high, result.undefined
        assert (row["estimate"], row["ci_low"], row["ci_high"], row["undefined"]) == pytest.approx(expected)


@pytest.mark.parametrize("incomplete", [False, True])
def test_copies_in_a_cluster_add_no_certainty(incomplete):
    copies, options = np.repeat(scores(n=8), 10, 0), FORMS["C,1"] | {"incomplete": incomplete}
    ignored, honored = icc(copies, **options), icc(copies, cluster=np.repeat(range(8), 10), **options)
    assert honored.estimate == ignored.estimate
    assert honored.ci.high - honored.ci.low > 2 * (ignored.ci.high - ignored.ci.low)
    originals = icc(scores(n=8), **options).ci
    assert [honored.ci.low, honored.ci.high] == pytest.approx([originals.low, originals.high], abs=0.15)


def test_bootstrap_is_seeded_and_near_the_exact_interval_in_large_samples():
    rng = np.random.default_rng(0)
    y = rng.normal(size=(5000, 1)) + rng.normal(size=(5000, 3))
    first, again, other = (icc(y, ci="bootstrap", resamples=500, seed=seed, **A1).ci for seed in (1, 1, 2))
    assert first == again != other
    assert [first.low, first.high] == pytest.approx([icc(y, **A1).ci.low, icc(y, **A1).ci.high], abs=0.004)


@pytest.mark.parametrize("options", [*FORMS.values(), A1 | {"incomplete": True}])
def test_diagnostics_equal_direct_calculation(options):
    y = scores(k=4)
    found = icc(y, **options).diagnostics
    for place, rater in enumerate(found.observers):
        rest = np.delete(y, place, 1)
        assert rater.without == pytest.approx(icc(rest, **options).estimate)
        assert rater.offset == pytest.approx((y[:, place] - rest.mean(1)).mean())
    assert found.units[0].sd == pytest.approx(y.std(1, ddof=1).max())
    assert found.pairs[0].distance == pytest.approx(abs(y[:, 0] - y[:, 1]).mean())


def test_surprising_values_are_explained():
    assert "negative because" in " ".join(icc([[1, 5], [5, 2], [3, 4], [2, 4]], **A1).notes)
    assert "differ steadily" in " ".join(icc(scores() + np.array([0, 0, 30]), **A1).notes)
    assert "no width" in " ".join(icc([[0.1] * 3, [0.7] * 3, [0.3] * 3], **A1).notes)


def test_bootstrap_counts_resamples_with_no_variance():
    result = icc([[3, 3], [2, 3], [1, 1]], ci="bootstrap", **A1)
    assert any("undefined in" in note for note in result.notes)
