"""What a report asks of its subject. Every outcome of a command has these, and a report knows no more of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from coincide.options.base import Options
from coincide.report.document import Document

if TYPE_CHECKING:
    from coincide.report.spreadsheet import Book


class Subject(Protocol):
    """Something that can be reported."""

    @property
    def options(self) -> Options:
        """The options that it was computed with."""

    def document(self, *, report: bool = False) -> Document:
        """Its description, for the screen or for a report."""

    def add_sheets(self, book: "Book") -> str:
        """Add its data and working to a workbook, and say what those sheets hold."""

    def files_read(self) -> Sequence[str]:
        """The files that its data came from, as far as they are known."""
