"""Which document describes which outcome."""

from dataclasses import replace
from functools import singledispatch
from typing import Any

from coincide.behavior.ioa import IOAResult, IOAResults
from coincide.behavior.study import Study
from coincide.report.agreement import AgreementSheet
from coincide.report.document import Document
from coincide.report.ioa import one_behavior, several_behaviors
from coincide.report.outline import outline
from coincide.report.study import study_document
from coincide.results import Outcome, Result, Working
from coincide.worksheets.agreement import AgreementWorking

UNPLANNED = "Not planned in advance"


def describe(outcome: Outcome, *, report: bool = False) -> Document:
    """The document of any outcome. A `report` adds the raw ratings, charts, diagnostics, limits and the paragraph."""
    found = document(outcome, report=report)
    return replace(found, status=found.status or UNPLANNED) if report else found


@singledispatch
def document(outcome: Outcome, *, report: bool) -> Document:
    """Register here each kind of outcome."""
    raise TypeError(f"There is no document for {type(outcome).__name__}.")


@singledispatch
def by_working(working: Working, result: Result[Any], *, report: bool) -> Document:
    """Register here each kind of working that a plain `Result` carries."""
    raise TypeError(f"There is no document for {type(working).__name__}.")


document.register(Result, lambda result, *, report: by_working(result.working, result, report=report))
by_working.register(AgreementWorking, lambda _, result, *, report: outline(AgreementSheet(result, report)))
document.register(IOAResult, one_behavior)
document.register(IOAResults, several_behaviors)
document.register(Study, study_document)
