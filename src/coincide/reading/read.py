"""The one way in: any source, as the options declare it, to its variables."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from coincide.messages import Refusal
from coincide.options.reading import SourceOptions
from coincide.reading.in_memory import Read, read_in_memory
from coincide.reading.labels import Wanted
from coincide.reading.reading import SAVED_MARK, Reading
from coincide.reading.variable import Variable
from coincide.sources.files import Source, is_large_or_parquet
from coincide.sources.grid import Grid
from coincide.sources.opened import Opened

MOST_GROUPING_COLUMNS = 20


def read_variables(source: Source, options: SourceOptions, wanted: Wanted) -> Sequence[Variable]:
    """Each variable, held in memory or in an engine."""
    opened = Opened.of(source)
    reading, labels = declared_reading(opened, options)
    if may_be_large(opened):
        from coincide.reading.in_engine import read_in_engine

        return read_in_engine(opened, reading, wanted, options, labels)
    return read_in_memory(opened, reading, wanted, labels).variables


def read_whole(source: Source, options: SourceOptions, wanted: Wanted) -> Read:
    """The tidy table, in memory. Of a table that stays in its engine, it has the first rows."""
    opened = Opened.of(source)
    reading, labels = declared_reading(opened, options)
    if may_be_large(opened) and not reading.paths:
        from coincide.engines.opening import open_lazily

        found = open_lazily(opened.source)
        if isinstance(found, Grid) or (found and not opened.is_one_file):
            opened.hold(found if isinstance(found, Grid) else found.head)
    return read_in_memory(opened, reading, wanted, labels)


def declared_reading(opened: Opened, options: SourceOptions) -> tuple[Reading, dict[str, Any]]:
    """The Reading that the options declare, and any labels that Python gave in place of a column's name."""
    given = {option: getattr(options, option, None) for option in ("by", "cluster")}
    labels = {
        option: value for option, value in given.items() if value is not None and not _names_columns(value, opened)
    }
    return Reading.declared(options, {option: f"({option})" for option in labels}), labels


def _names_columns(value: Any, opened: Opened) -> bool:
    """A few distinct texts name columns. As labels they would put each unit in a group of its own."""
    if isinstance(value, str):
        return True
    few = isinstance(value, list | tuple) and 0 < len(value) <= MOST_GROUPING_COLUMNS
    return (
        few
        and all(isinstance(each, str) for each in value)
        and len(set(value)) == len(value)
        and not isinstance(opened.source, np.ndarray)
    )


def may_be_large(opened: Opened) -> bool:
    """Whether the source is an engine's table, or a file that an engine may have to count."""
    source = opened.source
    library = type(source).__module__.lstrip("_").partition(".")[0]
    if library in ("pyspark", "duckdb") or (library == "polars" and isinstance(source, sys.modules[library].LazyFrame)):
        return True
    return isinstance(source, str | os.PathLike) and is_large_or_parquet(source)


def save_reading(reading: Reading, path: str | os.PathLike[str]) -> None:
    """Write a Reading as TOML. Only another saved Reading is ever replaced."""
    target = Path(path)
    try:
        if target.exists() and not target.read_bytes().startswith(SAVED_MARK.encode()):
            raise Refusal(f"{target.name} exists and is not a saved reading, so it was left alone.", kind="file")
        target.write_text(reading.to_toml(), "utf-8", "backslashreplace")
    except OSError as error:
        raise Refusal(f"Cannot save the reading as {path}: {error.strerror}.", kind="file") from None
