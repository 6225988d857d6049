"""How often the intervals of the coefficients on categories cover the truth. Prints the tables of docs/intervals.md.

Each simulated study is one group of a single `by=` call, so this measures the public functions as they are.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np
import polars as pl
from designs import GRIDS, Design, clustered, continuous

import coincide

NOMINAL = [(command, "nominal") for command in ("ac1", "fleiss", "cohen", "brennan_prediger", "alpha")]
ORDERED = [("ac1", "quadratic"), ("cohen", "quadratic"), ("alpha", "interval"), ("alpha", "ordinal")]
METHODS = [("calibrated", 0.95), ("classic", 0.95), ("calibrated", 0.9), ("calibrated", 0.99)]


def score(ratings, studies, command, metric, truth, methods, **options):
    """Coverage and mean width among the studies whose coefficient is defined. No interval counts as a miss."""
    if command == "alpha":
        options["level"] = metric
    else:
        options |= {"weights": None if metric == "nominal" else metric, "incomplete": True}
    by = np.repeat(np.arange(studies), len(ratings) // studies)
    for ci, level in methods:
        found = getattr(coincide, command)(ratings, layout="units", by=by, ci=ci, confidence=level, **options)
        low, high = found.to_frame().drop_nulls("estimate").select("ci_low", "ci_high").to_numpy().T
        covered, width = np.mean((low <= truth) & (truth <= high)), np.nanmean(high - np.maximum(low, -1))
        yield {"coefficient": f"{command} {metric}", "ci": ci, "level": level, "coverage": covered, "width": width}


def categorical_cell(grid, index, studies):
    design = GRIDS[grid][index]
    ratings, q = design.draw(np.random.default_rng([len(grid), index]), studies), len(design.prevalence)
    return [
        {"grid": grid, "design": str(design), "n": design.n, **row}
        for question in NOMINAL + ORDERED * (q >= 5)
        for row in score(ratings, studies, *question, design.truth(*question), METHODS, categories=range(q))
    ]


def clustered_cell(clients, units, prevalence, kappa, studies):
    ratings, client = clustered(
        np.random.default_rng([clients, units]), studies, clients, units, prevalence, kappa, 0.2
    )
    design, options = Design(clients * units, 2, prevalence, kappa, "guess"), {"categories": range(len(prevalence))}
    return [
        {"grid": grid, "design": f"{clients} clients of {units}, {prevalence}, kappa {kappa}", "n": design.n, **row}
        for grid, cluster in (("Clients, with --cluster", client), ("Clients, ignored", None))
        for question in NOMINAL[:3]
        for row in score(ratings, studies, *question, design.truth(*question), METHODS[:2], cluster=cluster, **options)
    ]


def continuous_cell(n, observers, correlation, shape, studies):
    scores, truths = continuous(np.random.default_rng([n, observers]), n * studies, observers, correlation, shape)
    return [
        {"grid": "Continuous", "design": f"n {n}, {observers} observers, {shape}, alpha {correlation}", "n": n, **row}
        for level, truth in truths.items()
        if truth is not None
        for row in score(scores, studies, "alpha", level, truth, METHODS)
    ]


def simulate(studies):
    jobs = [(categorical_cell, grid, index) for grid, designs in GRIDS.items() for index in range(len(designs))]
    jobs += [
        (clustered_cell, *cell) for cell in product([5, 10, 20], [5, 20], [(0.8, 0.2), (0.5, 0.3, 0.2)], [0.5, 0.85])
    ]
    shapes = ["normal", "skewed", "heavy-tailed"]
    jobs += [(continuous_cell, *cell) for cell in product([10, 30, 200], [2, 4], [0.2, 0.6, 0.9, 0.98], shapes)]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return pl.DataFrame([row for job in [pool.submit(*job, studies) for job in jobs] for row in job.result()])


def summarize(cells):
    keys = ["grid", "design", "coefficient"]
    classic = cells.filter(ci="classic").select(*keys, classic_width="width")
    coverage, ratio = pl.col("coverage"), pl.col("width") / pl.col("classic_width")
    same_level = pl.col("level") == 0.95
    return (
        cells.join(classic, keys, maintain_order="left")
        .group_by(Designs="grid", Interval="ci", Level="level", maintain_order=True)
        .agg(
            pl.len().alias("Cells"),
            coverage.min().alias("Lowest"),
            (coverage < pl.col("level") - 0.03).sum().alias("Over 0.03 short"),
            coverage.mean().alias("Mean"),
            ratio.filter(same_level & (pl.col("n") == pl.col("n").max())).mean().alias("Width at largest n"),
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000, help="simulated studies per design")
    parser.add_argument("--save", help="also write every cell to this CSV file")
    arguments = parser.parse_args()
    cells = simulate(arguments.studies)
    if arguments.save:
        cells.write_csv(arguments.save)
    look = {"tbl_formatting": "MARKDOWN", "tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=250, fmt_str_lengths=150, float_precision=3, **look):
        print(summarize(cells))
        print("\nThe lowest cells of the default interval:")
        default = cells.filter(pl.col("grid") != "Clients, ignored", ci="calibrated", level=0.95)
        print(default.sort("coverage").select("grid", "design", "coefficient", "coverage").head(20))
