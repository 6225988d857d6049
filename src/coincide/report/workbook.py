"""A report as an xlsx workbook: the document on its first sheet, then the sheets that its subject adds."""

import io
import zipfile

import xlsxwriter

from coincide.messages import printable
from coincide.report.document import Block, Bullets, Chart, Document, Facts, Headline, Paragraph, Table
from coincide.report.spreadsheet import Book, Sheet
from coincide.report.subject import Subject
from coincide.sources.files import REPORT_MARK


def content(document: Document, outcome: Subject | None) -> bytes:
    """The bytes of the file. Without `outcome` it holds the document alone."""
    written = io.BytesIO()
    with xlsxwriter.Workbook(written, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        workbook.set_properties({"title": printable(document.title)[:255]})
        book = Book(workbook, document.digits)
        first = book.sheet("Report")
        _document(first, document, "" if outcome is None else outcome.add_sheets(book))
    with zipfile.ZipFile(written, "a") as archive:
        archive.comment = REPORT_MARK
    return written.getvalue()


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
