"""Agreement between two observers in one observation: a result for each behavior."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.behavior.compare import Comparison, prepare
from coincide.behavior.events import Log
from coincide.behavior.methods import METHODS, score
from coincide.behavior.naming import code_entries
from coincide.behavior.observations import Observations, arrange
from coincide.behavior.plain import interval_names, plain_table
from coincide.behavior.reading import SetAside, read_entries
from coincide.behavior.rows import Rows
from coincide.behavior.times import SECOND
from coincide.behavior.working import IOAWorking, Occurrence, occurrence, work_out
from coincide.data.dataset import Source
from coincide.messages import Refusal, Remedy, Undefined, counted, listed, mention, quoted
from coincide.options.behavior import COEFFICIENTS, IOAOptions
from coincide.results import HIDDEN, LARGE, Outcome, Result, Results, plain

# From a units × 2 matrix of 0 and 1 to the coefficient that the options name.
Coefficient: TypeAlias = Callable[[Ints], Result[Any]]

NOT_INDEPENDENT = (
    "Neighboring intervals of one observation are not independent, so no standard error or confidence interval is "
    "given: it would be too narrow."
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class IOAResult(Outcome):
    """One behavior. `estimate` runs from 0 to 100 if `percentage`; it is None, among several, if `undefined`.

    `group` is the behavior's name. `bin`, `window` and `duration` are seconds, and None where they play no part.
    `worksheet` is the full result of AC1, kappa or alpha, when the intervals were handed to one of them.
    """

    command: str = "ioa"
    method: str
    coefficient: str
    group: str | None
    estimate: float | None
    percentage: bool
    undefined: str | None
    observers: list[str]
    roles: list[str | None]
    n_units: int
    bin: float | None
    window: float | None
    duration: float | None
    occurrence: Occurrence | None
    conventions: list[str]
    notes: list[str]
    files: list[str]
    formats: list[str]
    skipped: list[SetAside]
    worksheet: Result[Any] | None = None
    working: IOAWorking = field(metadata=HIDDEN)
    log: Log | None = field(metadata=HIDDEN)
    arranged: Observations = field(metadata=HIDDEN)
    options: IOAOptions = field(metadata=HIDDEN)

    def table(self) -> pl.DataFrame:
        """The data that were used, as one plain table. With `options`, `ioa` reads it back to the same numbers."""
        table = plain_table(self.arranged, self.options.pseudonymize)
        return table.filter(behavior=self.group) if self.group else table

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON. `left_out` names the long parts that `full=True` would add."""
        work, most = self.working, None if self.options.full else LARGE
        left_out = ["working.rows"] if most and len(work.rows) > most else []
        if most and len(work.differences) > most:
            left_out.append(f"working.differences past the first {most:,}")
        working = plain(work) | {
            "rows": None if "working.rows" in left_out else work.rows.to_dicts(),
            "differences": work.differences[:most].to_dicts(),
        }
        document: dict[str, Any] = super().to_dict() | {"working": working, "left_out": left_out}
        return document


class IOAResults(Results[IOAResult]):
    """A result for each behavior. Behaviors are never pooled."""

    options: IOAOptions

    def __init__(self, results: Sequence[IOAResult]) -> None:
        self.each = list(results)
        summary = {name: [getattr(each, name) for each in results] for name in ("estimate", "n_units", "undefined")}
        groups = [each.group or "" for each in results]
        super().__init__("behavior", groups, self.each.__getitem__, results[0].options, summary.copy)

    def __reduce__(self) -> tuple[Any, ...]:
        return IOAResults, (self.each,)

    def table(self) -> pl.DataFrame:
        """The data that were used, as one plain table. With `options`, `ioa` reads it back to the same numbers."""
        return plain_table(self.each[0].arranged, self.options.pseudonymize)


def compute_ioa(source: Source, options: IOAOptions, coefficient: Coefficient) -> IOAResult | IOAResults:
    """One behavior gives one result, or a refusal if it is undefined; several give a sequence."""
    data = arrange(code_entries(read_entries(source, options), options.pseudonymize), options)
    _check_one_observation(data)
    handed = options.method in COEFFICIENTS
    if handed and not data.is_log:
        raise Refusal(
            f"This table is already in intervals. Give it to the command 'coincide {options.method}'.",
            remedies=[
                Remedy("Take each row as a unit.", {"method": None, "bin": None, "duration": None}, options.method)
            ],
            kind="command",
        )
    comparison = prepare(data, METHODS["interval-by-interval" if handed else str(options.method)], options)
    results = [_result(comparison, pair, options) for pair in range(data.cells.height)]
    if handed:
        results = [_handed(result, coefficient) for result in results]
    if len(results) > 1:
        return IOAResults(results)
    if results[0].undefined:
        raise Undefined(f"The {options.method} result is undefined: {results[0].undefined}.")
    return results[0]


def _check_one_observation(data: Observations) -> None:
    named, occasions = data.named, data.cells.unique("occasion", maintain_order=True)
    if occasions.height > 1:
        names = [
            " ".join(filter(None, [named.names["client"][client], named.names["phase"][phase], label]))
            for client, phase, label in occasions.select("client", "phase", "label").head(4).rows()
        ]
        raise Refusal(
            f"ioa compares two records of one observation, and these data hold {occasions.height:,}: "
            f"{listed(names[:3])}{' and more' if len(names) > 3 else ''}. Summarize several with 'coincide study'.",
            remedies=[Remedy("Give each session its own result, then their mean and range.", {}, "study")],
            kind="command",
        )
    for cell in np.flatnonzero(~data.checked):
        observer, behavior = (named.name(column, data.column("first")[cell]) for column in ("observer", "behavior"))
        read = ""
        if data.is_log:
            events = int((~np.isnan(named.numbers("time"))).sum())
            read = f" Read {counted(events, 'event')} ({', '.join(named.entries.formats)})."
            remedy = "Add the second observer's file. If they watched and saw nothing, add a row with only their name."
        elif data.checked.any():
            read, remedy = f" The behavior is {quoted(behavior)}.", "Choose another with " + mention("behavior") + "."
        else:
            remedy = "Give the second observer a column, or a file of their own."
        raise Refusal(
            f"Two observers are needed, and there is only one: {quoted(observer)}.{read} " + remedy, kind="one-observer"
        )


def _result(comparison: Comparison, pair: int, options: IOAOptions) -> IOAResult:
    data, method, named = comparison.data, comparison.method, comparison.data.named
    rows, log, units = _rows(comparison, pair, options)
    scores = score(method, rows, comparison.tolerance)
    estimate, working = float(scores.estimate[0]), work_out(method, rows, scores, units, comparison.tolerance)
    observers, roles = (
        [named.name(column, data.column(side)[pair]) for side in ("first", "second")] for column in ("observer", "role")
    )
    notes = list(comparison.notes)
    if working.totals == [0, 0] and method.counts_misses:
        notes.append("Neither observer recorded this behavior.")
    elif log and working.totals and 0 in working.totals and method.counts_misses and not rows.undefined:
        quiet = observers[working.totals.index(0)]
        notes.append(f"{quiet} recorded none of this behavior. The result assumes that they were watching for it.")
    if any(working.totals or ()) and working.n_both_zero and method.amount != "mark" and method.from_log != "total":
        notes.append(
            f"Both observers have 0 in {working.n_both_zero:,} of {counted(len(rows.pair), working.unit)}, "
            "which counts as full agreement."
        )
    return IOAResult(
        method=str(options.method),
        coefficient=method.title,
        group=named.names["behavior"][data.column("behavior")[pair]] or None,
        estimate=None if np.isnan(estimate) else estimate,
        percentage=not method.is_kappa,
        undefined=rows.undefined.get(0, method.empty) if np.isnan(estimate) else None,
        observers=observers,
        roles=[role or None for role in roles],
        n_units=len(rows.pair),
        bin=comparison.width and comparison.width / SECOND,
        window=None if comparison.window is None else comparison.window / SECOND,
        duration=int(log.length[0]) / SECOND if log and log.length[0] else None,
        occurrence=occurrence(rows) if method.amount == "mark" else None,
        conventions=replace(comparison, content=log or rows).conventions(),
        notes=notes,
        files=[name for name in named.entries.files if name],
        formats=named.entries.formats,
        skipped=named.entries.skipped,
        working=working,
        log=log,
        arranged=data,
        options=options.for_table(),
    )


def _rows(comparison: Comparison, pair: int, options: IOAOptions) -> tuple[Rows, Log | None, pl.Series | None]:
    """One pair's rows, with its log or else the names that the table gives them."""
    content = comparison.content
    if isinstance(content, Log):
        log = content.part(pair, pair + 1)
        return comparison.rows_of(log), log, None
    assert comparison.entries is not None
    own = content.pair == pair
    rows = Rows(1, content.pair[own] - pair, content.first[own], content.second[own], labels=content.labels)
    return rows, None, interval_names(comparison.data, comparison.entries[own], options.pseudonymize)


def _handed(result: IOAResult, coefficient: Coefficient) -> IOAResult:
    """The marked and unmarked intervals as ratings in two categories."""
    title = {"ac1": "Gwet's AC1", "cohen": "Cohen's kappa", "alpha": "Krippendorff's alpha"}[result.method]
    rule = f"{title} takes each interval as a unit that each observer marked (1) or did not (0)."
    result = replace(result, coefficient=title, percentage=False, conventions=[rule, *result.conventions[1:]])
    try:
        worksheet = coefficient(result.working.rows.select("first", "second").to_numpy())
    except Undefined as undefined:
        reason = str(undefined).split("undefined", 1)[-1].strip(" :,.")
        return replace(result, estimate=None, undefined=reason)
    return replace(result, estimate=worksheet.estimate, worksheet=worksheet, notes=[*result.notes, NOT_INDEPENDENT])
