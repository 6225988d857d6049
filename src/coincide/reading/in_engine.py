"""A Reading carried out inside an engine. It is proposed on the first rows, and becomes a query for each variable."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from coincide.data.tidy import GROUP
from coincide.engines import NotCounted, opening
from coincide.engines.query import Query, distinct, keeping, without_rows_like
from coincide.engines.table import LazyTable
from coincide.messages import mention
from coincide.options.reading import SourceOptions
from coincide.reading.account import notes_on
from coincide.reading.apply import context_columns, rated_columns, unused_columns
from coincide.reading.body import Body
from coincide.reading.engine_variable import VariableInEngine
from coincide.reading.in_memory import read_in_memory
from coincide.reading.labels import Wanted
from coincide.reading.propose import propose
from coincide.reading.reading import Reading
from coincide.reading.selection import chosen_values, conditions, where_notes
from coincide.reading.variable import Variable
from coincide.sources.columns import joined
from coincide.sources.grid import Grid
from coincide.sources.opened import Opened
from coincide.sources.spelling import label_text

# Options that need each rating, or each unit, in memory.
_IN_MEMORY = (
    "cluster",
    "full",
    "diagnostics",
    "complete_cases",
    "pool",
    "lists",
    "unnamed",
    "cells",
    "skip_rows",
    "paths",
    "lines",
    "constant",
)
_FOR_SCORES = ("incomplete", "what_if_shift", "what_if_offsets", "what_if_spread", "missing", "recode", "blank")


def read_in_engine(
    opened: Opened, reading: Reading, wanted: Wanted, options: SourceOptions, labels: Mapping[str, Any]
) -> Sequence[Variable]:
    """The variables of a lazy or large source. A small one, or a file whose method needs it, is read into memory."""
    table = None if reading.paths else opening.open_lazily(opened.source)

    def in_memory(reason: NotCounted | None = None) -> Sequence[Variable]:
        if isinstance(table, Grid):
            opened.hold(table)
        elif reason and table and not (table.cells <= opening.MOST_COLLECTED and opened.is_one_file):
            raise reason
        return read_in_memory(opened, reading, wanted, labels).variables

    if not isinstance(table, LazyTable):
        return in_memory()
    try:
        _require_countable(options, wanted, labels)
        with opening.readable():
            [head], opened.reading = propose([table.head], reading, wanted)
            opened.seen = [(head, opened.reading)]
            return list(_variables(table, opened, opened.reading, options, in_memory))
    except NotCounted as reason:
        return in_memory(reason)


def _require_countable(options: SourceOptions, wanted: Wanted, labels: Mapping[str, Any]) -> None:
    asked = vars(options)
    if "by" in labels:
        raise NotCounted.because(mention("by") + " with labels in place of a column's name")
    if wanted.scores and "model" not in asked:
        raise NotCounted.because("Lin's concordance")
    if wanted.scores and asked["ci"] == "bootstrap":
        raise NotCounted.because(mention("ci", "bootstrap") + ", for the ICC,")
    for name in (*_IN_MEMORY, *(_FOR_SCORES if wanted.scores else ())):
        if (value := asked.get(name)) is not None and value is not False and not (name == "missing" and value == ()):
            raise NotCounted.because(mention(name) + (", for the ICC," if name in _FOR_SCORES else ""))


def _variables(
    table: LazyTable,
    opened: Opened,
    reading: Reading,
    options: SourceOptions,
    in_memory: Callable[[NotCounted], Sequence[Variable]],
) -> Iterator[VariableInEngine]:
    if (
        reading.layout not in ("units", "long")
        or reading.lists
        or reading.roles() - {"unit", "observer", "value", "variable"}
    ):
        raise NotCounted.because("This layout")
    body = Body.of(table.head, reading.tables[0].header)
    if table.head.headings is None:
        table = opening.below_header(table, Path(cast(str, opened.source)), max(body.header_rows, default=0))
    frame = without_rows_like(table.frame, body.written)
    for name, keep, values in conditions(reading, body.headings):
        column = f"c{body.find(name, 'where')}"
        cells = distinct(frame, column)[column].to_list()
        chosen = chosen_values(list(map(label_text, cells)), values, name)[:-1] == keep
        frame = keeping(frame, column, [cell for cell, kept in zip(cells, chosen, strict=True) if kept])
    rated, in_headings = rated_columns(body, reading)
    roles = {role: [body.find(name, role) for name in names] for role, names in reading.column.items()}
    names = {
        "unit": roles.get("unit", []),
        "observer": roles.get("observer", []),
        "group": context_columns(body, reading)[GROUP],
    }
    table_notes = [replace(each, skipped=()) for each in reading.tables]
    notes = (
        *notes_on([table.head], replace(reading, tables=tuple(table_notes)), ()),
        *unused_columns(body, reading, rated),
        *where_notes(reading),
    )
    parts = {role: joined([column for each, column in in_headings if each == role]).texts() for role, _ in in_headings}
    variables = parts.get("variable", [""] * len(rated))
    frames = dict.fromkeys(variables, frame)
    if "variable" in roles:
        if len(roles["variable"]) > 1 or len(rated) > 1:
            raise NotCounted.because("A variable that is named in several places")
        column = f"c{roles['variable'][0]}"
        frames = {label_text(cell): keeping(frame, column, [cell]) for cell in distinct(frame, column)[column]}
    for name, own in frames.items():
        chosen_columns = [i for i, each in enumerate(variables) if each == name or "variable" in roles]
        observers = [parts["observer"][i] for i in chosen_columns] if "observer" in parts else []
        query = Query.of(replace(table, frame=own), names, [rated[i] for i in chosen_columns])
        yield VariableInEngine(name if len(frames) > 1 else None, query, observers, reading, notes, options, in_memory)
