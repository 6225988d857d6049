"""Parquet files, through Polars."""

import json
from dataclasses import replace
from pathlib import Path

import polars as pl

from coincide.messages import Refusal, quoted
from coincide.sources.frames import from_polars
from coincide.sources.grid import Grid


def read_parquet(content: bytes) -> Grid:
    """A Parquet file's columns."""
    try:
        scan, index = scan_parquet(content)
        return replace(from_polars(scan.collect()), index=index)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise Refusal(f"The Parquet file cannot be read: {quoted(error)}. Write it again.", kind="format") from None


def scan_parquet(source: Path | bytes) -> tuple[pl.LazyFrame, int]:
    """The table, and how many of its first columns were a named pandas index. Mere row numbers are dropped."""
    scan = pl.scan_parquet(source, glob=False).drop("__index_level_0__", strict=False)
    names = scan.collect_schema().names()
    try:
        saved = json.loads(pl.read_parquet_metadata(source)["pandas"])["index_columns"]
        index = [name for name in names if name in saved]
    except (KeyError, TypeError, ValueError):
        return scan, 0
    return scan.select(map(pl.selectors.by_name, sorted(names, key=lambda name: name not in index))), len(index)
