"""Laying a tidy table out in the rows and columns that a record stores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from coincide.data.marks import MarkList
from coincide.data.tidy import CLUSTER, COLUMN, COUNT, FREQUENCY, GROUP, ROW, TABLE, Tidy
from coincide.reading.in_memory import Read
from coincide.reading.units import Units, identify
from coincide.record.table import Row, StoredTable, as_list
from coincide.sources.columns import Column, joined, texts_of
from coincide.sources.spelling import key, name_key

Layout = Literal["units", "long", "counts", "lists"]
Cells = dict[str, list[str]]


@dataclass(frozen=True)
class StoredRows:
    """One variable's stored rows, as columns: by role, and by the observer or category that heads them."""

    roles: Cells
    headed: Cells

    def __len__(self) -> int:
        return len(self.roles["unit"])


def stored_table(read: Read, values: Sequence[Column]) -> StoredTable:
    """A row per rating if observers are named and the source is not one matrix; otherwise a row per unit.

    `values` has the cleaned marks of each variable.
    """
    parts = [
        (each.name, replace(each.units, table=each.table.with_value(value)))
        for each, value in zip(read.variables, values, strict=True)
    ]
    parts += _excluded(read)
    layout: Layout = "counts" if COUNT in read.table else "long" if "observer" in read.table else "lists"
    if layout == "long" and all(name is None and units.codes is None for name, units in parts):
        layout = "units"
    blocks = [_block(units, name, layout) for name, units in parts]
    headed = list(dict.fromkeys(name for block in blocks for name in block.headed))
    roles = [role for role in ("unit", "observer", "value", "variable", GROUP, CLUSTER) if role in blocks[0].roles]
    titles = _titles(read, roles, headed)
    filler = "0" if layout == "counts" else ""
    columns = [[cell for block in blocks for cell in block.roles[role]] for role in roles]
    columns[1:1] = [
        [cell for each in blocks for cell in each.headed.get(name, [filler] * len(each))] for name in headed
    ]
    rows: list[Row] = [[cell or None for cell in row] for row in zip(*columns, strict=True)]
    numbers = [int(number) for block in blocks for number in block.roles.get(ROW, ())]
    if len(numbers) == len(rows):
        rows = [rows[i] for i in np.argsort(numbers, kind="stable").tolist()]
    return StoredTable(
        layout=layout,
        header=[titles["unit"], *headed, *(titles[role] for role in roles[1:])],
        by=titles.get(GROUP),
        cluster=titles.get(CLUSTER),
        variable=titles.get("variable"),
        source_rows=sorted(numbers) if len(numbers) == len(rows) else [],
        rows=rows,
    )


def _excluded(read: Read) -> Iterator[tuple[str | None, Units]]:
    """Each variable's excluded units, without their ratings, and named in full if the exclusion names them so."""
    if read.excluded is None:
        return
    first, named = read.variables[0], {name_key(name) for name in read.reading.exclude}
    in_full = not named.issuperset(map(name_key, texts_of(read.excluded["unit"].values)))
    for name, table in read.excluded.split("variable") if first.name else [(None, read.excluded)]:
        units = identify(table.with_value(Column(np.full(table.marks.size, -1), [])), unnamed=read.reading.unnamed)
        yield name, replace(units, naming=first.units.naming) if in_full else units


def _titles(read: Read, roles: Sequence[str], taken: Sequence[str]) -> dict[str, str]:
    """Each role's heading: the source's own where it has one, and unlike every other."""
    reading = read.reading
    own = {role: names[0] for role, names in reading.column.items() if len(names) == 1}
    own |= {GROUP: ", ".join(reading.by).strip("()"), CLUSTER: ", ".join(reading.cluster).strip("()")}
    own["unit"] = "" if reading.layout == "observers" else read.variables[0].origin.identifier or ""
    titles: dict[str, str] = {}
    for role in sorted(roles, key=lambda role: role not in (GROUP, CLUSTER)):  # results show these two headings
        title = own.get(role) or role
        while key(title) in map(key, (*taken, *titles.values())):
            title += " name"
        titles[role] = title
    return titles


def _block(units: Units, variable: str | None, layout: Layout) -> StoredRows:
    table = units.table if layout == "units" else units.table.flat()
    naming = [role for role in units.naming if role != CLUSTER]
    roles = {"unit": joined([table[role] for role in (*naming, "unit")]).texts()}
    roles |= {role: table[role].texts() for role in (GROUP, CLUSTER) if role in table}
    if variable is not None:
        roles["variable"] = [variable] * len(roles["unit"])
    located = COLUMN if ROW in units.table.across else ROW
    if located in table.down and TABLE not in table:
        roles[ROW] = table[located].texts()
    marks = _marks(units, table, layout)
    if layout == "units":
        return StoredRows(roles, marks.by_observer())
    if layout == "long":
        return StoredRows(roles | marks.by_rating(), {})
    first = np.arange(len(marks.unit))[units.first].tolist()
    roles = {role: [cells[row] for row in first] for role, cells in roles.items()}
    if layout == "counts":
        return StoredRows(roles, {label: list(map(str, each)) for label, each in marks.by_category().items()})
    return StoredRows(roles | {"value": [as_list(each) or "" for each in marks.side_by_side()]}, {})


def _marks(units: Units, table: Tidy, layout: Layout) -> MarkList:
    """The cells of a table that is flat, or has a row per unit."""
    (height, width), (codes, labels) = table.marks.shape, table.value().coded
    marks = MarkList(height, np.repeat(np.arange(height), width), codes, texts_of(labels))
    if layout in ("units", "long"):
        names = table["observer"].texts()
        return replace(marks, observer=np.resize(np.arange(len(names)), len(codes)), observers=names)
    assert units.codes is not None
    return replace(marks, n_units=units.count, unit=units.codes, count=table.numbers(COUNT) if COUNT in table else None)


def contingency_table(table: Tidy) -> StoredTable:
    """Two observers' counts, with the rows in the order of the source."""
    labels = texts_of(table.texts)
    counts = np.zeros((len(labels), len(labels)), np.int64)
    counts[table.marks[:, 0], table.marks[:, 1]] = table.numbers(FREQUENCY)
    down, first = np.unique(table.marks[:, 0], return_index=True)
    down, numbers = down[np.argsort(first)], table.numbers(ROW)[np.sort(first)]
    rows: list[Row] = [[labels[i], *map(str, counts[i].tolist())] for i in down]
    return StoredTable(layout="table", header=["(rows)", *labels], source_rows=numbers.tolist(), rows=rows)
