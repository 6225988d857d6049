"""From a source that fits in memory to its tidy table and its variables."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from coincide.data.dataset import LeftOut, Origin
from coincide.data.tidy import CLUSTER, GROUP, Tidy
from coincide.messages import Refusal, mention, quoted
from coincide.reading.account import notes_on, origin_of
from coincide.reading.apply import assemble
from coincide.reading.headers import lay_out
from coincide.reading.labels import Wanted
from coincide.reading.layouts import check_matrix
from coincide.reading.names import with_names_joined
from coincide.reading.propose import propose
from coincide.reading.reading import PLAIN, Reading
from coincide.reading.units import DUPLICATE, Units, identify, pooled, without_excluded
from coincide.reading.variable import VariableInMemory
from coincide.sources.columns import Column, Numbering
from coincide.sources.frames import PerObserver, aligned, as_matrix, column_of_labels, with_labels
from coincide.sources.grid import Grid
from coincide.sources.opened import Opened

# What an array of numbers can be given without leaving its fast path.
_OF_MATRICES = ("layout", "by", "cluster", "missing", "accept", "as_is", "complete_cases", "no_id", "no_header")
_ORIGINS = {layout: Origin(layout=layout or "units") for layout in (None, "units", "observers")}


@dataclass(frozen=True)
class Read:
    """A source with its whole Reading, its tidy table before any unit is excluded, and its variables."""

    reading: Reading
    table: Tidy
    variables: list[VariableInMemory]
    excluded: Tidy | None = None


class Duplicates(NamedTuple):
    """The refusal of ratings given twice, and the roles whose merged spellings may be the cause."""

    refusal: Refusal
    merged: frozenset[str]


def read_in_memory(opened: Opened, reading: Reading, wanted: Wanted, labels: Mapping[str, Any]) -> Read:
    """`labels` has a label for each row under 'by' or 'cluster', where Python gave those in place of a column."""
    if (matrix := _matrix(opened.source, reading)) is not None:
        return _read_matrix(matrix, reading, wanted, labels)
    every = opened.grids(reading.sheet)
    bodies, reading = propose(
        [_labelled(grid, opened, reading, labels) for grid in every] if labels else every, reading, wanted
    )
    opened.reading, grids = reading, [body.grid for body in bodies]
    opened.seen = [(body, reading) for body in bodies]
    passed_over = [
        *opened.passed_over,
        *(grid.name for grid in every if grid.name not in {each.name for each in grids}),
    ]
    notes, origin = tuple(notes_on(grids, reading, passed_over)), origin_of(grids, reading)

    def read(spelled: frozenset[str]) -> Read | Duplicates:
        table = assemble(bodies, reading, spelled)
        table = replace(table, notes=(*notes, *table.notes))
        kept, excluded, left_out = without_excluded(table, reading)
        try:
            return Read(reading, table, _variables(kept, reading, origin, left_out), excluded)
        except Refusal as refusal:
            if refusal.kind != DUPLICATE:
                raise
            return Duplicates(refusal, merged_roles(table))

    if isinstance(first := read(frozenset()), Read):
        return first
    # Two spellings of a name are two names if merging them makes a duplicate.
    for roles in dict.fromkeys([*(frozenset([role]) for role in sorted(first.merged)), first.merged]):
        if roles and isinstance(again := read(roles), Read):
            return again
    raise first.refusal


def merged_roles(table: Tidy) -> frozenset[str]:
    """The roles in which several spellings were taken for one name."""
    return frozenset(note.kind.removeprefix("merged ") for note in table.notes if note.kind.startswith("merged "))


def _variables(table: Tidy, reading: Reading, origin: Origin, left_out: LeftOut | None) -> list[VariableInMemory]:
    if not table.marks.size:
        raise Refusal("There are no ratings: no row is left.", kind="empty")
    parts: list[tuple[str | None, Tidy]] = [(None, table)]
    if "variable" in table and len(table["variable"].values) > 1:
        parts = [(None, pooled(table))] if reading.pool else list(table.split("variable"))
    return [
        VariableInMemory(
            name, identify(_without_idle_observers(part), unnamed=reading.unnamed), reading, origin, left_out
        )
        for name, part in parts
    ]


def _without_idle_observers(table: Tidy) -> Tidy:
    """An observer who gave no rating of this variable is none of its observers."""
    if "variable" not in table or "observer" not in table:
        return table
    given = ~table.value().empty().reshape(table.marks.shape)
    active = np.zeros(len(table["observer"].values), bool)
    active[table["observer"].codes[given.any(1 if "observer" in table.down else 0)]] = True
    return table if active.all() or not active.any() else table.where("observer", active)


def _labelled(grid: Grid, opened: Opened, reading: Reading, labels: Mapping[str, Any]) -> Grid:
    if reading.layout == "observers":
        raise Refusal(
            "With observers in rows, give " + mention(next(iter(labels))) + " the name of a row.", kind="option"
        )
    if grid.headings is None:
        body, _ = lay_out(grid, reading)
        grid = replace(grid, columns=body.columns, headings=[body.written], lengths=None)
    for option, given in labels.items():
        grid = with_labels(grid, opened.source, option, given)
    return grid


def _matrix(source: Any, reading: Reading) -> Any:
    """The source as an array of numbers, if it is one and needs no Reading beyond its layout."""
    if not isinstance(source, np.ndarray | list | tuple) or getattr(getattr(source, "dtype", None), "names", None):
        return None
    plain = reading is PLAIN or replace(reading, **{name: getattr(PLAIN, name) for name in _OF_MATRICES}) == PLAIN
    if not plain or reading.layout not in _ORIGINS:
        return None
    if isinstance(source, PerObserver):
        alike = {(type(each), getattr(each, "dtype", None), getattr(each, "shape", None)) for each in source}
        stackable = len(alike) == 1 and type(source[0]) is np.ndarray and source[0].ndim == 1
        return np.stack(source).T if stackable and source[0].dtype.kind in "biuf" and len(source[0]) else None
    if not isinstance(source, np.ndarray) and (
        aligned(source) is not source or isinstance(next(iter(source), 0), Mapping) or Opened(source).files
    ):
        return None
    matrix = as_matrix(source)
    return matrix if matrix.dtype.kind in "biuf" else None


def _read_matrix(matrix: Any, reading: Reading, wanted: Wanted, labels: Mapping[str, Any]) -> Read:
    if reading.layout is None:
        check_matrix(matrix, reading, wanted)
    matrix = matrix.T if reading.layout == "observers" else matrix
    down: dict[str, Column] = {"unit": Numbering(len(matrix))}
    for role, option in ((GROUP, "by"), (CLUSTER, "cluster")):
        if option in labels:
            down[role] = column_of_labels(option, labels[option], len(matrix))
        elif names := getattr(reading, option):
            advice = " one label per unit."
            raise Refusal(
                f"An array has no column called {quoted(names[0])}. Give " + mention(option) + advice, kind="option"
            )
    table = Tidy(matrix, None, down, {"observer": Numbering(matrix.shape[1])})
    table = with_names_joined(table, reading, frozenset()) if labels else table
    return Read(reading, table, [VariableInMemory(None, Units(table), reading, _ORIGINS[reading.layout])])
