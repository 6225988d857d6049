"""Coincide, with its validation and default interval, beside the fastest fair call of each peer.

    python benchmarks/peers.py [WORD ...]     only the jobs whose names hold one of these words

Every job checks that the two values agree. Peers get their input in the form that suits them, prepared off the clock.
"""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import krippendorff
import numpy as np
import pandas as pd
import pingouin
import polars as pl
import raters
from irrCAC.raw import CAC
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater
from timing import best_time, labels, long_table, scores, seconds, table

import coincide

WORDS = np.array(["engaged", "passive", "away", "disruptive", "asleep"])
ABSOLUTE = {"agreement": "absolute", "measure": "single"}


class Race(NamedTuple):
    ours: Callable
    theirs: Callable
    array: np.ndarray | None = None
    tolerance: float = 1e-9


def framed(matrix):
    return pd.DataFrame(matrix).add_prefix("Rater ")


def alpha(matrix, level="nominal", source=None):
    turned = np.ascontiguousarray(matrix.T)
    domain = np.unique(matrix[~np.isnan(matrix)])
    theirs = partial(krippendorff.alpha, turned, value_domain=domain, level_of_measurement=level)
    data = matrix if source is None else source(matrix)
    return Race(lambda: coincide.alpha(data, level=level).estimate, theirs, matrix if source is None else None)


def ac1(matrix, source=None, weights=None):
    frame, categories = framed(matrix), np.unique(matrix).tolist()
    data = matrix if source is None else source(matrix)
    return Race(
        lambda: coincide.ac1(data, weights=weights).estimate,
        lambda: CAC(frame, weights or "identity", categories, digits=12).gwet()["est"]["coefficient_value"],
        matrix if source is None else None,
    )


def fleiss(matrix):
    def theirs():
        return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(matrix, matrix.max() + 1)[0])

    return Race(lambda: coincide.fleiss(matrix).estimate, theirs, matrix)


def cohen(matrix, weights=None):
    first, second = np.ascontiguousarray(matrix.T)
    theirs = partial(cohen_kappa_score, first, second, labels=np.unique(matrix), weights=weights)
    return Race(lambda: coincide.cohen(matrix, weights=weights).estimate, theirs, matrix)


def icc_pingouin(matrix):
    long = framed(matrix).reset_index().melt("index")
    return Race(
        lambda: coincide.icc(matrix, **ABSOLUTE).estimate,
        lambda: pingouin.intraclass_corr(long, "index", "variable", "value")["ICC"].iloc[1],
        matrix,
    )


def icc_bare(matrix):
    return Race(lambda: coincide.icc(matrix, **ABSOLUTE).estimate, lambda: raters.icc(matrix, "2,1"), matrix)


def bootstrap(matrix, resamples):
    counts, rng = (matrix[:, :, None] == np.arange(5)).sum(1), np.random.default_rng(1)

    def theirs():
        draws = (counts[rng.integers(0, len(counts), len(counts))] for _ in range(resamples))
        return np.quantile([krippendorff.alpha(value_counts=d, level_of_measurement="nominal") for d in draws], 0.025)

    return Race(lambda: coincide.alpha(matrix, ci="bootstrap", resamples=resamples).ci.low, theirs, tolerance=0.002)


def long_csv(n, folder):
    path, rows = Path(folder) / "long.csv", long_table(n, 5, 2000, WORDS[labels(n, 5)])
    named = {name: name[0] + pl.col(name).cast(pl.String) for name in ("unit", "observer")}
    pl.DataFrame(rows).with_columns(**named).write_csv(path)

    def theirs():
        counts = pd.read_csv(path, engine="pyarrow").groupby(["unit", "value"], sort=False).size().unstack(fill_value=0)
        return krippendorff.alpha(value_counts=counts.to_numpy(), level_of_measurement="nominal")

    return Race(lambda: coincide.alpha(path, layout="long").estimate, theirs)


def groups(count):
    frame = framed(labels(20 * count, 3)).assign(task=np.arange(20 * count) // 20)

    def theirs():
        parts = (part.to_numpy()[:, :3].T for _, part in frame.groupby("task"))
        return np.mean([krippendorff.alpha(part, level_of_measurement="nominal") for part in parts])

    return Race(lambda: coincide.alpha(frame, by="task").to_frame()["estimate"].mean(), theirs)


def whole_command():
    def run(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).returncode

    compileall.compile_dir(files("coincide"), quiet=1)  # as an installation does, and as the peer's was
    example = files("coincide") / "examples" / "ac1-ratings.csv"
    return Race(partial(run, "-m", "coincide", "ac1", example), partial(run, "-c", "import pingouin"))


def jobs(folder):
    """Name, peer, goal, and how to set the race up."""
    m = 10**6
    yield "Nominal alpha, 1M × 5, 20% missing", "krippendorff", 15, lambda: alpha(labels(m, 5, missing=0.2))
    yield "AC1, 1M × 5, from an array", "irrCAC", 25, lambda: ac1(labels(m, 5))
    yield "AC1, 1M × 5, from pandas", "irrCAC", 15, lambda: ac1(labels(m, 5), framed)
    yield "Fleiss, 1M × 5", "statsmodels", 40, lambda: fleiss(labels(m, 5))
    yield "Cohen, 5M pairs", "scikit-learn", 8, lambda: cohen(labels(5 * m, 2))
    yield "ICC, 20,000 × 4", "pingouin", 50, lambda: icc_pingouin(scores(20_000, 4))
    yield "ICC, 300,000 × 3", "rater-agreement", 3, lambda: icc_bare(scores(300_000, 3))
    yield "Interval alpha, 200 × 3 continuous", "krippendorff", 200, lambda: alpha(scores(200, 3), "interval")
    yield (
        "Bootstrap, 10,000 × 5, 1,000 resamples",
        "krippendorff in a loop",
        80,
        lambda: bootstrap(labels(10_000, 5), 1000),
    )
    yield "AC1, 30 × 3", "irrCAC", 5, lambda: ac1(labels(30, 3))
    yield "Long CSV, 5M shuffled rows of text", "pandas, then krippendorff", 4, lambda: long_csv(m, folder)
    yield "Alpha by 10,000 groups", "pandas calling krippendorff", 20, lambda: groups(10_000)
    yield "The whole command, small CSV", "`import pingouin`", 2, whole_command

    polars = lambda matrix: pl.from_pandas(framed(matrix))  # noqa: E731
    yield "Alpha, 1M × 2, 2 categories", "krippendorff", 2, lambda: alpha(labels(m, 2, 2))
    yield "Alpha, 200,000 × 25", "krippendorff", 2, lambda: alpha(labels(200_000, 25, missing=0.2))
    yield "Alpha, 2,000 × 2,000", "krippendorff", 2, lambda: alpha(labels(2000, 2000, missing=0.5))
    yield "Alpha, 50,000 × 5, 40 categories", "krippendorff", 2, lambda: alpha(labels(50_000, 5, 40))
    yield "Alpha, 1M × 5, column order", "krippendorff", 2, lambda: alpha(np.asfortranarray(labels(m, 5, missing=0.2)))
    yield "Alpha, 1M × 5, from Polars", "krippendorff", 2, lambda: alpha(labels(m, 5, missing=0.2), source=polars)
    yield "Ordinal alpha, 300,000 × 4, 7 grades", "krippendorff", 2, lambda: alpha(labels(300_000, 4, 7), "ordinal")
    yield "Alpha, 5,000 × 4", "krippendorff", 2, lambda: alpha(labels(5000, 4, missing=0.2))
    yield "Alpha, 30 × 3", "krippendorff", 2, lambda: alpha(labels(30, 3))
    yield "AC1, 300,000 × 5, text in pandas", "irrCAC", 2, lambda: ac1(WORDS[labels(300_000, 5)], framed)
    yield "AC1, 30 × 3, text in pandas", "irrCAC", 2, lambda: ac1(WORDS[labels(30, 3)], framed)
    yield "Quadratic AC2, 500,000 × 3", "irrCAC", 2, lambda: ac1(labels(500_000, 3, 7), weights="quadratic")
    yield "Fleiss, 50,000 × 5, 1,000 categories", "statsmodels", 2, lambda: fleiss(labels(50_000, 5, 1000))
    yield "Cohen, 1M pairs, 1,000 categories", "scikit-learn", 2, lambda: cohen(labels(m, 2, 1000))
    yield "Linear Cohen, 1M pairs, 100 categories", "scikit-learn", 2, lambda: cohen(labels(m, 2, 100), "linear")
    yield "Cohen, 500,000 pairs, text array", "scikit-learn", 2, lambda: cohen(WORDS[labels(500_000, 2)])
    yield "Cohen, 50 pairs", "scikit-learn", 2, lambda: cohen(labels(50, 2))
    yield "ICC, 30 × 3", "pingouin", 2, lambda: icc_pingouin(scores(30, 3))
    yield "ICC, 2,000 × 500", "rater-agreement", 2, lambda: icc_bare(scores(2000, 500))


def measure(name, peer, goal, prepare):
    race = prepare()
    (ours, value), (theirs, expected) = best_time(race.ours, 1.0), best_time(race.theirs, 1.0)
    if not abs(value - expected) <= race.tolerance:
        sys.exit(f"{name}: Coincide gives {value} and {peer} gives {expected}.")
    numbers = race.array is not None and race.array.size > 500_000 and race.array.dtype.kind in "if"
    passes = f"{ours / best_time(race.array.sum, 0.1)[0]:.1f}" if numbers else ""
    ratio = theirs / ours
    return [
        name,
        peer,
        seconds(theirs),
        seconds(ours),
        f"{ratio:,.{int(ratio < 100)}f}×",
        f"{goal}×" + " missed" * (ratio < goal),
        passes,
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        chosen = (job for job in jobs(folder) if not sys.argv[1:] or any(word in job[0] for word in sys.argv[1:]))
        table(
            ["Job", "Peer", "Peer's time", "Coincide", "Ratio", "Goal", "Bare passes"],
            (measure(*job) for job in chosen),
        )
