"""The order in which any one coefficient is told: what was read, the result, then the evidence."""

from collections.abc import Iterable, Iterator
from typing import Any

from coincide.errors import counted
from coincide.report import wording
from coincide.report.document import Block, Bullets, Cell, Document, Facts, Headline, Paragraph, Section, Table
from coincide.report.worksheet import Worksheet

_LAYOUTS = {
    "units": "a row per {unit}",
    "observers": "a row per {observer}",
    "long": "a row per {rating}",
    "counts": "a count table",
    "table": "a contingency table",
}


def outline(sheet: Worksheet[Any]) -> Document:
    """The document of one result."""
    result, report = sheet.result, sheet.report
    parts: dict[str, Iterable[Block]] = {
        "What was read": [Facts(list(_read(sheet)))],
        f"Missing {sheet.rating}s": sheet.missingness(),
        "Result": _result(sheet),
        f"The {sheet.rating}s": sheet.ratings() if report else (),
        "Working": sheet.steps(),
        "Controls": _controls(sheet),
        "Exclusions": _exclusions(sheet),
        "Notes": [Bullets(result.notes)] if result.notes else (),
    }
    sections = [Section(title, blocks) for title, part in parts.items() if (blocks := list(part))]
    return Document(result.coefficient, sections, sheet.options.digits)


def _read(sheet: Worksheet[Any]) -> Iterator[tuple[str, Cell]]:
    data = sheet.result.data
    yield "Units", len(data.units)
    yield from sheet.scale()


def _result(sheet: Worksheet[Any]) -> Iterator[Block]:
    result = sheet.result
    value, span = sheet.number(result.estimate), wording.span(result.ci, sheet.options.digits)
    interval = f"{wording.level(result.ci.level)} confidence interval {span}" if span else ""
    yield Headline(result.coefficient, value, interval, f"{result.coefficient} is {value} ({interval}).")
    yield Paragraph(sheet.meaning())


def _controls(sheet: Worksheet[Any]) -> Iterator[Block]:
    rows = [[each.name, "passed" if each.passed else "FAILED", each.detail] for each in sheet.result.controls]
    yield Table("", ["Check", "Outcome", "Figures"], rows)


def _exclusions(sheet: Worksheet[Any]) -> Iterator[Block]:
    yield Paragraph(f"{counted(sheet.result.n_excluded, sheet.unit)} excluded.")
