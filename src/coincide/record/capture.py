"""From a user's source to the table that a record stores: only the columns used, with every value cleaned."""

from typing import Any, cast

import numpy as np
import polars as pl

from coincide.data.arranged import Arranged
from coincide.data.coding import as_text
from coincide.data.dataset import Dataset, Source, Upload
from coincide.data.labels import NO_VALUE
from coincide.data.names import Names, label_text
from coincide.data.read import arrange, read_scores
from coincide.data.sheet import read_sheet
from coincide.data.words import key
from coincide.messages import Refusal, listed, quoted
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import ReadingOptions
from coincide.record.plan import Plan
from coincide.record.table import Row, Table
from coincide.results import Outcome, Results
from coincide.stats.agreement import Chance
from coincide.worksheets.method import read_for


def capture(source: Source, plan: Plan, outcome: Outcome) -> tuple[Table, list[str]]:
    """The data behind an outcome, and the notes on how the source was read."""
    options = outcome.options
    if not isinstance(options, ReadingOptions):
        return _behavior(outcome)
    if isinstance(source, Upload):
        source = read_sheet(source, options.sheet, options.no_header)
    arranged = arrange(source, options)
    _check_missing_marks(arranged, plan, options)
    data, origin = arranged.dataset, arranged.dataset.origin
    if origin.layout in ("counts", "table"):
        return _counts(arranged) if origin.layout == "counts" else _contingency(arranged), list(data.notes)
    assert data.observers is not None
    values, notes = _values(source, plan, options, arranged)
    if origin.layout == "observers":
        notes.append("The source has a row per observer. The record stores it turned, with a row per unit.")
    elif origin.identifier is None:
        notes.append("The source does not name its units. The record numbers them in order.")
    if arranged.unit is None:
        columns = dict(zip(data.observers, values.reshape(len(data.units), -1).T, strict=True))
        return _table("units", data, np.arange(len(data.units)), columns), notes
    observers = np.array(list(data.observers), object)[arranged.observer]
    columns = {options.observer or "observer": observers, options.value or "value": values}
    return _table("long", data, arranged.unit, columns), notes


def _behavior(outcome: Any) -> tuple[Table, list[str]]:
    frame: pl.DataFrame = outcome.table()
    rows = pl.DataFrame([as_text(column) for column in frame]).rows()
    first: Any = outcome[0] if isinstance(outcome, Results) else outcome
    notes = [*first.observed.reading_notes, *(f"Not used: {each.file} ({each.reason})." for each in first.skipped)]
    notes += [f"No second observer's file goes with {file}." for file in getattr(first, "unpaired", ())]
    return Table(layout="behavior", header=frame.columns, rows=list(map(list, rows))), notes


def _check_missing_marks(arranged: Arranged, plan: Plan, options: ReadingOptions) -> None:
    symbol = plan.design.get("missing_symbol")
    if symbol is None or arranged.texts is None:
        return
    others = NO_VALUE - {key(name) for name in (*options.marks, *plan.categories)}
    if found := [text for text in arranged.texts if key(text) in others]:
        raise Refusal(
            f"The plan's symbol for a missing rating is {quoted(symbol)}, but the data hold {listed(found)}. "
            "Correct those cells, or amend missing_symbol in the plan."
        )


def _values(source: Source, plan: Plan, options: ReadingOptions, arranged: Arranged) -> tuple[Any, list[str]]:
    """Each mark as its category's label or its number in full, in the order of `arranged.marks`."""
    data: Dataset
    if isinstance(options, CategoryOptions):
        data = ratings = read_for(source, options, cast(Chance, plan.command))[0]
        labels = np.array([*ratings.scale.labels, None], object)
        if arranged.unit is None:
            return labels[ratings.grid(np.arange(len(data.units)))], list(data.notes)
        unit, observer, texts = ratings.entries.row, ratings.entries.observer, labels[ratings.entries.category]
    else:
        data = scores = read_scores(source, options)
        unit, observer, numbers = scores.entries
        texts = np.array([label_text(number) for number in numbers.tolist()], object)
    k, values = len(data.observers or ()), np.full(arranged.marks.size, None, object)
    places = unit.astype(np.int64) * k + np.asarray(observer)
    if arranged.unit is not None:
        cells = arranged.unit.astype(np.int64) * k + np.asarray(arranged.observer)
        order = np.argsort(cells)
        places = order[np.searchsorted(cells, places, sorter=order)]
    values[places] = texts
    return values, list(data.notes)


def _table(layout: Any, data: Dataset, unit: Any, columns: dict[str, Any]) -> Table:
    """The units' names, then `columns`, then the groups and clusters. `unit` has each row's unit."""

    def spread(names: Names, codes: Any) -> Any:
        return np.array(list(names), object)[codes]

    origin = data.origin
    context = {each.column: spread(each.names, each.codes[unit]) for each in (data.groups, data.clusters) if each}
    identifier = (origin.layout != "observers" and origin.identifier) or "unit"
    while identifier in columns:
        identifier += " name"
    columns = {identifier: spread(data.units, unit), **columns, **context}
    numbers = origin.columns if origin.layout == "observers" else origin.rows
    return Table(
        layout=layout,
        header=list(columns),
        by=data.groups.column if data.groups else None,
        cluster=data.clusters.column if data.clusters else None,
        source_rows=[] if numbers is None else numbers.tolist(),
        rows=np.stack(list(columns.values()), 1).tolist(),
    )


def _counts(arranged: Arranged) -> Table:
    assert arranged.texts is not None
    data = arranged.dataset
    counts = np.zeros((len(arranged.texts), len(data.units)), np.int64)
    counts[arranged.marks, arranged.unit] = np.asarray(arranged.count)
    columns = dict(zip(arranged.texts, counts.astype(str).astype(object), strict=True))
    return _table("counts", data, np.arange(len(data.units)), columns)


def _contingency(arranged: Arranged) -> Table:
    assert arranged.texts is not None
    origin = arranged.dataset.origin
    width, labels, numbers = np.asarray(origin.columns).size, arranged.texts.to_list(), np.asarray(origin.rows)
    counts = np.zeros((len(labels) - width, width), np.int64)
    counts[arranged.marks[:, 0] - width, arranged.marks[:, 1]] = np.asarray(arranged.frequency)
    rows: list[Row] = [[label, *map(str, row)] for label, row in zip(labels[width:], counts.tolist(), strict=True)]
    return Table(layout="table", header=["(rows)", *labels[:width]], source_rows=numbers.tolist(), rows=rows)
