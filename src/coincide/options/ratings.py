"""Options for reading a table of ratings, and for the interval around any coefficient."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from coincide.options import kinds
from coincide.options.base import option
from coincide.options.reading import SourceOptions

Layout: TypeAlias = Literal["units", "observers", "long", "counts", "table"]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(SourceOptions):
    """Where the ratings are in the user's table."""

    layout: Layout | None = option(
        kinds.choice("units", "observers", "long", "counts", "table"),
        "reading",
        "Layout",
        "What a row is: a unit, with a column per observer (units, the usual one); an observer (observers); "
        "one rating (long); a unit, with a count per category (counts); or two observers' contingency table (table).",
    )
    lists: bool = option(
        kinds.FLAG,
        "reading",
        "Cells are lists",
        "A list in a cell holds several unnamed observers' ratings.",
        default=False,
    )
    unnamed: bool = option(
        kinds.FLAG,
        "reading",
        "Observers are unnamed",
        "No column names the observers: each row of a unit is another observer's.",
        default=False,
    )
    by: str | Iterable[object] | None = option(
        kinds.COLUMNS_OR_LABELS,
        "question",
        "One result per",
        "Give one result for each value of this column, or these.",
    )
    cluster: str | Iterable[object] | None = option(
        kinds.COLUMNS_OR_LABELS,
        "question",
        "Cluster column",
        "Units that share a value in this column, such as a client, are not independent.",
    )
    pool: bool = option(
        kinds.FLAG,
        "question",
        "Pool the variables",
        "Give one result over all variables, not one for each.",
        default=False,
    )


@dataclass(frozen=True, kw_only=True)
class ReadOptions(ReadingOptions):
    """Options of `read`, which shows ratings or sessions."""

    method: str | None = option(
        kinds.NAME, "question", "Method", "Read the files as sessions, as ioa and study would for this method."
    )
    dates: str | None = option(
        kinds.choice("day-first", "month-first"), "reading", "Order in dates", "Sessions: how to read 03/04/2026."
    )


@dataclass(frozen=True, kw_only=True)
class CoefficientOptions(ReadingOptions):
    """What every coefficient takes."""

    ci: Literal["calibrated", "classic", "bootstrap", "none"] = option(
        kinds.choice("calibrated", "classic", "bootstrap", "none"),
        "interval",
        "Interval",
        "The interval: calibrated holds its level in small samples, and classic is the textbook one.",
        default="calibrated",
    )
    confidence: float = option(kinds.number(0, 1), "interval", "Confidence", "The interval's level.", default=0.95)
    resamples: int = option(
        kinds.whole(100, 1_000_000), "interval", "Resamples", "Bootstrap: the number of resamples.", default=2000
    )
    seed: int = option(kinds.whole(0, 2**53), "interval", "Seed", "Bootstrap: the random seed.", default=0)
    diagnostics: bool = option(
        kinds.FLAG,
        "output",
        "Diagnostics",
        "Also show where the disagreement lies, by unit, category and observer. Reports always do.",
        default=False,
    )
