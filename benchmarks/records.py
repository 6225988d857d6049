"""How long the steps of a record take, and how large its file is, for AC1 on five observers.

python benchmarks/records.py
"""

import tempfile
import time
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl

from coincide import record

OBSERVERS = 5
WHY = {"reason": "Benchmark", "source": "None", "by": "Script"}


def measure(folder: Path, n_units: int, layout: str) -> str:
    """One row of the table in the docs."""
    ratings = np.random.default_rng(0).choice(["A", "B"], (OBSERVERS, n_units))
    frame = pl.DataFrame({"unit": np.arange(n_units), **{f"Rater {i}": row for i, row in enumerate(ratings)}})
    data, path = folder / "ratings.csv", folder / "review.json"
    (frame.unpivot(index="unit", variable_name="observer") if layout == "long" else frame).write_csv(data)
    plan = record.read_plan((files("coincide") / "examples" / "ac1-plan.toml").read_bytes())
    plan["analysis"] = {"command": "ac1", "layout": layout}
    plan["design"] |= {"ratings_per_unit": OBSERVERS, "number_of_units": n_units}
    path.write_bytes(record.Record.freeze(plan).to_bytes())
    correct = partial(record.correct, unit=7, observer="Rater 1", value="C", **WHY)
    seconds = []
    for step in (partial(record.run, data=data), record.verify, correct):
        start = time.perf_counter()
        step(path)
        seconds.append(f"{time.perf_counter() - start:.2f}")
    return f"| {ratings.size:,} | {layout} | {' | '.join(seconds)} | {path.stat().st_size / 1e6:.1f} MB |"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), 100, "units")  # loads the libraries
        for layout in ("units", "long"):
            for n_units in (20_000, 200_000):
                print(measure(Path(scratch), n_units, layout))
