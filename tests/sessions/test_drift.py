"""Observers over time. benchmarks/drift.py measures the rates on many more teams."""

import numpy as np
import polars as pl
import pytest

import coincide

FALLING = np.linspace(93, 63, 12)


def study(series, **options):
    """Weekly checks of 100 intervals. The partner marks all, and the technician misses what the series leaves."""
    rows = [
        (f"{technician} {partner}", week, observer, interval, int(observer == partner or interval < round(percent)))
        for (technician, partner), percents in series.items()
        for week, percent in enumerate(percents)
        for observer in (technician, partner)
        for interval in range(100)
    ]
    table = pl.DataFrame(rows, ["client", "observation", "observer", "interval", "value"], orient="row")
    return {each.observer: each for each in coincide.study(table, method="exact-count", **options).observers}


def test_one_falling_technician_is_pointed_out_and_the_supervisor_is_not():
    rng = np.random.default_rng(0)
    series = {(f"T{i}", "S"): rng.binomial(100, (FALLING if i == 1 else np.full(12, 92)) / 100) for i in range(3)}
    found = study(series)
    assert [name for name, each in found.items() if each.review] == ["T1"]
    own = series["T1", "S"]
    assert [found["T1"].start, found["T1"].end] == pytest.approx(np.polyval(np.polyfit(range(12), own, 1), [0, 11]))
    assert (found["T1"].missed, found["T1"].extra) == (pytest.approx(100 - own.mean()), 0)
    assert found["T1"].shared_with == ["S"]


def test_two_who_only_work_together_cannot_be_told_apart():
    found = study({("T1", "T2"): FALLING})
    assert [(each.review, each.shared_with) for each in found.values()] == [(True, ["T2"]), (True, ["T1"])]


@pytest.mark.parametrize(
    "percents",
    [[100] * 12, FALLING[::-1], np.linspace(99, 92, 12), [95, 85, 70, 50], [95, 60, 90, 65, 85, 55, 80, 70]],
    ids=["perfect", "rising", "slight", "too few", "scattered"],
)
def test_nobody_is_pointed_out(percents):
    assert not any(each.review for each in study({("T1", "S"): percents}).values())
