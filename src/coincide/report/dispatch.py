"""Which document describes which outcome."""

from collections.abc import Callable
from dataclasses import replace
from functools import singledispatch
from typing import Any, cast

from coincide.behavior.ioa import IOAResult, IOAResults
from coincide.behavior.study import Study
from coincide.methods.categories.agreement_document import AgreementSheet
from coincide.methods.categories.agreement_working import AgreementWorking
from coincide.methods.categories.alpha_document import AlphaSheet
from coincide.methods.categories.alpha_working import AlphaWorking
from coincide.methods.planning.document import sample_size
from coincide.methods.planning.sample_size import SampleSize
from coincide.methods.read.document import read_document
from coincide.methods.read.tidy_rows import TidyRows
from coincide.methods.scores.ccc_document import CCCSheet
from coincide.methods.scores.ccc_working import CCCWorking
from coincide.methods.scores.icc_document import ICCSheet
from coincide.methods.scores.icc_working import ICCWorking
from coincide.methods.shared.document import outline
from coincide.methods.shared.groups_document import Groups, undefined
from coincide.methods.shared.worksheet import Worksheet
from coincide.report.document import Document
from coincide.report.ioa import one_behavior, several_behaviors
from coincide.report.study import study_document
from coincide.results import Outcome, Result, Results, UndefinedResult, Working

UNPLANNED = "Not planned in advance"
_DESCRIBER = "_describer"
_WORKSHEETS: tuple[tuple[type[Working], Callable[[Result[Any], bool], Worksheet[Any]]], ...] = (
    (AgreementWorking, AgreementSheet),
    (AlphaWorking, AlphaSheet),
    (ICCWorking, ICCSheet),
    (CCCWorking, CCCSheet),
)


def describe(outcome: Outcome, *, report: bool = False) -> Document:
    """The document of any outcome. A `report` adds the raw ratings, charts, diagnostics, limits and the paragraph."""
    if _DESCRIBER in vars(outcome):
        return cast(Document, vars(outcome)[_DESCRIBER](report))
    found = document(outcome, report=report)
    analysis = not isinstance(outcome, SampleSize | TidyRows)
    return replace(found, status=found.status or UNPLANNED) if report and analysis else found


def described_by(outcome: Outcome, describer: Callable[[bool], Document]) -> Outcome:
    """A copy of an outcome that takes its documents from `describer`, as one that belongs to a record does."""
    marked = object.__new__(type(outcome))
    vars(marked).update(vars(outcome), **{_DESCRIBER: describer})
    return marked


@singledispatch
def document(outcome: Outcome, *, report: bool) -> Document:
    """Register here each kind of outcome."""
    raise TypeError(f"There is no document for {type(outcome).__name__}.")


def worksheet(result: Result[Any], report: bool) -> Worksheet[Any]:
    """The words and tables of one coefficient's result."""
    return next(sheet for kind, sheet in _WORKSHEETS if isinstance(result.working, kind))(result, report)


document.register(Result, lambda result, *, report: outline(worksheet(result, report)))
document.register(Results, lambda results, *, report: Groups(results, worksheet, report).document())
document.register(UndefinedResult, undefined)
document.register(TidyRows, read_document)
document.register(SampleSize, sample_size)
document.register(IOAResult, one_behavior)
document.register(IOAResults, several_behaviors)
document.register(Study, study_document)
