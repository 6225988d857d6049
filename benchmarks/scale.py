"""Time and memory at one size and at ten times that size, each in a process of its own.

    python benchmarks/scale.py [WORD ...]     only the jobs whose names hold one of these words

Memory is the growth of the process's peak beyond its input. It is read from /proc, so this runs on Linux.
"""

import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from timing import best_time, labels, long_table, scores, seconds, table

import coincide

ABSOLUTE = {"agreement": "absolute", "measure": "single"}


def sparse(function, n, observers=2000, values=None, **options):
    frame = pl.DataFrame(long_table(n, 5, observers, labels(n, 5) if values is None else values))
    return partial(function, frame, layout="long", **options)


def then(call, step):
    return lambda: step(call())


def saved(n, folder, ending):
    frame = pl.DataFrame(labels(n, 5), [f"Rater {i}" for i in range(5)]).with_row_index("unit")
    frame.write_csv(path := folder / "wide.csv") if ending == "csv" else frame.write_excel(path := folder / "wide.xlsx")
    return partial(coincide.ac1, path)


def events(n):
    rng = np.random.default_rng(0)
    log = pl.DataFrame(
        {"observer": rng.choice(["A", "B"], n), "behavior": "hit", "time": rng.integers(0, 20 * n, n) / 10}
    )
    return partial(coincide.ioa, log, method="time-window", window=2)


# Each job: its larger size in units, and how to set it up for a size.
JOBS = {
    "Alpha, 5 of 2,000 observers, long": (10**6, lambda n, _: sparse(coincide.alpha, n)),
    "Conger, 5 of 2,000 observers, long": (10**6, lambda n, _: sparse(coincide.cohen, n, incomplete=True)),
    "AC1, × 5, 1,000 categories": (10**6, lambda n, _: partial(coincide.ac1, labels(n, 5, 1000))),
    "Linear AC2, × 5, 1,000 categories": (
        10**6,
        lambda n, _: partial(coincide.ac1, labels(n, 5, 1000), weights="linear"),
    ),
    "Interval alpha, × 3 continuous": (10**6, lambda n, _: partial(coincide.alpha, scores(n, 3), level="interval")),
    "Ordinal alpha, × 3 continuous": (10**6, lambda n, _: partial(coincide.alpha, scores(n, 3), level="ordinal")),
    "AC1, × 5, clusters of 20": (10**6, lambda n, _: partial(coincide.ac1, labels(n, 5), cluster=np.arange(n) // 20)),
    "Bootstrap of AC1, × 5": (10**6, lambda n, _: partial(coincide.ac1, labels(n, 5), ci="bootstrap")),
    "REML, 5 of 200 raters": (
        10**5,
        lambda n, _: sparse(coincide.icc, n, 200, scores(n, 5), incomplete=True, **ABSOLUTE),
    ),
    "Concordance": (10**6, lambda n, _: partial(coincide.ccc, scores(n, 2))),
    "Diagnostics, 5 of 2,000 observers": (10**6, lambda n, _: then(sparse(coincide.alpha, n), lambda r: r.diagnostics)),
    "AC1 from a CSV file, × 5": (10**6, lambda n, folder: saved(n, folder, "csv")),
    "AC1 from a workbook, × 5": (10**5, lambda n, folder: saved(n, folder, "xlsx")),
    "HTML report of AC1, × 5": (10**6, lambda n, folder: partial(coincide.ac1, labels(n, 5), report=folder / "r.html")),
    "IOA by time window, events": (10**6, lambda n, _: events(n)),
}


def megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def measure(name, n):
    with tempfile.TemporaryDirectory() as folder:
        JOBS[name][1](1000, Path(folder))()  # loads the libraries
        call = JOBS[name][1](n, Path(folder))
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = megabytes("VmRSS")
        call()
        memory = megabytes("VmHWM") - before
        return best_time(lambda: call() and None, 0.5)[0], memory


def row(name):
    n = JOBS[name][0]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        (small, less), (large, more) = pool.map(measure, [name] * 2, [n // 10, n])
    return [name, f"{n:,}", seconds(small), seconds(large), f"{large / small:.1f}×", f"{less:.0f} MB", f"{more:.0f} MB"]


if __name__ == "__main__":
    chosen = [name for name in JOBS if not sys.argv[1:] or any(word in name for word in sys.argv[1:])]
    table(["Job", "Units", "Time for a tenth", "Time", "Growth", "Memory for a tenth", "Memory"], map(row, chosen))
