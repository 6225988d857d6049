"""Each observer's agreement over time, and who may be due for a review. The rule is our own; see docs/studies.md."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coincide.behavior.methods import Method
from coincide.behavior.sources import natural
from coincide.stats.special import t_quantile

LEAST_CHECKS = 5
LEAST_FALL = 10  # percentage points, or hundredths of kappa
FALSE_ALARMS = 0.05  # the most that the chance of pointing out anyone in a steady team should be
BORROWED = 4  # degrees of freedom that the team's scatter lends to each observer's own


@dataclass(frozen=True)
class Trend:
    """A straight line through one observer's checks runs from `start` to `end`; None with too few checks.

    `missed` is what only the partner recorded and `extra` what only this observer did, as percentages of all that
    either recorded. `shared_with` names those who took part in every one of a pointed-out observer's checks.
    """

    observer: str
    n_checks: int
    mean: float
    start: float | None
    end: float | None
    missed: float | None
    extra: float | None
    review: bool
    shared_with: list[str]


def trends(results: pl.DataFrame, checks: pl.DataFrame, method: Method) -> tuple[list[Trend], list[str]]:
    """Every observer who has a result, those to review first, and notes."""
    if checks.is_empty():
        return [], []
    lines = _lines(checks)
    review = _to_review(checks, LEAST_FALL / 100 if method.is_kappa else LEAST_FALL)
    amounts = pl.concat(
        results.drop_nulls("estimate").select("either", observer=own, missed=f"only_{other}", extra=f"only_{own}")
        for own, other in (("first", "second"), ("second", "first"))
    )
    shares = amounts.group_by("observer").agg((pl.sum("missed", "extra") * 100 / pl.sum("either")).fill_nan(None))
    ends = pl.col("start", "end").clip(-1 if method.is_kappa else 0, 1 if method.is_kappa else 100)
    table = lines.join(shares, on="observer").select(
        "observer",
        "n_checks",
        "mean",
        pl.when("testable").then(ends),
        pl.when(method.counts_misses).then(pl.col("missed", "extra")),
    )
    found = [
        Trend(**row, review=row["observer"] in review, shared_with=review.get(row["observer"], []))
        for row in table.to_dicts()
    ]
    notes = []
    if checks["time"].dtype != pl.Date and lines["testable"].any():
        notes.append("Not every observation has a date, so trends follow the order of each client's observations.")
    return sorted(found, key=lambda trend: (not trend.review, natural(trend.observer))), notes


def checks_over_time(results: pl.DataFrame) -> pl.DataFrame:
    """A row per observer and checked observation, with the mean over its behaviors, which are not independent.

    `time` is the date if every check has one, and otherwise the place in the client's series.
    """
    session = pl.struct("client", "phase", "observation")
    results = results.with_row_index("check").with_columns(pl.min("check").over(session))
    results = results.with_columns(place=pl.col("check").rank("dense").over("client")).drop_nulls("estimate")
    time = "place" if results["date"].has_nulls() else "date"
    both = pl.concat(results.select("check", "estimate", time=time, observer=side) for side in ("first", "second"))
    return both.group_by("observer", "check", maintain_order=True).agg(pl.first("time"), pl.mean("estimate"))


def _lines(checks: pl.DataFrame) -> pl.DataFrame:
    """Least squares for each observer. `t` is the slope over its standard error, with `df` degrees of freedom."""
    x, y = (pl.col(name) - pl.mean(name) for name in ("time", "estimate"))
    slope = (x * y).sum() / (x * x).sum()
    checks = checks.with_columns(pl.col("time").to_physical().cast(pl.Float64))
    lines = checks.group_by("observer", maintain_order=True).agg(
        n_checks=pl.len(),
        mean=pl.mean("estimate"),
        start=pl.mean("estimate") + slope * x.min(),
        end=pl.mean("estimate") + slope * x.max(),
        slope=slope,
        spread=(x * x).sum(),
        residual=((y - slope * x) ** 2).sum(),
        testable=(pl.len() >= LEAST_CHECKS) & (pl.n_unique("time") > 2),
    )
    own, residual, testable = pl.col("n_checks").cast(pl.Float64) - 2, pl.col("residual"), pl.col("testable")
    team = residual.filter(testable).sum() / own.filter(testable).sum()
    borrowed = pl.min_horizontal(BORROWED, (own.filter(testable).sum() / 2 - own).clip(0))  # each check counts twice
    variance = (residual + borrowed * team) / (own + borrowed)
    return lines.with_columns(df=own + borrowed, t=pl.col("slope") / (variance / pl.col("spread")).sqrt())


def _to_review(checks: pl.DataFrame, least_fall: float) -> dict[str, list[str]]:
    """The clearest fall first. Its checks are then set aside, so that it does not also count against partners."""
    review: dict[str, list[str]] = {}
    tested = _lines(checks).filter("testable").height
    while tested:
        lines = _lines(checks).filter("testable", pl.col("start") - pl.col("end") >= least_fall)
        clarity = lines["t"].to_numpy() / t_quantile(FALSE_ALARMS / tested, lines["df"].to_numpy())
        if not (clarity >= 1).any():
            break
        observer = lines["observer"][int(np.argmax(clarity))]
        theirs = checks.filter(observer=observer)["check"]
        involved = pl.col("check").is_in(theirs.implode())
        partners = (
            checks.filter(pl.col("observer") != observer).group_by("observer").agg(n=involved.sum(), all=pl.len())
        )
        constant = partners.filter(n=len(theirs))
        review[observer] = sorted(constant["observer"])
        review |= {twin: [observer] for twin in constant.filter(all=len(theirs))["observer"]}
        checks = checks.filter(~involved)
    return review
