"""The coefficients on categories in exact fractions, pair by pair, sharing no code with the product.

Each takes rows of ratings with None for a gap, and gives None where the coefficient is undefined.
"""

import math
from fractions import Fraction as F
from itertools import permutations, product


def given(row):
    return [value for value in row if value is not None]


def distance(name, categories):
    low, high = min(categories), max(categories)
    rank = {value: place for place, value in enumerate(sorted(categories))}
    formula = {
        "none": lambda a, b: 1,
        "nominal": lambda a, b: 1,
        "linear": lambda a, b: abs(a - b),
        "quadratic": lambda a, b: (a - b) ** 2,
        "interval": lambda a, b: (a - b) ** 2,
        "radical": lambda a, b: math.sqrt(abs(a - b)),
        "ordinal": lambda a, b: math.comb(abs(rank[a] - rank[b]) + 1, 2),
        "ratio": lambda a, b: F(a - b, a + b) ** 2,
        "circular": lambda a, b: math.sin(math.pi * (a - b) / (high - low + 1)) ** 2,
        "bipolar": lambda a, b: F((a - b) ** 2, (a + b - 2 * low) * (2 * high - a - b)),
    }[name]
    return lambda a, b: F(0) if a == b else F(formula(a, b))


def agreement(command, rows, categories, weights="none"):
    apart, q = distance(weights, categories), len(categories)
    largest = max(apart(a, b) for a, b in product(categories, repeat=2)) or 1
    w = {(a, b): 1 - apart(a, b) / largest for a, b in product(categories, repeat=2)}
    units = [given(row) for row in rows if given(row)]
    paired = [unit for unit in units if len(unit) > 1]
    if not paired or (q < 2 and command != "percent"):
        return None
    pa = sum(sum(w[pair] for pair in permutations(u, 2)) / (len(u) * (len(u) - 1)) for u in paired) / len(paired)
    pi = {k: sum(F(u.count(k), len(u)) for u in units) / len(units) for k in categories}
    columns = [given(column) for column in zip(*rows, strict=True) if given(column)]
    pe = {
        "percent": lambda: 0,
        "brennan_prediger": lambda: sum(w.values()) / q**2,
        "ac1": lambda: sum(w.values()) / (q * (q - 1)) * sum(p * (1 - p) for p in pi.values()),
        "fleiss": lambda: sum(credit * pi[a] * pi[b] for (a, b), credit in w.items()),
        "cohen": lambda: (
            sum(sum(w[pair] for pair in product(g, h)) / (len(g) * len(h)) for g, h in permutations(columns, 2))
            / (len(columns) * (len(columns) - 1))
        ),
    }[command]()
    return None if pe == 1 else (pa - pe) / (1 - pe)


def alpha(rows, level="nominal", apart=None):
    units = [given(row) for row in rows if len(given(row)) > 1]
    values = [value for unit in units for value in unit]
    if not values:
        return None
    if level == "ordinal":
        middle = {v: sum(other < v for other in values) + F(values.count(v), 2) for v in set(values)}
        apart = lambda a, b: (middle[a] - middle[b]) ** 2  # noqa: E731
    apart = apart or distance(level, set(values))
    observed = sum(sum(apart(*pair) for pair in permutations(unit, 2)) / (len(unit) - 1) for unit in units)
    expected = sum(values.count(a) * values.count(b) * apart(a, b) for a, b in product(set(values), repeat=2))
    return None if expected == 0 else 1 - observed * (len(values) - 1) / expected
