"""Agreement between two observers in one observation: a result for each behavior."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from coincide.arrays import Ints, run_starts
from coincide.data.dataset import Source
from coincide.messages import Note, Refusal, Remedy, Undefined, counted, listed, mention, quoted
from coincide.methods.sessions.compare import Comparison, Prepared, prepare
from coincide.methods.sessions.conventions import Counting
from coincide.methods.sessions.data.observed import Observed, Paired, SetAside, observe
from coincide.methods.sessions.events import Log
from coincide.methods.sessions.frames import as_dicts
from coincide.methods.sessions.ioa_methods import score
from coincide.methods.sessions.method_choice import setting_of
from coincide.methods.sessions.roster import NameColumn
from coincide.methods.sessions.rows import Rows, bounds
from coincide.methods.sessions.times import SECOND
from coincide.methods.sessions.working import IOAWorking, Occurrence, occurrence, work_out
from coincide.options.ioa_methods import COEFFICIENTS
from coincide.options.sessions import IOAOptions
from coincide.results import HIDDEN, LARGE, Outcome, Result, Results, plain

if TYPE_CHECKING:
    import polars as pl

# From a units × 2 matrix of codes, and their number, to the coefficient that the options name.
Coefficient: TypeAlias = Callable[[Ints, int], Result[Any]]

NOT_INDEPENDENT = (
    "Neighboring intervals of one observation are not independent, so no standard error or confidence interval is "
    "given: it would be too narrow."
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class IOAResult(Outcome):
    """One behavior. `estimate` runs from 0 to 100 if `percentage`; it is None, among several, if `undefined`.

    `group` is the behavior's name. `bin`, `window` and `duration` are seconds, and None where they play no part.
    `unrecorded` says that neither observer recorded the behavior at all.
    `worksheet` is the full result of AC1, kappa or alpha, when the intervals were handed to one of them.
    """

    command: str = "ioa"
    method: str
    coefficient: str
    group: str | None
    estimate: float | None
    percentage: bool
    undefined: str | None
    unrecorded: bool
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
    reading: dict[str, Any] | None
    pairing: list[Paired]
    worksheet: Result[Any] | None = None
    working: IOAWorking = field(metadata=HIDDEN)
    log: Log | None = field(metadata=HIDDEN)
    counting: Counting = field(metadata=HIDDEN)
    observed: Observed = field(metadata=HIDDEN)
    options: IOAOptions = field(metadata=HIDDEN)

    def table(self) -> "pl.DataFrame":
        """The data that were used, as one plain table. With `options`, `ioa` reads it back to the same numbers."""
        table = self.observed.table()
        return table.filter(behavior=self.group) if self.group and not self.counting.method.exclusive else table

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame of one row, with the columns that several behaviors have."""
        return IOAResults([self], self.options).to_frame()

    def _in_brief(self) -> str:
        if self.estimate is None or not self.percentage:
            return super()._in_brief()
        return f"{self.coefficient}{f' for {quoted(self.group)}' if self.group else ''}: {self.estimate:.1f}%"

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON. `left_out` names the long parts that `full=True` would add."""
        work, most = self.working, None if self.options.full else LARGE
        left_out = ["working.rows"] if most and self.n_units > most else []
        if most and len(work.differing) > most:
            left_out.append(f"working.differences past the first {most:,}")
        working = plain(work) | {
            "rows": None if "working.rows" in left_out else as_dicts(work.columns),
            "differences": as_dicts(work.columns, work.differing[:most]),
        }
        document: dict[str, Any] = super().to_dict() | {"working": working, "left_out": left_out}
        return document


class IOAResults(Results[IOAResult]):
    """A result for each behavior. Behaviors are never pooled."""

    options: IOAOptions

    def __init__(self, results: Sequence[IOAResult], options: IOAOptions) -> None:
        self.each = list(results)
        summary = {name: [getattr(each, name) for each in results] for name in ("estimate", "n_units", "undefined")}
        groups = [each.group or "" for each in results]
        super().__init__("behavior", groups, self.each.__getitem__, options, summary.copy)

    def __reduce__(self) -> tuple[Any, ...]:
        return IOAResults, (self.each, self.options)

    def table(self) -> "pl.DataFrame":
        """The data that were used, as one plain table. With `options`, `ioa` reads it back to the same numbers."""
        return self.each[0].observed.table()


def compute_ioa(source: Source, options: IOAOptions, coefficient: Coefficient) -> IOAResult | IOAResults:
    """One behavior gives one result, or a refusal if it is undefined; several give a sequence."""
    data = observe(source, options)
    options = cast(IOAOptions, data.options)
    _check_one_observation(data)
    handed = options.method in COEFFICIENTS
    if handed and not data.is_log:
        rows_as_units = Remedy(
            "Take each row as a unit.", dict.fromkeys(["method", "bin", "duration"]), str(options.method)
        )
        raise Refusal(
            f"This table is already in intervals. Give it to the command 'coincide {options.method}'.",
            remedies=[rows_as_units],
            kind="command",
        )
    prepared = prepare(data, options)
    results = [_result(data, prepared, cell, options) for cell in range(len(prepared.roster))]
    if handed:
        results = [_handed(result, str(options.method), coefficient) for result in results]
    if len(results) > 1:
        return IOAResults(results, options.for_table())
    if why := results[0].undefined:
        why = why if isinstance(why, Note) else Note(why, "undefined")
        raise Undefined(f"The {results[0].method} result is undefined: {why}.", remedies=why.remedies, kind=why.kind)
    return results[0]


def _check_one_observation(data: Observed) -> None:
    roster = data.roster
    sessions = run_starts(roster.session)
    if len(sessions) > 1:
        names = listed([roster.session_name(cell) for cell in sessions[:3]])
        raise Refusal(
            f"ioa compares two records of one observation, and these data hold {len(sessions):,}: "
            f"{names}{' and more' if len(sessions) > 3 else ''}. Summarize several with 'coincide study'.",
            remedies=[Remedy("Give each session its own result, then their mean and range.", {}, "study")],
            kind="command",
        )
    for cell in np.flatnonzero(~roster.checked):
        if data.is_log:
            advice = (
                f"What was read: {', '.join(data.formats)}. Add the second observer's file. "
                "If they watched and saw nothing, add a row with only their name."
            )
        elif roster.checked.any():
            advice = (
                f"The behavior is {quoted(roster.behavior.at(cell))}. Choose another with " + mention("behavior") + "."
            )
        else:
            advice = "Give the second observer a column, or a file of their own."
        only = quoted(roster.first.at(cell) or "")
        raise Refusal(f"Two observers are needed, and there is only one: {only}. " + advice, kind="one-observer")


def _result(data: Observed, prepared: Prepared, cell: int, options: IOAOptions) -> IOAResult:
    roster, comparison = prepared.roster, prepared.comparisons[prepared.which[cell]]
    pair, method = int(np.searchsorted(comparison.cells, cell)), comparison.counting.method
    rows, log, names = _rows(comparison, pair)
    counting = comparison.counting.for_log(log) if log else comparison.counting
    scores = score(method, rows, counting.tolerance)
    estimate, working = float(scores.estimate[0]), work_out(method, rows, scores, names, counting.tolerance)
    length = log.length[0] if log else 0 if rows.stop is None else rows.stop[-1]
    result = IOAResult(
        method=method.name,
        coefficient=method.title,
        group=roster.behavior.at(cell),
        estimate=None if np.isnan(estimate) else estimate,
        percentage=not method.is_kappa,
        undefined=rows.undefined.get(0, method.empty) if np.isnan(estimate) else None,
        unrecorded=bool(replace(comparison, content=log or rows).unrecorded()[0]),
        observers=[side.at(cell) or "" for side in (roster.first, roster.second)],
        roles=[side.at(cell) for side in (roster.first_role, roster.second_role)],
        n_units=len(rows.pair),
        bin=counting.bin_seconds,
        window=counting.window_seconds,
        duration=int(length) / SECOND or None,
        occurrence=occurrence(rows) if method.amount == "mark" and not rows.undefined else None,
        conventions=counting.conventions(),
        notes=prepared.notes,
        files=[name for name in data.files if name],
        formats=data.formats,
        skipped=data.skipped,
        reading=data.reading,
        pairing=data.pairing,
        working=working,
        log=log,
        counting=counting,
        observed=data,
        options=_own_options(options.for_table(), None if method.exclusive else roster.behavior.at(cell)),
    )
    return replace(result, notes=[*prepared.notes, *_notes(result)])


def _own_options(options: IOAOptions, behavior: str | None) -> IOAOptions:
    """Those that read one behavior's table, in which the others' names would be unknown."""
    if behavior is None:
        return options
    own: dict[str, Any] = {name: setting_of(options, name, [behavior])[behavior] for name in ("method", "scoring")}
    return replace(options, states=None, **own)


def _notes(result: IOAResult) -> Iterator[str]:
    work, method = result.working, result.counting.method
    if result.unrecorded:
        yield "Neither observer recorded this behavior."
    elif result.log and method.counts_misses:
        for observer, side in zip(result.observers, result.log.sides, strict=True):
            if not len(side.pair):
                yield f"{observer} recorded none of this behavior. The result assumes that they were watching for it."
    if any(work.totals or ()) and work.n_both_zero and method.zeros_agree and method.from_log != "total":
        yield (
            f"Both observers have 0 in {work.n_both_zero:,} of {counted(result.n_units, work.unit)}, "
            "which counts as full agreement."
        )


def _rows(comparison: Comparison, pair: int) -> tuple[Rows, Log | None, NameColumn | None]:
    """One pair's rows, with its log or else the names that a table gives them."""
    content = comparison.content
    if isinstance(content, Log):
        log = content.part(pair, pair + 1)
        return comparison.rows_of(log), log, None
    if comparison.names is None:  # the one pair of exclusive states
        return content, None, None
    own = slice(*bounds(content.pair, content.size)[pair : pair + 2])
    rows = Rows(1, content.pair[own] - pair, content.first[own], content.second[own], labels=content.labels)
    return rows, None, comparison.names[own]


def _handed(result: IOAResult, name: str, coefficient: Coefficient) -> IOAResult:
    """The intervals as ratings: marked and unmarked, or the states that either observer used."""
    title = {"ac1": "Gwet's AC1", "cohen": "Cohen's kappa", "alpha": "Krippendorff's alpha"}[name]
    codes, size = np.column_stack([result.working.columns[side] for side in ("first", "second")]), 2
    rated = "marked (1) or did not (0)"
    if result.counting.method.exclusive:
        used, codes = np.unique(codes, return_inverse=True)
        size, rated = max(len(used), 2), f"gave one of the {len(used)} codes that were used"
    conventions = [f"{title} takes each interval as a unit that each observer {rated}.", *result.conventions[1:]]
    result = replace(result, method=name, coefficient=title, percentage=False, conventions=conventions)
    if result.undefined:
        return result
    try:
        worksheet = coefficient(codes, size)
    except Undefined:
        why = "both observers scored every interval alike" if result.n_units > 1 else "there is only one interval"
        return replace(result, estimate=None, undefined=f"{why}, so there is no variation to correct for chance")
    return replace(result, estimate=worksheet.estimate, worksheet=worksheet, notes=[*result.notes, NOT_INDEPENDENT])
