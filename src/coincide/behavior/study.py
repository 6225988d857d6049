"""Agreement over many observations: a result for each, then their unweighted mean and range."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from coincide.behavior.checklist import Check, checklist
from coincide.behavior.compare import Comparison, prepare
from coincide.behavior.drift import Trend, checks_over_time, trends
from coincide.behavior.methods import METHODS, score
from coincide.behavior.naming import code_entries
from coincide.behavior.observations import Observations, arrange
from coincide.behavior.plain import plain_table
from coincide.behavior.reading import STUDY_COLUMNS, SetAside, read_entries
from coincide.behavior.times import SECOND
from coincide.data.dataset import Source
from coincide.messages import Refusal, Remedy, counted
from coincide.options.behavior import StudyOptions
from coincide.results import HIDDEN, LARGE, Outcome

GROUP = ("client", "behavior", "phase")
AMOUNTS = ("only_first", "only_second", "either")


@dataclass(frozen=True)
class Group:
    """One client, behavior and phase. `n_checked` observations had a second observer; `n_undefined` of those have
    no result, and are left out of `mean`, `min` and `max`."""

    client: str | None
    behavior: str | None
    phase: str | None
    n_observations: int
    n_checked: int
    n_undefined: int
    mean: float | None
    min: float | None
    max: float | None

    @property
    def coverage(self) -> float:
        """The percentage of observations that had a second observer."""
        return 100 * self.n_checked / self.n_observations


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Study(Outcome):
    """`observations` has a row per observation and behavior, in order, with both observers and their `estimate`.

    `checks` has a row per observer and checked observation: the points that the `observers` trends go through.
    `unpaired` lists the files with no second observer, and `skipped` those that were not used at all.
    """

    command: str = "study"
    method: str
    coefficient: str
    percentage: bool
    bin: float | None
    window: float | None
    n_observations: int
    n_checked: int
    groups: list[Group]
    checklist: list[Check]
    observers: list[Trend]
    conventions: list[str]
    notes: list[str]
    n_files: int
    formats: list[str]
    unpaired: list[str]
    skipped: list[SetAside]
    observations: pl.DataFrame = field(metadata=HIDDEN)
    checks: pl.DataFrame = field(metadata=HIDDEN)
    arranged: Observations = field(metadata=HIDDEN)
    options: StudyOptions = field(metadata=HIDDEN)

    def table(self) -> pl.DataFrame:
        """The data that were used, as one plain table. With `options`, `study` reads it back to the same numbers."""
        return plain_table(self.arranged, self.options.pseudonymize)

    def to_frame(self) -> pl.DataFrame:
        """A Polars frame with a row per client, behavior and phase."""
        return _summary(self.observations)

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON. `left_out` names the long parts that `full=True` would add."""
        shown = self.options.full or self.observations.height <= LARGE
        rows = self.observations.with_columns(pl.col("date").cast(pl.String)).to_dicts() if shown else None
        document: dict[str, Any] = super().to_dict()
        return document | {"observations": rows, "left_out": [] if shown else ["observations"]}


def compute_study(source: Source, options: StudyOptions) -> Study:
    """Intervals are never pooled across observations, and no observation or phase is dropped."""
    data = arrange(code_entries(read_entries(source, options), options.pseudonymize), options)
    entries, method = data.named.entries, METHODS[str(options.method)]
    if len(data.named.names["observation"]) == 1:
        raise Refusal(
            "A study needs a column called observation (or session). For one observation, use 'coincide ioa'.",
            remedies=[Remedy("Compare the two records as one session.", {"checklist": None, "minimum": None}, "ioa")],
            kind="command",
        )
    if len(data.named.names["observer"]) == 1:
        raise Refusal(f"The table has no column called observer. {STUDY_COLUMNS}")
    comparison = prepare(data, method, options)
    results = _results(comparison)
    checks = checks_over_time(results)
    observers, on_time = trends(results, checks, method)
    return Study(
        method=method.name,
        coefficient=method.title,
        percentage=not method.is_kappa,
        bin=comparison.width and comparison.width / SECOND,
        window=None if comparison.window is None else comparison.window / SECOND,
        n_observations=results["order"].n_unique(),
        n_checked=results.drop_nulls("second")["order"].n_unique(),
        groups=[Group(*row) for row in _summary(results).iter_rows()],
        checklist=checklist(results, options),
        observers=observers,
        conventions=[*comparison.conventions(), "Each observation has its own result, and equal weight in the mean."],
        notes=[*comparison.notes, *_notes(results, method.counts_misses), *on_time],
        n_files=len(entries.files),
        formats=entries.formats,
        unpaired=_unpaired(data),
        skipped=entries.skipped,
        observations=results.drop("order", *AMOUNTS),
        checks=checks,
        arranged=data,
        options=options.for_table(),
    )


def _results(comparison: Comparison) -> pl.DataFrame:
    """A row per cell. `only_first` is the amount that the first observer has beyond the second's, of `either`."""
    data, method = comparison.data, comparison.method
    cells, done = np.flatnonzero(data.checked), 0
    numbers = np.full((1 + len(AMOUNTS), data.cells.height), np.nan)
    reasons: list[str | None] = [None] * data.cells.height
    for rows in comparison.batches():
        own, done = cells[done : done + rows.size], done + rows.size
        estimate, either = score(method, rows, comparison.tolerance).estimate, np.maximum(rows.first, rows.second)
        numbers[:, own] = estimate, *map(rows.total, (either - rows.second, either - rows.first, either))
        for pair in np.flatnonzero(np.isnan(estimate)).tolist():
            reasons[own[pair]] = rows.undefined.get(pair, method.empty)
    texts = data.named.texts
    return pl.DataFrame(
        [
            *(texts(column, data.column(column)) for column in (*GROUP, "condition")),
            data.cells["label"].alias("observation"),
            data.cells["date"],
            *(texts("observer", data.of_side(side, "observer")).alias(side) for side in ("first", "second")),
            *(pl.Series(*each, nan_to_null=True) for each in zip(("estimate", *AMOUNTS), numbers, strict=True)),
            pl.Series("undefined", reasons, pl.String),
            data.cells["order"],
        ]
    )


def _summary(results: pl.DataFrame) -> pl.DataFrame:
    """By client, then behavior, then phase in the order in which the phases began."""
    estimate, row = pl.col("estimate"), pl.col("index")
    return (
        results.with_row_index()
        .sort(row.min().over("client"), row.min().over("client", "behavior"), "index")
        .group_by(GROUP, maintain_order=True)
        .agg(
            n_observations=pl.len(),
            n_checked=pl.count("second"),
            n_undefined=pl.count("undefined"),
            mean=estimate.mean(),
            min=estimate.min(),
            max=estimate.max(),
        )
    )


def _notes(results: pl.DataFrame, by_amount: bool) -> list[str]:
    notes = []
    if not results["second"].count():
        notes.append("No observation has a second observer. Two records pair if client, phase and observation match.")
    if undefined := results["undefined"].count():
        notes.append(f"{counted(undefined, 'undefined result')}: counted as checked, and left out of means and ranges.")
    if by_amount and (empty := results.filter(pl.col("estimate") == 100, either=0).height):
        notes.append(f"{counted(empty, 'result')} of 100% where neither observer recorded the behavior.")
    one_sided = pl.max_horizontal("only_first", "only_second") == pl.col("either")
    if by_amount and (lone := results.filter(one_sided, pl.col("either") > 0).height):
        notes.append(f"{counted(lone, 'result')} where only one observer recorded the behavior. Did both watch for it?")
    runs = results.group_by("client", "behavior").agg(more=pl.col("phase").rle_id().max() >= pl.n_unique("phase"))
    if runs["more"].any():
        notes.append(
            "A phase's name returns after another phase, and all observations with that name are summarized together. "
            "In a reversal design, name the phases apart ('baseline 1', 'baseline 2') and add a condition column."
        )
    return notes


def _unpaired(data: Observations) -> list[str]:
    files, file = data.named.entries.files, data.named.entries.rows["file"].to_numpy()
    if len(files) == 1:
        return []
    paired = np.isin(data.occasion, data.column("occasion")[data.checked])
    used = np.isin(data.occasion, data.column("occasion"))
    alone = (np.bincount(file, paired) == 0) & (np.bincount(file, used) > 0)
    return [files[i] for i in np.flatnonzero(alone)]
