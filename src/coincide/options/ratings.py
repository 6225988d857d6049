"""Options for reading a table of ratings, and for the interval around any coefficient."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from coincide.messages import Refusal
from coincide.options import kinds
from coincide.options.base import Options, option

Layout: TypeAlias = Literal["units", "observers", "long", "counts", "table"]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Options):
    """Where the ratings are in the user's table."""

    layout: Layout | None = option(
        kinds.choice("units", "observers", "long", "counts", "table"),
        "reading",
        "Layout",
        "What a row is: a unit, with a column per observer (units, the usual one); an observer (observers); "
        "one rating (long); a unit, with a count per category (counts); or two observers' contingency table (table).",
    )
    unit: str | None = option(kinds.COLUMN, "reading", "Unit column", "Long layout: the unit column, if not 'unit'.")
    observer: str | None = option(
        kinds.COLUMN, "reading", "Observer column", "Long layout: the observer column, if not 'observer'."
    )
    value: str | None = option(
        kinds.COLUMN, "reading", "Rating column", "Long layout: the column of ratings, if not 'value'."
    )
    id: str | None = option(kinds.COLUMN, "reading", "Identifier column", "The column that names the rows.")
    no_id: bool = option(kinds.FLAG, "reading", "No identifier column", "No column names the rows.", default=False)
    no_header: bool = option(
        kinds.FLAG, "reading", "No header row", "The first row holds ratings, not names.", default=False
    )
    observers: Sequence[str] | None = option(
        kinds.NAMES, "reading", "Observers", "The observers to use. Other columns are ignored."
    )
    missing: Sequence[str | float] | float = option(
        kinds.NAMES, "reading", "Missing marks", "Marks for a missing rating, besides a blank and '.'.", default=()
    )
    sheet: str | None = option(kinds.NAME, "reading", "Sheet", "The sheet of a workbook.")
    by: str | Iterable[object] | None = option(
        kinds.COLUMNS_OR_LABELS, "question", "One result per", "Give one result for each value of this column."
    )
    cluster: str | Iterable[object] | None = option(
        kinds.COLUMNS_OR_LABELS,
        "question",
        "Cluster column",
        "Units that share a value in this column, such as a client, are not independent.",
    )

    @property
    def marks(self) -> tuple[str, ...]:
        """The further missing marks, as text."""
        marks: tuple[str, ...] = kinds.NAMES.read(self.missing)
        return marks

    def __post_init__(self) -> None:
        if self.id is not None and self.no_id:
            raise Refusal("--id and --no-id contradict each other. Give one of them.")
        if self.layout != "long" and (self.unit or self.observer or self.value):
            raise Refusal("--unit, --observer and --value name the columns of a long table. Add --layout long.")
        if self.layout == "long" and (self.id is not None or self.no_id):
            raise Refusal("A long table has no identifier column. Name its unit column with --unit.")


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
