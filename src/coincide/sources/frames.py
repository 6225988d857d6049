"""What Python users pass, as a grid: dataframes, dicts of columns, arrays, nested lists and a sequence per observer."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from coincide.messages import Refusal, counted, mention, quoted
from coincide.sources.columns import Column, Levels, NumberColumn
from coincide.sources.grid import MOST_COLUMNS, Grid
from coincide.sources.nested import cell_text, from_cells, from_nested
from coincide.sources.spelling import label_text

if TYPE_CHECKING:
    import polars as pl

LONG = 20_000  # cells of text from which Polars codes a column sooner than Python


class PerObserver(tuple[Any, ...]):
    """A sequence of ratings for each observer, as in `cohen(a, b)`."""


def _is_pandas(value: object, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def from_python(source: Any) -> Grid:
    """Any source that is not a file."""
    source = aligned(source)
    if _is_pandas(source, "DataFrame"):
        return _from_pandas(source)
    if isinstance(source, PerObserver):
        return replace(_from_columns(dict(enumerate(source, 1))), bare=True)
    if isinstance(source, Mapping):
        nested = any(
            isinstance(values, Mapping | str) or not isinstance(values, Iterable) for values in source.values()
        )
        return from_nested(source) if nested else _from_columns(source)
    if isinstance(source, list | tuple) and source and isinstance(source[0], Mapping):
        return from_nested(source)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return _from_columns({name: source[name] for name in source.dtype.names})
    if isinstance(source, np.ndarray | list | tuple):
        return from_matrix(as_matrix(source))
    return _from_other_frame(source)


def aligned(source: Any) -> Any:
    """Several pandas Series as one frame, joined on their index. Anything else stays as it is."""
    several = list(source.values()) if isinstance(source, dict) else source if isinstance(source, list | tuple) else ()
    if not (len(several) > 1 and all(_is_pandas(each, "Series") for each in several)):
        return source
    names = list(source) if isinstance(source, dict) else [each.name for each in several]
    names = names if len({*names} - {None}) == len(names) else list(range(1, len(names) + 1))
    if not all(each.index.equals(several[0].index) or each.index.is_unique for each in several):
        raise Refusal("The Series cannot be aligned, as an index names a unit twice. Give each unit its own name.")
    frame = sys.modules["pandas"].concat(several, axis=1, keys=names, sort=False)
    return frame if isinstance(source, dict | PerObserver) else frame.T


def with_labels(grid: Grid, source: Any, option: str, labels: Any) -> Grid:
    """The grid with one more column, headed by the option in brackets, from a label for each row."""
    source = aligned(source)
    if _is_pandas(source, "DataFrame") and _is_pandas(labels, "Series") and not labels.index.equals(source.index):
        if labels.index.is_unique and source.index.isin(labels.index).all():
            labels = labels.reindex(source.index)
        elif source.index.isin(labels.index).any() or not _is_pandas(labels.index, "RangeIndex"):
            raise Refusal("The index of " + mention(option) + " does not match that of the ratings. Align them first.")
    column = column_of_labels(option, labels, grid.height)
    assert grid.headings is not None
    headings = [[*level, ""] for level in grid.headings[:-1]] + [[*grid.headings[-1], f"({option})"]]
    return replace(grid, columns=[*grid.columns, column], headings=headings)


def column_of_labels(option: str, labels: Any, height: int) -> Column:
    """The labels given to an option, one for each row."""
    column = from_values(labels)
    if len(column) != height:
        raise Refusal(mention(option) + f" has {counted(len(column), 'label')}, but there are {height:,} rows.")
    return column


def as_matrix(source: Any) -> NDArray[Any]:
    """A two-dimensional array of numbers if every cell is one or is missing, and otherwise of objects."""
    if isinstance(source, np.ma.MaskedArray):
        source = np.ma.filled(source.astype(float), np.nan) if source.dtype.kind in "biuf" else source.tolist()
    if not isinstance(source, np.ndarray):
        source = _from_rows(source)
    if source.size == 0:
        raise Refusal("There are no ratings: the array is empty.")
    if source.ndim != 2:
        raise Refusal(
            f"The array has {counted(source.ndim, 'dimension')}. It needs a row per unit and a column per observer."
        )
    if source.dtype.kind == "O" and set(map(type, source.flat)) <= {int, float, type(None)}:
        numbers = source.astype(float) if abs(np.where(source == None, 0, source)).max() < 2**53 else source  # noqa: E711
        return np.asarray(numbers)
    return np.asarray(source)


def _from_rows(rows: Sequence[Any]) -> NDArray[Any]:
    """Short rows end in gaps."""
    if not all(isinstance(row, Sequence | np.ndarray) or hasattr(row, "to_list") for row in rows) or not rows:
        return np.empty(len(rows))
    if any(isinstance(row, str) for row in rows):
        return np.empty(len(rows))
    if not any(isinstance(row, np.ma.MaskedArray) for row in rows):
        try:
            if (matrix := np.asarray(rows)).dtype.kind in "biuf" and matrix.ndim == 2:
                return matrix
        except ValueError:
            pass  # the rows differ in length, or a cell holds several values
    matrix = np.full((len(rows), max(map(len, rows))), None, object)
    for place, row in zip(matrix, rows, strict=True):
        place[: len(row)] = np.fromiter(row.tolist() if isinstance(row, np.ndarray) else row, object, len(row))
    return matrix


def from_matrix(matrix: NDArray[Any]) -> Grid:
    """An array, whose columns are called 1, 2, 3 and so on."""
    if (width := matrix.shape[1]) > MOST_COLUMNS:
        limit = f"The array has {width:,} columns; the limit is {MOST_COLUMNS:,}. Each row should be a unit."
        raise Refusal(limit, kind="limit")
    return Grid(list(map(from_values, matrix.T)), headings=[[str(i + 1) for i in range(width)]], bare=True)


def _from_columns(source: Mapping[Any, Any]) -> Grid:
    columns = list(map(from_values, source.values()))
    if len(lengths := {len(column) for column in columns}) > 1:
        raise Refusal(
            f"The columns differ in length, from {min(lengths):,} to {max(lengths):,}, so their rows cannot be "
            "matched. Put None where a rating is missing."
        )
    return Grid(columns, headings=[list(map(label_text, source))])


def from_values(values: Any) -> Column:
    """One column from a series, array or list that may mix numbers, text and gaps."""
    if _is_pandas(values, "Series", "Index", "Categorical"):
        return _from_pandas_values(values)
    if type(values).__module__.startswith("polars"):
        return _from_polars(values)
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()
    if isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise Refusal(f"A column must be a list of values, not {quoted(values)}.")
    if not isinstance(values, np.ndarray):
        values = values.to_pylist() if hasattr(values, "to_pylist") else list(values)
        values = np.array(values) if set(map(type, values)) in ({int}, {float}) else values
    if not isinstance(values, np.ndarray) or values.dtype.kind == "O":
        return from_cells(values)
    if values.dtype.kind in "iufm":
        return NumberColumn(values / np.timedelta64(1, "s") if values.dtype.kind == "m" else values)
    if values.dtype.kind == "b":
        return Column(values.astype(np.int32), ["false", "true"]).take(slice(None))
    return _from_texts(values) if values.dtype.kind == "U" else Column.of(map(_dated, values))


def _dated(value: Any) -> str:
    return "" if isinstance(value, np.datetime64) and np.isnat(value) else cell_text(value)


def _from_texts(texts: Any) -> Column:
    if len(texts) < LONG:
        return Column.of(texts.tolist())
    import polars as pl

    return _from_polars(pl.Series(np.ascontiguousarray(texts)))


def _from_pandas_values(values: Any) -> Column:
    pandas = sys.modules["pandas"]
    if isinstance(values.dtype, pandas.CategoricalDtype):
        given = pandas.Categorical(values)
        labels = list(map(cell_text, given.categories))
        column = Column(given.codes.astype(np.int32), labels).take(slice(None))
        column.levels = Levels(tuple(labels), given.ordered)
        return column
    if isinstance(values.dtype, np.dtype) and values.dtype != object:
        return from_values(values.to_numpy())
    if pandas.api.types.is_any_real_numeric_dtype(values.dtype) and not values.dropna().abs().max() > 2**53:
        return NumberColumn(np.asarray(values.astype("Float64").to_numpy(np.float64, na_value=np.nan)))
    if len(values) >= LONG and isinstance(values.dtype, pandas.StringDtype):
        codes, texts = pandas.factorize(values)
        return Column(codes, texts.tolist()).mapped(str)
    return from_cells(values.to_numpy(dtype=object, na_value=None))


def _from_pandas(frame: Any) -> Grid:
    """An index names the rows, unless it is nameless whole numbers."""
    index, levels = frame.index, frame.columns.nlevels
    names = [] if index.nlevels == 1 and index.name is None and index.dtype.kind in "iu" else list(index.names)
    columns = [from_values(index.get_level_values(level)) for level in range(len(names))]
    columns += [from_values(column) for _, column in frame.items()]
    headings = [
        [label_text(name) if level == levels - 1 else "" for name in names]
        + [cell_text(name) for name in frame.columns.get_level_values(level).tolist()]
        for level in range(levels)
    ]
    return Grid(columns, headings=headings, index=len(names))


def _from_other_frame(source: Any) -> Grid:
    import narwhals as nw
    import polars as pl

    source = pl.DataFrame(source) if type(source).__name__ == "RecordBatch" else source
    frame = nw.from_native(source, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise Refusal(
            f"Ratings cannot be read from {quoted(type(source).__name__)}. "
            "Give a file's path, a dataframe, or an array with a row per unit and a column per observer."
        )
    return from_polars(frame.to_polars())


def from_polars(frame: "pl.DataFrame") -> Grid:
    """A Polars frame."""
    import polars.selectors as cs

    columns = frame.with_columns(cs.float().fill_null(np.nan)).get_columns()  # all at once, on every core
    return Grid(list(map(_from_polars, columns)), headings=[frame.columns])


def _from_polars(series: "pl.Series") -> Column:
    import polars as pl

    from coincide.sources.series import from_series

    if series.dtype.is_nested() or series.dtype in (pl.Object, pl.Binary):
        return from_cells(series.to_list())
    return from_series(series)
