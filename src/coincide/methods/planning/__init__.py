"""How many units a study needs."""

from typing import TYPE_CHECKING

from coincide.methods.planning.sample_size import SampleSize
from coincide.results import document_of

if TYPE_CHECKING:
    from coincide.report.document import Document


@document_of.register(SampleSize)
def _document(plan: SampleSize, *, report: bool) -> "Document":
    from coincide.methods.planning.document import plan_document

    return plan_document(plan, report=report)
