"""A year of a clinic's data, summarized, against the time that Polars takes only to read and sort the same file.

10,000 observations of 10 minutes, all with two observers, four behaviors and 2 million events, in shuffled rows.

    python benchmarks/study.py [REPEATS]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import coincide

OBSERVATIONS, EVENTS, CLIENTS, LENGTH = 10_000, 2_000_000, 100, 600
RUNS = {
    "total-count": {},
    "mean-count": {"bin": 10},
    "scored-interval": {"bin": 10},
    "time-window": {"window": 2},
    "overlap": {},
    "duration-per-interval": {"bin": 10},
    "time-unit-kappa": {"bin": 5, "window": 5},
}


def clinic(rng: np.random.Generator) -> pl.DataFrame:
    """Each observer has 25 events of each behavior, one in every 24 seconds. One behavior lasts."""
    observation, behavior, side, slot = np.unravel_index(rng.permutation(EVENTS), (OBSERVATIONS, 4, 2, 25))
    client, session = np.divmod(observation, OBSERVATIONS // CLIENTS)
    start = (24 * slot + rng.uniform(0, 12, EVENTS)).round(2)

    def named(prefix: str, numbers: np.ndarray) -> pl.Series:
        return prefix + pl.Series(numbers).cast(pl.String)

    return pl.DataFrame(
        {
            "client": named("C", client),
            "behavior": pl.Series(["tantrum", "aggression", "request", "elopement"]).gather(behavior),
            "phase": named("phase ", 1 + session // 25),
            "observation": session + 1,
            "date": pl.date_range(date(2026, 1, 1), date(2026, 12, 31), eager=True).gather(3 * session),
            "observer": named("T", np.where(side, 20 + session % 2, client % 20)),
            "time": start,
            "stop": pl.Series(
                np.where(behavior, np.nan, (start + rng.uniform(1, 11, EVENTS)).round(2)), nan_to_null=True
            ),
            "duration": np.full(EVENTS, LENGTH),
        }
    )


def fastest(run: Callable[[], object], repeats: int) -> float:
    """The least of several timings, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clinic.csv")
        clinic(np.random.default_rng(1)).write_csv(path)
        order = ["client", "behavior", "observation", "observer", "time"]
        floor = fastest(lambda: pl.read_csv(path).sort(order), repeats)
        print(f"Polars reads and sorts it in {floor:.2f} s\n\n| Method | Seconds | Times Polars |\n|---|---|---|")
        for method, options in RUNS.items():
            taken = fastest(partial(coincide.study, path, method=method, checklist=True, **options), repeats)
            print(f"| {method} | {taken:.2f} | {taken / floor:.1f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
