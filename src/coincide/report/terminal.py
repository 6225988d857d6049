"""A document in the terminal. Every string goes to Rich as `Text`, so none is read as markup."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from coincide.report import layout
from coincide.report.document import Block, Bullets, Cell, Chart, Document, Facts, Headline, Paragraph, Table, shown

WIDEST = 110
INDENT = 2
_TONES = {"plain": "", "quiet": "dim", "notice": "bold", "formula": "cyan"}
_RULES = box.Box("    \n    \n ── \n    \n ── \n ── \n    \n    \n")
_ASCII_RULES = box.Box(str(_RULES).replace("─", "-"), ascii=True)
_ASCII = str.maketrans({"×": "x", "−": "-", "–": "-", "’": "'", "²": "^2", "±": "+/-", "•": "*", "…": "..."})


def show(document: Document) -> None:
    """Print to standard output."""
    _Printer(Console(force_jupyter=False), document).print()


def text(document: Document, width: int) -> str:
    """The same as a string, without color."""
    written = io.StringIO()
    _Printer(Console(file=written, width=width, force_jupyter=False, force_terminal=False), document).print()
    return written.getvalue().rstrip()


@dataclass(frozen=True)
class _Printer:
    console: Console
    document: Document

    @property
    def width(self) -> int:
        return max(min(self.console.width, WIDEST), 40)

    def print(self) -> None:
        self.put(self.text(self.document.title, "bold underline"), 0)
        if self.document.status:
            self.put(self.text(self.document.status, "bold"), 0)
        for section in self.document.sections:
            self.console.line()
            self.put(self.text(section.title, "bold blue"), 0)
            drawn = [each for block in section.blocks for each in self.block(block)]
            for place, renderable in enumerate(drawn):
                self.console.line(int(place > 0))
                self.put(renderable, INDENT)

    def put(self, renderable: RenderableType, indent: int) -> None:
        """Print without the blanks that Rich adds to fill each line."""
        options = self.console.options.update_width(self.width)
        lines = self.console.render_lines(Padding(renderable, (0, 0, 0, indent)), options, pad=False)
        texts = [Text.assemble(*((part.text, part.style or "") for part in line)) for line in lines]
        for line in texts:
            line.rstrip()
        self.console.print(Text("\n").join(texts), soft_wrap=True)

    def spell(self, text: str) -> str:
        """Text that the console can encode."""
        encoding = self.console.encoding
        if encoding.startswith("utf"):
            return text
        return text.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)

    def text(self, cell: Cell, style: str = "") -> Text:
        return Text(self.spell(shown(cell, self.document.digits)), style, overflow="fold")

    def block(self, block: Block) -> Iterator[RenderableType]:
        match block:
            case Headline():
                yield self.text(block.sentence, "bold")
            case Paragraph(tone="formula"):
                yield Group(*map(self.step, block.text.split("\n")))
            case Paragraph():
                yield self.text(block.text, _TONES[block.tone])
            case Facts():
                yield self.hanging([(self.text(name, "dim"), self.text(value)) for name, value in block.items], 2)
            case Bullets():
                yield self.hanging([(self.text("•"), self.text(item)) for item in block.items], 1)
            case Table():
                yield from self.table(block)
            case Chart():
                pass

    def step(self, line: str) -> RenderableType:
        """A line of arithmetic, which wraps clear of its equals sign."""
        if not line.startswith("  = "):
            return self.text(line)
        return self.hanging([(self.text("  ="), self.text(line[4:], _TONES["formula"]))], 1)

    def hanging(self, pairs: list[tuple[Text, Text]], gap: int) -> Grid:
        grid = Grid.grid(padding=(0, gap))
        grid.add_column(max_width=self.width // 3)
        for pair in pairs:
            grid.add_row(*pair)
        return grid

    def table(self, table: Table) -> Iterator[RenderableType]:
        room = self.width - INDENT
        panels = list(layout.panels(layout.columns(table, self.document.digits, self.spell), room))
        for place, panel in enumerate(panels):
            whole = Grid.grid()
            if table.caption:
                whole.add_row(self.text(table.caption + (" (continued)" if place else ""), "italic"))
            whole.add_row(self.panel(table, panel, room))
            if table.note and panel is panels[-1]:
                whole.add_row(self.text(table.note, "dim"))
            yield whole

    def panel(self, table: Table, panel: list[layout.TextColumn], room: int) -> Grid:
        rules = _ASCII_RULES if self.console.options.ascii_only else _RULES
        grid = Grid(box=rules, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), safe_box=False)
        for column, width in zip(panel, layout.widths(panel, room), strict=True):
            grid.add_column(
                Text(column.header), justify="right" if column.numeric else "left", width=width, overflow="fold"
            )
        for row, cells in enumerate(zip(*(column.cells for column in panel), strict=True)):
            style = "bold" if row in table.marked else ""
            grid.add_row(*map(Text, cells), style=style, end_section=row == len(table.rows) - 1)
        return grid
