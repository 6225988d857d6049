"""Simulated observers whose true coefficients are known exactly.

A unit is in one of a few hidden states, and each observer then rates it independently. That gives the table of
any two observers' ratings in closed form, and from it every coefficient.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.optimize import brentq


@dataclass(frozen=True)
class Design:
    """`kappa` is the true unweighted Fleiss kappa, and `errors` says how observers go wrong."""

    n: int
    observers: int
    prevalence: tuple
    kappa: float
    errors: str
    missing: float = 0.0

    def states(self, skill):
        """The states' probabilities, and P(rating | observer, state)."""
        p, k = np.array(self.prevalence), self.observers
        right = np.eye(len(p))
        steps = abs(np.arange(len(p))[:, None] - np.arange(len(p)))

        def rows(weights):
            return weights / weights.sum(-1, keepdims=True)

        if self.errors == "hard":  # some units are hard, and there everyone guesses among neighbors
            return np.r_[skill * p, (1 - skill) * p], np.stack([np.r_[right, rows(1.0 * (steps < 2))]] * k)
        if self.errors == "near":  # a slip is rarer the further it goes
            return p, np.stack([rows((1 - skill) ** steps)] * k)
        side = np.linspace(-1, 1, k)[:, None, None]
        own = {"biased": skill ** (1 + 0.4 * side), "novice": skill ** np.where(side > 0.99, 3, 0.3)}
        own = own.get(self.errors, skill + 0 * side)
        guess = rows(p * np.exp(2 * side * np.linspace(0, 1, len(p)))) if self.errors == "biased" else p
        if self.errors == "flip":  # a slip goes to the opposite end of the scale, or failing that to the first category
            guess = np.where(right[::-1] * right, 0, right[::-1])
            guess[guess.sum(1) == 0, 0] = 1
        return p, own * right + (1 - own) * guess

    def truth(self, command, metric, skill=None):
        """The coefficient in the population. `metric` is nominal, linear, quadratic, interval or ordinal."""
        state, rating = self.states(self.skill if skill is None else skill)
        k, q = self.observers, len(self.prevalence)
        different = (1 - np.eye(k)) / (k * (k - 1))
        together = np.einsum("gh,s,gsa,hsb->ab", different, state, rating, rating)
        own, p = state @ rating, together.sum(0)
        x = p.cumsum() - p / 2 if metric == "ordinal" else np.linspace(0, 1, q)
        delta = 1 - np.eye(q) if metric == "nominal" else abs(x[:, None] - x) ** (1 if metric == "linear" else 2)
        expected = {
            "brennan_prediger": delta.mean(),
            "ac1": 1 - (q * q - delta.sum()) * (1 - p @ p) / (q * q - q),
            "cohen": (different * (own @ delta @ own.T)).sum(),
        }.get(command, p @ delta @ p)
        return 1 - (together * delta).sum() / expected

    @cached_property
    def skill(self):
        """The accuracy that gives `kappa`."""
        least = 0.7 if self.errors == "flip" else 1e-9
        return brentq(lambda skill: self.truth("fleiss", "nominal", skill) - self.kappa, least, 1 - 1e-9)

    def draw(self, rng, studies):
        """The units of many studies, one after another, coded from 0."""
        n = studies * self.n
        if self.errors == "dirichlet":  # each unit has its own category probabilities
            chances = rng.dirichlet(np.array(self.prevalence) * (1 / self.kappa - 1), (n, 1))
        else:
            state, rating = self.states(self.skill)
            chances = rating.swapaxes(0, 1)[rng.choice(len(state), n, p=state)]
        ratings = (chances.cumsum(-1)[..., :-1] < rng.random((n, self.observers, 1))).sum(-1)
        return np.where(rng.random(ratings.shape) < self.missing, np.nan, ratings)


_EVEN = [(0.5, 0.5), (0.85, 0.15), (0.6, 0.3, 0.1), (0.1, 0.2, 0.4, 0.2, 0.1)]
_SKEWED = [(0.7, 0.3), (0.92, 0.08), (0.4, 0.3, 0.2, 0.1), (0.5, 0.25, 0.15, 0.07, 0.03)]
_HIGH = [0.5, 0.8, 0.93]

GRIDS = {
    "First": [
        Design(n, k, p, kappa, errors, missing)
        for p, kappa, k in product(_EVEN, _HIGH, [2, 4])
        for errors, missing, sizes in [
            ("guess", 0, [10, 20, 50, 200]),
            ("hard" if k == 2 else "dirichlet", 0, [10, 20, 50, 200]),
            ("guess", 0.2, [10, 50]),
        ]
        for n in sizes
    ],
    "Second": [
        Design(n, k, p, kappa, errors, missing)
        for n, p, kappa in product([15, 35, 100], _SKEWED, [0.05, 0.35, 0.7, 0.88])
        for k, errors, missing in [
            (2, "biased", 0),
            (3, "biased", 0.2),
            (3, "near", 0),
            (3, "dirichlet", 0),
            (3, "hard", 0),
        ]
        if errors != "hard" or kappa > 0.5
    ],
    "Third": [
        Design(n, k, p, kappa, errors, missing)
        for n, kappa in product([12, 30, 80], [0.6, 0.9])
        for p in [(0.96, 0.04), (0.4, 0.05, 0.1, 0.05, 0.4), (0.05, 0.05, 0.1, 0.1, 0.2, 0.25, 0.25), (0.1,) * 10]
        for k, errors, missing in [(2, "near", 0), (3, "novice", 0), (8, "guess", 0.5), (2, "flip", 0)]
        if errors != "flip" or len(p) > 2
    ],
}


def clustered(rng, studies, clients, units, prevalence, kappa, spread):
    """Two observers of clients who differ in prevalence and in how hard they are to rate. Gives ratings and clients."""
    n, size, accuracy = studies * clients, 1 / spread - 1, (kappa - spread) / (1 - spread)
    own = rng.dirichlet(np.array(prevalence) * size, (n, 1, 1))
    skill = np.sqrt(rng.beta(accuracy * size, (1 - accuracy) * size, (n, 1, 1)))
    draws = (own.cumsum(-1)[..., :-1] < rng.random((n, units, 3, 1))).sum(-1)
    ratings = np.where(rng.random((n, units, 2)) < skill, draws[..., :1], draws[..., 1:])
    return ratings.reshape(-1, 2), np.repeat(np.arange(n), units)


def continuous(rng, n, observers, correlation, shape):
    """Scores with a known share of variance between units. Also gives the true interval and ordinal alpha."""
    draw = {
        "normal": rng.standard_normal,
        "skewed": lambda size: rng.standard_exponential(size) - 1,
        "heavy-tailed": lambda size: rng.standard_t(6, size) / np.sqrt(1.5),
    }[shape]
    scores = np.sqrt(correlation) * draw((n, 1)) + np.sqrt(1 - correlation) * draw((n, observers))
    return scores, {
        "interval": correlation,
        "ordinal": 6 / np.pi * np.arcsin(correlation / 2) if shape == "normal" else None,
    }
