"""Tables with a row per interval or trial and a column per observer, turned into a row per value."""

import numpy as np
import polars as pl

from coincide.behavior.columns import TIMES, meaning, standard_rows
from coincide.data import words
from coincide.data.coding import as_text
from coincide.data.dataset import Source
from coincide.data.read import arrange
from coincide.data.sheet import Sheet
from coincide.data.wide import check_distinct
from coincide.messages import Refusal, listed
from coincide.options.behavior import BehaviorOptions, IOAOptions
from coincide.options.ratings import ReadingOptions

CONTEXT = {"client", "behavior", "phase", "condition", "observation", "date"}


def names_intervals(sheet: Sheet) -> bool:
    """Whether one of the columns numbers the intervals or trials, and none lists observers or their values."""
    found = [meaning(header) for header in sheet.header]
    return found.count("interval") == 1 and "observer" not in found and "value" not in found


def read_wide(source: Source, options: BehaviorOptions) -> tuple[pl.DataFrame, list[str]]:
    """The rows under the standard names, and notes on the reading."""
    given = {name: getattr(options, name) for name in ("id", "no_id") if isinstance(options, IOAOptions)}
    observers = options.observers
    if isinstance(source, Sheet) and not any(given.values()):
        if names_intervals(source) and CONTEXT.intersection(map(meaning, source.header)):
            return _with_context(source, options)
        if meaning(source.header[0]) in ("interval", "time"):
            given["id"] = source.header[0]
        elif names_intervals(source) and not words.names_units(source.header[0]):
            given["id"] = next(header for header in source.header if meaning(header) == "interval")
    if isinstance(source, Sheet) and given.get("id") and len(source.header) == 3:
        # Two columns beside the identifier are the observers, even if they hold times or share no label.
        others = [name for i, name in enumerate(source.header) if i != source.find(given["id"], "--id")]
        observers = observers or (others if all(map(_could_observe, others)) and len(set(others)) == 2 else None)
    table = arrange(source, ReadingOptions(layout="units", observers=observers, **given))
    (count, width), data = table.marks.shape, table.dataset
    marks = table.marks.ravel("F")
    values = (
        as_text(pl.Series(marks + 0)) if table.texts is None else table.texts.extend_constant(None, 1).gather(marks)
    )
    numbers = data.origin.rows if isinstance(source, Sheet) else None
    rows = {
        "row": pl.Series([None] * (count * width) if numbers is None else np.tile(numbers, width), dtype=pl.Int64),
        "interval": pl.Series(list(data.units) * width, dtype=pl.String),
        "observer": pl.Series(list(data.observers or ()), dtype=pl.String).gather(np.arange(width).repeat(count)),
        "value": values,
    }
    return pl.DataFrame(rows), list(data.notes)


def _could_observe(header: str) -> bool:
    return not (meaning(header) or words.names_units(header) or words.names_context(header))


def _with_context(sheet: Sheet, options: BehaviorOptions) -> tuple[pl.DataFrame, list[str]]:
    """Several observations or behaviors, one below another. An observer whose cells are all blank was not there."""
    context = {name: i for i, header in enumerate(sheet.header) if (name := meaning(header)) and name not in TIMES}
    observers = [i for i, header in enumerate(sheet.header) if _could_observe(header)]
    if options.observers:
        observers = [sheet.find(name, "--observers") for name in options.observers]
    elif len(observers) != 2 and not (observers and all(words.names_one_observer(sheet.header[i]) for i in observers)):
        raise Refusal(f"Which of the columns {listed(sheet.header, 20)} are observers? Name them with --observers A,B.")
    check_distinct(sheet, observers, "observer")
    rows, notes = standard_rows(sheet, context | {f"={sheet.header[i]}": i for i in observers})
    rows = rows.unpivot(index=["row", *context], variable_name="observer")
    record = [*(CONTEXT & context.keys()) - {"date", "condition"}]
    filled = (pl.col("value").str.strip_chars() != "").fill_null(False)
    present = filled.any().over(*record, "observer") | ~filled.any().over(record or pl.lit(0))
    return rows.filter(present).with_columns(pl.col("observer").str.strip_prefix("=")), notes
