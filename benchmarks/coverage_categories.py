"""How often the intervals of the coefficients on categories cover the truth, and how wide they are.

Prints the tables of docs/intervals.md. Each simulated study is one group of a single `by=` call, so this measures the
public functions as they are.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np
import polars as pl
from designs import GRIDS, Design, clustered, continuous
from fresh_designs import KINDS, POPULATION, SIZES

import coincide

NOMINAL = [(command, "nominal") for command in ("ac1", "fleiss", "cohen", "brennan_prediger", "alpha")]
ORDERED = [("ac1", "quadratic"), ("cohen", "quadratic"), ("alpha", "interval"), ("alpha", "ordinal")]
PARTS = ["nominal", "graded", "fresh"]


def asking(command, metric):
    """The options that put this question."""
    if command == "alpha":
        return {"layout": "units", "level": metric, "period": 12 if metric == "circular" else None}
    return {"layout": "units", "weights": None if metric == "nominal" else metric, "incomplete": True}


def score(ratings, run, command, metric, truth, **options):
    """Coverage and mean width among the studies whose coefficient is defined. No interval counts as a miss."""
    options |= asking(command, metric) | {"by": np.repeat(np.arange(run.studies), len(ratings) // run.studies)}
    for ci, level in [("classic", 0.95), *product(["calibrated"], run.levels)]:
        found = getattr(coincide, command)(ratings, ci=ci, confidence=level, **options)
        low, high = found.to_frame().drop_nulls("estimate").select("ci_low", "ci_high").to_numpy().T
        covered, width = np.mean((low <= truth) & (truth <= high)), np.nanmean(high - np.maximum(low, -1))
        yield {"coefficient": f"{command} {metric}", "ci": ci, "level": level, "coverage": covered, "width": width}


def categorical_cell(part, grid, index, run):
    design = GRIDS[grid][index]
    q = len(design.prevalence)
    if part == "graded" and q < 5:
        return []
    ratings = design.draw(np.random.default_rng([len(grid), index]), run.studies)
    return [
        {"part": part, "grid": grid, "design": str(design), "n": design.n, **row}
        for question in (NOMINAL if part == "nominal" else ORDERED)
        for row in score(ratings, run, *question, design.truth(*question), categories=range(q))
    ]


def clustered_cell(clients, units, prevalence, kappa, run):
    rng = np.random.default_rng([clients, units])
    ratings, client = clustered(rng, run.studies, clients, units, prevalence, kappa, 0.2)
    design, options = Design(clients * units, 2, prevalence, kappa, "guess"), {"categories": range(len(prevalence))}
    name = f"{clients} clients of {units}, {prevalence}, kappa {kappa}"
    return [
        {"part": "nominal", "grid": grid, "design": name, "n": design.n, **row}
        for grid, cluster in (("Clients, with --cluster", client), ("Clients, ignored", None))
        for question in NOMINAL[:3]
        for row in score(ratings, run, *question, design.truth(*question), cluster=cluster, **options)
    ]


def continuous_cell(n, observers, correlation, shape, run):
    scores, truths = continuous(np.random.default_rng([n, observers]), n * run.studies, observers, correlation, shape)
    name = f"n {n}, {observers} observers, {shape}, alpha {correlation}"
    return [
        {"part": "graded", "grid": "Continuous", "design": name, "n": n, **row}
        for level, truth in truths.items()
        if truth is not None
        for row in score(scores, run, "alpha", level, truth)
    ]


def fresh_cells(name, error, run):
    kind, rng, rows = KINDS[name], np.random.default_rng([len(name), round(100 * error)]), []
    population, declared = kind.draw(rng, np.arange(POPULATION), error), {"categories": kind.categories}
    truths = {
        (command, metric): getattr(coincide, command)(population, ci="none", **asking(command, metric), **declared)
        for command, metric in kind.questions
    }
    for count in kind.clients or SIZES:
        sizes = np.resize([3, 8, 16], count) if kind.clients else np.ones(count, int)
        client = np.repeat(np.arange(run.studies * count), np.tile(sizes, run.studies))
        ratings, options = kind.draw(rng, client, error), declared | {"cluster": client if kind.clients else None}
        rows += [
            {"part": "fresh", "grid": name, "design": f"n {sizes.sum()}, error {error}", "n": sizes.sum(), **row}
            for question, truth in truths.items()
            for row in score(ratings, run, *question, truth.estimate, **options)
        ]
    return rows


def jobs(part):
    if part == "fresh":
        return [(fresh_cells, name, error) for name, kind in KINDS.items() for error in kind.errors]
    found = [(categorical_cell, part, grid, index) for grid, designs in GRIDS.items() for index in range(len(designs))]
    if part == "nominal":
        cells = product([5, 10, 20], [5, 20], [(0.8, 0.2), (0.5, 0.3, 0.2)], [0.5, 0.85])
        return found + [(clustered_cell, *cell) for cell in cells]
    cells = product([10, 30, 200], [2, 4], [0.2, 0.6, 0.9, 0.98], ["normal", "skewed", "heavy-tailed"])
    return found + [(continuous_cell, *cell) for cell in cells]


def simulate(run):
    with ProcessPoolExecutor(run.workers, get_context("spawn")) as pool:
        started = [pool.submit(*job, run) for part in run.parts for job in jobs(part)]
        return pl.DataFrame([row for job in started for row in job.result()])


def summarize(cells):
    """A row for each grid: the default interval at 95% beside the textbook one, and its lowest at other levels."""
    keys = ["part", "grid", "design", "coefficient"]
    textbook = cells.filter(ci="classic").select(*keys, textbook="coverage", textbook_width="width")
    usual, coverage, width = pl.col("level") == 0.95, pl.col("coverage"), pl.col("width")
    largest = usual & (pl.col("n") == pl.col("n").max())
    return (
        cells.filter(ci="calibrated")
        .join(textbook, keys, maintain_order="left")
        .group_by(Part="part", Designs="grid", maintain_order=True)
        .agg(
            usual.sum().alias("Cells"),
            coverage.filter(usual).min().alias("Lowest"),
            (coverage.filter(usual) < 0.92).sum().alias("Under 0.92"),
            coverage.filter(usual).mean().alias("Mean"),
            width.filter(usual).mean().alias("Width"),
            pl.col("textbook").min().alias("Textbook: lowest"),
            pl.col("textbook").mean().alias("Textbook: mean"),
            pl.col("textbook_width").mean().alias("Textbook: width"),
            (width / pl.col("textbook_width")).filter(largest).mean().alias("Width ratio, largest n"),
            *(
                coverage.filter(pl.col("level") == level).min().alias(f"Lowest at {level:.0%}")
                for level in sorted(set(cells["level"]) - {0.95})
            ),
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--levels", nargs="+", type=float, default=[0.95, 0.9, 0.99], help="0.95 must be among them")
    parser.add_argument("--studies", type=int, default=2000, help="simulated studies per design")
    parser.add_argument("--workers", type=int, help="processes; one per processor if not given")
    parser.add_argument("--save", help="also write every cell to this CSV file")
    arguments = parser.parse_args()
    cells = simulate(arguments)
    if arguments.save:
        cells.write_csv(arguments.save)
    look = {"tbl_formatting": "MARKDOWN", "tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=250, fmt_str_lengths=150, float_precision=3, **look):
        print(summarize(cells))
        print("\nThe lowest cells of the default interval:")
        default = cells.filter(pl.col("grid") != "Clients, ignored", ci="calibrated", level=0.95)
        print(default.sort("coverage").select("grid", "design", "coefficient", "coverage").head(20))
