"""What every command returns: something that gives its JSON, its document and its report."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import singledispatch
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

from coincide.messages import counted, quoted
from coincide.options.base import Options

if TYPE_CHECKING:
    from coincide.report.document import Document
    from coincide.report.spreadsheet import Book

LARGE = 10_000  # values in one part of the output; past this it is shown only with `full`
QUICK_LOOK = "Quick look"  # the status of a report that belongs to no record
HIDDEN = {"json": False}  # metadata of a field that stays out of the JSON


def plain(value: Any) -> Any:
    """Strict JSON's view of a value: lists and dicts, with None for what is not finite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Outcome):
        return value.to_dict()
    if is_dataclass(value) and not isinstance(value, Sequence):
        return json_fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def json_fields(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that go into the JSON."""
    return {each.name: plain(getattr(value, each.name)) for each in fields(value) if each.metadata.get("json", True)}


@singledispatch
def document_of(outcome: "Outcome", *, report: bool) -> "Document":
    """An outcome's document. Each folder of `methods` registers those of its own outcomes."""
    raise TypeError(f"There is no document for {type(outcome).__name__}.")


@singledispatch
def sheets_of(outcome: "Outcome", book: "Book") -> str:
    """The same for the sheets of data and working, which an outcome need not have."""
    return ""


class Outcome:
    """Anything that a command returns. It shows itself in a terminal, a notebook, a report or a chart."""

    options: Options
    _describer: "Callable[[bool], Document] | None" = None
    _is_analysis: ClassVar[bool] = True  # whether a record could have planned it

    def document(self, *, report: bool = False) -> "Document":
        """What every format shows. A `report` adds the raw ratings, charts, diagnostics, limits and the paragraph."""
        if self._describer is not None:
            return self._describer(report)
        found = document_of(self, report=report)
        return replace(found, status=QUICK_LOOK) if report and self._is_analysis else found

    def add_sheets(self, book: "Book") -> str:
        """Add the data and the working to a workbook, and say what those sheets hold."""
        return sheets_of(self, book)

    def files_read(self) -> Sequence[str]:
        """The files that the data came from, as far as they are known."""
        data = getattr(self, "data", None)
        return () if data is None else data.origin.files

    def to_dict(self) -> Any:
        """The same as the command's JSON."""
        return json_fields(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report, in the format of the ending: .html, .xlsx or .md."""
        _report().write(self, path)

    def plot(self, name: str | None = None) -> Any:
        """The report's charts as an Altair chart: all of them, or the one named."""
        return _report().plot(self, name)

    def paragraph(self) -> str:
        """Methods and results, for a paper."""
        return str(_report().paragraph(self))

    def __str__(self) -> str:
        return str(_report().text(self))

    def __repr__(self) -> str:
        return f"<{self._in_brief()}>"

    def _in_brief(self) -> str:
        """One line."""
        name = getattr(self, "coefficient", None) or getattr(self, "command", type(self).__name__)
        group = f" for {quoted(self.group)}" if getattr(self, "group", None) else ""  # type: ignore[attr-defined]
        if not hasattr(self, "estimate"):
            return str(name)
        if self.estimate is None:
            return f"{name}{group}: undefined"
        ci: Any = getattr(self, "ci", None)
        limits = [f"{each:.4f}" for each in (ci.low, ci.high) if each is not None] if ci else []
        interval = f", {ci.level:.0%} interval {' to '.join(limits)}" if len(limits) == 2 else ""
        return f"{name}{group}: {self.estimate:.4f}{interval}, {counted(getattr(self, 'n_units', 0), 'unit')}"

    def __float__(self) -> float:
        if not isinstance(estimate := getattr(self, "estimate", None), int | float):
            raise TypeError(f"{self!r} has no single estimate.")
        return float(estimate)

    def _repr_html_(self) -> str:
        return str(_report().notebook(self))


O = TypeVar("O", bound=Outcome)  # noqa: E741


def changed(outcome: O, **changes: Any) -> O:
    """A copy with other attributes. Unlike `dataclasses.replace`, it leaves deferred data unread."""
    copy = object.__new__(type(outcome))
    vars(copy).update(vars(outcome), **changes)
    return copy


def described_by(outcome: O, describer: "Callable[[bool], Document]") -> O:
    """A copy that takes its documents from `describer`, as an outcome that belongs to a record does."""
    return changed(outcome, _describer=describer)


def _report() -> Any:
    from coincide import report

    return report
