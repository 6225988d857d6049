"""Further sessions for a study's record: which rows are new, and whether all the earlier ones are unchanged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from coincide.messages import Refusal, listed
from coincide.record.table import StoredTable
from coincide.record.unit_names import SESSION, UnitName, session_of

# A row as its filled cells, so that tables with different columns compare.
Cells: TypeAlias = frozenset[tuple[str, str]]
# One observer's record of one session.
Observation: TypeAlias = tuple[UnitName, str | None]

_RECORDED = ("time", "value")  # a row with neither says only that a behavior was watched for


@dataclass(frozen=True)
class Growth:
    """How new data relate to those stored. `added` has the new rows, if any; the others name stored sessions."""

    added: StoredTable | None
    changed: list[UnitName]
    left_out: list[UnitName]


def growth(as_read: StoredTable, corrected: StoredTable, new: StoredTable) -> Growth:
    """Compare new data with a record's. A rating that was corrected may stand in them with either value."""
    mended = {old: now for old, now in zip(_cells(as_read), _cells(corrected), strict=True) if old != now}
    given = [mended.get(row, row) for row in _cells(new)]
    stored, found = _by_observation(_cells(corrected)), _by_observation(given)
    changed, left_out, fresh = [], [], set[Cells]()
    for observation, rows in found.items():
        before = stored.get(observation, Counter())
        if before and (before - rows or any(_is_recorded(row) for row in rows - before)):
            changed.append(observation[0])
        fresh |= set(rows - before)
    left_out = [session for session, observer in stored if (session, observer) not in found]
    rows_added = [row for row, cells in zip(new.rows, given, strict=True) if cells in fresh]
    added = StoredTable(layout="behavior", header=new.header, rows=rows_added) if rows_added else None
    return Growth(added, list(dict.fromkeys(changed)), list(dict.fromkeys(left_out)))


def joined(tables: Sequence[StoredTable]) -> StoredTable:
    """The rows of each table in turn, under all their columns."""
    header = list(dict.fromkeys(name for table in tables for name in table.header))
    rows = []
    for table in tables:
        places = [table.header.index(name) if name in table.header else None for name in header]
        same = table.header == header
        rows += table.rows if same else [[None if i is None else row[i] for i in places] for row in table.rows]
    return StoredTable(layout="behavior", header=header, rows=rows)


def check_alike(stored: StoredTable, new: StoredTable, *, listed_only: bool) -> None:
    """Refuse new sessions that would be read otherwise if they came together with the earlier ones."""
    together = "Give the earlier files and the new ones together, and the new sessions will be added."
    if differing := [name for name in (*SESSION, "date", "time") if (name in stored.header) != (name in new.header)]:
        raise Refusal(f"Either the stored sessions or the new ones have no {listed(differing)}. {together}")
    if listed_only or "time" not in new.header:
        return
    before, after = _behaviors(stored), _behaviors(new)
    if one_sided := sorted(
        {name for client in before.keys() & after.keys() for name in before[client] ^ after[client]}
    ):
        raise Refusal(
            f"Either the stored sessions or the new ones have no row for {listed(one_sided)}, and only all the files "
            f"can show whether it was watched for. {together}"
        )


def _cells(table: StoredTable) -> Iterator[Cells]:
    for row in table.rows:
        yield frozenset((name, cell) for name, cell in zip(table.header, row, strict=True) if cell is not None)


def _by_observation(rows: Iterable[Cells]) -> dict[Observation, Counter[Cells]]:
    found = defaultdict[Observation, Counter[Cells]](Counter)
    for cells in rows:
        row = dict(cells)
        found[session_of(row), row.get("observer")][cells] += 1
    return dict(found)


def _is_recorded(row: Cells) -> bool:
    return any(name in _RECORDED for name, _ in row)


def _behaviors(table: StoredTable) -> dict[str | None, set[str]]:
    found = defaultdict[str | None, set[str]](set)
    for row in map(dict, _cells(table)):
        found[row.get("client")].add(row.get("behavior", ""))
    return found
