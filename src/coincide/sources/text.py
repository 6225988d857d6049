"""Delimited text: its encoding, its separator and its cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from math import ceil
from typing import Any

import charset_normalizer
import numpy as np

from coincide.messages import Place, Refusal
from coincide.sources.grid import MOST_COLUMNS, Grid, check_size, columns_of

# In order of preference: nearly any bytes are valid in the last.
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
DELIMITERS = "\t;|,"  # in order of preference: a comma is the likeliest to stand inside a cell
LARGE = 300_000  # bytes from which Polars splits a text sooner, counting the time to import it
LONGEST_CELL = 16 << 20


def decode(content: bytes) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252."""
    return str(_reading(content))


def _reading(content: bytes) -> charset_normalizer.CharsetMatch:
    found = charset_normalizer.from_bytes(content, cp_isolation=[*ENCODINGS], threshold=100, preemptive_behaviour=False)
    best = min(found, key=lambda reading: [*ENCODINGS].index(reading.encoding), default=None)
    if best is None or "\0" in str(best):
        raise Refusal(
            "This is not a file of text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8 or as xlsx.",
            kind="format",
        )
    return best


def read_text(content: bytes) -> Grid:
    """The cells of a delimited text."""
    reading = _reading(content)
    text = str(reading)
    delimiter = find_delimiter(text)
    grid = Grid([], delimiter=delimiter, encoding=ENCODINGS[reading.encoding])
    if len(content) >= LARGE and splits_plainly(text, delimiter):
        from coincide.sources.series import split_regular

        name = "utf8" if reading.encoding == "utf_8" else reading.encoding
        if (columns := split_regular(content, name, delimiter)) is not None:
            return replace(grid, columns=columns)
    rows = _rows(text, delimiter)
    return replace(grid, columns=columns_of(rows), lengths=np.array([len(row) for row in rows], np.int64))


def splits_plainly(text: str, delimiter: str) -> bool:
    """Whether Polars splits this text as `csv` does. It takes a quotation mark after a space for part of the cell."""
    first, ending, _ = text[:1_000_000].partition("\n")
    if not ending or delimiter == " " or "\r" in first[:-1] or first.count(delimiter) >= MOST_COLUMNS:
        return False
    return '"' not in text or not (text.startswith(" ") or re.search(f'[\n{delimiter}] +"', text))


def find_delimiter(text: str) -> str:
    """The separator that gives the most of the first lines one width. Spaces count only if no other does."""
    lines = [line[:5000] for line in text[:200_000].splitlines() if line.strip()][:60]

    def regular(delimiter: str) -> int:
        widths = Counter(
            map(len, csv.reader(map(str.strip if delimiter == " " else str, lines), **_dialect(delimiter)))
        )
        return max((count for width, count in widths.items() if width > 1), default=0)

    sample = "\n".join(lines)
    best = max((mark for mark in DELIMITERS if mark in sample), key=regular, default=",")
    if 2 * regular(best) < len(lines) <= regular(" ") + ('"' in sample or len(lines[0].split()) > 1):
        return " "
    return best if best in ",;\t" or 2 * regular(best) > len(lines) else ","


def _dialect(delimiter: str) -> dict[str, Any]:
    return {"delimiter": delimiter, "skipinitialspace": True}


def _rows(text: str, delimiter: str) -> list[list[str]]:
    if '"' not in text and delimiter != " ":  # its size is known before the slow reading
        height = text.count("\n") + text.count("\r") - text.count("\r\n") + (not text.endswith(("\n", "\r")))
        check_size(height, 1 + ceil(text.count(delimiter) / height))
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    lines = io.StringIO(text, newline="")
    reader = csv.reader(map(str.strip, lines) if delimiter == " " else lines, strict=True, **_dialect(delimiter))
    try:
        return list(reader)
    except csv.Error as error:
        raise Refusal(
            f"Line {reader.line_num} cannot be split into cells ({error}). Look for a stray quotation mark.",
            [Place(f"line {reader.line_num}", reader.line_num)],
            kind="format",
        ) from None
