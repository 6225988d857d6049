"""The document and the workbook's sheets of each kind of outcome. Importing this module registers them.

Each is loaded when it is first asked for, so that a command loads only its own, and JSON none.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from coincide.behavior.ioa import IOAResult, IOAResults
from coincide.behavior.study import Study
from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.planning.sample_size import SampleSize
from coincide.methods.read.tidy_rows import TidyRows
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.icc_working import ICCWorking
from coincide.results import Result, Results, UndefinedResult, document_of, sheets_of

if TYPE_CHECKING:
    from coincide.methods.shared.worksheet import Worksheet
    from coincide.report.document import Document
    from coincide.report.spreadsheet import Book

QUICK_LOOK = "Quick look"


def _worksheet(result: Result[Any], report: bool) -> "Worksheet[Any]":
    """The words and tables of one coefficient's result."""
    match result.working:
        case AgreementWorking():
            from coincide.methods.categories.agreement_document import AgreementSheet

            return AgreementSheet(result, report)
        case AlphaWorking():
            from coincide.methods.categories.alpha_document import AlphaSheet

            return AlphaSheet(result, report)
        case ICCWorking():
            from coincide.methods.scores.icc_document import ICCSheet

            return ICCSheet(result, report)
        case CCCWorking():
            from coincide.methods.scores.ccc_document import CCCSheet

            return CCCSheet(result, report)
    raise TypeError(f"There is no worksheet for {type(result.working).__name__}.")


def _without_plan(document: "Document", report: bool) -> "Document":
    """The report of an analysis with no plan is a quick look. A record puts its own status in that place."""
    return replace(document, status=QUICK_LOOK) if report else document


@document_of.register(Result)
def _result(result: Result[Any], *, report: bool) -> "Document":
    from coincide.methods.shared.document import outline

    return _without_plan(outline(_worksheet(result, report)), report)


@document_of.register(UndefinedResult)
def _undefined(result: UndefinedResult, *, report: bool) -> "Document":
    from coincide.methods.shared.document import undefined

    return _without_plan(undefined(result, report=report), report)


@document_of.register(Results)
def _results(results: Results[Any], *, report: bool) -> "Document":
    from coincide.methods.shared.groups_document import GroupsDocument
    from coincide.methods.shared.variables_document import VariablesDocument

    kind = GroupsDocument if results[0].variable is None else VariablesDocument
    return _without_plan(kind(results, _worksheet, report).document(), report)


@document_of.register(IOAResult)
@document_of.register(IOAResults)
def _ioa(outcome: IOAResult | IOAResults, *, report: bool) -> "Document":
    from coincide.report.ioa import one_behavior, several_behaviors

    if isinstance(outcome, IOAResults):
        return _without_plan(several_behaviors(outcome, report=report), report)
    return _without_plan(one_behavior(outcome, report=report), report)


@document_of.register(Study)
def _study(study: Study, *, report: bool) -> "Document":
    from coincide.report.study import study_document

    return _without_plan(study_document(study, report=report), report)


@document_of.register(SampleSize)
def _sample_size(plan: SampleSize, *, report: bool) -> "Document":
    from coincide.methods.planning.document import sample_size

    return sample_size(plan, report=report)


@document_of.register(TidyRows)
def _tidy_rows(found: TidyRows, *, report: bool) -> "Document":
    from coincide.methods.read.document import read_document

    return read_document(found)


@sheets_of.register(Result)
def _result_sheets(result: Result[Any], book: "Book") -> str:
    from coincide.methods.shared.data_sheet import of_result

    return of_result(book, _worksheet(result, report=True))


@sheets_of.register(Results)
def _results_sheets(results: Results[Any], book: "Book") -> str:
    from coincide.methods.shared.data_sheet import of_groups

    return of_groups(book, results)


@sheets_of.register(IOAResult)
@sheets_of.register(IOAResults)
def _ioa_sheets(outcome: IOAResult | IOAResults, book: "Book") -> str:
    from coincide.report.workbook.sessions import working

    return working(book, outcome.each if isinstance(outcome, IOAResults) else [outcome])


@sheets_of.register(Study)
def _study_sheets(study: Study, book: "Book") -> str:
    from coincide.report.workbook.sessions import sessions

    return sessions(book, study)
