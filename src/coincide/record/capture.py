"""From a user's source to the table that a record stores: only the columns used, with every value cleaned."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import msgspec

from coincide.data.tidy import FREQUENCY, Tidy
from coincide.messages import Refusal, listed, printable, quoted
from coincide.methods.categories.method import DeclaredMethod
from coincide.methods.shared.variables import PER_VARIABLE, options_for
from coincide.options.categories import CategoryOptions
from coincide.options.ratings import CoefficientOptions
from coincide.reading.in_memory import Read
from coincide.reading.labels import NO_VALUE, Wanted
from coincide.reading.read import read_whole
from coincide.record.plan import Plan
from coincide.record.table import StoredTable
from coincide.record.table_layout import contingency_table, stored_table
from coincide.results import Outcome, Results
from coincide.sources.columns import texts_of
from coincide.sources.files import Source
from coincide.sources.spelling import key, label_text
from coincide.stats.chance import MODELS


def capture(source: Source, plan: Plan, outcome: Outcome) -> tuple[StoredTable, list[str]]:
    """The data behind an outcome, and the notes on how the source was read.

    Units that the plan leaves out are stored too, so that it leaves them out again; excluded ones without ratings.
    """
    options = outcome.options
    if not isinstance(options, CoefficientOptions):
        return _behavior(outcome)
    read = read_whole(source, replace(options, pool=False, complete_cases=False), _wanted(plan, options))
    _check_missing_marks(read.table, plan, options)
    notes = [note for note in read.table.notes if note.kind != "excluded"]
    values = [each.cleaned(_wanted(plan, options_for(options, each.name)), notes) for each in read.variables]
    table = contingency_table(read.table) if FREQUENCY in read.table else stored_table(read, values)
    reading = read.reading.to_dict() | {name: True for name in ("pool", "complete_cases") if getattr(options, name)}
    table = msgspec.structs.replace(table, reading=reading, source_name=printable(read.variables[0].origin.name))
    return table, [*map(str, dict.fromkeys(notes)), *_rearrangements(read, table)]


def _rearrangements(read: Read, table: StoredTable) -> Iterator[str]:
    layout = read.reading.layout
    if layout == "observers" and table.layout == "units":
        yield "The source has a row per observer. The record stores it turned, with a row per unit."
    elif layout != "long" and table.is_long:
        yield "The source has several ratings in a row. The record stores a row per rating."
    if read.variables[0].origin.identifier is None and layout not in ("observers", "table"):
        yield "The source does not name its units. The record numbers them in order."


def _wanted(plan: Plan, options: CoefficientOptions) -> Wanted:
    """What the command looks for in the data. The options may be those of several variables."""
    if isinstance(options, CategoryOptions):
        if any(isinstance(getattr(options, name, None), Mapping) for name in PER_VARIABLE):
            return Wanted(categories=options.every_category, missing=options.marks)
        return DeclaredMethod.of(options, MODELS[plan.command]).wanted
    return Wanted(scores=True, missing=options.marks)


def _behavior(outcome: Any) -> tuple[StoredTable, list[str]]:
    frame = outcome.table()
    rows = [[label_text(cell) or None for cell in row] for row in frame.rows()]
    first: Any = outcome[0] if isinstance(outcome, Results) else outcome
    notes = [*first.observed.reading_notes, *(f"Not used: {each.file} ({each.reason})." for each in first.skipped)]
    notes += [f"No second observer's file goes with {file}." for file in getattr(first, "unpaired", ())]
    return StoredTable(layout="behavior", header=frame.columns, reading=first.observed.reading or {}, rows=rows), notes


def _check_missing_marks(table: Tidy, plan: Plan, options: CoefficientOptions) -> None:
    symbol = plan.design.get("missing_symbol")
    if symbol is None or table.texts is None:
        return
    others = NO_VALUE - {key(name) for name in (*options.marks, *plan.labels)}
    if found := [text for text in texts_of(table.value().take(slice(None)).values) if key(text) in others]:
        raise Refusal(
            f"The plan's symbol for a missing rating is {quoted(symbol)}, but the data hold {listed(found)}. "
            "Correct those cells, or amend missing_symbol in the plan."
        )
