"""How much of a long table is shown, and the note that says so."""

from collections.abc import Sequence
from dataclasses import dataclass

from coincide.options.base import Options

MOST_CELLS = 200_000  # in one table, even with `full`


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
        more = "A table holds no more; --json has no such limit." if self.full else "Add --full for the rest."
        return f"Of {total:,} {nouns}, {chosen} are shown. {more}"

    def names(self, names: Sequence[str]) -> str:
        """The first few names in a line, and how many follow."""
        more = len(names) - self.columns
        return ", ".join(names[: self.columns]) + (f" and {more:,} more" if more > 0 else "")
