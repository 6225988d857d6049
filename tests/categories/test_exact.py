"""Random small tables, degenerate ones included, against exact fractions. COINCIDE_TABLES sets how many."""

import os
import random

import numpy as np
import pytest

import coincide
from coincide.messages import Undefined
from coincide.stats import distances

import exact
from samples import AGREEMENT, as_rows, noisy

TABLES = int(os.environ.get("COINCIDE_TABLES", "100"))
WEIGHTS = ["none", "linear", "quadratic", "ordinal", "radical", "ratio", "circular", "bipolar"]


def small_table(rng):
    values = rng.sample(range(9), rng.randint(1, 4))
    pool = values + values[:1] * rng.choice([0, 6]) + [None] * rng.choice([0, 0, 1, 4])
    k = rng.randint(1, 5)
    rows = [[rng.choice(pool) for _ in range(k)] for _ in range(rng.randint(1, 8))]
    rows[0][0] = values[0]
    return rows, values


def check(function, rows, expected, **options):
    if expected is None:
        with pytest.raises(Undefined):
            function(rows, layout="units", **options)
        return
    result = function(rows, layout="units", **options)
    assert result.estimate == pytest.approx(float(expected), abs=1e-11), (rows, options)
    assert result.ci.low <= result.estimate <= result.ci.high <= 1
    assert all(control.passed for control in result.controls), result.controls


@pytest.mark.parametrize("command", AGREEMENT)
def test_agreement_coefficients(command):
    rng = random.Random(command)
    for _ in range(TABLES):
        (rows, values), weights, declared = small_table(rng), rng.choice(WEIGHTS), rng.random() < 0.5
        categories = values if declared else sorted({value for row in rows for value in exact.given(row)})
        expected = exact.agreement(command, rows, categories, weights)
        options = {"weights": weights, "incomplete": True, "categories": values if declared else None}
        check(getattr(coincide, command), rows, expected, **options)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio", "bipolar"])
def test_alpha(level):
    rng = random.Random(level)
    for _ in range(TABLES):
        rows, _ = small_table(rng)
        check(coincide.alpha, rows, exact.alpha(rows, level), level=level)


def test_circular_alpha_wraps_at_its_period():
    rng = random.Random(1)
    chord = {0: 0, 1: exact.F(1, 4), 2: exact.F(3, 4), 3: 1, 4: exact.F(3, 4), 5: exact.F(1, 4)}  # sin²(πd/6)
    for _ in range(TABLES):
        rows, _ = small_table(rng)
        expected = exact.alpha(rows, apart=lambda a, b: exact.F(chord[(a - b) % 6]))
        check(coincide.alpha, rows, expected, level="circular", period=6)


@pytest.mark.parametrize(("n", "k", "q"), [(600, 2, 3), (300, 6, 4), (250, 3, 40), (210, 25, 13), (6, 110, 3)])
def test_tables_large_enough_to_be_counted_as_profiles(n, k, q):
    matrix = noisy(n, n, k, q, missing=0.2)
    rows, categories = as_rows(matrix), list(range(1, q + 1))
    assert coincide.alpha(matrix, level="ordinal", layout="units").estimate == pytest.approx(
        float(exact.alpha(rows, "ordinal"))
    )
    found = coincide.ac1(matrix, incomplete=True, layout="units", weights="linear", categories=categories).estimate
    assert found == pytest.approx(float(exact.agreement("ac1", rows, categories, "linear")))


def test_scores_near_a_thousand_million_keep_their_digits():
    matrix = noisy(3, q=9) / 4
    for level in ("interval", "ordinal"):
        near, far = (coincide.alpha(scores, level=level, layout="units") for scores in (matrix, matrix + 1e9))
        assert (far.estimate, far.ci.low) == pytest.approx((near.estimate, near.ci.low), abs=1e-12)


def test_declared_numbers_are_ranked_by_value_whatever_their_order():
    matrix = noisy(4)
    shuffled, ordered = (coincide.alpha(matrix, level="ordinal", categories=each) for each in ("3,1,4,2", "1,2,3,4"))
    assert shuffled.estimate == pytest.approx(float(exact.alpha(as_rows(matrix), "ordinal")))
    assert (shuffled.ci.low, shuffled.ci.high) == pytest.approx((ordered.ci.low, ordered.ci.high))


def test_distances_formed_a_block_at_a_time(monkeypatch):
    monkeypatch.setattr(distances, "_BLOCK", 8)
    matrix, by = noisy(5, 60, q=5) * np.repeat([1, 3], 30)[:, None], np.arange(60) // 30
    for result, rows in zip(coincide.ac1(matrix, weights="radical", by=by), np.split(matrix, 2), strict=True):
        expected = exact.agreement("ac1", as_rows(rows), result.categories, "radical")
        assert result.estimate == pytest.approx(float(expected))
