"""What `coincide read` shows: the Reading and the first rows of the tidy table."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from coincide.data.tidy import CLUSTER, COLUMN, COUNT, FREQUENCY, GROUP, ROW, TABLE, Tidy
from coincide.options.base import Options
from coincide.reading.reading import Reading
from coincide.results import HIDDEN, Outcome
from coincide.sources.columns import Column, texts_of

if TYPE_CHECKING:
    import polars as pl

FIRST_ROWS, MOST_NAMES = 12, 200
_TITLES = {
    GROUP: "group",
    CLUSTER: "cluster",
    COUNT: "count",
    FREQUENCY: "frequency",
    TABLE: "file",
    ROW: "row",
    COLUMN: "column",
}
_ORDER = ["unit", "observer", "variable", "value"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TidyRows(Outcome):
    """How a source is read. `rows` has the first marks, each with its roles, and `names` each role's first values."""

    _is_analysis = False

    command: str = "read"
    source: str
    reading: dict[str, Any]
    n_marks: int
    names: dict[str, list[str]]
    counts: dict[str, int]
    notes: list[str]
    rows: list[dict[str, str]]
    table: Tidy = field(metadata=HIDDEN)
    options: Options = field(metadata=HIDDEN)

    def to_frame(self) -> "pl.DataFrame":
        """The whole tidy table as a Polars frame of text, with a row per mark."""
        import polars as pl

        return pl.DataFrame(
            {role: [text or None for text in each.texts()] for role, each in _columns(self.table).items()}
        )


def tidy_rows(source: str, reading: Reading, table: Tidy, options: Options) -> TidyRows:
    """The account of a tidy table."""
    first = {
        role: each.texts()
        for role, each in _columns(table.take_rows(slice(None if options.full else FIRST_ROWS))).items()
    }
    rows = [dict(zip(first, cells, strict=True)) for cells in zip(*first.values(), strict=True)]
    named = {
        _TITLES.get(role, role): table[role]
        for role in (*table.down, *table.across)
        if role not in (ROW, COLUMN, COUNT, FREQUENCY)
    }
    named["value"] = table.value().take(slice(None))
    return TidyRows(
        source=source,
        reading=reading.to_dict(),
        n_marks=int((~table.value().empty()).sum()),
        names={role: texts_of(each.values[:MOST_NAMES]) for role, each in named.items()},
        counts={role: len(each.values) for role, each in named.items()},
        notes=list(table.notes),
        rows=rows if options.full else rows[:FIRST_ROWS],
        table=table,
        options=options,
    )


def _columns(table: Tidy) -> dict[str, Column]:
    flat = table.flat()
    found = {"value": flat.value(), **flat.down}
    order = sorted(found, key=lambda role: _ORDER.index(role) if role in _ORDER else len(_ORDER) + (role in _TITLES))
    return {_TITLES.get(role, role): found[role] for role in order}
