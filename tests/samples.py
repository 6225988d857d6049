"""Invented ratings for the tests."""

from importlib.resources import files

import numpy as np

EXAMPLES = files("coincide") / "examples"
AGREEMENT = ["ac1", "fleiss", "cohen", "brennan_prediger", "percent"]


def noisy(seed, n=40, k=3, q=4, missing=0.0):
    """Observers who copy a true category most of the time, and otherwise guess."""
    rng = np.random.default_rng(seed)
    ratings = np.where(rng.random((n, k)) < 0.7, rng.integers(1, q + 1, (n, 1)), rng.integers(1, q + 1, (n, k)))
    return np.where(rng.random((n, k)) < missing, np.nan, ratings)


def as_rows(matrix):
    return [[None if np.isnan(value) else int(value) for value in row] for row in matrix]


def as_long(matrix):
    unit, observer = np.nonzero(~np.isnan(matrix))
    return {"unit": unit, "observer": observer, "value": matrix[unit, observer]}


def numbers(result):
    return [result.estimate, result.se, result.ci.low, result.ci.high]
