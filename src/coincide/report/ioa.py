"""The document of `ioa`: what was read, the result, where the observers differed, then the working."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from coincide.behavior.ioa import IOAResult, IOAResults
from coincide.behavior.methods import METHODS
from coincide.behavior.times import spoken
from coincide.messages import counted, mention
from coincide.report import ioa_charts, wording
from coincide.report.document import Block, Bullets, Cell, Document, Facts, Given, Headline, Paragraph, Table, shown
from coincide.report.extent import Extent
from coincide.report.ioa_wording import Voice, clock, sections, skipped_files

MOST_BEHAVIORS = 40  # that get a section of their own
WHOLE_SHEET = 60  # rows that are always shown: ten minutes in intervals of 10 s
_NOUNS = {"stretch": "stretches of time", "event": "matches and lone events"}


def one_behavior(result: IOAResult, *, report: bool) -> Document:
    """The document of a single result."""
    voice, extent = Voice(result), Extent.of(result.options, report=report)
    behavior = [("Behavior", result.group)] if result.group else []
    parts = {
        "What was read": [Facts([*_read(result, extent), *behavior]), *skipped_files(result, extent)],
        "Result": _result(result),
        "Where the observers differed": [*(ioa_charts.chart(result) if report else ()), *_differences(result, extent)],
        "Working": [*_arithmetic(result), *_all_rows(result, extent)],
        "Conventions": [Bullets(result.conventions)],
        "Notes": [Bullets(result.notes)] if result.notes else [],
    }
    limits = [voice.limits()] if report else []
    return Document(voice.name, sections(parts) + limits, voice.digits, paragraph=_paragraph([result]) * report)


def several_behaviors(results: IOAResults, *, report: bool) -> Document:
    """A table of all behaviors, then each one that was recorded. The terminal leaves the rows to `full`."""
    each, first = results.each, results.each[0]
    voice, extent = Voice(first), Extent.of(results.options, report=report)
    shared = [note for note in first.notes if all(note in result.notes for result in each)]
    parts: dict[str, list[Block]] = {
        "What was read": [Facts([*_read(first, extent), ("Behaviors", len(each))]), *skipped_files(first, extent)],
        "Results": list(_overview(each, shared)),
    }
    detailed = [result for result in each if result.estimate is not None and result.working.totals != [0, 0]]
    if not (report or extent.full):
        detailed = [result for result in detailed if len(result.working.differences)]
        parts["Results"].append(
            Paragraph(
                "For the working row by row, add "
                + mention("full", True)
                + " or choose one with "
                + mention("behavior")
                + ".",
                "quiet",
            )
        )
    for result in detailed[:MOST_BEHAVIORS]:
        parts[f"Behavior: {result.group}"] = [
            *(ioa_charts.chart(result) if report else ()),
            *_arithmetic(result),
            *_differences(result, extent),
            *(_all_rows(result, extent) if report or extent.full else ()),
        ]
    if len(detailed) > MOST_BEHAVIORS:
        more = "Choose another with " + mention("behavior") + "."
        parts["Results"].append(
            Paragraph(f"The working of the first {MOST_BEHAVIORS} behaviors is shown. " + more, "quiet")
        )
    parts["Conventions"] = [Bullets(list(dict.fromkeys(rule for result in each for rule in result.conventions)))]
    parts["Notes"] = [Bullets(shared)] if shared else []
    limits = [voice.limits()] if report else []
    return Document(voice.name, sections(parts) + limits, voice.digits, paragraph=_paragraph(each) * report)


def _read(result: IOAResult, extent: Extent) -> Iterator[tuple[str, Cell]]:
    if result.files:
        yield (
            "Files" if len(result.files) > 1 else "File",
            f"{extent.names(result.files)} ({', '.join(result.formats)})",
        )
    roles = zip(result.observers, result.roles, strict=True)
    yield "Observers", " and ".join(f"{name} ({role})" if role and role not in name else name for name, role in roles)
    if result.duration:
        yield "Length", f"{clock(result.duration)} ({spoken(result.duration)})"
    if result.log is None or result.bin:
        yield (
            f"{result.working.unit.capitalize()}s",
            f"{result.n_units:,}" + (f" of {spoken(result.bin)}" if result.bin else ""),
        )


def _result(result: IOAResult) -> Iterator[Block]:
    voice, found = Voice(result), result.occurrence
    value, settings = voice.value(result.estimate), voice.settings and f", with {voice.settings}"
    if result.undefined:
        yield Paragraph(f"{voice.name} is undefined: {result.undefined}.", "notice")
    else:
        yield Headline(voice.name, value, voice.settings, f"{voice.name} is {value}{settings}.")
    if found and result.percentage:
        total = found.both + found.neither + found.one
        rows: list[list[Cell]] = [
            ["interval-by-interval", found.both + found.neither, total, found.interval_by_interval],
            ["scored-interval", found.both, found.both + found.one, found.scored_interval],
            ["unscored-interval", found.neither, found.neither + found.one, found.unscored_interval],
        ]
        marked = frozenset(i for i, row in enumerate(rows) if row[0] == result.method)
        header = ["Method", "Agreements", "Out of", "Agreement (%)"]
        yield Table("The three occurrence methods", header, [list(map(_or_na, row)) for row in rows], marked=marked)
    if found:
        yield Paragraph(
            f"Intervals marked by both: {found.both:,}; by neither: {found.neither:,}; by only one: {found.one:,}."
        )


def _or_na(cell: Cell) -> Cell:
    return "n/a" if cell is None else cell


def _overview(results: Sequence[IOAResult], shared: list[str]) -> Iterator[Block]:
    first, voice = results[0], Voice(results[0])
    names = ["interval_by_interval", "scored_interval", "unscored_interval"] * bool(
        first.occurrence and first.percentage
    )
    others = [name for name in names if name != first.method.replace("-", "_")]
    kind = "Intervals marked" if first.occurrence else "Seconds" if METHODS[first.method].amount == "time" else "Count"
    totals = [f"{kind}, {name}" for name in first.observers] if first.working.totals else []
    header = [
        "Behavior",
        first.coefficient + voice.unit,
        *(f"{name.replace('_', '-').capitalize()} (%)" for name in others),
    ]
    rows = [
        [
            result.group,
            _or_na(result.estimate),
            *(_or_na(getattr(result.occurrence, name)) for name in others),
            *map(Given, result.working.totals or ()),
        ]
        for result in results
    ]
    yield Table(voice.name + (voice.settings and f", with {voice.settings}"), header + totals, rows)
    remarks: dict[str, list[str]] = {}
    for result in results:
        for note in [f"Undefined: {result.undefined}."] if result.undefined else result.notes:
            if note not in shared:
                remarks.setdefault(note, []).append(result.group or "")
    if remarks:
        yield Bullets([f"{', '.join(groups)}. {note}" for note, groups in remarks.items()])


def _arithmetic(result: IOAResult) -> Iterator[Block]:
    work, value = result.working, Voice(result).value(result.estimate)
    if result.worksheet:
        terms = result.worksheet.working
        names = [name for name in terms.sizes() if name.startswith(("observed_", "chance_", "expected_"))]
        yield Facts(
            [
                *((name.replace("_", " ").capitalize(), getattr(terms, name)) for name in names),
                (result.coefficient, value),
            ]
        )
    elif work.directions:
        ways = [Voice(result).value(kappa) for kappa in work.directions]
        yield Facts([(f"Going through {name}'s units", way) for name, way in zip(result.observers, ways, strict=True)])
        yield Paragraph(f"Mean of the two directions = {value}", "formula")
    elif work.possible and result.percentage:
        agreed, possible = (shown(Given(round(number or 0, 6)), 0) for number in (work.agreed, work.possible))
        yield Paragraph(f"100 × {agreed} / {possible} = {value}", "formula")


def _differences(result: IOAResult, extent: Extent) -> Iterator[Block]:
    work = result.working
    if work.unit == "total":
        yield Paragraph("Totals cannot show where. For that, use time-window, overlap or a method with intervals.")
    elif len(work.differences):
        caption = f"They differed in {len(work.differences):,} of {_counted(result)}"
        yield _table(caption, result, work.differences, extent)
    else:
        yield Paragraph(f"They differed in none of {_counted(result)}.")


def _counted(result: IOAResult) -> str:
    return counted(result.n_units, result.working.unit, _NOUNS.get(result.working.unit))


def _all_rows(result: IOAResult, extent: Extent) -> Iterator[Block]:
    if result.n_units:
        caption = "The totals" if result.working.unit == "total" else f"All {_counted(result)}"
        yield _table(caption, result, result.working.rows, extent, whole=True)


def _table(caption: str, result: IOAResult, rows: pl.DataFrame, extent: Extent, whole: bool = False) -> Table:
    work = result.working
    timed = "start" in rows.columns
    seconds = " (s)" * rows["first"].dtype.is_float()
    header = [
        work.unit.capitalize(),
        *["Time"] * timed,
        *(name + seconds for name in result.observers),
        "Agreement (%)",
    ]

    def cells(row: dict[str, Any]) -> list[Cell]:
        time = ["–".join(dict.fromkeys([clock(row["start"]), clock(row["stop"])]))] if timed else []
        values = [Given(row[side]) if isinstance(row[side], float) else row[side] for side in ("first", "second")]
        agreement = "set aside" if row["agreement"] is None else Given(round(100 * row["agreement"], 4))
        return [row["unit"], *time, *values, agreement]

    kept = rows.head(max(extent.rows_of(len(header)), WHOLE_SHEET)).to_dicts()
    summed = whole and work.totals and work.unit not in ("total", "event")
    footer: list[list[Cell]] = [["Total", *[None] * timed, *map(Given, work.totals or ()), None]] if summed else []
    marked = frozenset(i for i, row in enumerate(kept) if whole and row["agreement"] not in (None, 1))
    return Table(caption, header, list(map(cells, kept)), footer, marked, extent.cut(len(kept), len(rows), "rows"))


def _paragraph(results: Sequence[IOAResult]) -> str:
    voice, found = Voice(results[0]), results[0].occurrence
    values = [voice.value(result.estimate) + (f" for {result.group}" if result.group else "") for result in results]
    trio = ""
    if len(results) == 1 and found and results[0].percentage:
        figures = map(voice.value, (found.interval_by_interval, found.scored_interval, found.unscored_interval))
        trio = "Interval-by-interval, scored-interval and unscored-interval agreement were {}, {} and {}.".format(
            *figures
        )
    outcome = f"{'Agreement' if results[0].percentage else results[0].coefficient} was {', '.join(values)}."
    return wording.joined("Two observers scored the session.", voice.definition(), outcome, trio)
