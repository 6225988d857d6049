"""What every coefficient shares: the runner for variables and groups, and the outline of its document.

Each folder of `methods` registers the documents of its outcomes in its `__init__.py`. They are loaded when first
asked for, so that a command loads only its own, and JSON none.
"""

from functools import singledispatch
from typing import TYPE_CHECKING, Any

from coincide.results import Result, Results, UndefinedResult, Working, document_of, sheets_of

if TYPE_CHECKING:
    from coincide.methods.shared.worksheet import Worksheet
    from coincide.report.document import Document
    from coincide.report.spreadsheet import Book


@singledispatch
def worksheet_of(working: Working) -> "type[Worksheet[Any]]":
    """The words and tables that go with a kind of working."""
    raise TypeError(f"There is no worksheet for {type(working).__name__}.")


def _worksheet(result: Result[Any], report: bool) -> "Worksheet[Any]":
    return worksheet_of(result.working)(result, report)


@document_of.register(Result)
def _result(result: Result[Any], *, report: bool) -> "Document":
    from coincide.methods.shared.document import outline

    return outline(_worksheet(result, report))


@document_of.register(UndefinedResult)
def _undefined(result: UndefinedResult, *, report: bool) -> "Document":
    from coincide.methods.shared.document import undefined

    return undefined(result, report=report)


@document_of.register(Results)
def _results(results: Results[Any], *, report: bool) -> "Document":
    from coincide.methods.shared.groups_document import GroupsDocument
    from coincide.methods.shared.variables_document import VariablesDocument

    kind = GroupsDocument if results[0].variable is None else VariablesDocument
    return kind(results, _worksheet, report).document()


@sheets_of.register(Result)
def _result_sheets(result: Result[Any], book: "Book") -> str:
    from coincide.methods.shared.data_sheet import of_result

    return of_result(book, _worksheet(result, report=True))


@sheets_of.register(Results)
def _results_sheets(results: Results[Any], book: "Book") -> str:
    from coincide.methods.shared.data_sheet import of_groups

    return of_groups(book, results)
