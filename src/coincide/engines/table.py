"""A lazy table, and its ratings in parts that each hold whole units."""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import narwhals as nw
import polars as pl

from coincide.engines import NotCounted
from coincide.sources.grid import Grid

Lazy: TypeAlias = nw.LazyFrame[Any]

PART_CELLS = 15_000_000  # cells worked on at once on this machine
MOST_PASSES = 5  # with more parts than this, one pass that sets them aside is quicker than a pass for each


def collect(frame: Lazy, most: int | None = None, what: str = "") -> pl.DataFrame:
    """Bring a summary back. Past `most` rows it is no summary, and `what` is refused."""
    frame = frame if most is None else frame.head(most + 1)
    found = frame.collect(engine="streaming") if frame.implementation.is_polars() else frame.collect("polars")
    if most is not None and len(found) > most:
        raise NotCounted.because(f"A table with over {most:,} {what}")
    return found.to_polars()


@dataclass(frozen=True)
class LazyTable:
    """`frame` has the columns c0, c1 and so on, and `head` holds its first rows under their own headings.

    `cells` is the size of a table on this machine. `rereadable` says that another pass over it costs little.
    """

    frame: Lazy
    head: Grid
    cells: int = 0
    rereadable: bool = False

    def parts(self, frame: Lazy, unit: str | None) -> Iterator[Lazy]:
        """`frame`, a query on this table, in parts of bounded size. Spark and DuckDB bound their own memory."""
        count = -(-self.cells // PART_CELLS)
        if count < 2 or unit is None:
            yield frame
            return
        from rich.console import Console
        from rich.progress import Progress

        native, part = frame.to_native(), pl.col(unit).hash() % count
        bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
        with bar, tempfile.TemporaryDirectory(prefix="coincide-") as folder:  # readable by its owner only
            task = bar.add_task("Counting", total=count)
            if self.rereadable and count <= MOST_PASSES:
                queries = [native.filter(part == i) for i in range(count)]
            else:
                native.sink_ipc(
                    pl.PartitionBy(folder, key={"part": part}, include_key=False), mkdir=True, compression="lz4"
                )
                queries = [pl.scan_ipc(sorted(each.iterdir()), glob=False) for each in Path(folder).iterdir()]
            for query in queries:
                yield nw.from_native(query.collect(engine="streaming").lazy())
                bar.advance(task)
