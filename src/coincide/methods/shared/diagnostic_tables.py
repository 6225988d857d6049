"""What the tables of diagnostics share, for categories and for scores."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coincide.report.document import Block, Paragraph, Table
from coincide.report.extent import Extent

WITHOUT = "Coefficient without them"
LOOK = "A difference between observers shows where to look, not who is right."


def lowest(items: Sequence[Any], extent: Extent, nouns: str) -> tuple[list[Any], str]:
    """As many as fit, chosen by least agreement and kept in their order, with the note on the cut."""
    order = sorted(range(len(items)), key=lambda i: 2 if items[i].agreement is None else items[i].agreement)
    kept = [items[i] for i in sorted(order[: extent.rows_of(10)])]
    return kept, extent.cut(len(kept), len(items), nouns, "with least agreement")


def table(caption: str, items: Sequence[Any], columns: Mapping[str, Any], note: str = "") -> Iterator[Table]:
    """A row per item. A column is an attribute's name or a function, and is left out if it is empty."""
    cells = {
        header: [getattr(item, source) if isinstance(source, str) else source(item) for item in items]
        for header, source in columns.items()
    }
    filled = {header: column for header, column in cells.items() if any(cell is not None for cell in column)}
    if items:
        yield Table(caption, list(filled), list(zip(*filled.values(), strict=True)), note=note)


def footnote(notes: Sequence[str]) -> Iterator[Block]:
    """What was cut or left out."""
    if notes:
        yield Paragraph(" ".join(notes), "quiet")
