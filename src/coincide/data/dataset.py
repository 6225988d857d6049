"""What ratings and scores have in common: who rated what, and where it was read."""

from dataclasses import dataclass, replace
from typing import Any

from coincide.arrays import Ints
from coincide.data.names import Grouping, Names
from coincide.messages import Place, quoted
from coincide.sources.files import Source as Source
from coincide.sources.files import Upload as Upload

NOT_RATED_BY_ALL = "not rated by every observer"  # the one reason for leaving a unit out that the user did not write


@dataclass(frozen=True, eq=False)
class Origin:
    """Where the data stood, and how they were read.

    `name` is the file with its sheet, or several. `rows` and `columns` are those that held a matrix of ratings,
    counted from 1 as in the source. `reading` has the options of the whole Reading, and `files` the name of each file.
    In `coded` data, codes stand for the names.
    """

    name: str = ""
    layout: str = "units"
    identifier: str | None = None
    rows: Ints | range | None = None
    columns: Ints | None = None
    reading: dict[str, Any] | None = None
    files: tuple[str, ...] = ()
    coded: bool = False

    def of_part(self) -> "Origin":
        """The origin of some of the units."""
        return replace(self, rows=None, columns=None)


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Units that the Reading leaves out, each with its reason and, if there are groups, its group."""

    units: Names
    reasons: Names
    groups: Names | None = None

    def take(self, chosen: Ints) -> "LeftOut":
        """Only these units."""
        return LeftOut(self.units.take(chosen), self.reasons.take(chosen))

    def __add__(self, other: "LeftOut") -> "LeftOut":
        groups = None if self.groups is None or other.groups is None else Names([*self.groups, *other.groups])
        return LeftOut(Names([*self.units, *other.units]), Names([*self.reasons, *other.reasons]), groups)


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """Validated data. `observers` is None for a count table, which cannot tell who gave which rating."""

    units: Names
    observers: Names | None
    groups: Grouping | None = None
    clusters: Grouping | None = None
    origin: Origin = Origin()
    notes: tuple[str, ...] = ()
    left_out: LeftOut | None = None

    @property
    def n_named(self) -> int:
        """The units that can be gone through by name: all of them, or none where they were only counted."""
        return len(self.units)

    def by_unit(self, *parts: str) -> dict[str, int]:
        """The size of each of these parts of a working, which hold a value per unit and so need named units."""
        return dict.fromkeys(parts, self.n_named) if self.n_named == len(self.units) else {}

    def locate(self, unit: int, observer: int | None = None, what: str = "") -> Place:
        """A unit, or one observer's rating of it, in the user's own names. `what` says what is wrong there."""
        origin, row, column = self.origin, None, None
        down, across = (observer, unit) if origin.layout == "observers" else (unit, observer)
        if origin.rows is not None and down is not None:
            row = int(origin.rows[down])
        if origin.columns is not None and across is not None:
            column = int(origin.columns[across])
        text = f"unit {quoted(self.units[unit])}"
        if observer is not None and self.observers is not None:
            text += f", observer {quoted(self.observers[observer])}"
        return Place(text + (f" (row {row})" if row else "") + (f": {what}" if what else ""), row, column)
