"""Which sources are counted lazily: those in another engine, and those too large for memory."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import narwhals as nw
import polars as pl

from coincide.data.cells import WORKBOOK_MARKS
from coincide.data.dataset import Source, Upload
from coincide.data.engines.table import Table as Table
from coincide.data.frames import scan_parquet
from coincide.data.sheet import read_sheet
from coincide.messages import Refusal, listed, quoted
from coincide.options.ratings import ReadingOptions

IN_MEMORY_CELLS = 24_000_000
IN_MEMORY_TEXT = 160 << 20
MOST_COLLECTED = 150_000_000  # cells of a file that is read whole because the method needs every rating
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
            "and the temporary folder needs room for a copy."
        ) from None
    except ImportError as error:
        raise Refusal(f"The engine needs {error.name} to hand over its summary. Install that package.") from None
    except NotImplementedError as error:  # as on Spark Connect
        raise Refusal(f"This engine lacks an operation that the counting needs: {error}") from None


def from_lazy(frame: Any, name: str = "", *, rereadable: bool = False) -> Table | Source:
    """A Polars query that is small is simply collected."""
    if not isinstance(frame, pl.LazyFrame):
        found = nw.from_native(frame, pass_through=True)
        return Table(found) if isinstance(found, nw.LazyFrame) else frame
    with readable():
        cells = frame.select(pl.len().cast(pl.Int64)).collect(engine="streaming").item() * len(frame.collect_schema())
        if cells > IN_MEMORY_CELLS:
            return Table(nw.from_native(frame), name, cells, rereadable)
        return replace(read_sheet(frame.collect()), name=name)


def from_path(source: str | os.PathLike[str], options: ReadingOptions) -> Table | Source:
    """A folder of Parquet parts, a Parquet file or a large text. Anything else is left to the ordinary reader."""
    path = Path(source)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        return _folder(path.resolve())
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # noqa: PTH113
        return source
    with path.open("rb") as file:
        start = file.read(_SAMPLE)
    if start.startswith(b"PAR1"):
        with readable():
            return from_lazy(scan_parquet(path.resolve()), path.name, rereadable=True)
    if path.stat().st_size <= IN_MEMORY_TEXT or start.startswith((*WORKBOOK_MARKS, b"\xff\xfe", b"\xfe\xff")):
        return source
    return _large_text(path.resolve(), start, options)


def _folder(path: Path) -> Table | Source:
    files = sorted(each for each in path.rglob("*") if each.is_file() and each.name[0] not in "._")
    others = [each.name for each in files if each.suffix.lower() not in (".parquet", ".pq")]
    if others or not files:
        holds = f"also holds {listed(others, 3)}" if others else "is empty"
        raise Refusal(
            f"A folder is read as the parts of one Parquet table, but {quoted(path.name)} {holds}. Name a file."
        )
    partitioned = "=" in str(files[0].parent.relative_to(path))
    return from_lazy(pl.scan_parquet(files, glob=False, hive_partitioning=partitioned), path.name, rereadable=True)


def _large_text(path: Path, start: bytes, options: ReadingOptions) -> Table:
    """The first lines settle the separator and the header; Polars scans the rest."""
    lines = start.split(b"\n")[:-1]
    head = read_sheet(Upload(path.name, b"\n".join(lines[:400])), options.sheet, options.no_header)
    skipped = int(head.rows[0]) - 1
    width = pl.scan_csv(
        path, has_header=False, skip_lines=skipped, separator=head.delimiter, infer_schema=False, glob=False
    )
    with readable():
        names = width.collect_schema().names()
        outside_quotes = pl.col("line").str.replace_all('"[^"]*"', "")
        ragged = outside_quotes.str.count_matches(head.delimiter, literal=True) != len(names) - 1
        rows = pl.scan_lines(path, glob=False).with_row_index(offset=1).slice(skipped)
        wrong = rows.filter(ragged & pl.col("line").str.contains(r"\S")).head(1).collect(engine="streaming")
    if len(wrong):
        raise Refusal(
            f"Row {wrong['index'][0]:,} does not have {len(names)} cells like the others, or has a line break inside "
            "a cell. Correct it, or save the table as Parquet."
        )
    cells = path.stat().st_size * len(lines) // len(start) * len(names)
    frame = width.select(names[position - 1] for position in head.positions)
    return Table(nw.from_native(frame), path.name, cells, head=head)
