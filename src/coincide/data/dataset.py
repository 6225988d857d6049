"""What ratings and scores have in common: who rated what, and where it was read."""

from dataclasses import dataclass, replace
from typing import Self

from coincide.arrays import Ints
from coincide.data.names import Grouping, Names
from coincide.messages import Place, quoted
from coincide.sources.files import Source as Source
from coincide.sources.files import Upload as Upload


@dataclass(frozen=True, eq=False)
class Origin:
    """Where the data stood. `rows` and `columns` are those that held ratings, counted from 1 as in the source."""

    name: str = ""
    layout: str = "units"
    identifier: str | None = None
    rows: Ints | None = None
    columns: Ints | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """Validated data. `observers` is None for a count table, which cannot tell who gave which rating."""

    units: Names
    observers: Names | None
    groups: Grouping | None = None
    clusters: Grouping | None = None
    origin: Origin = Origin()
    notes: tuple[str, ...] = ()

    @property
    def listed(self) -> bool:
        """Whether the units can be gone through one by one."""
        return True

    def locate(self, unit: int, observer: int | None = None, what: str = "") -> Place:
        """A unit, or one observer's rating of it, in the user's own names. `what` says what is wrong there."""
        origin, row, column = self.origin, None, None
        down, across = (observer, unit) if origin.layout == "observers" else (unit, observer)
        if origin.rows is not None and origin.columns is not None and origin.layout in ("units", "observers", "counts"):
            row = None if down is None else int(origin.rows[down])
            column = None if across is None else int(origin.columns[across])
        text = f"unit {quoted(self.units[unit])}"
        if observer is not None and self.observers is not None:
            text += f", observer {quoted(self.observers[observer])}"
        return Place(text + (f" (row {row})" if row else "") + (f": {what}" if what else ""), row, column)

    def pseudonymized(self) -> Self:
        """The same data with U1, O1, G1, C1 and so on for names, in the order of the input."""

        def coded(grouping: Grouping | None, prefix: str) -> Grouping | None:
            return grouping and replace(grouping, names=Names.numbered(len(grouping.names), prefix))

        return replace(
            self,
            units=Names.numbered(len(self.units), "U"),
            observers=self.observers and Names.numbered(len(self.observers), "O"),
            groups=coded(self.groups, "G"),
            clusters=coded(self.clusters, "C"),
            origin=replace(self.origin, name=""),
        )
