"""The order in which any one coefficient is told: what was read, the result, then the evidence."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from coincide.messages import counted, on_reading, quoted
from coincide.methods.shared.worksheet import Worksheet
from coincide.report import charts, wording
from coincide.report.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Headline,
    Paragraph,
    Section,
    Table,
    sections,
)
from coincide.results import Interval, Result, UndefinedResult

View: TypeAlias = Result[Any] | UndefinedResult  # a group, comparison or what-if

_IN_TIME = re.compile(r"(?<![a-z])(interval|session|trial|epoch|minute)", re.IGNORECASE)
_LAYOUTS = {
    "units": "a row per {0.unit}",
    "observers": "a row per {0.observer}",
    "long": "a row per {0.rating}",
    "counts": "a count table",
    "table": "a contingency table",
}


def outline(sheet: Worksheet[Any]) -> Document:
    """The document of one result."""
    result, report = sheet.result, sheet.report
    of_reading, others = ([note for note in result.notes if on_reading(note) == each] for each in (True, False))
    read, notes = ([Bullets(each)] if each else [] for each in (of_reading, others))
    parts = sections(
        {
            "What was read": [Facts([source(sheet), *_read(sheet)]), *read],
            f"Missing {sheet.rating}s": sheet.missingness(),
            "Result": _result(sheet),
            "Notes on the result": notes if report else (),
            f"The {sheet.rating}s": sheet.ratings() if report else (),
            "Working": sheet.steps(),
            "Controls": _controls(sheet),
            "Comparison": _views(sheet, result.comparisons, _compared),
            "What if (hypothetical)": _views(sheet, result.what_ifs, _hypothetical),
            "Exclusions": _exclusions(sheet),
            "Where the disagreement lies": sheet.diagnostics() if report or sheet.options.diagnostics else (),
            "Notes": () if report else notes,
        }
    )
    title = sheet.title() + ("" if result.group is None else f" for {result.group}")
    title += f" ({result.label})" if result.label else ""
    if not report:
        return Document(title, parts, sheet.options.digits)
    return Document(title, [*parts, limits(sheet)], sheet.options.digits, paragraph=paragraph(sheet))


def limits(sheet: Worksheet[Any]) -> Section:
    """What the result does not show."""
    assumed = sheet.result.data.clusters is None and sheet.result.ci.method != "none"
    independent = f"The interval takes the {sheet.unit}s as independent. Repeated observations of one client are not."
    return wording.limits(*sheet.limits(), *([independent] if assumed else []))


def other_textbook(view: View) -> Interval | None:
    """The textbook interval, if there is one and it is not the one that is shown anyway."""
    textbook = view.textbook_ci
    if textbook is None or wording.same_limits(view.ci, textbook) or (textbook.low, textbook.high) == (None, None):
        return None
    return textbook


def reported(view: View, digits: int) -> str:
    """As in '0.53, 95% CI [0.27, 0.77], textbook CI [0.30, 0.76]'."""
    if view.estimate is None:
        return "undefined"
    textbook = other_textbook(view)
    beside = "" if textbook is None else f", textbook CI {wording.bracketed(textbook, digits)}"
    return wording.with_interval(view.estimate, view.ci, digits) + beside


def sample(view: View, unit: str, rating: str) -> str:
    """As in 'N = 1,000 units, 100 of them with two ratings or more'."""
    size = f"N = {counted(view.n_units, unit)}"
    if isinstance(view, UndefinedResult):
        return size
    some = "each" if view.n_pairable == view.n_units else f"{view.n_pairable:,} of them"
    return f"{size}, {some} with two {rating}s or more"


def source(sheet: Worksheet[Any]) -> tuple[str, str]:
    """The file, its layout and its identifier column."""
    origin = sheet.result.data.origin
    if origin.coded:
        naming = "with codes in place of names"
    elif origin.identifier is None:
        naming = "" if origin.layout == "table" else "no identifier column"
    else:
        naming = f"identifier column {quoted(origin.identifier) if origin.identifier else 'with no heading'}"
    return "Data", ", ".join(filter(None, [origin.name, _LAYOUTS[origin.layout].format(sheet), naming]))


def _read(sheet: Worksheet[Any]) -> Iterator[tuple[str, Cell]]:
    data, (fewest, most) = sheet.result.data, sheet.per_unit()
    yield f"{sheet.unit.title()}s", len(data.units)
    who = "not identified"
    if data.observers is not None:
        who = f"{len(data.observers):,} ({sheet.extent.names(data.observers)})"
    yield f"{sheet.observer.title()}s", who
    yield f"{sheet.rating.title()}s", f"{sheet.n_read():,} ({wording.between(fewest, most)} per {sheet.unit})"
    yield from sheet.scale()
    if data.clusters is not None:
        yield "Clusters", f"{len(data.clusters.names):,} (column '{data.clusters.column}')"


def _result(sheet: Worksheet[Any]) -> Iterator[Block]:
    result = sheet.result
    value, span = sheet.number(result.estimate), wording.span(result.ci, sheet.options.digits)
    interval = f"{wording.level(result.ci.level)} confidence interval {span}" if span else "no interval"
    method = f", {sheet.interval_name()}" if span else ""
    units = counted(result.n_units, sheet.unit)
    if result.n_pairable < result.n_units:
        units += f", {result.n_pairable:,} of them with two {sheet.rating}s or more"
    yield Headline(
        result.coefficient, value, interval, f"{result.coefficient} is {value} on {units} ({interval}{method})."
    )
    if textbook := result.textbook_ci:
        yield from _textbook(sheet, textbook)
    yield from dependence(result)
    if not all(control.passed for control in result.controls):
        yield Paragraph("A control failed. Do not use this result; see Controls below.", "notice")
    yield Paragraph(sheet.meaning())
    if sheet.report:
        rows = [charts.Estimate(result.coefficient, result.estimate, result.ci)]
        if (textbook := other_textbook(result)) is not None:
            rows.append(charts.Estimate("With the textbook interval", result.estimate, textbook))
        for view in (*result.comparisons, *_with_comparisons(result.what_ifs)):
            name = _view_name(view, result)
            rows.append(charts.Estimate(name, view.estimate, view.ci, view not in result.comparisons))
        yield charts.estimates(rows, "The estimate and its interval" if span else "The estimate")


def dependence(result: Result[Any]) -> Iterator[Block]:
    """A caution for beside the interval, where the rows' heading suggests that they follow one another in time."""
    found = _IN_TIME.search(result.data.origin.identifier or "")
    if found and result.data.clusters is None and result.ci.method != "none":
        yield Paragraph(
            f"The confidence interval assumes independent units. Successive {found[1].lower()}s of one client tend "
            "to be alike, so it may be too narrow."
        )


def _textbook(sheet: Worksheet[Any], textbook: Interval) -> Iterator[Block]:
    if span := wording.span(textbook, sheet.options.digits):
        limits = "the same" if wording.same_limits(sheet.result.ci, textbook) else span
        yield Paragraph(f"The textbook interval is {limits} ({textbook.method}).")


def _with_comparisons(views: Sequence[View]) -> list[View]:
    return [each for view in views for each in (view, *getattr(view, "comparisons", ()))]


def _view_name(view: View, result: Result[Any]) -> str:
    label = (view.label or "").removeprefix("Comparison: ")
    if view.coefficient == result.coefficient:
        return label[:1].upper() + label[1:]
    return view.coefficient if view in result.comparisons else f"{label}, {view.coefficient}"


def _controls(sheet: Worksheet[Any]) -> Iterator[Block]:
    controls = sheet.result.controls
    rows = [[each.name, "passed" if each.passed else "FAILED", each.detail] for each in controls]
    failed = frozenset(place for place, each in enumerate(controls) if not each.passed)
    yield Table("", ["Check", "Outcome", "Figures"], rows, marked=failed)


def _views(
    sheet: Worksheet[Any], views: Sequence[View], show: Callable[[Worksheet[Any], View], Iterator[Block]]
) -> Iterator[Block]:
    for view in views:
        yield from show(sheet, view)
        for each in _with_comparisons([view]):
            if isinstance(each, UndefinedResult):
                yield Paragraph(f"{each.coefficient} is undefined here. " + each.undefined)
        if isinstance(view, Result):
            yield from sheet.contrast(view)


def _compared(sheet: Worksheet[Any], view: View) -> Iterator[Block]:
    same = view.coefficient == sheet.result.coefficient
    first = "Main result" if same else sheet.result.coefficient
    yield _side_by_side(sheet, [(first, sheet.result), (_view_name(view, sheet.result), view)])


def _hypothetical(sheet: Worksheet[Any], view: View) -> Iterator[Block]:
    yield Paragraph(f"{view.label}. This was not observed, and is not a result.", "notice")
    real, imagined = _with_comparisons([sheet.result]), _with_comparisons([view])
    columns = [
        (f"{each.coefficient}, {kind}" if len(imagined) > 1 else kind.title(), each)
        for pair in zip(real, imagined, strict=False)
        for kind, each in zip(("observed", "hypothetical"), pair, strict=True)
    ]
    yield _side_by_side(sheet, columns)


def _side_by_side(sheet: Worksheet[Any], columns: Sequence[tuple[str, View]]) -> Table:
    """The same figures for each, ending on the coefficient."""
    views = [view for _, view in columns]
    terms = [type(sheet)(view, sheet.report).terms() if isinstance(view, Result) else {} for view in views]
    rows: list[list[Cell]] = [[name, *(each.get(name) for each in terms)] for name in sheet.terms()]
    name = views[0].coefficient if len({view.coefficient for view in views}) == 1 else "Coefficient"
    marked = frozenset({len(rows)})
    rows.append([name, *("undefined" if view.estimate is None else view.estimate for view in views)])
    spans = [wording.span(view.ci, sheet.options.digits) for view in views]
    if spans[1]:
        rows.append([f"{wording.level(sheet.result.ci.level)} interval", *spans])
        if any(map(other_textbook, views)):
            beside = (wording.span(view.textbook_ci or view.ci, sheet.options.digits) for view in views)
            rows.append(["Textbook interval", *beside])
    return Table("", ["", *(header for header, _ in columns)], rows, marked=marked)


def _exclusions(sheet: Worksheet[Any]) -> Iterator[Block]:
    total = sheet.result.n_excluded
    yield Paragraph(wording.joined(sheet.missing_rule(), wording.excluded(total, sheet.unit)))
    if total and (first := sheet.result.first_excluded(sheet.extent.rows_of(2))):
        rows = [[each.unit, each.reason] for each in first]
        note = sheet.extent.cut(len(rows), total, f"excluded {sheet.unit}s")
        yield Table("Excluded", [sheet.unit.title(), "Reason"], rows, note=note)


def methods(sheet: Worksheet[Any], method: str | None = None) -> str:
    """The part of a paper's paragraph that holds for every group."""
    ci, options = sheet.result.ci, sheet.options
    interval = wording.interval_method(ci)
    if ci.method == "bootstrap":
        interval += f", {options.resamples:,} resamples, seed {options.seed}"
    if sheet.result.data.clusters is not None:
        interval += f", allowing for dependence within {sheet.result.data.clusters.column}"
    uncertainty = f"Uncertainty is given as a {wording.level(ci.level)} confidence interval ({interval})"
    if textbook := other_textbook(sheet.result):
        uncertainty += f", with the textbook interval beside it ({textbook.method})"
    return wording.joined(
        f"Agreement was estimated with {method or sheet.method()}, in {wording.software()}.",
        "" if ci.method == "none" else f"{uncertainty}.",
        sheet.missing_rule(),
    )


def paragraph(sheet: Worksheet[Any]) -> str:
    """Methods and results, for a paper. What-ifs are not results, and stay out."""
    result, digits = sheet.result, sheet.options.digits
    who = counted(result.n_observers, sheet.observer) if result.n_observers else f"unidentified {sheet.observer}s"
    reasons = dict.fromkeys(each.reason for each in sheet.result.first_excluded(1000)) if result.n_excluded else {}
    clusters = result.data.clusters
    within = f", in {counted(len(clusters.names), 'cluster')} ({clusters.column})" if clusters else ""
    compared = [
        f"For comparison, {view.coefficient}"
        + (f" on the {view.n_units:,} complete cases" if view.coefficient == result.coefficient else "")
        + f" was {reported(view, digits)}."
        for view in result.comparisons
    ]
    return wording.joined(
        f"{result.label}." if result.label else "",
        "" if result.group is None else f"This result is for {result.group} alone.",
        f"The data were {counted(sheet.n_read(), sheet.rating)} of {counted(len(result.data.units), sheet.unit)} "
        f"by {who} ({wording.between(*sheet.per_unit())} per {sheet.unit}){within}.",
        methods(sheet),
        wording.excluded(result.n_excluded, sheet.unit, "; ".join(reasons)),
        f"With {sample(result, sheet.unit, sheet.rating)}, {result.coefficient} was {reported(result, digits)}.",
        sheet.findings(),
        *compared,
    )


def undefined(result: UndefinedResult, *, report: bool) -> Document:
    """A group, comparison or what-if that has no value."""
    title = result.coefficient + ("" if result.group is None else f" for {result.group}")
    sentence = f"{result.coefficient} is undefined. {result.undefined}"
    parts: dict[str, list[Block]] = {
        "What was read": [Facts([("Units", result.n_units), ("Ratings", result.n_ratings)])],
        "Result": [Headline(result.coefficient, "Undefined", "", sentence)],
        "Notes": [Bullets(result.notes)] if result.notes else [],
    }
    title += f" ({result.label})" if result.label else ""
    return Document(title, sections(parts), result.options.digits, paragraph=sentence if report else "")
