"""A result becomes one document, and the document becomes any format. Nothing here computes a statistic.

Each function loads its library when it is called, so that printing a result stays quick.
"""

import os
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from coincide.messages import Refusal, Remedy, quoted
from coincide.report import saving
from coincide.report.document import Chart, Document
from coincide.report.spelling import FLAGS, KEYWORDS
from coincide.report.subject import Subject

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
]

ENDINGS = ("html", "xlsx", "md")
STYLESHEET = files(__name__) / "report.css"  # every rule applies only within the class `coincide`


def describe(outcome: Subject, *, report: bool = False) -> Document:
    """The document of any outcome. A `report` adds the raw ratings, charts, diagnostics, limits and the paragraph."""
    return outcome.document(report=report)


def show(subject: Subject | Document) -> None:
    """Print to standard output, in color only on a terminal. Options are spelled as flags."""
    from coincide.report import terminal

    terminal.show(FLAGS.apply(_document(subject)))


def text(subject: Subject | Document, width: int = 80) -> str:
    """What `show` prints, without color, and with options spelled as Python's keywords."""
    from coincide.report import terminal

    return terminal.text(KEYWORDS.apply(_document(subject)), width)


def fragment(
    subject: Subject | Document,
    chart: Callable[[Chart], str] | None = None,
    level: int = 2,
    button: Callable[[Remedy], str] | None = None,
) -> str:
    """HTML for a page that links `STYLESHEET`, with no style or script of its own.

    `chart` returns the markup of a chart, which is trusted; without it charts are left out.
    The title is a heading of `level`. `button` returns trusted markup for a note's remedy, in place of a sentence.
    """
    from coincide.report import html

    document = _document(subject)
    return html.fragment(document if button else KEYWORDS.apply(document), chart, level, button)


def notebook(subject: Subject | Document) -> str:
    """HTML with styles that leave the rest of a notebook alone."""
    return f"<style>{STYLESHEET.read_text('utf-8')}</style>{fragment(subject, chart_svg)}"


def chart_svg(chart: Chart) -> str:
    """The chart as SVG, drawn on this machine."""
    from coincide.report import drawing

    return drawing.svg(chart)


def plot(outcome: Subject, name: str | None = None) -> Any:
    """The report's charts as an Altair chart: all of them, or the one named."""
    from coincide.report import drawing

    return drawing.altair_chart(describe(outcome, report=True), name)


def paragraph(outcome: Subject) -> str:
    """Methods and results, for a paper."""
    return describe(outcome, report=True).paragraph


def render(document: Document, ending: str, outcome: Subject | None = None) -> bytes:
    """The content of a report file. A workbook takes its data and live formulas from `outcome`.

    Options that are not yet spelled appear as flags, whichever interface writes the file.
    """
    kind, document = _kind(ending), FLAGS.apply(document)
    if kind == "html":
        from coincide.report import html

        return saving.sealed(html.page(document, chart_svg, STYLESHEET.read_text("utf-8")).encode())
    if kind == "md":
        from coincide.report import markdown

        return saving.sealed(markdown.page(document).encode())
    from coincide.report.workbook import content

    return content(document, outcome)


def write(outcome: Subject | None, path: str | os.PathLike[str], document: Document | None = None) -> None:
    """Write the outcome's report, or `document`, in the format of the ending. Only an unedited report is replaced."""

    def content() -> bytes:
        found = describe(outcome, report=True) if document is None and outcome is not None else document
        if found is None:
            raise TypeError("There is neither an outcome nor a document to write.")
        return render(found, kind, outcome)

    kind = _kind(os.path.splitext(path)[1])  # noqa: PTH122 (Path drops a trailing slash)
    saving.save(path, content, outcome)


def _document(subject: Subject | Document) -> Document:
    return subject if isinstance(subject, Document) else describe(subject)


def _kind(ending: str) -> str:
    kind = ending.lower().removeprefix(".")
    if kind not in ENDINGS:
        found = f", not {quoted('.' + kind)}" if kind else ""
        pdf = " For a PDF, write .html, open it in a browser and print it." if kind == "pdf" else ""
        raise Refusal(f"A report's name must end in .html, .xlsx or .md{found}.{pdf}")
    return kind
