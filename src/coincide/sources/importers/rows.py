"""An exported table as rows of text under a known header."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import Self, TypeAlias

from coincide.sources.importers.recording import damaged

Lines: TypeAlias = Sequence[Sequence[str]]  # every row of a sheet, from the first, with '' for an empty cell
MOST_ABOVE = 200  # rows above the header


class ExportTable:
    """The rows below a header, with their numbers in the file, and the `name, value` lines above it."""

    def __init__(self, lines: Lines, header: int) -> None:
        self.headings = trimmed(lines[header])
        self.keys = [heading_key(heading) for heading in self.headings]
        self.above = {line[0].strip(): line[1].strip() for line in lines[:header] if len(line) > 1}
        below = range(header + 1, len(lines))
        self.numbers = [i + 1 for i in below if any(lines[i]) and lines[i] != lines[header]]
        self.body = [lines[number - 1] for number in self.numbers]

    @classmethod
    def under(cls, lines: Lines, *wanted: Collection[str]) -> Self | None:
        """The table whose header has one of each set of headings, in any letter case, if there is one."""
        for i, line in enumerate(lines[:MOST_ABOVE]):
            keys = set(map(heading_key, line))
            if all(keys.intersection(each) for each in wanted):
                return cls(lines, i)
        return None

    def find(self, *keys: str) -> int | None:
        """The first of these columns that exists. Of two with one heading, the earlier is a user's variable."""
        return next((len(self.keys) - 1 - self.keys[::-1].index(key) for key in keys if key in self.keys), None)

    def column(self, *keys: str) -> list[str]:
        """The cells of the first of these columns that exists; otherwise blanks."""
        return self.cells(self.find(*keys))

    def cells(self, index: int | None) -> list[str]:
        """The cells of a column."""
        if index is None:
            return [""] * len(self.body)
        return [line[index].strip() if index < len(line) else "" for line in self.body]

    def modifiers(self) -> list[str]:
        """Each row's modifiers, from all the columns that hold them."""
        columns = [self.cells(i) for i, key in enumerate(self.keys) if key.startswith("modifier")]
        return ["|".join(cells).strip("|") for cells in zip(*columns, strict=True)] or [""] * len(self.body)

    def fields(self, row: int) -> dict[str, str]:
        """One row's cells by their headings."""
        return dict(zip(self.headings, map(str.strip, self.body[row]), strict=False))

    def check_width(self) -> None:
        """An unquoted comma in a comment moves every later cell of its row under the wrong heading."""
        for number, line in zip(self.numbers, self.body, strict=True):
            if any(map(str.strip, line[len(self.headings) :])):
                raise damaged(number, "has more cells than the header", "Take the comma out of its comment or code.")


def heading_key(heading: str) -> str:
    """A program's own heading, whatever its letter case, its spaces or the width of its characters."""
    return " ".join(unicodedata.normalize("NFKC", heading).lower().split())


def trimmed(line: Sequence[str]) -> list[str]:
    """A row without its empty cells at the end."""
    cells = [cell.strip() for cell in line]
    while cells and not cells[-1]:
        cells.pop()
    return cells
