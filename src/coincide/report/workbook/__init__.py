"""A report as an xlsx workbook: the document, the data and, for the three worksheets, the working as formulas."""

import io
import zipfile

import xlsxwriter

from coincide.behavior.ioa import IOAResult, IOAResults
from coincide.behavior.study import Study
from coincide.messages import printable
from coincide.methods.categories import workbook as categories
from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.scores import workbook as scores
from coincide.methods.scores.icc_working import AnovaWorking
from coincide.methods.shared import data_sheet as data
from coincide.report.document import Block, Bullets, Chart, Document, Facts, Headline, Paragraph, Table
from coincide.report.workbook import sessions
from coincide.report.workbook.sheet import Book, Sheet
from coincide.results import Outcome, Result, Results
from coincide.sources.own_files import WORKBOOK_MARK

MOST_LIVE_UNITS, MOST_LIVE_COLUMNS = 5000, 30


def content(document: Document, outcome: Outcome | None) -> bytes:
    """The bytes of the file. Without `outcome` it holds the document alone."""
    written = io.BytesIO()
    with xlsxwriter.Workbook(written, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        workbook.set_properties({"title": printable(document.title)[:255]})
        book = Book(workbook, document.digits)
        first = book.sheet("Report")
        _document(first, document, _evidence(book, outcome))
    with zipfile.ZipFile(written, "a") as archive:
        archive.comment = WORKBOOK_MARK
    return written.getvalue()


def _evidence(book: Book, outcome: Outcome | None) -> str:
    """Add the sheets of data and working, and say what they hold."""
    if isinstance(outcome, Study):
        return sessions.sessions(book, outcome)
    if isinstance(outcome, IOAResult | IOAResults):
        return sessions.working(book, outcome.each if isinstance(outcome, IOAResults) else [outcome])
    if isinstance(outcome, Results):
        return data.of_groups(book, outcome)
    if not isinstance(outcome, Result):
        return ""
    working = outcome.working
    if too_large := data.too_large(outcome.data):
        return too_large
    live = isinstance(working, AnovaWorking | AlphaWorking) or (outcome.command == "ac1" and not outcome.label)
    wide = data.fits_formulas(outcome.data)
    columns = working.scores.packed.shape[1] if isinstance(working, AnovaWorking) else len(outcome.categories or ())
    if not (live and wide and len(outcome.data.units) <= MOST_LIVE_UNITS and columns <= MOST_LIVE_COLUMNS):
        data.write(book, outcome.data)
        data.unit_values(book, outcome)
        return (
            "The Data sheet holds every rating. The working is given as values. Formulas are for AC1, alpha and "
            f"the ICC by analysis of variance, with up to {MOST_LIVE_UNITS:,} units and {MOST_LIVE_COLUMNS} categories "
            "or raters."
        )
    block = data.by_unit(book, outcome.data, packed=True)
    if isinstance(working, AnovaWorking):
        scores.icc(book, block, outcome)
    elif isinstance(working, AgreementWorking):
        categories.ac1(book, block, outcome)
    else:
        categories.alpha(book, block, outcome)
    return (
        "The Units and Working sheets are formulas on the Data sheet, and follow a change to a rating. "
        "This sheet holds fixed values, and does not."
    )


def _document(sheet: Sheet, document: Document, contents: str) -> None:
    sheet.put([document.title], "title")
    for text, style in ((document.status, "notice"), (contents, "quiet")):
        if text:
            sheet.prose(text, style)
    for section in document.sections:
        if not all(isinstance(block, Chart) for block in section.blocks):
            sheet.heading(section.title)
        for block in section.blocks:
            _block(sheet, block)
    if document.paragraph:
        sheet.heading("Methods and results, for a paper")
        sheet.prose(document.paragraph)


def _block(sheet: Sheet, block: Block) -> None:
    match block:
        case Headline():
            sheet.prose(block.sentence, "strong")
        case Paragraph():
            sheet.prose(block.text, block.tone)
        case Bullets():
            for item in block.items:
                sheet.prose(f"• {item}")
        case Facts():
            for name, value in block.items:
                sheet.put([name, value], spill=True)
        case Table():
            _table(sheet, block)


def _table(sheet: Sheet, table: Table) -> None:
    if table.caption:
        sheet.skip()
        sheet.prose(table.caption, "strong")
    sheet.header(table.header, table.rows)
    for place, row in enumerate([*table.rows, *table.footer]):
        sheet.put(row, "strong" if place in table.marked or place >= len(table.rows) else "plain")
    if table.note:
        sheet.prose(table.note, "quiet")
    sheet.skip()
