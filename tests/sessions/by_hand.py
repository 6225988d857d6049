"""The methods written out naively in exact fractions, as the truth that the vectorized ones must match."""

import math
import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise

from coincide.data.dataset import Upload

TENTH = Fraction(1, 10)
LOG_METHODS = (
    *("total-count", "mean-count", "exact-count", "interval-by-interval", "scored-interval", "unscored-interval"),
    *("total-duration", "mean-duration", "mean-irt", "duration-per-interval", "overlap", "time-window"),
    "time-unit-kappa",
)


def upload(text, name="data.csv"):
    """A file in memory. A space or a line break separates rows, and '~' is a space within a cell."""
    return Upload(name, "\n".join(text.split()).replace("~", " ").encode())


def draw_record(rng: random.Random, length, lasting):
    """Events (start, stop) on a grid of tenths, so that ties and edges are common. Episodes may touch."""
    times = sorted(rng.randint(0, int(length / TENTH)) * TENTH for _ in range(2 * rng.randint(0, 5)))
    return (
        [(a, b) for a, b in zip(times[::2], times[1::2], strict=True) if b > a] if lasting else [(t, t) for t in times]
    )


def ratio(a, b):
    return Fraction(1) if a == b else Fraction(min(a, b)) / max(a, b)


def mean(values):
    return sum(values, Fraction()) / len(values) if values else None


def most_pairs(a, b, window):
    """Maximum bipartite matching by augmenting paths."""
    taken = {}

    def place(i, seen):
        for j, time in enumerate(b):
            if abs(a[i] - time) <= window and j not in seen:
                seen.add(j)
                if j not in taken or place(taken[j], seen):
                    taken[j] = i
                    return True
        return False

    return sum(place(i, set()) for i in range(len(a)))


def tolerant_kappa(a, b, tolerance):
    def direction(own, other):
        seen = [x if x in other[max(0, i - tolerance) : i + tolerance + 1] else other[i] for i, x in enumerate(own)]
        observed = mean([x == y for x, y in zip(own, seen, strict=True)])
        chance = sum(Fraction(n * seen.count(code), len(own) ** 2) for code, n in Counter(own).items())
        return None if chance == 1 else (observed - chance) / (1 - chance)

    both = [direction(a, b), direction(b, a)]
    return None if None in both else mean(both)


def agreement(method, a, b, length, width, window, starts=False, scoring=None):
    """The result for two records, or None if it is undefined."""
    n, lasting = math.ceil(length / width), any(stop > start for start, stop in a + b)
    counts = [[sum(min(s // width, n - 1) == i for s, _ in r) for i in range(n)] for r in (a, b)]
    seconds = [
        [sum(max(0, min(e, (i + 1) * width) - max(s, i * width)) for s, e in r) for i in range(n)] for r in (a, b)
    ]
    marks = [[x > 0 for x in side] for side in (seconds if lasting else counts)]
    if scoring and a + b and not lasting:
        return None
    if scoring:
        spans = [(i * width, min((i + 1) * width, length)) for i in range(n)]
        whole = [[x == high - low for x, (low, high) in zip(side, spans, strict=True)] for side in seconds]
        momentary = [[any(s < high <= e for s, e in r) for _, high in spans] for r in (a, b)]
        marks = whole if scoring == "whole-interval" else momentary
    if method == "time-unit-kappa":
        return tolerant_kappa(*marks, int(window / width))
    if ("duration" in method or method == "overlap") and a + b and not lasting:
        return None
    ticks = [{t for s, e in r for t in range(int(s / TENTH), int(e / TENTH))} for r in (a, b)]
    lengths, gaps = [[e - s for s, e in r] for r in (a, b)], [[y[0] - x[1] for x, y in pairwise(r)] for r in (a, b)]
    pairs, both = most_pairs([s for s, _ in a], [s for s, _ in b], window), list(zip(*marks, strict=True))

    def mean_ratio(ones, others):
        return mean(list(map(ratio, ones, others))) if len(ones) == len(others) else None

    overlap = mean([t in ticks[0] and t in ticks[1] for t in ticks[0] | ticks[1]])
    overlapping = all(s < f and t < e for (s, e), (t, f) in zip(a, b, strict=False))
    share = {
        "total-count": ratio(len(a), len(b)),
        "mean-count": mean_ratio(*counts),
        "exact-count": mean([x == y for x, y in zip(*counts, strict=True)]),
        "interval-by-interval": mean([x == y for x, y in both]),
        "scored-interval": mean([x and y for x, y in both if x or y]),
        "unscored-interval": mean([x == y for x, y in both if not (x and y)]),
        "total-duration": ratio(*map(sum, lengths)),
        "mean-duration": mean_ratio(*lengths) if overlapping else None,
        "mean-irt": mean_ratio(*gaps),
        "duration-per-interval": mean_ratio(*seconds),
        "overlap": overlap,
        "time-window": overlap if lasting and not starts else Fraction(pairs, len(a + b) - pairs) if a + b else None,
    }[method]
    return None if share is None else 100 * share
