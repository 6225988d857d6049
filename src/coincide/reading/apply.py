"""Applying a Reading. It guesses nothing: the same Reading and cells always give the same tidy table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from coincide.data.tidy import CLUSTER, COLUMN, GROUP, ROW, TABLE, Tidy, stacked
from coincide.messages import Note, Refusal, listed, mention, quoted
from coincide.reading import tabulated
from coincide.reading.body import Body
from coincide.reading.cells import with_cells_read
from coincide.reading.names import PART, with_names_joined
from coincide.reading.reading import Reading, role_name
from coincide.reading.selection import conditions, rows_where, with_conditions, with_observers
from coincide.sources.columns import Column, Levels, NumberColumn, Numbering, stack
from coincide.sources.grid import Grid
from coincide.sources.spelling import key

MOST_VARIABLES = 2000


def rows_to_use(body: Body, reading: Reading, *, alone: bool = False) -> Body:
    """The rows that meet the conditions, apart from any that names groups or clusters."""
    return rows_where(body.without(context_rows(body, reading).values()), reading, alone=alone)


def assemble(bodies: Sequence[Body], reading: Reading, spelled: frozenset[str] = frozenset()) -> Tidy:
    """The tidy table of bodies that hold only the rows to use. Names in the roles `spelled` are not merged."""
    if reading.layout == "table":
        return with_cells_read(tabulated.contingency(bodies, reading), reading)
    outer = list(_roles_of_tables(bodies, reading))
    tables = [_table(body, reading, roles) for body, roles in zip(bodies, outer, strict=True)]
    tidy = stacked(tables)
    if "unit" not in tidy.down and "unit" in tidy.across:
        tidy = tidy.turned()
    tidy = with_names_joined(_with_contexts(tidy, bodies[0], reading), reading, spelled)
    tidy = with_observers(with_conditions(tidy, bodies[0], reading), reading)
    if "variable" in tidy and len(tidy["variable"].values) > MOST_VARIABLES:
        count = len(tidy["variable"].values)
        raise Refusal(f"There are {count:,} variables, and the limit is {MOST_VARIABLES:,}.", kind="limit")
    return with_cells_read(tidy, reading)


def fitting(grids: Sequence[Grid], reading: Reading) -> list[Grid]:
    """The grids whose paths and sheet names fit their patterns."""
    for option in ("paths", "sheets"):
        if pattern := reading.pattern(option):
            found = pattern.split(_names(grids, option))
            if not any(each is not None for each in found):
                shown = listed(list(dict.fromkeys(_names(grids, option))), 5)
                raise Refusal("Nothing fits " + mention(option, pattern.text) + f". There is {shown}.", kind="option")
            grids = [grid for grid, parts in zip(grids, found, strict=True) if parts is not None]
    return list(grids)


def _names(grids: Sequence[Grid], option: str) -> list[str]:
    return [grid.path if option == "paths" else grid.sheet or "" for grid in grids]


def _roles_of_tables(bodies: Sequence[Body], reading: Reading) -> Iterator[list[tuple[str, str]]]:
    """For each body, the roles that hold for all of it."""
    found: list[list[tuple[str, str]]] = [list(reading.constant.items()) for _ in bodies]
    for option in ("paths", "sheets"):
        if pattern := reading.pattern(option):
            for roles, parts in zip(found, pattern.split(_names([body.grid for body in bodies], option)), strict=True):
                roles += zip(pattern.roles, parts or (), strict=True)
    for body, roles in zip(bodies, found, strict=True):
        for role, label in reading.lines.items():
            if key(label).removesuffix(":") not in body.lines:
                raise Refusal(f"No line above the table states {quoted(label)} in {body.grid.name}.", kind="option")
            roles.append((role, body.lines[key(label).removesuffix(":")]))
        yield [*roles, (TABLE, body.grid.name)] if len(bodies) > 1 else roles


def context_columns(body: Body, reading: Reading) -> dict[str, list[int]]:
    """The columns of GROUP and CLUSTER. A name that heads no column may be a role's, or a row's."""
    return {
        role: [
            body.find(name, option)
            for name in names
            if not _names_a_role(name, body, reading) and name not in context_rows(body, reading)
        ]
        for role, option, names in ((GROUP, "by", reading.by), (CLUSTER, "cluster", reading.cluster))
    }


def _names_a_role(name: str, body: Body, reading: Reading) -> bool:
    return body.index(name) is None and role_name(name) in reading.roles()


def context_rows(body: Body, reading: Reading) -> dict[str, int]:
    """With observers in rows, `by` and `cluster` name rows. This has the source's number for each."""
    wanted = [name for name in (*reading.by, *reading.cluster) if body.index(name) is None]
    if reading.layout != "observers" or not wanted:
        return {}
    start = max(body.header_rows, default=0)
    names = [key(text) for text in body.grid.columns[0].texts(slice(start, None))]
    return {name: start + names.index(key(name)) + 1 for name in wanted if key(name) in names}


def claimed_columns(body: Body, reading: Reading) -> set[int]:
    """The columns that hold no ratings: those with another role, those that choose rows, and those to ignore."""
    named = [(name, _option_for(role)) for role, names in reading.column.items() for name in names if role != "value"]
    found = {body.find(*each) for each in [*named, *((name, "cells") for name in reading.cells)]}
    loose = [*reading.ignore, *reading.where, *(name.removesuffix("!") for name in reading.where)]
    found |= {index for name in loose if (index := body.index(name)) is not None}
    return found.union(*context_columns(body, reading).values())


def _option_for(role: str) -> str:
    return role if role in ("unit", "observer", "value") else "column"


def rated_columns(body: Body, reading: Reading) -> tuple[list[int], list[tuple[str, Column]]]:
    """The columns that hold ratings, and the roles in their headings."""
    values, pattern, taken = reading.column.get("value"), reading.pattern("columns"), claimed_columns(body, reading)
    if values:
        columns = list(dict.fromkeys(body.find(name, "value") for name in values))
    elif pattern and pattern.text == "{observer}" and reading.observers:
        columns = list(dict.fromkeys(body.find(name, "observers") for name in reading.observers))
    else:
        columns = [i for i in range(len(body.columns)) if pattern and i not in taken]
        columns = [i for i in columns if body.written[i] or not body.is_empty(i)]
    choosing = {body.index(name) for name, _, _ in conditions(reading, body.headings)}
    if both := [body.headings[i] for i in columns if i in taken - choosing]:
        raise Refusal(f"{listed(both)} cannot hold ratings and have another role too.", kind="option")
    headings = [body.headings[i] for i in columns]
    if pattern is None:
        return columns, [("variable", Column.of(headings))] if len(columns) > 1 else []
    parts = {i: each for i, each in zip(columns, pattern.split(headings), strict=True) if each is not None}
    if not parts:
        choices = f". The headings are {listed(body.headings, 20)}."
        raise Refusal("No column of ratings fits " + mention("columns", pattern.text) + choices, kind="option")
    return list(parts), [(role, Column.of(each[i] for each in parts.values())) for i, role in enumerate(pattern.roles)]


def _table(body: Body, reading: Reading, outer: list[tuple[str, str]]) -> Tidy:
    """One body's marks and roles. A role with several sources has a part for each."""
    columns, in_headings = rated_columns(body, reading)
    down = [(role, Column.constant(text, len(body))) for role, text in outer]
    for role, names in reading.column.items():
        down += [(role, body.columns[body.find(name, _option_for(role))]) for name in names if role != "value"]
    for role, column in down:
        if role == "unit":  # its many names take as long as all the other columns together
            column.start_coding()
    down += _parts_of_cells(body, reading)
    down += [(role, body.columns[i]) for role, found in context_columns(body, reading).items() for i in found]
    for name, row in context_rows(body, reading).items():
        in_headings.append(
            (GROUP if name in reading.by else CLUSTER, Column.of(body.grid.columns[i].text(row - 1) for i in columns))
        )
    down += _numbered(body, reading, {role for role, _ in (*down, *in_headings)})
    axes: tuple[dict[str, Column], dict[str, Column]] = {ROW: body.rows}, {COLUMN: NumberColumn(np.array(columns) + 1)}
    for axis, parts in zip(axes, (down, in_headings), strict=True):
        for role, column in parts:
            while role in axes[0] or role in axes[1]:
                role += PART
            axis[role] = column
    grid = body.grid
    tidy = Tidy(np.empty((len(body), 0)), None, *axes, delimiter=grid.delimiter, encoding=grid.encoding)
    tidy = tabulated.counts(tidy, body, columns) if reading.layout == "counts" else _marked(tidy, body, columns)
    return tidy.noting(*grid.notes, *unused_columns(body, reading, columns))


def _numbered(body: Body, reading: Reading, roles: set[str]) -> list[tuple[str, Column]]:
    """Rows that nothing names are numbered: as observers if the columns are units, and otherwise as units."""
    pattern = reading.pattern("columns")
    if pattern and "unit" in pattern.roles:
        return [] if "observer" in roles else [("observer", Numbering(len(body)))]
    named_by_cells = any("unit" in each.roles for each in reading.cell_patterns().values())
    return [] if "unit" in reading.column or named_by_cells else [("unit", Numbering(len(body)))]


def _parts_of_cells(body: Body, reading: Reading) -> Iterator[tuple[str, Column]]:
    for heading, pattern in reading.cell_patterns().items():
        index = body.find(heading, "cells")
        column = body.columns[index].mapped(str)
        parts = dict(zip(column.values, pattern.split(column.values), strict=True))
        if misfits := [row for text, each in parts.items() if each is None for row in column.equal_to(text)[:1]]:
            places = [body.place(row, index, quoted(column.text(row))) for row in misfits[:10]]
            raise Refusal.at(f"These cells do not fit {quoted(pattern.text)}:", places, "", len(misfits), kind="option")
        for i, role in enumerate(pattern.roles):
            yield role, column.mapped({text: each and each[i] for text, each in parts.items()}.get)  # type: ignore[arg-type]


def _marked(tidy: Tidy, body: Body, columns: list[int]) -> Tidy:
    """With these columns side by side as its marks. With no column, as in a log of events, each row has one gap."""
    if not columns:
        return replace(tidy, marks=np.full((len(body), 1), -1), texts=[], across={})
    chosen = [body.columns[i] for i in columns]
    levels = _levels(chosen, tidy.across["variable"].texts() if "variable" in tidy.across else [""] * len(chosen))
    cells = stack(chosen)
    marks, texts = (cells.numbers, None) if isinstance(cells, NumberColumn) else cells.coded
    return replace(tidy, marks=marks.reshape(len(chosen), -1).T, texts=texts, levels=levels)


def _levels(columns: list[Column], variables: list[str]) -> dict[str, Levels]:
    """The categories that all the columns of a variable declare. They are in order if one column has them all so."""
    found = {}
    for variable in dict.fromkeys(variables) if any(column.levels for column in columns) else ():
        own = [column.levels for column, name in zip(columns, variables, strict=True) if name == variable]
        if len(declared := [each for each in own if each]) == len(own):
            longest = max(declared, key=lambda each: len(each.labels)).labels
            labels = tuple(dict.fromkeys([*longest, *(label for each in declared for label in each.labels)]))
            alike = all(
                each.ordered and each.labels == tuple(x for x in longest if x in each.labels) for each in declared
            )
            found[variable] = Levels(labels, alike)
    return found


def unused_columns(body: Body, reading: Reading, rated: list[int]) -> list[Note]:
    """The note on the columns that have no role."""
    ignored = {body.index(name) for name in reading.ignore}
    used = {*rated, *claimed_columns(body, reading)} - ignored
    unused = [i for i in range(len(body.columns)) if i not in used and (body.written[i] or not body.is_empty(i))]
    places = [body.column_place(i, "not used") for i in unused[:10]]
    names = listed([body.headings[i] for i in unused])
    return [Note(f"Not read as ratings: {names}.", "columns", places)] if unused else []


def _with_contexts(tidy: Tidy, body: Body, reading: Reading) -> Tidy:
    """GROUP and CLUSTER also take the roles that `by` and `cluster` name."""
    for target, names in ((GROUP, reading.by), (CLUSTER, reading.cluster)):
        for role in (role_name(name) for name in names if _names_a_role(name, body, reading)):
            if role in tidy and role != "variable":
                tidy = tidy if role in tidy.down else tidy.flat()
                while target in tidy:
                    target += PART
                tidy = tidy.with_role(target, tidy[role])
    return tidy
