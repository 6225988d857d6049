"""The analysis of variance of complete scores, from sums taken inside the engine."""

import narwhals as nw
import numpy as np
import polars as pl

from coincide.data.engines import NotCounted
from coincide.data.engines.roles import MOST_NAMES, Roles
from coincide.data.engines.table import Lazy, collect
from coincide.data.scores import Moments, ScoreSummary
from coincide.messages import Refusal
from coincide.stats.anova import from_totals


def summarize_scores(roles: Roles, *, one_way: bool) -> ScoreSummary:
    """Each rater's scores are measured from their lowest: every query finds it alike, and precision is kept."""
    if roles.options.marks:
        raise NotCounted.because("--missing among scores")
    frame, values = _numeric(roles), roles.values
    raters = ["group", "observer"] if roles.long and not one_way else ["group"]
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
    by_rater = by_rater.with_columns(group=roles.groups.of_cells(by_rater["group"]))
    if len(raters) > 1:
        by_rater = by_rater.with_columns(observer=roles.observers.of_cells(by_rater["observer"]))
    targets = _over_targets(roles, frame.select(*roles.columns.keys() | {"group"}))
    targets = targets.with_columns(group=roles.groups.of_cells(targets["group"])).sort("group")
    parts = by_rater.sort(raters).partition_by("group", maintain_order=True)
    moments = [_moments(roles, row, part) for row, part in zip(targets.iter_rows(named=True), parts, strict=True)]
    n_units = int(targets["n"].sum())
    roles.check_names(n_units)
    return ScoreSummary.of(roles.dataset(n_units, targets["group"].to_numpy()), moments, roles.present())


def _numeric(roles: Roles) -> Lazy:
    frame = roles.coded()
    if roles.numeric:
        return frame.with_columns(nw.col(roles.values).cast(nw.Float64))
    if not frame.implementation.is_polars():
        raise Refusal("A score must be a number, but a column of scores holds text. Cast it to a numeric type first.")
    numbers = pl.col(roles.values).str.strip_chars().cast(pl.Float64, strict=False)
    native: pl.LazyFrame = frame.to_native()
    return nw.from_native(native.with_columns(numbers))


def _over_targets(roles: Roles, frame: Lazy) -> pl.DataFrame:
    """Per group: the targets, the sum and squares of their means, the squares within them, and their most scores."""
    found = []
    for part in roles.table.parts(frame, roles.unit):
        if roles.long:
            score = nw.col("value0")
            units = roles.by_unit(part, mean=score.mean(), variance=score.var(), k=score.count())
            units = units.with_columns(within=nw.col("variance").fill_null(0) * (nw.col("k") - 1))
        else:
            k = len(roles.values)
            rows = part.with_columns(mean=nw.sum_horizontal(roles.values) / k, k=nw.lit(k))
            rows = rows.with_columns(within=nw.sum_horizontal((nw.col(v) - nw.col("mean")) ** 2 for v in roles.values))
            units = roles.by_unit(rows, **{name: nw.col(name).max() for name in ("mean", "within", "k")})
        totals = (
            units.with_columns(square=nw.col("mean") ** 2)
            .group_by("group")
            .agg(nw.col("mean", "square", "within").sum(), nw.col("k", "faults").max(), n=nw.len())
        )
        found.append(collect(totals).cast({"n": pl.Int64}).fill_null(0))
        if found[-1]["faults"].max():
            raise roles.explain_faults(part)
    return pl.concat(found).group_by("group").agg(pl.col("n", "mean", "square", "within").sum(), pl.col("k").max())


def _moments(roles: Roles, targets: dict[str, float], raters: pl.DataFrame) -> Moments:
    origin, span, count, total, variance = (
        raters.select(f"{kind}_{name}" for name in roles.values).to_numpy().astype(np.float64).ravel()
        for kind in ("origin", "span", "count", "sum", "variance")
    )
    n, k = int(targets["n"]), int(targets["k"])
    pooled = roles.long and "observer" not in raters.columns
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
