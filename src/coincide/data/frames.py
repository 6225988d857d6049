"""The columns of a user's dataframe or Parquet file, as Polars series."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import polars as pl

from coincide.data.names import label_text
from coincide.messages import Refusal, quoted

_BY_CELL = ("object", "period", "interval", "Sparse")  # pandas types that Polars has no match for


class Frame(NamedTuple):
    """`indexed` says that the first column was a pandas index, and so names the rows."""

    header: list[str]
    columns: list[pl.Series]
    indexed: bool = False


def from_parquet(content: bytes) -> Frame:
    """A Parquet file's columns."""
    try:
        return from_frame(scan_parquet(content).collect())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise Refusal(f"The Parquet file cannot be read: {quoted(error)}. Write it again.") from None


def scan_parquet(source: Path | bytes) -> pl.LazyFrame:
    """Pandas saves its index as the last columns. A named one is put first, and mere row numbers are dropped."""
    scan = pl.scan_parquet(source, glob=False).drop("__index_level_0__", strict=False)
    try:
        saved = json.loads(pl.read_parquet_metadata(source)["pandas"])["index_columns"]
        return scan.select(map(pl.selectors.by_name, sorted(scan.collect_schema(), key=lambda name: name not in saved)))
    except (KeyError, TypeError, ValueError):
        return scan


def from_frame(source: Any) -> Frame:
    """A pandas, Polars or Arrow frame, or a dict of columns."""
    if nw.dependencies.is_pandas_dataframe(source):
        frame = _from_pandas(source)
    elif isinstance(source, dict):
        if any(isinstance(values, dict | set | str) for values in source.values()):
            raise Refusal("Each column of a dict must be a list of values. Give a dataframe, or a list per observer.")
        frame = Frame([str(name) for name in source], [from_values(values) for values in source.values()])
        if len({len(column) for column in frame.columns}) > 1:
            raise Refusal("The columns differ in length. Put None where a rating is missing.")
    else:
        source = pl.DataFrame(source) if type(source).__name__ == "RecordBatch" else source
        native = nw.from_native(source, eager_only=True, pass_through=True)
        if not isinstance(native, nw.DataFrame):
            raise Refusal(
                f"Ratings cannot be read from {quoted(type(source).__name__)}. "
                "Give a file's path, a dataframe, or an array with a row per unit and a column per observer."
            )
        frame = Frame(native.columns, native.to_polars().get_columns())
    return frame._replace(columns=[_flat(*named) for named in zip(frame.header, frame.columns, strict=True)])


def from_values(values: Any) -> pl.Series:
    """One column from a series, array or list that may mix numbers, text and gaps."""
    if isinstance(values, pl.Series):
        return values
    if nw.dependencies.is_pandas_series(values) or nw.dependencies.is_pandas_index(values):
        if isinstance(values.dtype, np.dtype) and values.dtype != object:
            values = values.to_numpy()
        elif not str(values.dtype).startswith(_BY_CELL) and find_spec("pyarrow"):
            return pl.Series(values.cat.rename_categories(label_text) if hasattr(values, "cat") else values)
        else:
            values = values.to_numpy(dtype=object, na_value=None)
    if isinstance(values, np.ndarray) and values.dtype.kind in "biufUMm" and values.ndim == 1:
        return pl.Series(values)
    try:
        return pl.Series([cell if type(cell) is str else _text(cell) for cell in values], dtype=pl.String)
    except TypeError:
        raise Refusal(f"A column must be a list of values, not {quoted(values)}.") from None


def _text(cell: object) -> str | None:
    if isinstance(cell, list | tuple | set | dict | np.ndarray):
        raise Refusal(f"A cell holds several values, {quoted(cell)}. Give each rating a cell of its own.")
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return None if type(cell).__name__ in ("NAType", "NaTType") else label_text(cell) or None


def _from_pandas(frame: Any) -> Frame:
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else label_text(name) for name in frame.columns]
    columns = [from_values(column) for _, column in frame.items()]
    index = frame.index
    if index.nlevels == 1 and index.name is None and index.dtype.kind in "iu":
        return Frame(header, columns)
    levels = [from_values(index.get_level_values(level)) for level in range(index.nlevels)]
    return Frame([label_text(name) for name in index.names] + header, levels + columns, index.nlevels == 1)


def _flat(name: str, column: pl.Series) -> pl.Series:
    """Lists, structs and raw bytes cannot be ratings; as text they can still be ignored or refused by name."""
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
        return pl.repeat(f"#{type(column.dtype).__name__.upper()}!", len(column), eager=True).alias(name)
    if column.dtype.is_decimal():
        return column.cast(pl.Float64)
    return column.cast(pl.String) if column.dtype in (pl.Null, pl.Boolean) else column
