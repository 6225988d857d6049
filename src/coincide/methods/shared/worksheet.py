"""What each kind of coefficient supplies to the outline that they all share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from coincide.report.document import Block, Cell, Paragraph, shown
from coincide.report.extent import Extent
from coincide.results import Result, Working

if TYPE_CHECKING:
    from coincide.report.spreadsheet import Area, Book

W = TypeVar("W", bound=Working)

NOT_LISTED = Paragraph("The units were counted, not listed, so they cannot be shown one by one.", "quiet")


class Formulas(NamedTuple):
    """A working as live formulas. `write` adds their sheets, given where the data stand, in `n_columns` columns."""

    write: "Callable[[Book, Area, Result[Any]], None]"
    n_columns: int


class Worksheet(ABC, Generic[W]):
    """The words and tables of one result. `unit`, `observer` and `rating` are the field's nouns for this method."""

    unit, observer, rating = "unit", "observer", "rating"

    def __init__(self, result: Result[W], report: bool) -> None:
        self.result, self.report = result, report
        self.working: W = result.working
        self.options: Any = result.options

    @cached_property
    def extent(self) -> Extent:
        """How much of a long table is shown."""
        return Extent.of(self.options, report=self.report)

    def number(self, value: Cell) -> str:
        """A figure within a sentence."""
        return shown(value, self.options.digits)

    def term(self, value: Cell) -> str:
        """A figure within arithmetic, where a negative one needs brackets."""
        text = self.number(value)
        return f"({text})" if text.startswith("-") else text

    def title(self) -> str:
        """The document's title."""
        return self.result.coefficient

    def interval_name(self) -> str:
        """The kind of interval in everyday words, to follow its limits."""
        name = {"classic": "by the textbook formula", "bootstrap": "by resampling"}.get(self.options.ci)
        clusters = self.result.data.clusters
        repeats = f" and allowing for repeats within {clusters.column}" if clusters else ""
        return (name or self.default_interval_name()) + repeats

    def default_interval_name(self) -> str:
        """The same for the default interval."""
        return "adjusted for small samples"

    @abstractmethod
    def n_read(self) -> int:
        """The ratings that were read, used or not."""

    @abstractmethod
    def per_unit(self) -> tuple[int, int]:
        """The fewest and the most ratings that a unit has."""

    def scale(self) -> list[tuple[str, Cell]]:
        """What was read about the categories."""
        return []

    def missingness(self) -> Iterable[Block]:
        """What must be seen of the gaps before the coefficient."""
        return ()

    @abstractmethod
    def meaning(self) -> str:
        """What the value says, with no verdict."""

    @abstractmethod
    def method(self) -> str:
        """The model and form, to follow 'Agreement was estimated with'."""

    @abstractmethod
    def missing_rule(self) -> str:
        """How gaps were treated, in the past tense."""

    def findings(self) -> str:
        """The figures that a paper gives beside the coefficient."""
        return ""

    @abstractmethod
    def steps(self) -> Iterable[Block]:
        """The working: its tables, then the arithmetic."""

    @abstractmethod
    def terms(self) -> dict[str, Cell]:
        """The figures to set beside those of a comparison or what-if."""

    def contrast(self, other: Result[Any]) -> Iterable[Block]:
        """What else sets a comparison or what-if apart from this result."""
        return ()

    @abstractmethod
    def ratings(self) -> Iterable[Block]:
        """The raw ratings and their graphs."""

    @abstractmethod
    def diagnostics(self) -> Iterable[Block]:
        """Where the disagreement lies."""

    @abstractmethod
    def limits(self) -> list[str]:
        """What this method in particular cannot show."""

    def formulas(self) -> Formulas | None:
        """The working for a workbook, if it can be given as formulas."""
        return None


def arithmetic(*equations: Iterable[str]) -> Paragraph:
    """Each equation is a name and the expressions that equal it, from the formula down to the value."""
    lines = []
    for name, *steps in equations:
        lines += [name, *(f"  = {step}" for step in steps if step)]
    return Paragraph("\n".join(lines), "formula")
