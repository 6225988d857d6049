"""A result's columns as rows for the JSON and the reports, or as a Polars frame when one is asked for."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from coincide.arrays import Ints

if TYPE_CHECKING:
    import polars as pl

# A gap is NaN among numbers, NaT among dates and None among texts.
ColumnArrays: TypeAlias = Mapping[str, NDArray[Any]]


def as_dicts(columns: ColumnArrays, rows: Ints | slice = slice(None)) -> list[dict[str, Any]]:
    """Some rows, in plain values: None for a gap, and a date as text."""
    values = [_plain(column[rows]) for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _plain(column: NDArray[Any]) -> list[Any]:
    if column.dtype.kind not in "fM":
        return list(column.tolist())
    cells = (column.astype(str) if column.dtype.kind == "M" else column).astype(object)
    cells[np.isnan(column)] = None
    return list(cells.tolist())


def as_frame(columns: ColumnArrays) -> "pl.DataFrame":
    """A Polars frame, with null for a gap."""
    import polars as pl

    return pl.DataFrame(
        pl.Series(name, column.tolist(), pl.String)
        if column.dtype.kind in "OU"
        else pl.Series(name, column, nan_to_null=True)
        for name, column in columns.items()
    )
