"""Agreement over many observations: a result for each, then their unweighted mean and range."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from coincide.arrays import run_starts
from coincide.data.dataset import Source
from coincide.messages import Note, counted
from coincide.methods.sessions.checklist import Check, checklist
from coincide.methods.sessions.compare import prepare
from coincide.methods.sessions.data.observed import Observed, Paired, SetAside, observe
from coincide.methods.sessions.drift import Checks, Trend, checks_over_time, trends, untested
from coincide.methods.sessions.events import UNPAIRED
from coincide.methods.sessions.frames import as_dicts, as_frame
from coincide.methods.sessions.roster import NameColumn, in_order
from coincide.methods.sessions.session_results import SessionResults, score_sessions
from coincide.options.sessions import StudyOptions
from coincide.results import HIDDEN, LARGE, Outcome

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Group:
    """One client, behavior and phase. `n_checked` observations had a second observer; `n_undefined` of those have
    no result, and are left out of `mean`, `min` and `max`. `coefficient` is the method in words."""

    client: str | None
    behavior: str | None
    phase: str | None
    n_observations: int
    n_checked: int
    n_undefined: int
    mean: float | None
    min: float | None
    max: float | None
    method: str
    coefficient: str

    @property
    def coverage(self) -> float:
        """The percentage of observations that had a second observer."""
        return 100 * self.n_checked / self.n_observations


@dataclass(frozen=True)
class NeverRecorded:
    """A client's behavior that no observer recorded in any session."""

    client: str | None
    behavior: str | None


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Study(Outcome):
    """`never_recorded` behaviors have groups with no mean, and no part in the trends of `observers`.

    `method` is by behavior if they differ in it. `untested` names the observers who have too few checks for a trend,
    or none. `unpaired` lists the files with no second observer, and `skipped` those that were not used at all.
    `reading` has the options that say how the source was read, and `pairing` what each file became.
    """

    command: str = "study"
    method: str | Mapping[str, str]
    coefficient: str
    percentage: bool
    bin: float | None
    window: float | None
    n_observations: int
    n_checked: int
    groups: list[Group]
    never_recorded: list[NeverRecorded]
    checklist: list[Check]
    observers: list[Trend]
    untested: list[str]
    conventions: list[str]
    notes: list[str]
    n_files: int
    formats: list[str]
    unpaired: list[str]
    skipped: list[SetAside]
    reading: dict[str, Any] | None
    pairing: list[Paired]
    results: SessionResults = field(metadata=HIDDEN)
    checks: Checks = field(metadata=HIDDEN)
    observed: Observed = field(metadata=HIDDEN)
    options: StudyOptions = field(metadata=HIDDEN)

    @cached_property
    def observations(self) -> "pl.DataFrame":
        """A Polars frame with a row per observation and behavior, in order: both observers and their `estimate`."""
        return as_frame(self.results.columns())

    def table(self) -> "pl.DataFrame":
        """The data that were used, as one plain table. With `options`, `study` reads it back to the same numbers."""
        return self.observed.table()

    def _in_brief(self) -> str:
        means = [group.mean for group in self.groups if group.mean is not None]
        ends = [f"{mean:.1f}%" if self.percentage else f"{mean:.4f}" for mean in sorted(means)]
        figures = " to ".join(dict.fromkeys(ends[:1] + ends[-1:]))
        found = f"{'means' if len(means) > 1 else 'mean'} {figures}" if means else "undefined"
        return f"{self.coefficient}: {found}, {self.n_checked:,} of {self.n_observations:,} observations checked"

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame with a row per client, behavior and phase."""
        kinds = dict.fromkeys(("n_observations", "n_checked", "n_undefined"), int)
        figures = dict.fromkeys(("mean", "min", "max"), float)
        rows = [vars(group) for group in self.groups]
        return as_frame(
            {name: np.array([row[name] for row in rows], (kinds | figures).get(name, object)) for name in rows[0]}
        )

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON. `left_out` names the long parts that `full=True` would add."""
        shown = self.options.full or len(self.results.roster) <= LARGE
        rows = as_dicts(self.results.columns()) if shown else None
        document: dict[str, Any] = super().to_dict()
        return document | {"observations": rows, "left_out": [] if shown else ["observations"]}


def compute_study(source: Source, options: StudyOptions) -> Study:
    """Intervals are never pooled across observations, and no observation or phase is dropped."""
    data = observe(source, options)
    options = cast(StudyOptions, data.options)
    prepared = prepare(data, options)
    results, roster = score_sessions(prepared), prepared.roster
    countings, checks = results.countings, checks_over_time(results)
    observers, on_time = trends(results, checks)
    methods = {each.method.name: each.method.title for each in countings}
    rules = dict.fromkeys(rule for each in countings for rule in each.conventions())
    groups, never = _groups(results), roster[results.never]
    return Study(
        method=next(iter(methods)) if len(methods) == 1 else {each.behavior or "": each.method for each in groups},
        coefficient=next(iter(methods.values())) if len(methods) == 1 else "Interobserver",
        percentage=not countings[0].method.is_kappa,
        bin=next((each.bin_seconds for each in countings if each.width), None),
        window=next((each.window_seconds for each in countings if each.window is not None), None),
        n_observations=len(run_starts(roster.session)),
        n_checked=len(run_starts(roster.session[roster.checked])),
        groups=groups,
        never_recorded=[NeverRecorded(never.client.at(i), never.behavior.at(i)) for i in in_order(never.series)[1]],
        checklist=checklist(results, options),
        observers=observers,
        untested=untested(roster, observers),
        conventions=[*rules, "Each session has its own result, and equal weight in the mean."],
        notes=[*prepared.notes, *_notes(results), *on_time],
        n_files=len(data.files),
        formats=data.formats,
        unpaired=data.unpaired,
        skipped=data.skipped,
        reading=data.reading,
        pairing=data.pairing,
        results=results,
        checks=checks,
        observed=data,
        options=options.for_table(),
    )


def _groups(results: SessionResults) -> list[Group]:
    """By client, then behavior, then phase in the order in which the phases began."""
    roster, series = results.roster, results.roster.series
    group, first = in_order(series, roster.phase.codes)
    defined = ~np.isnan(results.estimate)
    n_all, n_checked, n_defined = (np.bincount(group, each).astype(int) for each in (None, roster.checked, defined))
    mean = np.bincount(group, np.nan_to_num(results.estimate)) / np.where(n_defined, n_defined, np.nan)
    low, high = np.full((2, len(first)), np.nan)
    np.fmin.at(low, group, results.estimate)
    np.fmax.at(high, group, results.estimate)
    methods = [each.method for each in results.countings]
    columns = {name: getattr(roster, name)[first].texts() for name in ("client", "behavior", "phase")} | {
        "n_observations": n_all,
        "n_checked": n_checked,
        "n_undefined": n_checked - n_defined,
        "mean": np.clip(mean, low, high),
        "min": low,
        "max": high,
        "method": NameColumn(results.which[first], [method.name for method in methods]).texts(),
        "coefficient": NameColumn(results.which[first], [method.label for method in methods]).texts(),
    }
    return [Group(**row) for row in as_dicts(columns, np.argsort(series[first], kind="stable"))]


def _notes(results: SessionResults) -> Iterator[str]:
    roster = results.roster
    if not roster.checked.any():
        yield "No observation has a second observer. Two records pair if client, phase and observation match."
    if undefined := int(((results.undefined.codes >= 0) & ~results.never).sum()):
        yield f"{counted(undefined, 'undefined result')}: counted as checked, and left out of means and ranges."
    if at_odds := int(results.at_odds.sum()):
        yield Note(
            f"In {at_odds:,} of the undefined results the observers disagreed too much for their records to be paired "
            "in order. Leaving those out probably makes the means too high.",
            UNPAIRED,
        )
    if empty := int((results.unrecorded & (results.estimate == 100)).sum()):
        yield (
            f"{counted(empty, 'result')} of 100% where neither observer recorded the behavior in that session: "
            "counted in the means, and left out of the observers' trends."
        )
    one_sided = (np.maximum(results.only_first, results.only_second) == results.either) & (results.either > 0)
    if lone := int(one_sided.sum()):
        yield f"{counted(lone, 'result')} where only one observer recorded the behavior. Did both watch for it?"
    series = roster.series
    group = in_order(series, roster.phase.codes)[0]
    if len(run_starts(group[np.argsort(series, kind="stable")])) > group.max() + 1:
        yield (
            "A phase's name returns after another phase, and all observations with that name are summarized together. "
            "In a reversal design, name the phases apart ('baseline 1', 'baseline 2') and add a condition column."
        )
