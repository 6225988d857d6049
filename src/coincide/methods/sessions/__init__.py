"""Interobserver agreement as behavior analysts compute it: event logs, the classic methods and whole studies."""

from typing import TYPE_CHECKING

from coincide.methods.sessions.ioa import IOAResult, IOAResults
from coincide.methods.sessions.study import Study
from coincide.results import document_of, sheets_of

if TYPE_CHECKING:
    from coincide.report.document import Document
    from coincide.report.spreadsheet import Book


@document_of.register(IOAResult)
def _one_behavior(result: IOAResult, *, report: bool) -> "Document":
    from coincide.methods.sessions.ioa_document import one_behavior

    return one_behavior(result, report=report)


@document_of.register(IOAResults)
def _several_behaviors(results: IOAResults, *, report: bool) -> "Document":
    from coincide.methods.sessions.ioa_document import several_behaviors

    return several_behaviors(results, report=report)


@document_of.register(Study)
def _study(study: Study, *, report: bool) -> "Document":
    from coincide.methods.sessions.study_document import study_document

    return study_document(study, report=report)


@sheets_of.register(IOAResult)
@sheets_of.register(IOAResults)
def _ioa_sheets(outcome: IOAResult | IOAResults, book: "Book") -> str:
    from coincide.methods.sessions.workbook import working

    return working(book, outcome.each if isinstance(outcome, IOAResults) else [outcome])


@sheets_of.register(Study)
def _study_sheets(study: Study, book: "Book") -> str:
    from coincide.methods.sessions.workbook import sessions

    return sessions(book, study)
