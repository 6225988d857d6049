"""How much of a long table is shown, and the note that says so."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from coincide.messages import Note, Remedy
from coincide.options.base import Options
from coincide.report.document import Cell, shown

MOST_CELLS = 200_000  # in one table, even with `full`
MOST_GRID = 20_000_000  # units × observers, in picking out the ratings of the units shown
GAP = "."
IN_FULL = Remedy("Show the rest.", {"full": True})


@dataclass(frozen=True)
class Extent:
    """The most rows and columns of one table."""

    rows: int
    columns: int
    full: bool

    @classmethod
    def of(cls, options: Options, *, report: bool) -> "Extent":
        """A report has room for more rows than a terminal."""
        return cls(MOST_CELLS, 200, True) if options.full else cls(100 if report else 20, 12, False)

    def rows_of(self, columns: int) -> int:
        """The most rows of a table this wide."""
        return min(self.rows, MOST_CELLS // max(columns, 1))

    def cut(self, kept: int, total: int, nouns: str, which: str = "") -> str:
        """The note under a table that shows `kept` of `total` things; nothing if it shows them all."""
        if kept >= total:
            return ""
        chosen = f"the {kept:,} {which}" if which else f"the first {kept:,}"
        text = f"Of {total:,} {nouns}, {chosen} are shown."
        return f"{text} That is the most that a table holds." if self.full else Note(text, "cut", remedies=[IN_FULL])

    def names(self, names: Sequence[str]) -> str:
        """The first few names in a line, and how many follow."""
        more = len(names) - self.columns
        return ", ".join(names[: self.columns]) + (f" and {more:,} more" if more > 0 else "")

    def tally(self, counts: Mapping[str, int]) -> str:
        """Ratings by category in one cell, as in 'A ×3, B'."""
        return self.names([label if count == 1 else f"{label} ×{count:,}" for label, count in counts.items()])

    def by_observer(
        self, observers: Sequence[str], given: Sequence[Mapping[int, Cell]]
    ) -> tuple[list[str], list[list[Cell]]]:
        """A header and rows for each unit's ratings: a column per observer, or one cell if there are too many."""
        if len(observers) <= self.columns:
            return list(observers), [[unit.get(k, GAP) for k in range(len(observers))] for unit in given]
        pairs = ([f"{observers[k]}: {shown(value, 0)}" for k, value in unit.items()] for unit in given)
        return ["Given by"], [[self.names(unit)] for unit in pairs]


def distinct(names: Iterable[str]) -> list[str]:
    """Names for an axis, where two units of one name would otherwise be drawn as one."""
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found
