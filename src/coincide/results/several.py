"""A sequence of results, one for each group, variable or behavior."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, overload

from coincide.messages import counted
from coincide.options.base import Options
from coincide.results.outcome import Outcome

if TYPE_CHECKING:
    import polars as pl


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
