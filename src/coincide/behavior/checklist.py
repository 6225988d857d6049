"""Checks that the user may select. Each reports met or not met, and none is a verdict on the data."""

from dataclasses import dataclass

import polars as pl

from coincide.options.behavior import StudyOptions

LEAST_SHARE = 20  # percent of a condition's observations


@dataclass(frozen=True)
class Check:
    """One requirement for one client's behavior. `detail` names the phases or conditions that decide it."""

    client: str | None
    behavior: str | None
    requirement: str
    met: bool
    detail: str


def checklist(results: pl.DataFrame, options: StudyOptions) -> list[Check]:
    """A phase with no condition is a condition of its own, which can only make the check stricter."""
    checked, mean = pl.count("second"), pl.mean("estimate")
    share = pl.format("{} of {}", checked, pl.len())
    rules = []
    if options.checklist:
        rules.append(("A second observer in every phase", "phase", checked > 0, share))
        requirement = f"A second observer in at least {LEAST_SHARE}% of each condition"
        rules.append((requirement, "condition", 100 * checked >= LEAST_SHARE * pl.len(), share))
    if options.minimum is not None:
        reached = (mean >= options.minimum - 1e-9).fill_null(False)
        value = mean.round(4).cast(pl.String).fill_null("no result")
        rules.append((f"A mean of at least {options.minimum:g} in every phase", "phase", reached, value))
    results = results.with_columns(condition=pl.coalesce("condition", "phase"))
    results = results.with_columns(phase=_stretches(results))
    found = [_apply(results, *rule) for rule in rules]
    return [check for series in zip(*found, strict=True) for check in series]


def _stretches(results: pl.DataFrame) -> pl.Series:
    """A name that returns, as in a reversal, is a new phase each time. Conditions that alternate by session are not."""
    series, run = ("client", "behavior"), pl.col("run")
    results = results.with_columns(run=pl.col("phase").rle_id().over(series))
    results = results.with_columns(
        lasts=(run.rle().struct.field("len").median() >= 2).over(series) & (run.n_unique().over(*series, "phase") > 1)
    )
    numbered = pl.format("{} ({})", "phase", run.rank("dense").over(*series, "phase"))
    return results.select(pl.when("lasts").then(numbered).otherwise("phase")).to_series()


def _apply(results: pl.DataFrame, requirement: str, column: str, met: pl.Expr, figure: pl.Expr) -> list[Check]:
    parts = results.group_by("client", "behavior", column, maintain_order=True).agg(met=met, figure=figure)
    detail = pl.concat_str(column, "figure", separator=": ", ignore_nulls=True)
    series = parts.group_by("client", "behavior", maintain_order=True).agg(
        pl.all("met"), detail=detail.filter(~pl.col("met") | pl.all("met")).str.join("; ")
    )
    return [Check(client, behavior, requirement, met, detail) for client, behavior, met, detail in series.iter_rows()]
