"""A result becomes one document, and the document becomes any format. Nothing here computes a statistic.

Each function loads its library when it is called, so that printing a result stays quick.
"""

import os
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from coincide.messages import Refusal, quoted
from coincide.report import saving
from coincide.report.dispatch import describe
from coincide.report.document import Chart, Document
from coincide.results import Outcome

__all__ = [
    "ENDINGS",
    "STYLESHEET",
    "chart_svg",
    "describe",
    "fragment",
    "notebook",
    "paragraph",
    "plot",
    "render",
    "show",
    "text",
    "write",
    "write_document",
]

ENDINGS = ("html", "xlsx", "md")
STYLESHEET = files(__name__) / "report.css"  # every rule applies only within the class `coincide`


def show(subject: Outcome | Document) -> None:
    """Print to standard output, in color only on a terminal."""
    from coincide.report import terminal

    terminal.show(_document(subject))


def text(subject: Outcome | Document, width: int = 80) -> str:
    """What `show` prints, without color."""
    from coincide.report import terminal

    return terminal.text(_document(subject), width)


def fragment(subject: Outcome | Document, chart: Callable[[Chart], str] | None = None, level: int = 2) -> str:
    """HTML for a page that links `STYLESHEET`, with no style or script of its own.

    `chart` returns the markup of a chart, which is trusted; without it charts are left out.
    The title is a heading of `level`.
    """
    from coincide.report import html

    return html.fragment(_document(subject), chart, level)


def notebook(subject: Outcome | Document) -> str:
    """HTML with styles that leave the rest of a notebook alone."""
    return f"<style>{STYLESHEET.read_text('utf-8')}</style>{fragment(subject, chart_svg)}"


def chart_svg(chart: Chart) -> str:
    """The chart as SVG, drawn on this machine."""
    from coincide.report import drawing

    return drawing.svg(chart)


def plot(outcome: Outcome, name: str | None = None) -> Any:
    """The report's charts as an Altair chart: all of them, or the one named."""
    from coincide.report import drawing

    return drawing.altair_chart(describe(outcome, report=True), name)


def paragraph(outcome: Outcome) -> str:
    """Methods and results, for a paper."""
    return describe(outcome, report=True).paragraph


def render(document: Document, ending: str, outcome: Outcome | None = None) -> bytes:
    """The content of a report file. A workbook takes its data and live formulas from `outcome`."""
    kind = _kind(ending)
    if kind == "html":
        from coincide.report import html

        return saving.sealed(html.page(document, chart_svg, STYLESHEET.read_text("utf-8")).encode())
    if kind == "md":
        from coincide.report import markdown

        return saving.sealed(markdown.page(document).encode())
    from coincide.report.workbook import content

    return content(document, outcome)


def write(outcome: Outcome, path: str | os.PathLike[str]) -> None:
    """Write the report, in the format of the ending. Only an unedited report is ever replaced."""
    write_document(describe(outcome, report=True), path, outcome)


def write_document(document: Document, path: str | os.PathLike[str], outcome: Outcome | None = None) -> None:
    """Write a document of one's own in the same way. A workbook takes its data and live formulas from `outcome`."""
    kind = _kind(os.path.splitext(path)[1])  # noqa: PTH122 (Path drops a trailing slash)
    saving.save(path, lambda: render(document, kind, outcome), outcome)


def _document(subject: Outcome | Document) -> Document:
    return subject if isinstance(subject, Document) else describe(subject)


def _kind(ending: str) -> str:
    kind = ending.lower().removeprefix(".")
    if kind not in ENDINGS:
        found = f", not {quoted('.' + kind)}" if kind else ""
        pdf = " For a PDF, write .html, open it in a browser and print it." if kind == "pdf" else ""
        raise Refusal(f"A report's name must end in .html, .xlsx or .md{found}.{pdf}")
    return kind
