"""The cells of a text file or workbook, as text, in the rows and columns where the user sees them."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil

import numpy as np
import polars as pl

from coincide.arrays import Ints
from coincide.data.dataset import Upload
from coincide.data.files import MOST_COLUMNS, check_size, decode
from coincide.data.workbooks import read_workbook
from coincide.messages import Refusal

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Cells:
    """String columns, null where empty. `lengths` holds each row's number of cells if the rows of a text differ."""

    columns: list[pl.Series]
    delimiter: str = ""
    lengths: Ints | None = None


def read_cells(file: Upload, sheet: str | None = None) -> Cells:
    """Read a workbook or a delimited text, whichever the content is."""
    if file.content.startswith(WORKBOOK_MARKS):
        return Cells(from_rows(read_workbook(file.content, sheet)))
    if sheet is not None:
        raise Refusal("This file is not a workbook, so it has no sheets. Leave --sheet out.")
    return _delimited(decode(file.content))


def from_rows(rows: Sequence[Sequence[str | None]]) -> list[pl.Series]:
    """Rows of any lengths as columns."""
    check_size(len(rows), max(map(len, rows), default=0))
    return [pl.Series([cell or None for cell in column], dtype=pl.String) for column in zip_longest(*rows)]


def _delimited(text: str) -> Cells:
    delimiter = _delimiter(text)
    columns = _regular(text, delimiter) if len(text) > 50_000 else None
    if columns is not None:
        return Cells(columns, delimiter)
    if '"' not in text:  # its size is known before the slow reading
        height = text.count("\n") + text.count("\r") - text.count("\r\n") + (not text.endswith(("\n", "\r")))
        check_size(height, 1 + ceil(text.count(delimiter) / height))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise Refusal(
            f"Line {reader.line_num} cannot be split into cells ({error}). Look for a stray quotation mark."
        ) from None
    return Cells(from_rows(rows), delimiter, np.array([len(row) for row in rows]))


def _delimiter(text: str) -> str:
    lines = [line[:2000] for line in text[:100_000].splitlines() if line.strip()][:40]
    sample = "\n".join(lines)
    present = [mark for mark in ",;\t" if mark in sample]
    if len(present) < 2:
        return "".join(present) or ","
    import clevercsv  # slow to import, and needed only when there is a choice

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    if dialect is None or not dialect.delimiter:
        raise Refusal("It is not clear whether commas, semicolons or tabs separate the cells. Save the file as xlsx.")
    return str(dialect.delimiter)


def _regular(text: str, delimiter: str) -> list[pl.Series] | None:
    """Polars's reading of a large text, if every row is as long as the first. It pads short rows without a word."""
    first, ending, _ = text[:1_000_000].partition("\n")
    if not ending or "\r" in first[:-1] or first.count(delimiter) >= MOST_COLUMNS or f'{delimiter} "' in text[:10_000]:
        return None
    try:
        frame = pl.read_csv(text.rstrip("\r\n").encode(), has_header=False, separator=delimiter, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    columns = frame.get_columns()
    if columns[-1].has_nulls():
        inside = sum(int(each.str.count_matches(delimiter, literal=True).sum()) for each in columns if '"' in text)
        if text.count(delimiter) - inside != frame.height * (frame.width - 1):
            return None
    return columns
