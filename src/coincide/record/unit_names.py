"""A stored unit's name in full: with its group, cluster or session, since a name alone may recur."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from coincide.messages import MOST_LISTED
from coincide.record.table import Row, StoredTable
from coincide.sources.spelling import key

SESSION = ("client", "phase", "observation")


@dataclass(frozen=True)
class UnitName:
    """`context` has each further column that is needed to find the unit, with its value there."""

    name: str
    context: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, name: str | None, context: Mapping[str, str | None]) -> "UnitName":
        """Empty columns are left out."""
        return cls(name or "", tuple((column, value) for column, value in context.items() if value))

    def __str__(self) -> str:
        within = ", ".join(f"{column} {value}" for column, value in self.context)
        return f"{self.name} ({within})" if within else self.name

    def is_called(self, text: str) -> bool:
        """Whether a typed name has this unit's parts and no other words but its columns' headings, in any order."""
        typed, parts = _words([text]), _words([self.name, *(value for _, value in self.context)])
        headings = _words(["unit", *(column for column, _ in self.context)])
        return parts <= typed <= parts + headings


def listed_in_full(units: Sequence[UnitName]) -> str:
    """The first few in quotes, and how many follow. None is cut short, as other quoted text may be."""
    shown = ", ".join(f"'{unit}'" for unit in units[:MOST_LISTED])
    return shown if len(units) <= MOST_LISTED else f"{shown} and {len(units) - MOST_LISTED:,} more"


def _words(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in re.findall(r"[^\s,;:=()/']+", key(text)))


def context_columns(table: StoredTable) -> list[int]:
    """The columns that tell apart units of one name."""
    if table.layout != "behavior":
        return table.context
    return [i for i, name in enumerate(table.header) if name in (*SESSION, "behavior")]


def unit_of(table: StoredTable, row: Row) -> UnitName:
    """The unit of one row. In the tables of ioa and study it is an interval or trial."""
    column = table.header.index("interval") if table.layout == "behavior" else 0
    return UnitName.of(row[column], {table.header[i]: row[i] for i in context_columns(table)})


def units_of(table: StoredTable) -> list[UnitName]:
    """Each unit once. A contingency table and a log name none."""
    if table.layout == "table" or (table.layout == "behavior" and "interval" not in table.header):
        return []
    return list(dict.fromkeys(unit_of(table, row) for row in table.rows))


def session_of(row: Mapping[str, str | None]) -> UnitName:
    """The session of one row of a study, given by column."""
    return UnitName.of(row.get("observation"), {column: row.get(column) for column in ("client", "phase", "date")})


def sessions_of(table: StoredTable) -> list[UnitName]:
    """Each session of a study once."""
    columns = {name: i for i, name in enumerate(table.header) if name in (*SESSION, "date")}
    distinct = dict.fromkeys(tuple(row[i] for i in columns.values()) for row in table.rows)
    return [session_of(dict(zip(columns, cells, strict=True))) for cells in distinct]
