"""From a user's source to the table that a record stores: only the columns used, with every value cleaned."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import msgspec
import numpy as np

from coincide.data.tidy import CLUSTER, COLUMN, COUNT, FREQUENCY, GROUP, ROW, TABLE, Tidy
from coincide.messages import Refusal, listed, quoted
from coincide.methods.categories.method import Question
from coincide.methods.shared.variables import options_for
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import CoefficientOptions
from coincide.reading.in_memory import Read
from coincide.reading.labels import NO_VALUE, Wanted
from coincide.reading.read import read_whole
from coincide.reading.units import Units, identify
from coincide.record.plan import Plan
from coincide.record.table import Row, Table
from coincide.results import Outcome, Results
from coincide.sources.columns import Column, joined, texts_of
from coincide.sources.files import Source
from coincide.sources.spelling import key, label_text
from coincide.stats.chance import MODELS

Cells = dict[str, list[str]]  # columns by role


def capture(source: Source, plan: Plan, outcome: Outcome) -> tuple[Table, list[str]]:
    """The data behind an outcome, and the notes on how the source was read.

    Units that the plan leaves out are stored too, so that it leaves them out again; excluded ones without ratings.
    """
    options = outcome.options
    if not isinstance(options, CoefficientOptions):
        return _behavior(outcome)
    options = cast(CoefficientOptions, plan.options())
    read = read_whole(source, replace(options, pool=False, complete_cases=False), _wanted(plan, options, None))
    _check_missing_marks(read.table, plan, options)
    notes: list[Any] = [note for note in read.table.notes if note.kind != "excluded"]
    if read.reading.layout == "observers":
        notes.append("The source has a row per observer. The record stores it turned, with a row per unit.")
    elif read.variables[0].origin.identifier is None and read.reading.layout != "table":
        notes.append("The source does not name its units. The record numbers them in order.")
    values = [each.cleaned(_wanted(plan, options, each.name), notes) for each in read.variables]
    table = _contingency(read.table) if FREQUENCY in read.table else _table(read, values)
    kept = {name: True for name in ("pool", "complete_cases") if getattr(options, name)}
    return msgspec.structs.replace(table, reading=read.reading.to_dict() | kept), list(map(str, dict.fromkeys(notes)))


def _wanted(plan: Plan, options: CoefficientOptions, variable: str | None) -> Wanted:
    if isinstance(options, CategoryOptions):
        return Question.of(options_for(options, variable), MODELS[plan.command]).wanted
    return Wanted(scores=True, missing=options.marks)


def _behavior(outcome: Any) -> tuple[Table, list[str]]:
    frame = outcome.table()
    rows = [[label_text(cell) or None for cell in row] for row in frame.rows()]
    first: Any = outcome[0] if isinstance(outcome, Results) else outcome
    notes = [*first.observed.reading_notes, *(f"Not used: {each.file} ({each.reason})." for each in first.skipped)]
    notes += [f"No second observer's file goes with {file}." for file in getattr(first, "unpaired", ())]
    return Table(layout="behavior", header=frame.columns, rows=rows), notes


def _check_missing_marks(table: Tidy, plan: Plan, options: CoefficientOptions) -> None:
    symbol = plan.design.get("missing_symbol")
    if symbol is None or table.texts is None:
        return
    others = NO_VALUE - {key(name) for name in (*options.marks, *plan.categories)}
    if found := [text for text in texts_of(table.value().take(slice(None)).values) if key(text) in others]:
        raise Refusal(
            f"The plan's symbol for a missing rating is {quoted(symbol)}, but the data hold {listed(found)}. "
            "Correct those cells, or amend missing_symbol in the plan."
        )


def _table(read: Read, values: Sequence[Column]) -> Table:
    """A row per unit if the source is one matrix or counts, and otherwise a row per rating."""
    first, reading = read.variables[0], read.reading
    parts = [(each.name, each.units, value) for each, value in zip(read.variables, values, strict=True)]
    if read.excluded is not None:
        gone = read.excluded.split("variable") if first.name else [(None, read.excluded)]
        parts += [(name, identify(each.with_value(_gaps(each))), _gaps(each)) for name, each in gone]
    named = "observer" in read.table
    matrix = named and first.name is None and all(units.codes is None for _, units, _ in parts)
    rows = [_rows(units, value, name, matrix=matrix) for name, units, value in parts]
    layout: Any = "units" if matrix else "long" if named else "counts"
    rated = (
        ["observer", "value"]
        if layout == "long"
        else list(dict.fromkeys(role for each in rows for role in each if role[0] == "="))
    )
    context = [role for role in ("variable", GROUP, CLUSTER) if role in rows[0]]
    titles = {"unit": ((layout != "units" or reading.layout != "observers") and first.origin.identifier) or "unit"}
    titles |= {
        role: ", ".join(reading.column.get(role, ())) if len(reading.column.get(role, ())) == 1 else role
        for role in ("observer", "value", "variable")
    }
    titles |= {GROUP: ", ".join(reading.by).strip("()"), CLUSTER: ", ".join(reading.cluster).strip("()")}
    header: dict[str, str] = {}
    for role in [*rated, *context, "unit"]:
        header[role] = titles.get(role) or role[1:]
        while role[0] != "=" and key(header[role]) in {key(name) for other, name in header.items() if other != role}:
            header[role] += " name"
    order, filler = ["unit", *rated, *context], "0" if layout == "counts" else ""
    cells = [[cell for each in rows for cell in each.get(role, [filler] * len(each["unit"]))] for role in order]
    numbers = [int(number) for each in rows for number in each.get(ROW, ())]
    place = np.argsort(numbers, kind="stable").tolist() if numbers else range(len(cells[0]))
    return Table(
        layout=layout,
        header=[header[role] for role in order],
        by=header.get(GROUP),
        cluster=header.get(CLUSTER),
        variable=header.get("variable"),
        source_rows=sorted(numbers),
        rows=[[column[i] or None for column in cells] for i in place],
    )


def _gaps(table: Tidy) -> Column:
    return Column(np.full(table.marks.size, -1), [])


def _rows(units: Units, value: Column, variable: str | None, *, matrix: bool) -> Cells:
    """The stored columns of one variable. That of an observer or a category has its name after an equals sign."""
    table = units.table.with_value(value)
    table = table if matrix else table.flat()
    own = [role for role in units.naming if role != CLUSTER]
    found = {"unit": joined([table[role] for role in (*own, "unit")]).texts()}
    found |= {role: table[role].texts() for role in (GROUP, CLUSTER) if role in table}
    located = COLUMN if ROW in table.across else ROW
    found |= {ROW: table[located].texts()} if located in table.down and TABLE not in table else {}
    found |= {"variable": [variable] * len(found["unit"])} if variable else {}
    texts = table.value().texts()
    if matrix:
        names = table["observer"].texts()
        return found | {f"={name}": texts[i :: len(names)] for i, name in enumerate(names)}
    if "observer" in table:
        return found | {"observer": table["observer"].texts(), "value": texts}
    assert units.codes is not None
    codes, labels = value.coded
    counts = np.zeros((len(labels) + 1, units.count), np.int64)
    np.add.at(counts, (codes, units.codes), table.numbers(COUNT) if COUNT in table else 1)
    found = {role: [cells[row] for row in np.arange(len(cells))[units.first]] for role, cells in found.items()}
    return found | {
        f"={label}": list(map(str, row)) for label, row in zip(texts_of(labels), counts.tolist(), strict=False)
    }


def _contingency(table: Tidy) -> Table:
    labels = texts_of(table.texts)
    counts = np.zeros((len(labels), len(labels)), np.int64)
    counts[table.marks[:, 0], table.marks[:, 1]] = table.numbers(FREQUENCY)
    down, first = np.unique(table.marks[:, 0], return_index=True)
    down, numbers = down[np.argsort(first)], table.numbers(ROW)[np.sort(first)]
    rows: list[Row] = [[labels[i], *map(str, counts[i].tolist())] for i in down]
    return Table(layout="table", header=["(rows)", *labels], source_rows=numbers.tolist(), rows=rows)
