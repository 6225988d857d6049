"""The data behind a result as one plain table, which the same command reads back to the same result."""

import numpy as np
import polars as pl

from coincide.arrays import Floats, Ints
from coincide.behavior.logs import stated_lengths
from coincide.behavior.naming import only_numbers
from coincide.behavior.observations import Observations
from coincide.behavior.tables import interval_ranks


def plain_table(data: Observations, pseudonymize: bool) -> pl.DataFrame:
    """A row per event or value, before any cut. An observer who saw none of a behavior has a row with no time."""
    named = data.named
    entry = np.flatnonzero(data.cell >= 0)
    rows = pl.DataFrame({"cell": data.cell[entry], "side": data.side[entry].astype(np.int64)})
    if data.is_log:
        times = (pl.Series(name, named.numbers(name)[entry], nan_to_null=True) for name in ("time", "stop"))
        rows = rows.with_columns(times).drop_nulls("time").sort("time", "stop")
    else:
        names, values = interval_names(data, entry, pseudonymize), named.entries.rows["value"].gather(entry)
        rank = interval_ranks(data)[named.codes["interval"][entry]]
        rows = rows.with_columns(interval=names, value=values)[np.argsort(rank, kind="stable")]
    lengths = stated_lengths(data)
    sides = [_context(data, name, side, lengths[side]) for side, name in enumerate(("first", "second"))]
    table = pl.concat(sides).drop_nulls("observer").sort("cell", "side")
    table = table.join(rows, on=["cell", "side"], how="left", maintain_order="left_right")
    order = [name for name in table.columns if name not in ("cell", "side", "duration")] + ["duration"]
    return table.select(name for name in order if name in ("time", "value") or table[name].count())


def interval_names(data: Observations, entries: Ints, pseudonymize: bool) -> pl.Series:
    """What a table calls the intervals or trials of these entries."""
    codes = data.named.codes["interval"][entries]
    if pseudonymize and not only_numbers(data.named.names["interval"]):
        return pl.Series(interval_ranks(data)[codes] + 1).cast(pl.String)
    return data.named.texts("interval", codes)


def _context(data: Observations, name: str, side: int, lengths: Floats) -> pl.DataFrame:
    named = data.named
    return pl.DataFrame(
        [
            pl.Series("cell", np.arange(data.cells.height)),
            pl.Series("side", np.full(data.cells.height, side)),
            *(named.texts(column, data.column(column)) for column in ("client", "behavior", "phase", "condition")),
            data.cells["label"].alias("observation"),
            data.cells["date"],
            *(named.texts(column, data.of_side(name, column)) for column in ("observer", "role")),
            pl.Series("duration", lengths, nan_to_null=True),
        ]
    )
