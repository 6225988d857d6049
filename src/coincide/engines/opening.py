"""Which sources are counted lazily: those in another engine, and those too large for memory."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import narwhals as nw
import polars as pl

from coincide.engines import NotCounted
from coincide.engines.table import LazyTable, collect
from coincide.messages import Place, Refusal
from coincide.sources.files import PARQUET_MARK, parquet_parts
from coincide.sources.frames import from_polars
from coincide.sources.grid import Grid
from coincide.sources.nested import is_json
from coincide.sources.parquet import scan_parquet
from coincide.sources.text import read_text
from coincide.sources.workbooks import WORKBOOK_MARKS

IN_MEMORY_CELLS = 24_000_000
MOST_COLLECTED = 150_000_000  # cells of a file that is read whole because the method needs every rating
HEAD = 400  # rows on which a Reading is proposed
_SAMPLE = 1 << 20


@contextmanager
def readable() -> Iterator[None]:
    """Turn an engine's complaint into a refusal."""
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise Refusal(
            f"The data cannot be read: {reason}. Parquet parts must share their columns, a large text must be UTF-8, "
            "and the temporary folder needs room for a copy.",
            kind="format",
        ) from None
    except ImportError as error:
        raise Refusal(f"The engine needs {error.name} to hand over its summary. Install that package.") from None
    except NotImplementedError as error:  # as on Spark Connect
        raise Refusal(f"This engine lacks an operation that the counting needs: {error}", kind="engine") from None


def open_lazily(source: Any) -> LazyTable | Grid | None:
    """A lazy table; or all its cells, if it is small; or None for a file that only the ordinary reader takes."""
    with readable():
        if isinstance(source, pl.LazyFrame):
            return _from_polars(source)
        if not isinstance(source, str | os.PathLike):
            return _from_engine(source)
        path = Path(source).resolve()
        if path.is_dir():
            parts = parquet_parts(path)
            partitioned = "=" in str(parts[0].parent.relative_to(path))
            return _from_polars(pl.scan_parquet(parts, glob=False, hive_partitioning=partitioned), path.name)
        with path.open("rb") as file:
            start = file.read(_SAMPLE)
        if start.startswith(PARQUET_MARK):
            scan, index = scan_parquet(path)
            return _from_polars(scan, Path(source).name, index)
        if start.startswith((*WORKBOOK_MARKS, b"\xff\xfe", b"\xfe\xff")) or is_json(path.name, start):
            return None
        return _from_text(path, start)


def _numbered(names: list[str]) -> dict[str, str]:
    return {name: f"c{i}" for i, name in enumerate(names)}


def _from_engine(native: Any) -> LazyTable | Grid | None:
    if not isinstance(frame := nw.from_native(native, pass_through=True), nw.LazyFrame):
        return None
    headings = frame.columns
    if frame.implementation.is_spark_like():  # where a heading with a point in it would be taken for a nested field
        frame = nw.from_native(native.toDF(*_numbered(headings).values()))
    else:
        frame = frame.rename(_numbered(headings))
    head = replace(from_polars(collect(frame.head(HEAD))), headings=[headings])
    return head if head.height < HEAD else LazyTable(frame, replace(head, partial=True))


def _from_polars(query: pl.LazyFrame, file: str = "", index: int = 0) -> LazyTable | Grid:
    names = query.collect_schema().names()
    cells = query.select(pl.len().cast(pl.Int64)).collect(engine="streaming").item() * len(names)
    if cells <= IN_MEMORY_CELLS:
        return replace(from_polars(query.collect()), file=file, index=index)
    head = replace(from_polars(query.head(HEAD).collect()), file=file, index=index, partial=True)
    return LazyTable(nw.from_native(query.rename(_numbered(names))), head, cells, rereadable=bool(file))


def _from_text(path: Path, start: bytes) -> LazyTable | None:
    """The frame stands in for the text until `below_header` is told where its rows begin."""
    lines = start.split(b"\n")[:-1]
    text = b"\n".join(lines[:HEAD])
    if text.count(b'"') % 2 or not lines:
        return None
    head = replace(read_text(text), file=path.name, partial=True)
    if head.encoding != "UTF-8" or head.delimiter == " ":
        return None
    cells = path.stat().st_size * len(lines) // len(start) * len(head.columns)
    return LazyTable(nw.from_native(pl.scan_lines(path, glob=False)), head, cells)


def below_header(table: LazyTable, path: Path, skipped: int) -> LazyTable:
    """A large text's rows after the first `skipped` lines. Polars would pad a short row, so each is checked first."""
    delimiter = table.head.delimiter
    frame = pl.scan_csv(path, has_header=False, skip_lines=skipped, separator=delimiter, infer_schema=False, glob=False)
    names, line = frame.collect_schema().names(), pl.col("line")
    ragged = line.str.replace_all('"[^"]*"', "").str.count_matches(delimiter, literal=True) != len(names) - 1
    spaced = line.str.contains(f'(^|[{delimiter}]) +"[^"]*[{delimiter}]')
    rows = pl.scan_lines(path, glob=False).with_row_index(offset=1).slice(skipped)
    if len(wrong := rows.filter((ragged | spaced) & line.str.contains(r"\S")).head(1).collect(engine="streaming")):
        row = wrong["index"][0]
        raise NotCounted(
            f"Row {row:,} does not have {len(names)} cells like the others, or has a line break inside a cell. "
            "Correct it, or save the table as Parquet.",
            [Place(f"row {row}", row)],
            kind="ragged",
        )
    cells = frame.rename(_numbered(names))
    if (
        pl.scan_lines(path, glob=False)
        .filter(line.str.contains(' "', literal=True))
        .head(1)
        .collect(engine="streaming")
        .height
    ):
        cells = cells.with_columns(pl.all().str.replace(r'^ +"(.*)"$', "${1}"))
    return replace(table, frame=nw.from_native(cells))
