"""Planned sizes, against studies simulated rating by rating and put through the public functions."""

import numpy as np
import pytest

import coincide
from coincide import Refusal, sample_size

STUDIES = 1000
A1 = {"agreement": "absolute", "measure": "single"}


@pytest.mark.parametrize(
    ("name", "function", "kappa"),
    [("ac1", coincide.ac1, 0.575), ("kappa", coincide.cohen, 0.8), ("alpha", coincide.alpha, 0.8)],
)
def test_categorical_plans_meet_their_goal(name, function, kappa):
    n = sample_size(coefficient=name, expected=0.8, proportions=[0.8, 0.2], lower=0.6).n_units
    rng, shape = np.random.default_rng(1), (STUDIES * n, 2)
    ratings = np.where(rng.random(shape) < kappa**0.5, rng.random((shape[0], 1)), rng.random(shape)) < 0.2
    frame = function(ratings.astype(int), categories=[0, 1], by=np.repeat(range(STUDIES), n)).to_frame()
    assert (frame["ci_low"] >= 0.6).mean() == pytest.approx(0.8, abs=0.06)


def test_icc_plan_meets_its_goal():
    form = A1 | {"measure": "average"}
    n = sample_size(coefficient="icc", expected=0.75, ratings=3, width=0.2, **form).n_units
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(STUDIES * n, 1)) + rng.normal(size=(STUDIES * n, 3))
    frame = coincide.icc(scores, by=np.repeat(range(STUDIES), n), **form).to_frame()
    assert (frame["ci_high"] - frame["ci_low"] <= 0.2).mean() == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"coefficient": "ac1", "width": 0.2}, "proportions="),
        ({"coefficient": "ac1", "proportions": [0.5, 0.5]}, "one goal"),
        ({"coefficient": "ac1", "proportions": [0.5, 0.5], "lower": 0.9}, "under expected="),
        ({"coefficient": "ac1", "proportions": [0.95, 0.05], "width": 0.2}, "already reach"),
        ({"coefficient": "icc", "raters": "random", "rater_share": 0.3, "width": 0.1, **A1}, "number of raters"),
    ],
)
def test_stops(options, words):
    with pytest.raises(Refusal, match=words):
        sample_size(expected=0.8, **options)
