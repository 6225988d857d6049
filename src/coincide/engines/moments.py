"""The analysis of variance of complete scores, from sums taken inside the engine."""

from collections.abc import Callable, Collection
from dataclasses import replace

import narwhals as nw
import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.data.scores import Moments
from coincide.engines import NotCounted
from coincide.engines.query import MOST_NAMES, Query
from coincide.engines.table import Lazy, collect
from coincide.messages import Refusal
from coincide.stats.anova import from_totals


def as_numbers(query: Query) -> Query:
    """With its ratings as numbers. Text that is no number becomes a gap."""
    if query.numeric:
        return replace(query, frame=query.frame.with_columns(nw.col(query.values).cast(nw.Float64)))
    if not query.frame.implementation.is_polars():
        raise Refusal("A score must be a number, but a column of scores holds text. Cast it to a numeric type first.")
    native: pl.LazyFrame = query.frame.to_native()
    numbers = pl.col(query.values).str.strip_chars().cast(pl.Float64, strict=False)
    return replace(query, frame=nw.from_native(native.with_columns(numbers)), numeric=True)


def spread_by_observer(query: Query, apart: Collection[float]) -> pl.DataFrame:
    """For each observer the low, high, total, count and nonzero of their numbers, with a row for each one `apart`."""
    mark = nw.col("mark")
    marks = query.marks().filter(mark.is_finite())
    marks = marks.with_columns(apart=nw.when(mark.is_in(list(apart))).then(mark), given=(mark != 0).cast(nw.Int64))
    figures = {"low": mark.min(), "high": mark.max(), "total": mark.sum(), "count": nw.len()}
    return collect(
        marks.group_by("observer", "apart").agg(nonzero=nw.col("given").sum(), **figures), MOST_NAMES, "raters"
    )


def moments_by_group(query: Query, coded: Callable[[pl.Series], Ints], *, one_way: bool) -> list[Moments]:
    """The groups stand in the order of the codes that `coded` gives their names.

    Each rater's scores are measured from their lowest: every query finds it alike, and precision is kept.
    """
    frame, values = query.frame, query.values
    raters = ["group", "observer"] if "observer" in query and not one_way else ["group"]
    origins = frame.group_by(raters).agg(**{f"low_{name}": nw.col(name).min() for name in values})
    frame = frame.join(origins, raters).with_columns(**{name: nw.col(name) - nw.col(f"low_{name}") for name in values})
    sums = {
        f"{kind}_{name}": term
        for name in values
        for kind, term in {
            "origin": nw.col(f"low_{name}").min(),
            "span": nw.col(name).max(),
            "count": nw.col(name).count(),
            "sum": nw.col(name).sum(),
            "variance": nw.col(name).var(),
        }.items()
    }
    by_rater = collect(frame.group_by(raters).agg(**sums), MOST_NAMES, "raters").fill_null(0)
    by_rater = by_rater.with_columns(**{role: coded(by_rater[role]) for role in raters})
    targets = _over_targets(query, frame.select(query.frame.columns))
    targets = targets.with_columns(group=coded(targets["group"])).sort("group")
    parts = by_rater.sort(raters).partition_by("group", maintain_order=True)
    return [_moments(query, row, part) for row, part in zip(targets.iter_rows(named=True), parts, strict=True)]


def _over_targets(query: Query, frame: Lazy) -> pl.DataFrame:
    """Per group: the targets, the sum and squares of their means, the squares within them, and their most scores."""
    found = []
    for part in query.parts(frame):
        if "observer" in query:
            score = nw.col("value0")
            units = query.by_unit(part, mean=score.mean(), variance=score.var(), k=score.count())
            units = units.with_columns(within=nw.col("variance").fill_null(0) * (nw.col("k") - 1))
        else:
            k = len(query.values)
            rows = part.with_columns(mean=nw.sum_horizontal(query.values) / k, k=nw.lit(k))
            rows = rows.with_columns(within=nw.sum_horizontal((nw.col(v) - nw.col("mean")) ** 2 for v in query.values))
            units = query.by_unit(rows, **{name: nw.col(name).max() for name in ("mean", "within", "k")})
        totals = (
            units.with_columns(square=nw.col("mean") ** 2)
            .group_by("group")
            .agg(nw.col("mean", "square", "within").sum(), nw.col("k", "faults").max(), n=nw.len())
        )
        found.append(collect(totals).cast({"n": pl.Int64}).fill_null(0))
        if found[-1]["faults"].max():
            raise query.faults_in(part)
    return pl.concat(found).group_by("group").agg(pl.col("n", "mean", "square", "within").sum(), pl.col("k").max())


def _moments(query: Query, targets: dict[str, float], raters: pl.DataFrame) -> Moments:
    origin, span, count, total, variance = (
        raters.select(f"{kind}_{name}" for name in query.values).to_numpy().astype(np.float64).ravel()
        for kind in ("origin", "span", "count", "sum", "variance")
    )
    n, k = int(targets["n"]), int(targets["k"])
    pooled = "observer" in query and "observer" not in raters.columns
    if not np.isfinite([*total, targets["within"]]).all() or count.sum() != n * k or not (pooled or len(count) == k):
        raise NotCounted.because("The ICC of scores with gaps, or with values that are not finite numbers,")
    if k < 2:
        raise Refusal("The ICC needs at least two raters' scores for every target, in every group.")
    drift = np.zeros(k) if pooled else total - targets["mean"]
    totals = np.array([n, targets["mean"], targets["square"], targets["within"], *drift])
    means = origin - origin[0] + total / count
    squares = (count - 1) @ variance + count @ (means - means.mean()) ** 2
    bounds = float(origin.min()), float((origin + span).max())
    return Moments(from_totals(totals, np.broadcast_to(origin, k)), int(count.sum()), float(squares), bounds)
