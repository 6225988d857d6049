"""An exported table as plain rows of text."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

from coincide.behavior.importers.recording import time_in
from coincide.data.cells import WORKBOOK_MARKS, read_cells
from coincide.data.dataset import Upload
from coincide.data.files import decode
from coincide.data.words import key
from coincide.messages import Refusal, quoted

# Every export has one of these headings, so the delimiter beside it need not be guessed.
_DELIMITER = re.compile(r'\b(?:subject|tag|ordinal) *"? *([,;\t])', re.IGNORECASE)
MOST_ABOVE = 200  # rows above the header
word = lru_cache(4096)(key)  # exports repeat the same few words


def read_rows(file: Upload, sheet: str | None) -> list[list[str]]:
    """Rows may differ in length. There are none if a text cannot be an export."""
    if file.content.startswith(WORKBOOK_MARKS):
        columns = (column.fill_null("").to_list() for column in read_cells(file, sheet).columns)
        return list(map(list, zip(*columns, strict=True)))
    text = decode(file.content)
    if not (found := _DELIMITER.search(text, 0, 50_000)):
        return []
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=found[1], skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise Refusal(
            f"Line {reader.line_num} cannot be split into cells ({error}). Look for a stray quotation mark."
        ) from None


class Grid:
    """An export's table, and the rows above its header."""

    def __init__(self, rows: list[list[str]], header: int) -> None:
        self.header = list(map(word, rows[header]))
        self.above = {word(row[0]): row[1].strip() for row in rows[:header] if len(row) > 1}
        below = range(header + 1, len(rows))
        self.numbers = [i + 1 for i in below if "".join(rows[i]).strip() and rows[i] != rows[header]]
        self.body = [rows[number - 1] for number in self.numbers]

    @classmethod
    def under(cls, rows: list[list[str]], *wanted: Iterable[str]) -> "Grid | None":
        """The table whose header has one of each set of names, if there is one."""
        for i, row in enumerate(rows[:MOST_ABOVE]):
            names = set(map(word, row))
            if all(names.intersection(each) for each in wanted):
                return cls(rows, i)
        return None

    def column(self, *names: str) -> list[str]:
        """The first of these columns that exists; otherwise blanks."""
        name = next((name for name in names if name in self.header), None)
        if name is None:
            return [""] * len(self.body)
        if self.header.count(name) > 1:
            raise Refusal(f"The export has more than one column called {quoted(name)}. Keep one.")
        index = self.header.index(name)
        return [row[index].strip() if index < len(row) else "" for row in self.body]

    def times(self, *names: str, decimal_comma: bool = False) -> list[float | None]:
        """A column of times, with None for a blank."""
        texts = [text.replace(",", ".") if decimal_comma else text for text in self.column(*names)]
        return [time_in(text, f"Row {row}") if text else None for text, row in zip(texts, self.numbers, strict=True)]
