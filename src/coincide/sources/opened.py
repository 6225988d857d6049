"""Any source as its grids, read once however many readings are tried on it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from coincide.messages import Refusal, mention, quoted
from coincide.sources.files import PARQUET_MARK, File, Found, Source, Upload, find_files, is_file, load
from coincide.sources.frames import from_python
from coincide.sources.grid import Grid
from coincide.sources.nested import is_json, read_json
from coincide.sources.text import read_text
from coincide.sources.workbooks import WORKBOOK_MARKS, read_workbook

# Of the files that are read in a folder.
ENDINGS = tuple(".csv .tsv .tab .txt .dat .xlsx .xlsm .xls .ods .json .jsonl .ndjson .parquet .pq".split())


@dataclass(eq=False)
class Opened:
    """A source with what has been read of it. `passed_over` names the files of a folder that hold no table."""

    source: Source
    passed_over: list[str] = field(default_factory=list)
    reading: Any = None  # the last that was proposed for it
    sessions: dict[str | None, Any] = field(default_factory=dict)  # its tables as `ioa` and `study` opened them
    seen: list[tuple[Any, Any]] = field(default_factory=list)  # each table that was read, with its own Reading
    codes: Any = None  # the codes to use for its names, if they are wanted afterwards or other names are known
    _uploads: list[Upload] = field(default_factory=list)
    _grids: dict[str | None, list[Grid]] = field(default_factory=dict)

    @classmethod
    def of(cls, source: Source) -> "Opened":
        """The source, opened unless it is already."""
        return source if isinstance(source, Opened) else cls(source)

    @property
    def files(self) -> list[File] | None:
        """The files and folders that were named, or None if the source is data in memory."""
        given: Any = self.source if isinstance(self.source, list | tuple) else [self.source]
        return list(given) if given and all(map(is_file, given)) else None

    @property
    def is_one_file(self) -> bool:
        """Whether the source is the path of a file."""
        return isinstance(self.source, str | os.PathLike) and Path(self.source).is_file()

    def uploads(self) -> list[Upload]:
        """Each file's content, which is then the one that is read."""
        self._uploads = self._uploads or list(self._load())
        return self._uploads

    def _load(self) -> Iterator[Upload]:
        return (Upload(each.name, load(each.file).content) for each in self._found)

    @cached_property
    def _found(self) -> list[Found]:
        found = find_files(files) if (files := self.files) else []
        self.passed_over = [each.name for each in found if each.in_folder and not each.name.lower().endswith(ENDINGS)]
        if files and len(found) == len(self.passed_over):
            raise Refusal(f"The folder {quoted(files[0])} holds no CSV, workbook, JSON or Parquet file.", kind="file")
        return [each for each in found if not each.in_folder or each.name.lower().endswith(ENDINGS)]

    def hold(self, grid: Grid) -> None:
        """Take these cells for the source's own."""
        self._grids[None] = [grid]

    def grids(self, sheet: str | None = None) -> list[Grid]:
        """A grid for each table. Of a workbook, that is each sheet, or only the one named."""
        if sheet not in self._grids:
            self._grids[sheet] = self._read(sheet)
        return self._grids[sheet]

    def _read(self, sheet: str | None) -> list[Grid]:
        if self.source is None:
            raise Refusal("There are no ratings. Give a file's path, a dataframe or an array.")
        if self.files is None:
            return [self.source if isinstance(self.source, Grid) else from_python(self.source)]
        files = self._uploads or self._load()
        grids = [grid for each in files for grid in _named_grids(each, sheet, say_which=len(self._found) > 1)]
        if sheet is not None and grids and not any(grid.sheet for grid in grids):
            raise Refusal("This file is not a workbook, so it has no sheets. Leave " + mention("sheet") + " out.")
        return grids


def _named_grids(file: Upload, sheet: str | None, *, say_which: bool) -> list[Grid]:
    try:
        return [replace(grid, file=file.name) for grid in read_file(file, sheet)]
    except Refusal as refusal:
        if not say_which:
            raise
        raise Refusal(f"{quoted(file.name)}: " + refusal.message, refusal.places, kind=refusal.kind) from None


def read_file(file: Upload, sheet: str | None = None) -> list[Grid]:
    """The tables in a file. Its content decides the format."""
    if file.content.startswith(WORKBOOK_MARKS):
        return read_workbook(file.content, sheet)
    if file.content.startswith(PARQUET_MARK):
        from coincide.sources.parquet import read_parquet

        return [read_parquet(file.content)]
    if is_json(file.name, file.content):
        return [read_json(file.content)]
    return [read_text(file.content)]
