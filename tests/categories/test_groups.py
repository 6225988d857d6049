import numpy as np
import pytest

import coincide
from coincide.stats import profiles

from samples import as_long, noisy, numbers


def grouped(seed):
    """Groups of unequal size that use different categories."""
    rng = np.random.default_rng(seed)
    by = rng.integers(0, 30, 400) ** 2 // 70
    return noisy(seed, 400, 3, 4, 0.15) * (1 + by[:, None] % 3), by


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("ac1", {"incomplete": True}),
        ("ac1", {"incomplete": True, "weights": "linear", "categories": range(1, 13)}),
        ("cohen", {"incomplete": True, "weights": "quadratic"}),
        ("cohen", {"incomplete": True, "weights": "radical", "ci": "classic"}),
        ("fleiss", {"incomplete": True, "weights": "bipolar"}),
        ("alpha", {"level": "ordinal"}),
        ("alpha", {"level": "bipolar"}),
        ("alpha", {"level": lambda a, b: abs(a - b)}),
        ("alpha", {"ci": "bootstrap", "resamples": 100}),
        ("alpha", {"compare": "complete-cases"}),
    ],
)
@pytest.mark.parametrize("clustered", [False, True])
def test_each_group_gets_the_result_that_it_would_alone(command, options, clustered, monkeypatch):
    monkeypatch.setattr(profiles, "BATCH", 20)
    function, (matrix, by) = getattr(coincide, command), grouped(1)
    cluster = np.unique(by * 7 + np.arange(400) * 7 // 400, return_inverse=True)[1]
    results = function(matrix, by=by, cluster=cluster if clustered else None, **options)
    assert [int(result.group) for result in results] == list(dict.fromkeys(by))
    for result, row in zip(results, results.to_frame().iter_rows(named=True), strict=True):
        own = by == int(result.group)
        alone = function(matrix[own], cluster=cluster[own] if clustered else None, layout="units", **options)
        assert numbers(result) == pytest.approx(numbers(alone), abs=1e-10)
        assert [row["estimate"], row["se"], row["ci_low"], row["ci_high"]] == numbers(result)
        assert (result.n_units, result.n_ratings, result.categories) == (
            alone.n_units,
            alone.n_ratings,
            alone.categories,
        )
        assert all(control.passed for control in result.controls)


def test_groups_times_distinct_values_may_pass_32_bits():
    scores = np.random.default_rng(0).normal(size=(90_000, 2))
    frame = {"task": np.arange(90_000) // 3, "R1": scores[:, 0], "R2": scores[:, 1]}
    last = coincide.alpha(frame, level="interval", by="task")[-1]
    assert numbers(last) == pytest.approx(numbers(coincide.alpha(scores[-3:], level="interval")))


def test_an_undefined_group_is_reported(write):
    text = "client,interval,A,B\nx,1,y,y\nx,2,n,n\nsame,1,y,y\nsame,2,y,y\nlone,1,y,\nempty,1,,\n"
    results = coincide.alpha(write(text), by="client")
    assert [(each.group, each.estimate) for each in results] == [
        ("x", 1),
        ("same", None),
        ("lone", None),
        ("empty", None),
    ]
    assert "do not vary" in results[1].undefined
    assert "pairable" in results.to_frame()["undefined"][2]
    assert results.to_frame()["estimate"].null_count() == 3


def test_a_gap_in_one_group_stops_ac1_and_names_the_group():
    with pytest.raises(coincide.Refusal, match="group 'b'"):
        coincide.ac1([[1, 1], [2, 2], [1, 2], [1, None]], by=["a", "a", "b", "b"])


def test_unit_names_may_restart_in_each_group_or_cluster():
    matrix = noisy(2, 30)
    long = as_long(matrix)
    long |= {"unit": long["unit"] % 10, "client": long["unit"] // 10}
    client = np.arange(30) // 10
    assert numbers(coincide.ac1(long, layout="long", cluster="client")) == pytest.approx(
        numbers(coincide.ac1(matrix, cluster=client))
    )
    assert numbers(coincide.ac1(long, layout="long", by="client")[2]) == pytest.approx(
        numbers(coincide.ac1(matrix[20:]))
    )


def test_a_unit_in_two_clusters_is_refused():
    long = {"unit": [1, 1, 2, 2], "observer": list("abab"), "value": [1, 1, 2, 2], "client": list("xyyy")}
    with pytest.raises(coincide.Refusal, match="one cluster"):
        coincide.alpha(long, layout="long", cluster="client")
