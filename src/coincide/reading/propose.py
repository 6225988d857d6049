"""The proposer: it fills in what the user did not say, from evidence in the data, and asks where that is not enough."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from coincide.messages import Refusal
from coincide.reading.apply import claimed_columns, context_columns, fitting, rated_columns, rows_to_use
from coincide.reading.body import Body, among
from coincide.reading.choices import Changes
from coincide.reading.headers import lay_out, with_row_names_headed
from coincide.reading.keys import check_doubled
from coincide.reading.labels import Wanted
from coincide.reading.layouts import propose_tabulated
from coincide.reading.long import LongTable, is_rating_like
from coincide.reading.reading import Reading, TableRows
from coincide.reading.samples import ColumnSample, sample_columns
from coincide.reading.several_tables import SeveralTables, like_the_rest
from coincide.reading.summaries import MOST_CELLS, SummaryRows
from coincide.reading.wide import WideTable
from coincide.sources.grid import Grid


def propose(grids: Sequence[Grid], reading: Reading, wanted: Wanted) -> tuple[list[Body], Reading]:
    """The whole Reading, and the bodies that it gives, ready to be assembled."""
    if grids and grids[0].clean:
        return [Body.of(grids[0])], replace(reading, tables=(TableRows(grids[0].name),))
    bodies, tables = _laid_out(fitting(grids, reading), reading)
    reading = with_headings_found(replace(reading, tables=tuple(tables)), bodies[0])
    bodies = [rows_to_use(body, reading, alone=len(bodies) == 1 and not body.grid.partial) for body in bodies]
    if not any(map(len, bodies)):
        raise Refusal("There are no ratings: no row meets every condition.", kind="empty")
    if len(bodies) == 1 and not (reading.no_id or reading.unnamed or reading.as_is):
        check_doubled(bodies[0])
    several = SeveralTables([body for body in bodies if len(body)], reading, wanted)
    for option, names in (
        ("sheets", [each.grid.file for each in bodies]),
        ("paths", {each.grid.file for each in bodies}),
    ):
        if getattr(reading, option) is None and len(names) > (len(set(names)) if option == "sheets" else 1):
            several = replace(several, reading=(reading := reading.given(several.pattern(option))))
    reading = reading.given(_roles_of_columns(several))
    reading = replace(reading, layout=reading.layout or _layout(reading))
    tables = [_with_summaries(body, table, reading, wanted) for body, table in zip(bodies, tables, strict=True)]
    bodies = [
        body.without(row for each in table.skipped if each.reason in ("summary", "remark") for row in each.rows)
        for body, table in zip(bodies, tables, strict=True)
    ]
    return bodies, replace(reading, tables=tuple(tables))


def _laid_out(grids: Sequence[Grid], reading: Reading) -> tuple[list[Body], list[TableRows]]:
    """Among several grids, one that cannot be laid out is passed over if it is unlike the rest."""
    found: dict[Body, TableRows | Refusal] = {}
    for grid in map(with_row_names_headed, grids):
        try:
            body, table = lay_out(grid, reading)
            found[body] = table
        except Refusal as refusal:
            found[Body.of(grid, (1,))] = refusal
    bodies = [body for body in found if len(body) and body.columns]
    bodies = like_the_rest(bodies) if bodies else []
    if stops := [each for body in bodies or found if isinstance(each := found[body], Refusal)]:
        raise stops[0]
    if not bodies:
        raise Refusal("There are no ratings: the table is empty, or has only a header.", kind="empty")
    return bodies, [each for body in bodies if isinstance(each := found[body], TableRows)]


def with_headings_found(reading: Reading, body: Body) -> Reading:
    """With each list of headings split at its commas, now that the headings are known."""
    lists = {name: tuple(among(getattr(reading, name), body.headings)) for name in ("ignore", "by", "cluster")}
    observers = tuple(among(reading.observers, body.headings))
    as_columns = all(body.index(name) is not None for name in observers)
    column = {role: tuple(among(names, body.headings)) for role, names in reading.column.items()}
    return replace(reading, column=column, observers=observers if as_columns else reading.observers, **lists)  # type: ignore[arg-type]


def _free_samples(body: Body, reading: Reading, wanted: Wanted) -> list[ColumnSample]:
    taken = claimed_columns(body, reading) | {body.find(name, "value") for name in reading.column.get("value", ())}
    return sample_columns(body, (i for i in range(len(body.columns)) if i not in taken), wanted)


def _roles_of_columns(several: SeveralTables) -> Changes:
    """What is still unsaid depends on where the observers and the ratings are known to be."""
    body, reading, wanted = several.bodies[0], several.reading, several.wanted
    roles, pattern = reading.roles(), reading.pattern("columns")
    in_headings = pattern.roles if pattern else []
    if {"unit", "observer", "value"} <= roles:
        return {}
    samples = _free_samples(body, reading, wanted)
    wide = WideTable(body, samples, reading, wanted)
    if reading.layout in ("counts", "table"):
        return propose_tabulated(body, samples, reading, wanted)
    if "unit" in in_headings and "observer" not in in_headings:
        wide = replace(wide, reading=replace(reading, layout="observers"))
    if reading.unnamed and "observer" not in roles:
        return wide.unnamed.propose()
    if "unit" in in_headings or "observer" in in_headings or (reading.lists and "value" in roles):
        return wide.with_ratings_known(set(rated_columns(body, reading)[0]))
    if reading.layout == "observers":
        return wide.propose()
    if "observer" in roles or "value" in roles or reading.layout == "long":
        return _with_a_row_per_observer(several, wide)
    if reading.observers and (
        reading.layout or any(body.index(name) is not None for name in among(reading.observers, body.headings))
    ):
        names = among(reading.observers, body.headings)
        rated = {body.find(name, "observers") for name in names}
        return {"columns": "{observer}", "observers": names, **wide.with_ratings_known(rated)}
    return wide.propose()


def _with_a_row_per_observer(several: SeveralTables, wide: WideTable) -> Changes:
    """The observer is in a column, or holds for a whole table."""
    body, reading, wanted, samples = wide.body, wide.reading, wide.wanted, wide.samples
    in_cells = any("observer" in each.roles for each in reading.cell_patterns().values())
    if "observer" in reading.roles() and "observer" not in reading.column and not in_cells:
        return several.columns_of_observers()
    if "unit" in reading.roles() and ("unit" not in reading.column or in_cells) and "value" not in reading.column:
        return {} if reading.columns else {"value": [each.heading for each in samples if is_rating_like(each, wanted)]}
    if len(several.bodies) > 1:
        body, samples = several.stacked, _free_samples(several.stacked, reading, wanted)
    if reading.layout is None and reading.column.keys() == {"observer"} and not body.grid.partial:
        names = body.columns[body.find(reading.column["observer"][0], "observer")]
        if len(names.values) == len(body):
            return replace(wide, reading=replace(reading, layout="observers")).propose()
    return LongTable(body, samples, reading, wanted).propose()


def _layout(reading: Reading) -> str:
    pattern = reading.pattern("columns")
    if pattern and "unit" in pattern.roles and "observer" not in pattern.roles:
        return "observers"
    return "units" if pattern and "observer" in pattern.roles else "long"


def _with_summaries(body: Body, table: TableRows, reading: Reading, wanted: Wanted) -> TableRows:
    """In a table with a row per unit or observer, the rows that summarize the others."""
    rated = rated_columns(body, reading)[0]
    one_row_each = reading.layout != "long" or "observer" not in reading.column
    if (
        reading.unnamed
        or reading.lists
        or not one_row_each
        or body.grid.partial
        or not rated
        or not 2 < len(body) <= MOST_CELLS / len(rated)
    ):
        return table
    role = "observer" if reading.layout == "observers" else "unit"
    naming = [body.find(name, role) for name in reading.column.get(role, ())][::-1]
    grouping = [i for found in context_columns(body, reading).values() for i in found]
    others = [i for i in range(min(len(body.columns), 4)) if i not in (*naming, *rated, *grouping)] + grouping
    excluded = {name.casefold() for name in reading.exclude}
    if naming and excluded:
        kept = [row for row, name in enumerate(body.columns[naming[0]].texts()) if name.casefold() not in excluded]
        body = body.take(np.array(kept, np.int64))
    found = SummaryRows(body, naming, others, rated, reading, wanted).find() if len(body) > 2 else []
    return replace(table, skipped=(*table.skipped, *(each for each in found if each.rows)))
