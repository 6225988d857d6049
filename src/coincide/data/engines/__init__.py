"""Data too large to hold, or held elsewhere. The counting runs in the engine, and only a summary comes back."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from coincide.arrays import Ints
from coincide.data.dataset import Dataset, Source
from coincide.data.labels import Labels, Scale
from coincide.messages import Refusal
from coincide.options.ratings import ReadingOptions

if TYPE_CHECKING:
    from coincide.data.engines.roles import Roles


class NotCounted(Refusal):
    """What was asked needs every rating in memory."""

    @classmethod
    def because(cls, what: str) -> "NotCounted":
        """The refusal for an option or a kind of data."""
        return cls(
            f"{what} cannot be worked out inside the engine, and the ratings are never collected without your say. "
            "Leave that out, or collect the data (or a sample) into a dataframe yourself and pass that."
        )


def ratings(
    source: Source, options: ReadingOptions, judge: Callable[[Labels], tuple[Scale, Ints]], *, by_observer: bool
) -> Source:
    """Summarized ratings, or the source to read into memory."""

    def count(roles: "Roles") -> Dataset:
        from coincide.data.engines.counting import count_ratings

        return count_ratings(roles, judge, by_observer=by_observer)

    return _summarized(source, options, count)


def scores(source: Source, options: ReadingOptions) -> Source:
    """Summarized scores, or the source to read into memory."""

    def add_up(roles: "Roles") -> Dataset:
        from coincide.data.engines.moments import summarize_scores

        asked = vars(options)
        if "model" not in asked:
            raise NotCounted.because("Lin's concordance")
        for name in ("incomplete", "what_if_shift", "what_if_offsets", "what_if_spread"):
            if asked[name] is not None and asked[name] is not False:
                raise NotCounted.because(f"--{name.replace('_', '-')}, for the ICC,")
        if asked["ci"] == "bootstrap":
            raise NotCounted.because("--ci bootstrap, for the ICC,")
        return summarize_scores(roles, one_way=asked["model"] == "one-way")

    return _summarized(source, options, add_up)


def _summarized(source: Source, options: ReadingOptions, summarize: Callable[["Roles"], Dataset]) -> Source:
    """A file on this machine is read into memory after all, within that limit, if the method needs every rating."""
    library = type(source).__module__.lstrip("_").partition(".")[0]
    lazy = library in ("pyspark", "duckdb") or (
        library == "polars" and isinstance(source, sys.modules[library].LazyFrame)
    )
    path = source if isinstance(source, str | os.PathLike) else None
    if not lazy and path is None:
        return source
    from coincide.data.engines import sources

    table = sources.from_lazy(source) if path is None else sources.from_path(path, options)
    if not isinstance(table, sources.Table):
        return table
    from coincide.data.engines.roles import Roles

    try:
        with sources.readable():
            return summarize(Roles(table, options))
    except NotCounted:
        if path is None or table.cells > sources.MOST_COLLECTED or not os.path.isfile(path):  # noqa: PTH113
            raise
        return source
