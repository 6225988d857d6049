"""The cells of a text file or workbook, as text, in the rows and columns where the user sees them."""

import csv
import datetime
import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum

from coincide.arrays import Ints
from coincide.data.dataset import Upload
from coincide.data.files import decode
from coincide.errors import Refusal, listed, quoted

MOST_COLUMNS = 20_000
MOST_CELLS = 20_000_000  # in a workbook, or in a text file whose rows differ in length
MOST_UNPACKED = 256 << 20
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
        return _workbook(file.content, sheet)
    if sheet is not None:
        raise Refusal("This file is not a workbook, so it has no sheets. Leave --sheet out.")
    return _delimited(decode(file.content))


def from_rows(rows: Sequence[Sequence[str | None]]) -> list[pl.Series]:
    """Rows of any lengths as columns."""
    _check_size(len(rows), max(map(len, rows), default=0))
    return [pl.Series([cell or None for cell in column], dtype=pl.String) for column in zip_longest(*rows)]


def _check_size(height: int, width: int) -> None:
    if width > MOST_COLUMNS or height * width > MOST_CELLS:
        raise Refusal(
            f"The table spans {height:,} rows and {width:,} columns; the limits are {MOST_COLUMNS:,} columns and "
            f"{MOST_CELLS:,} cells. Delete stray cells far from the table, or save it with a row per rating as CSV."
        )


def _delimited(text: str) -> Cells:
    delimiter = _delimiter(text)
    columns = _regular(text, delimiter) if len(text) > 50_000 else None
    if columns is not None:
        return Cells(columns, delimiter)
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


def _workbook(content: bytes, sheet: str | None) -> Cells:
    try:
        _check_unpacked_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            chosen = [name for name in names if book.get_sheet_by_name(name, load_merged_cells=False).height]
        else:
            chosen = [sheet] if sheet in names else [name for name in names if name.strip().lower() == sheet.lower()]
            if not chosen:
                raise Refusal(f"No sheet is called {quoted(sheet)}. Give --sheet one of {listed(names, 30)}.")
        if len(chosen) > 1:
            raise Refusal(f"The workbook has several sheets: {listed(chosen, 30)}. Choose one with --sheet.")
        if not chosen:
            return Cells([])
        found = book.get_sheet_by_name(chosen[0], load_merged_cells=False)
        _check_size(*(index + 1 for index in found.end or (0, 0)))
        rows = found.to_python(skip_empty_area=False, preserve_errors=True)
    except PasswordError:
        raise Refusal("The workbook is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise Refusal(f"The workbook cannot be read ({error}). Open it and save it again as xlsx or CSV.") from None
    return Cells(from_rows([_texts(row) for row in rows]))


def _check_unpacked_size(content: bytes) -> None:
    if content.startswith(b"PK"):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > MOST_UNPACKED:
            raise Refusal(
                f"The workbook unpacks to over {MOST_UNPACKED >> 20} MiB, which is the limit. Save it as CSV."
            )


def _texts(row: Iterable[object]) -> list[str]:
    def text(cell: object) -> str:
        match cell:
            case CellError():
                return cell.value
            case float():
                return f"{cell:.15g}"  # a spreadsheet's own precision, so 0.1 + 0.2 is 0.3
            case datetime.timedelta():
                minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
                return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
            case _:
                return str(cell)

    return [text(cell) for cell in row]
