"""The result of one coefficient, or the reason that it has none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar, cast

from coincide.data.dataset import Dataset, LeftOut
from coincide.options.base import Options
from coincide.results.outcome import HIDDEN, LARGE, Outcome, json_fields, plain
from coincide.results.several import Results
from coincide.results.working import Control, Exclusion, FTest, Working
from coincide.stats.confidence import Interval

if TYPE_CHECKING:
    import polars as pl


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
        document: dict[str, Any] = json_fields(self) | {"undefined": None} | plain(parts)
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
