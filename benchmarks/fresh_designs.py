"""Graded and continuous ratings of kinds that played no part in choosing the interval's constants.

The one exception is `counts`, which showed the need for the rule on the ratio distance. `rates` then tested that rule.

Each kind draws units × observers ratings. Its true coefficient is the estimate on `POPULATION` units.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

POPULATION = 400_000
SIZES = [14, 25, 60, 150]


@dataclass(frozen=True)
class Kind:
    """`draw(rng, client, error)` gives a row for each entry of `client`. `errors` are a small and a large one."""

    draw: Callable
    errors: tuple
    questions: list
    categories: range | None = None
    clients: tuple = ()  # numbers of clients, where the units are not independent


def _gaps(rng, ratings, share):
    return np.where(rng.random(ratings.shape) < share, np.nan, ratings)


def counts(rng, client, error):
    """Responses per session vary widely. Each observer misses some, and records a few that never happened."""
    true = rng.negative_binomial(3, 0.2, (len(client), 1))
    return rng.binomial(true, 1 - error, (len(client), 2)) + rng.poisson(4 * error, (len(client), 2))


def rates(rng, client, error):
    """Whole responses an hour, seldom near zero. Each of three observers is now and then one out, either way."""
    true = np.round(np.exp(rng.normal(2.2, 0.8, (len(client), 1))))
    return abs(true + rng.choice([-1, 0, 1], (len(client), 3), p=[error, 1 - 2 * error, error]))


def percentages(rng, client, error):
    """Percentages to the nearest five, crowded against 100."""
    noisy = rng.beta(3, 1.2, (len(client), 1)) + rng.normal(0, error, (len(client), 3))
    return np.round(20 * noisy.clip(0, 1))


def durations(rng, client, error):
    """Lognormal times, with errors in proportion to their size."""
    return np.exp(rng.normal(3, 0.6, (len(client), 1)) + rng.normal(0, error, (len(client), 2)))


def offset_raters(rng, client, error):
    """Evenly spread scores. The raters differ in level and in care, and each skips three units in ten."""
    noise = rng.normal([-0.5, 0, 1], [0.6, 1, 1.4], (len(client), 3))
    return _gaps(rng, rng.random((len(client), 1)) + error * noise, 0.3)


def _seven_points(latent):
    return np.searchsorted([-2, -1.5, -0.9, -0.3, 0.3, 1.1], latent)


def seven_points(rng, client, error):
    """A seven-point scale whose top is used most, with a tenth of the ratings missing."""
    return _gaps(rng, _seven_points(rng.normal(size=(len(client), 1)) + rng.normal(0, error, (len(client), 3))), 0.1)


def typing_errors(rng, client, error):
    """The same scale read closely, but one rating in fifty is typed at random."""
    grades = _seven_points(rng.normal(size=(len(client), 1)) + rng.normal(0, error, (len(client), 2)))
    return np.where(rng.random(grades.shape) < 0.02, rng.integers(0, 7, grades.shape), grades)


def directions(rng, client, error):
    """Directions on a clock face."""
    angles = rng.vonmises(0, 0.7, (len(client), 1)) + rng.normal(0, error, (len(client), 2))
    return np.round(angles * 6 / np.pi) % 12


def clients(rng, client, error):
    """Clients differ in level and in how hard they are to rate, and one observer sees each in their own way."""
    level, hardness, lean = rng.normal(size=(3, client.max() + 1, 1))[:, client]
    noise = np.exp(0.4 * hardness) * rng.normal(size=(len(client), 2)) + lean * [0, 0.7]
    return _seven_points(0.7 * (level + rng.normal(size=(len(client), 1))) + error * noise)


_ALPHAS = [("alpha", "interval"), ("alpha", "ordinal")]
_USUAL = [*_ALPHAS, ("cohen", "quadratic"), ("cohen", "linear"), ("ac1", "quadratic")]
_OTHERS = [("ac1", "ordinal"), ("fleiss", "radical"), ("brennan_prediger", "linear"), ("percent", "quadratic")]

KINDS = {
    "Counts": Kind(counts, (0.04, 0.25), [*_ALPHAS, ("alpha", "ratio"), ("cohen", "linear")]),
    "Rates": Kind(rates, (0.08, 0.3), [("alpha", "ratio"), ("cohen", "ratio"), ("alpha", "interval")]),
    "Percentages": Kind(percentages, (0.03, 0.12), _USUAL, range(21)),
    "Durations": Kind(durations, (0.05, 0.25), _ALPHAS),
    "Offset raters, gaps": Kind(offset_raters, (0.04, 0.15), _ALPHAS),
    "Seven points": Kind(seven_points, (0.15, 0.6), [*_USUAL, *_OTHERS, ("alpha", "bipolar")], range(7)),
    "Typing errors": Kind(typing_errors, (0.1, 0.3), _USUAL, range(7)),
    "Directions": Kind(directions, (0.15, 0.6), [("alpha", "circular"), ("fleiss", "circular")], range(12)),
    "Unequal clients": Kind(clients, (0.15, 0.5), _USUAL, range(7), clients=(3, 6, 15)),
}
