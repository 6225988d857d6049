"""Results: frozen and unrounded, with their method, working and caveats. JSON paths are their attributes."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from functools import cache, cached_property, singledispatch
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar, cast, overload

import numpy as np

from coincide.data.dataset import Dataset, LeftOut
from coincide.messages import counted, quoted
from coincide.options.base import Options
from coincide.stats.confidence import Interval as Interval

if TYPE_CHECKING:
    import polars as pl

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
        return _json_fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def _json_fields(value: Any) -> dict[str, Any]:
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
        return _json_fields(self)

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


@dataclass(frozen=True)
class Control:
    """A check on the computed values, of the kind that a verifier makes on paper."""

    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Exclusion:
    """A unit that adds nothing to the result, and why."""

    unit: str
    reason: str


@dataclass(frozen=True)
class FTest:
    """The test of ICC = 0. `f` is None where the ratio is infinite."""

    f: float | None
    p: float
    df1: float
    df2: float


class Working:
    """The steps behind an estimate. Subclasses compute each long part when it is first read."""

    def sizes(self) -> dict[str, int]:
        """The attributes that go into the JSON, each with the number of values that it holds."""
        return {}

    def controls(self) -> list[Control]:
        """The checks on this working."""
        return []

    def excluded(self, most: int | None = None) -> list[Exclusion]:
        """The units left out: all, or the first few."""
        return []

    def textbook_interval(self, level: float) -> Interval | None:
        """The interval by the usual formula. Its `method` names the formula, and the programs that print it."""
        return None

    def diagnostics(self) -> Any:
        """A dataclass that shows where the disagreement lies."""
        return None

    def categories(self) -> Sequence[str | float] | None:
        """The categories, in order, if the coefficient has any."""
        return None

    def __repr__(self) -> str:
        return f"<working: {', '.join(self.sizes())}>"


W = TypeVar("W", bound=Working, covariant=True)
T = TypeVar("T")
D = TypeVar("D", covariant=True)


class _Diagnosing(Protocol[D]):
    def diagnostics(self) -> D: ...


class _Diagnosable(Protocol[D]):
    """A result whose working gives diagnostics of type `D`. By it, type checkers know `Result.diagnostics`."""

    @property
    def working(self) -> _Diagnosing[D]: ...
    @property
    def _diagnostics(self) -> object: ...


class Deferred(Generic[T]):
    """An attribute that may be set to a function, which is then called when the attribute is first read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, instance: object, value: T | Callable[[], T]) -> None:
        instance.__dict__[self.name] = value

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is not None and callable(instance.__dict__[self.name]):
            instance.__dict__[self.name] = instance.__dict__[self.name]()
        return cast(T, self if instance is None else instance.__dict__[self.name])


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result(Outcome, Generic[W]):
    """One coefficient. `label` marks a comparison or a hypothetical view.

    `n_units` counts the units used, and `n_pairable` those of them that have two ratings or more.
    """

    command: str
    coefficient: str
    label: str | None = None
    variable: str | None = None
    group: str | None = None
    estimate: float
    se: float | None = None
    ci: Interval
    test: FTest | None = None
    n_units: int
    n_pairable: int
    n_excluded: int = 0
    n_observers: int | None
    n_ratings: int
    notes: list[str] = field(default_factory=list)
    comparisons: list["Result[Any] | UndefinedResult"] = field(default_factory=list)
    what_ifs: list["Result[Any] | UndefinedResult"] = field(default_factory=list)
    working: W = field(metadata=HIDDEN)
    data: Deferred[Dataset] = field(default=Deferred(), metadata=HIDDEN)
    options: Options = field(metadata=HIDDEN)
    left_out: LeftOut | None = field(default=None, metadata=HIDDEN)

    undefined: ClassVar[None] = None

    @cached_property
    def textbook_ci(self) -> Interval | None:
        """What other programs would print, beside the default interval. None if another interval was asked for."""
        if getattr(self.options, "ci", None) != "calibrated" or self.ci.method == "none":
            return None
        return self.working.textbook_interval(self.ci.level)

    @cached_property
    def categories(self) -> list[str | float] | None:
        """Declared, else in the order of a count table's header, else sorted."""
        found = self.working.categories()
        return None if found is None else list(plain(found))

    @cached_property
    def controls(self) -> list[Control]:
        """The checks on the working."""
        return self.working.controls()

    @cached_property
    def excluded(self) -> list[Exclusion]:
        """Every unit left out, with its reason."""
        return self.first_excluded(None)

    def first_excluded(self, most: int | None) -> list[Exclusion]:
        """The first units left out: those that the Reading leaves out, then those that add nothing to the method."""
        own = self.left_out
        first = [] if own is None else list(map(Exclusion, own.units[:most], own.reasons[:most]))
        return first + self.working.excluded(None if most is None else most - len(first))

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame of one row, with the columns that several results have."""
        return Results("", [self.group], [self].__getitem__, self.options).to_frame()  # type: ignore[list-item]

    @property
    def diagnostics(self: "_Diagnosable[D]") -> D:
        """Where the disagreement lies, by unit, category and observer."""
        return cast(D, self._diagnostics)

    @cached_property
    def _diagnostics(self) -> Any:
        return self.working.diagnostics()

    def to_dict(self) -> dict[str, Any]:
        """The same as the command's JSON. `left_out` names the large parts that `full=True` would add."""
        most = None if self.options.full else LARGE
        sizes, categories = self.working.sizes(), self.working.categories()
        working = {name: getattr(self.working, name) for name, size in sizes.items() if not most or size <= most}
        left_out = [f"working.{name}" for name in sizes if name not in working]
        if most and categories is not None and len(categories) > most:
            categories = None
            left_out.append("categories")
        if most and self.n_excluded > most:
            left_out.append(f"excluded past the first {most:,}")
        origin = self.data.origin
        parts = {
            "textbook_ci": self.textbook_ci,
            "read": {
                "layout": origin.layout,
                "identifier": origin.identifier,
                "units": len(self.data.units),
                "source": origin.name,
                "reading": origin.reading,
            },
            "observers": self.data.observers and self.data.observers[:most],
            "categories": categories,
            "excluded": self.first_excluded(most),
            "controls": self.controls,
            "working": working,
            "diagnostics": self.diagnostics if getattr(self.options, "diagnostics", False) else None,
            "left_out": left_out,
        }
        document: dict[str, Any] = _json_fields(self) | {"undefined": None} | plain(parts)
        return document


@dataclass(frozen=True, kw_only=True, repr=False)
class UndefinedResult(Outcome):
    """A group or comparison for which the coefficient has no value. `undefined` says why."""

    command: str
    coefficient: str
    undefined: str
    label: str | None = None
    variable: str | None = None
    group: str | None = None
    estimate: None = None
    se: None = None
    ci: Interval
    textbook_ci: None = None
    n_units: int
    n_observers: int | None = None
    n_ratings: int
    notes: list[str] = field(default_factory=list)
    data: Deferred[Dataset] = field(default=Deferred(), metadata=HIDDEN, compare=False)
    options: Options = field(metadata=HIDDEN)
    left_out: LeftOut | None = field(default=None, metadata=HIDDEN)


R = TypeVar("R", bound=Outcome, covariant=True)


class Results(Outcome, Sequence[R]):
    """One result per value of `column`. Each is built when first read; `summary` gives a table without them."""

    def __init__(
        self,
        column: str,
        groups: Sequence[str],
        build: Callable[[int], R],
        options: Options,
        summary: Callable[[], Mapping[str, Any]] | None = None,
    ) -> None:
        self.column, self.groups, self.options = column, groups, options
        self._build, self._summary = cache(build), summary

    def __len__(self) -> int:
        return len(self.groups)

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> list[R]: ...
    def __getitem__(self, index: int | slice) -> R | list[R]:
        chosen = range(len(self))[index]
        return self._build(chosen) if isinstance(chosen, int) else [self._build(i) for i in chosen]

    def __reduce__(self) -> tuple[Any, ...]:
        return Results, (self.column, self.groups, list(self).__getitem__, self.options)

    def to_dict(self) -> list[Any]:
        """The same as the command's JSON: a list of results."""
        return [result.to_dict() for result in self]

    def files_read(self) -> Sequence[str]:
        return self[0].files_read() if len(self) else ()

    def _in_brief(self) -> str:
        return f"{counted(len(self), 'result')} by {self.column}"

    def summary(self) -> Mapping[str, Any]:
        """The columns of `to_frame` after the first. A figure that is undefined is None or NaN."""
        return self._summary() if self._summary else _summarize(self)

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame with a row per group. An undefined group has a null estimate and its reason."""
        import polars as pl

        columns = self.summary()
        figures = ["estimate", "se", "ci_low", "ci_high", "textbook_low", "textbook_high"]
        schema = dict.fromkeys(figures, pl.Float64()) | dict.fromkeys(["group", "undefined"], pl.String())
        return pl.DataFrame({"group": list(self.groups), **columns}, schema_overrides=schema).fill_nan(None)


def _summarize(results: Iterable[Any]) -> dict[str, list[Any]]:
    def column(name: str, owners: Iterable[Any]) -> list[Any]:
        return [getattr(owner, name, None) for owner in owners]

    intervals, textbook = column("ci", results), column("textbook_ci", results)
    return {
        **{name: column(name, results) for name in ("estimate", "se")},
        **{f"ci_{name}": column(name, intervals) for name in ("low", "high")},
        **{name: column(name, results) for name in ("n_units", "n_ratings", "undefined")},
        **{f"textbook_{name}": column(name, textbook) for name in ("low", "high")},
    }
