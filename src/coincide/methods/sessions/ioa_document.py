"""The document of `ioa`: what was read, the result, where the observers differed, then the working."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from coincide.arrays import Ints
from coincide.messages import Note, Remedy, counted
from coincide.methods.sessions import ioa_charts
from coincide.methods.sessions.frames import as_dicts
from coincide.methods.sessions.ioa import IOAResult, IOAResults
from coincide.methods.sessions.ioa_methods import OCCURRENCE
from coincide.methods.sessions.times import spoken
from coincide.methods.sessions.wording import Voice, clock, how_read, in_prose, skipped_files
from coincide.report import wording
from coincide.report.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Given,
    Headline,
    Paragraph,
    Table,
    sections,
    shown,
)
from coincide.report.extent import Extent

MOST_BEHAVIORS = 40  # that get a section of their own
WHOLE_SHEET = 60  # rows that are always shown: ten minutes in intervals of 10 s
_AMOUNTS = {"count": "Count", "mark": "Intervals marked", "time": "Seconds"}
_NOUNS = {"stretch": "stretches of time"}


def one_behavior(result: IOAResult, *, report: bool) -> Document:
    """The document of a single result."""
    voice, extent = Voice.of_results(result), Extent.of(result.options, report=report)
    behavior = [("States" if result.counting.method.exclusive else "Behavior", result.group)] if result.group else []
    parts = {
        "What was read": [
            Facts([*_read([result], extent), *behavior]),
            *how_read(result, extent),
            *skipped_files(result, extent),
        ],
        "Result": _result(result),
        "Where the observers differed": [*(ioa_charts.chart(result) if report else ()), *_differences(result, extent)],
        "Working": [*_arithmetic(result), *_all_rows(result, extent)],
        "Conventions": [Bullets(result.conventions)],
        "Notes": [Bullets(result.notes)] if result.notes else [],
    }
    limits = [voice.limits()] if report else []
    return Document(
        voice.name, sections(parts) + limits, voice.digits, paragraph=_paragraph([result]) if report else ""
    )


def several_behaviors(results: IOAResults, *, report: bool) -> Document:
    """A table of all behaviors, then each one that was recorded. The terminal leaves the rows to `full`."""
    each, first = results.each, results.each[0]
    voice, extent = Voice.of_results(*each), Extent.of(results.options, report=report)
    shared = [note for note in first.notes if all(note in result.notes for result in each)]
    parts: dict[str, list[Block]] = {
        "What was read": [
            Facts([*_read(each, extent), ("Behaviors", len(each))]),
            *how_read(first, extent),
            *skipped_files(first, extent),
        ],
        "Results": list(_overview(each, shared)),
    }
    detailed = [result for result in each if result.estimate is not None and not result.unrecorded]
    if not (report or extent.full):
        detailed = [result for result in detailed if len(result.working.differing)]
        whole = Remedy("Show the working row by row.", {"full": True})
        brief = Note("Only the behaviors on which the observers differed are shown in detail.", "cut", remedies=[whole])
        parts["Results"].append(Paragraph(brief, "quiet"))
    for result in detailed[:MOST_BEHAVIORS]:
        parts[f"Behavior: {result.group}"] = [
            *(ioa_charts.chart(result) if report else ()),
            *_arithmetic(result),
            *_differences(result, extent),
            *(_all_rows(result, extent) if report or extent.full else ()),
        ]
    if len(detailed) > MOST_BEHAVIORS:
        following = Remedy("Show the next one.", {"behavior": detailed[MOST_BEHAVIORS].group})
        shared.append(
            Note(f"The working of the first {MOST_BEHAVIORS} behaviors is shown.", "cut", remedies=[following])
        )
    parts["Conventions"] = [Bullets(list(dict.fromkeys(rule for result in each for rule in result.conventions)))]
    parts["Notes"] = [Bullets(shared)] if shared else []
    limits = [voice.limits()] if report else []
    return Document(voice.name, sections(parts) + limits, voice.digits, paragraph=_paragraph(each) if report else "")


def _read(results: Sequence[IOAResult], extent: Extent) -> Iterator[tuple[str, Cell]]:
    result = results[0]
    if result.files:
        yield (
            "Files" if len(result.files) > 1 else "File",
            f"{extent.names(result.files)} ({', '.join(result.formats)})",
        )
    roles = zip(result.observers, result.roles, strict=True)
    yield "Observers", " and ".join(f"{name} ({role})" if role and role not in name else name for name, role in roles)
    if result.duration:
        yield "Length", f"{clock(result.duration)} ({spoken(result.duration)})"
    if len({(each.working.unit, each.n_units) for each in results}) == 1 and (result.log is None or result.bin):
        width = f" of {spoken(result.bin)}" if result.bin else ""
        yield f"{result.working.unit.capitalize()}s", f"{result.n_units:,}{width}"


def _result(result: IOAResult) -> Iterator[Block]:
    voice, found = Voice.of_results(result), result.occurrence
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
    """A behavior that neither observer recorded is listed apart, where its 100% cannot pass for a finding."""
    if recorded := [result for result in results if not result.unrecorded]:
        yield _side_by_side(recorded)
    if unrecorded := [result.group or "" for result in results if result.unrecorded]:
        yield Paragraph(f"Neither observer recorded {in_prose(unrecorded, 200)}, so there is nothing to compare.")
    remarks: dict[str, list[str]] = {}
    for result in recorded:
        for note in [f"Undefined: {result.undefined}."] if result.undefined else result.notes:
            if note not in shared:
                remarks.setdefault(note, []).append(result.group or "")
    if remarks:
        yield Bullets([f"{', '.join(groups)}. {note}" for note, groups in remarks.items()])


def _side_by_side(results: Sequence[IOAResult]) -> Table:
    first, voice = results[0], Voice.of_results(*results)
    header = (
        ["Behavior", "Method", "Result" + voice.unit] if voice.mixed else ["Behavior", first.coefficient + voice.unit]
    )
    rows: list[list[Cell]] = [
        [each.group, *([each.counting.method.label] if voice.mixed else []), _or_na(each.estimate)] for each in results
    ]
    if first.percentage and not voice.mixed and any(each.occurrence for each in results):
        for method in (method for method in OCCURRENCE if method.name != first.method):
            header.append(method.title + voice.unit)
            for row, each in zip(rows, results, strict=True):
                row.append(_or_na(getattr(each.occurrence, method.name.replace("-", "_"), None)))
    amounts = [_AMOUNTS.get(each.counting.method.amount) for each in results]
    if any(amounts):
        alike = len(set(amounts)) == 1
        header += [f"{amounts[0]}, {name}" for name in first.observers] if alike else ["Totals in", *first.observers]
        for row, each, amount in zip(rows, results, amounts, strict=True):
            row += [] if alike else [amount and amount.lower()]
            row += map(Given, each.working.totals) if each.working.totals and not each.undefined else [None, None]
    return Table(voice.caption, header, rows)


def _arithmetic(result: IOAResult) -> Iterator[Block]:
    work, value = result.working, Voice.of_results(result).value(result.estimate)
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
        ways = [Voice.of_results(result).value(kappa) for kappa in work.directions]
        yield Facts([(f"Going through {name}'s units", way) for name, way in zip(result.observers, ways, strict=True)])
        yield Paragraph(f"Mean of the two directions = {value}", "formula")
    elif work.possible and result.percentage:
        agreed, possible = (shown(Given(round(number or 0, 6)), 0) for number in (work.agreed, work.possible))
        yield Paragraph(f"100 × {agreed} / {possible} = {value}", "formula")


def _differences(result: IOAResult, extent: Extent) -> Iterator[Block]:
    work = result.working
    if work.unit == "total":
        yield Paragraph("Totals cannot show where. For that, use time-window, overlap or a method with intervals.")
    elif work.unit == "event" and len(work.differing):
        caption = f"Only one observer recorded {len(work.differing):,} of {_counted(result)}"
        yield _table(caption, result, work.differing, extent)
    elif work.unit == "event":
        yield Paragraph(f"Both observers recorded every event ({result.n_units:,} in all).")
    elif len(work.differing):
        caption = f"They differed in {len(work.differing):,} of {_counted(result)}"
        yield _table(caption, result, work.differing, extent)
    else:
        yield Paragraph(f"They differed in none of {_counted(result)}.")


def _counted(result: IOAResult) -> str:
    return counted(result.n_units, result.working.unit, _NOUNS.get(result.working.unit))


def _all_rows(result: IOAResult, extent: Extent) -> Iterator[Block]:
    if result.n_units:
        caption = "The totals" if result.working.unit == "total" else f"All {_counted(result)}"
        yield _table(caption, result, np.arange(result.n_units), extent, whole=True)


def _table(caption: str, result: IOAResult, rows: Ints, extent: Extent, whole: bool = False) -> Table:
    work = result.working
    timed = "start" in work.columns
    seconds = " (s)" if work.columns["first"].dtype.kind == "f" else ""
    header = [
        work.unit.capitalize(),
        *(["Time"] if timed else []),
        *(name + seconds for name in result.observers),
        "Agreement (%)",
    ]

    def cells(row: dict[str, Any]) -> list[Cell]:
        time = ["–".join(dict.fromkeys([clock(row["start"]), clock(row["stop"])]))] if timed else []
        values = [Given(row[side]) if isinstance(row[side], float) else row[side] for side in ("first", "second")]
        agreement = "set aside" if row["agreement"] is None else Given(round(100 * row["agreement"], 4))
        return [row["unit"], *time, *values, agreement]

    kept = as_dicts(work.columns, rows[: max(extent.rows_of(len(header)), WHOLE_SHEET)])
    summed = whole and work.totals and work.unit not in ("total", "event")
    footer: list[list[Cell]] = (
        [["Total", *([None] if timed else []), *map(Given, work.totals or ()), None]] if summed else []
    )
    marked = frozenset(i for i, row in enumerate(kept) if whole and row["agreement"] not in (None, 1))
    return Table(caption, header, list(map(cells, kept)), footer, marked, extent.cut(len(kept), len(rows), "rows"))


def _paragraph(results: Sequence[IOAResult]) -> str:
    recorded = [result for result in results if not result.unrecorded] or results
    voice, first = Voice.of_results(*recorded), recorded[0]
    values = [voice.value(result.estimate) + (f" for {result.group}" if result.group else "") for result in recorded]
    sentences = ["Two observers scored the session.", voice.definition()]
    sentences.append(f"{'Agreement' if first.percentage else first.coefficient} was {in_prose(values, len(values))}.")
    if len(recorded) == 1 and first.percentage and (found := first.occurrence):
        trio = in_prose(
            list(map(voice.value, (found.interval_by_interval, found.scored_interval, found.unscored_interval)))
        )
        sentences.append(f"Interval-by-interval, scored-interval and unscored-interval agreement were {trio}.")
    if unrecorded := [result.group or "the behavior" for result in results if result.unrecorded]:
        sentences.append(f"Neither observer recorded {in_prose(unrecorded)}.")
    return wording.joined(*sentences)
