"""Side-by-side timing, and the invented ratings that the benchmarks share."""

import gc
import time

import numpy as np


def best_time(call, budget=1.5):
    """The least time of several calls, and the call's value. Only a very slow call runs fewer than three times."""
    times = []
    while sum(times) < budget or (len(times) < 3 and sum(times) < 8 * budget):
        if not times or times[-1] > 0.2:
            gc.collect()
        start = time.perf_counter()
        value = call()
        times.append(time.perf_counter() - start)
    return min(times), value


def seconds(value):
    """A time in a fitting unit."""
    return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.3g} ms"


def table(header, rows):
    """Print Markdown, a row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def labels(n, k, q=5, missing=0.0, seed=0):
    """Codes from 0: each observer copies the true category 70% of the time. Floats, if there are gaps."""
    rng = np.random.default_rng(seed)
    ratings = np.where(rng.random((n, k)) < 0.7, rng.integers(0, q, (n, 1)), rng.integers(0, q, (n, k)))
    return np.where(rng.random((n, k)) < missing, np.nan, ratings) if missing else ratings


def scores(n, k, seed=0):
    """Continuous scores."""
    rng = np.random.default_rng(seed)
    return 50 + 10 * rng.standard_normal((n, 1)) + rng.normal(np.arange(k) / k, 4, (n, k))


def long_table(n, per_unit, observers, values, seed=0):
    """Shuffled rows, in which each unit has a few of many observers."""
    rng = np.random.default_rng(seed)
    observer = (rng.integers(0, observers, (n, 1)) + np.arange(per_unit) * (observers // per_unit)) % observers
    order = rng.permutation(n * per_unit)
    return {"unit": order // per_unit, "observer": observer.ravel()[order], "value": values.ravel()[order]}
