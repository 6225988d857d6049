"""A sheet that is filled row by row. Text is always written as text, so a label can never become a formula."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from xlsxwriter.utility import xl_range_abs

from coincide.messages import printable
from coincide.report.document import Cell, Given, shown

FIRST_WIDTH, WIDTH, PROSE_COLUMNS = 38, 18, 6  # in characters, and the columns that a paragraph spans
MOST_CHARACTERS = 32_767  # in one cell

_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "strong": {"bold": True},
    "quiet": {"font_color": "#55616e"},
    "notice": {"bg_color": "#fdf6e6"},
    "formula": {"font_name": "Consolas", "font_size": 10, "bg_color": "#f1f5f9"},
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 13, "font_color": "#1f5c8b"},
    "header": {"bold": True, "bottom": 1, "bg_color": "#f1f5f9", "text_wrap": True, "valign": "bottom"},
}


class Formula(NamedTuple):
    """`value` is Coincide's own figure, which shows until a spreadsheet program recalculates."""

    text: str
    value: Cell


Entry: TypeAlias = Cell | Formula


@dataclass(frozen=True)
class Area:
    """A rectangle of cells, counted from 0. As a string it is an absolute reference."""

    sheet: str
    top: int
    left: int
    height: int = 1
    width: int = 1

    def __str__(self) -> str:
        return (
            f"{self.sheet}!{xl_range_abs(self.top, self.left, self.top + self.height - 1, self.left + self.width - 1)}"
        )

    def row(self, place: int) -> "Area":
        """One of its rows."""
        return Area(self.sheet, self.top + place, self.left, 1, self.width)

    def column(self, place: int) -> "Area":
        """One of its columns."""
        return Area(self.sheet, self.top, self.left + place, self.height, 1)


@dataclass
class Book:
    """A workbook, and the formats made for it so far."""

    workbook: Any
    digits: int
    formats: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    def sheet(self, name: str) -> "Sheet":
        """A new sheet, set to print one page wide."""
        cells = self.workbook.add_worksheet(name)
        cells.set_column(0, 0, FIRST_WIDTH)
        cells.set_column(1, 1000, WIDTH)
        cells.fit_to_pages(1, 0)
        return Sheet(self, name, cells)

    def format(self, style: str, **more: Any) -> Any:
        """A named style with further properties."""
        key = (style, *more.items())
        if key not in self.formats:
            self.formats[key] = self.workbook.add_format({"valign": "top"} | _STYLES[style] | more)
        return self.formats[key]


@dataclass
class Sheet:
    """`at` is the next row to fill."""

    book: Book
    name: str
    cells: Any
    at: int = 0

    def area(self, left: int, height: int = 1, width: int = 1) -> Area:
        """Cells that begin on the next row to fill."""
        return Area(self.name, self.at, left, height, width)

    def skip(self) -> None:
        """Leave a row empty."""
        self.at += 1

    def heading(self, text: str) -> None:
        """A heading, after an empty row."""
        self.skip()
        self.put([text], "heading", spill=True)

    def header(self, names: Sequence[Entry], rows: Sequence[Sequence[Entry]] | None = None) -> None:
        """Column names, to the right over numbers. Without `rows`, all but the first are taken to be."""
        for column, name in enumerate(names):
            words = column == 0 or (rows is not None and all(isinstance(row[column], str | None) for row in rows))
            self._write(
                column,
                name or "" if isinstance(name, str | None) else name,
                "header",
                align="left" if words else "right",
            )
        self.skip()

    def put(self, row: Sequence[Entry], style: str = "plain", *, spill: bool = False) -> None:
        """Fill a row. Text wraps unless it may `spill` over the empty cells to its right."""
        if (lines := _lines(row[:-1])) > 1:  # LibreOffice leaves a wrapped row at its usual height
            self.cells.set_row(self.at, min(15 * lines, 409))
        for column, cell in enumerate(row):
            last = column == len(row) - 1
            wrap = isinstance(cell, str) and not last
            self._write(column, cell, style, **({"text_wrap": True} if wrap else {"align": "left"} if spill else {}))
        self.skip()

    def figure(self, name: str, formula: str, value: Cell, style: str = "plain") -> Area:
        """A named formula on a row of its own, and where it stands."""
        place = self.area(1)
        self.put([name, Formula(formula, value)], style)
        return place

    def control(self, name: str, condition: str, passed: bool) -> None:
        """A check that the spreadsheet makes for itself."""
        self.figure(name, f'IF({condition},"passed","FAILED")', "passed" if passed else "FAILED")

    def prose(self, text: str, style: str = "plain") -> None:
        """A paragraph across several columns. A merged row does not find its own height."""
        room = FIRST_WIDTH + WIDTH * (PROSE_COLUMNS - 1)
        lines = sum(len(line) // room + 1 for line in text.split("\n"))
        self.cells.merge_range(self.at, 0, self.at, PROSE_COLUMNS - 1, "", self.book.format(style))
        self.cells.set_row(self.at, min(15 * lines + 3, 409))
        self._write(0, text, style, text_wrap=True)
        self.skip()

    def _write(self, column: int, cell: Entry, style: str, **more: Any) -> None:
        value = cell.value if isinstance(cell, Formula) else cell
        if isinstance(value, float) and not isinstance(value, Given):
            more["num_format"] = _number_format(shown(value, self.book.digits))
        if isinstance(value, str) and column and more.get("align") != "right":
            more |= {"align": "left", "indent": 1}  # clear of a number to its left
        look = self.book.format(style, **more)
        if isinstance(cell, Formula):
            text = cell.text.replace(f"{self.name}!", "")
            self.cells.write_formula(self.at, column, f"={text}", look, "" if value is None else value)
        elif isinstance(cell, str):
            self.cells.write_string(self.at, column, literal(cell), look)
        elif cell is not None:
            self.cells.write_number(self.at, column, cell, look)


def _lines(row: Sequence[Entry]) -> int:
    """The most lines that any of these cells wraps to."""
    texts = [(cell, WIDTH - 1 if column else FIRST_WIDTH) for column, cell in enumerate(row) if isinstance(cell, str)]
    return max((len(textwrap.wrap(text[:1000], room)) for text, room in texts if len(text) > room), default=1)


def literal(text: str) -> str:
    """Text that fits a cell and stays text. XlsxWriter would take what stands in these tags for ready-made XML."""
    text = printable(text)[:MOST_CHARACTERS]
    return text + " " if text.startswith("<r>") and text.endswith("</r>") else text


def _number_format(text: str) -> str:
    """The format under which a spreadsheet shows a number as this text."""
    if "e" in text:
        return "0.000E+00"
    return f"#,##0.{'0' * len(text.partition('.')[2])}".removesuffix(".")
