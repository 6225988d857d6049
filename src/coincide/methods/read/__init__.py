"""How a source would be read, shown without computing anything."""

from typing import TYPE_CHECKING

from coincide.methods.read.tidy_rows import TidyRows
from coincide.results import document_of

if TYPE_CHECKING:
    from coincide.report.document import Document


@document_of.register(TidyRows)
def _document(found: TidyRows, *, report: bool) -> "Document":
    from coincide.methods.read.document import read_document

    return read_document(found)
